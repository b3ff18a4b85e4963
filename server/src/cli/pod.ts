import { launchedPod, launchedPodText } from '../formats/pod';
import { readSource, shownPath } from './project';
import { where } from './report';
import { CannotRun, print, warn } from './terminal';

export async function pod(file: string): Promise<number> {
  const source = await readSource(file);
  const launched = launchedPod(source);
  if (!launched)
    throw new CannotRun(`${shownPath(source.path)} has Jinja statements, so its pod is known only once it is rendered`);
  print(launchedPodText(launched).trimEnd());
  if (!launched.ignored) return 0;
  warn(
    `${where(launched.ignored)}: AWX ignores this whole pod spec, and launches its default pod. ${launched.ignored.message}`,
  );
  return 1;
}
