import { bestBy, inFile, type Project, type Source } from '../core';
import { launchedPod, launchedPodText } from '../formats/pod';
import { span } from '../syntax';

export { generatedConfigAt } from '../formats/inventory';

export function podSpecNear(project: Project, path: string, offset: number): Source | undefined {
  const specs = project.documents(path).filter(({ format }) => format.kind === 'pod');
  const [nearest] = bestBy(specs, ({ source }) => {
    const { at } = source.embedding
      ? inFile({ source: source.embedding.host, at: source.embedding.node })
      : { at: span(offset, offset) };
    return -Math.max(0, at.start - offset, offset - at.end);
  });
  return nearest?.source;
}

/** The pod that AWX would launch for the pod spec nearest to an offset, as YAML. */
export function effectivePodAt(project: Project, path: string, offset: number): string | undefined {
  const source = podSpecNear(project, path, offset);
  if (!source) return undefined;
  const launched = launchedPod(source);
  if (!launched) return '# This pod spec has Jinja statements, so its pod is known only once it is rendered.\n';
  const warning = launched.ignored
    ? `# AWX IGNORES this pod spec, and launches its default pod. ${launched.ignored.message}\n`
    : '';
  return warning + launchedPodText(launched);
}
