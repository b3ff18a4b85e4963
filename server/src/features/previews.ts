import { bestBy, inFile, type Project, type Source } from '../core';
import { launchedPod, launchedPodText } from '../formats/pod';

export { generatedConfigAt } from '../formats/inventory';

export function podSpecNear(project: Project, path: string, offset: number): Source | undefined {
  const specs = project.documents(path).filter(({ format }) => format.kind === 'pod');
  const [nearest] = bestBy(specs, ({ source }) => -distanceTo(source, offset));
  return nearest?.source;
}

/** How many characters lie between an offset and a document. A document that is the whole file holds every offset. */
function distanceTo({ embedding }: Source, offset: number): number {
  if (!embedding) return 0;
  const { at } = inFile({ source: embedding.host, at: embedding.node });
  return Math.max(0, at.start - offset, offset - at.end);
}

/** The pod that AWX would launch for the pod spec nearest to an offset, as YAML. */
export function effectivePodAt(project: Project, path: string, offset: number): string | undefined {
  const source = podSpecNear(project, path, offset);
  if (!source) return undefined;
  const launched = launchedPod(source);
  if (!launched) return '# This pod spec has Jinja statements, so its pod is known only once it is rendered.\n';
  const pod = launchedPodText(launched);
  if (!launched.ignored) return pod;
  return `# AWX IGNORES this pod spec, and launches its default pod. ${launched.ignored.message}\n${pod}`;
}
