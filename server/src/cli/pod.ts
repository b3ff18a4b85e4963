import { launchedPod, launchedPodText } from '../formats/pod';
import { printReports } from './diagnosis';
import { readSource, shownPath } from './project';
import { where } from './places';
import { CannotRun, printData, printJson, warn } from './terminal';

export interface PodOptions {
  readonly dryRun?: boolean;
  readonly context?: string;
  readonly format: 'text' | 'json';
}

export async function pod(file: string, { dryRun, context, format }: PodOptions): Promise<number> {
  const source = await readSource(file);
  if (dryRun) {
    const { openCluster, tryPod } = await import('./cluster');
    return printReports([await tryPod(openCluster(context), source, shownPath(source.path))], format);
  }
  const launched = launchedPod(source);
  if (!launched)
    throw new CannotRun(`${shownPath(source.path)} has Jinja statements, so its pod is known only once it is rendered`);
  if (format === 'json') printJson(launched.pod);
  else printData(launchedPodText(launched).trimEnd());
  if (!launched.ignored) return 0;
  warn(
    `${where(launched.ignored)}: AWX ignores this whole pod spec, and launches its default pod. ${launched.ignored.message}`,
  );
  return 1;
}
