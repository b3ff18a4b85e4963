import { isWithin } from '../core';
import { counterpartsOf, withLive, type Files } from '../diagnosis';
import { describeMesh, meshOf, type MeshNode } from '../mesh';
import type { Graph, LiveSnapshot } from '../protocol';

/** The meshes that have a node in some folders. With a snapshot: the one that fits it, with AWX's word laid over it. */
export function graphOf(
  files: Files,
  { without, snapshot }: { readonly without?: string; readonly snapshot?: LiveSnapshot | undefined } = {},
): Graph {
  const { project, folders, locate } = files;
  const mesh = project.ask(meshOf);
  const fitting = snapshot && new Set(counterpartsOf(files, snapshot).nodes);
  const shows = (node: MeshNode): boolean =>
    fitting?.has(node) ?? node.sources.some(({ source }) => folders.some((folder) => isWithin(folder, source.path)));
  const shown = mesh.groups.filter((group) => group.some(shows)).flat();
  const lost = new Set(shown.filter(({ name }) => name === without));
  const graph = describeMesh(mesh, { locate, lost, shows, instanceGroups: project.all('instanceGroups') });
  return snapshot ? withLive(graph, snapshot) : graph;
}
