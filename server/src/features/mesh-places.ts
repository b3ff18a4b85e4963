import { cached, fileOf, groupBy, inFile, type NodeFacts, type Place } from '../core';
import type { Link, Mesh, MeshNode } from '../mesh';
import { contains } from '../syntax';

/** Whether a place covers an offset of a file. */
export const covers = (place: Place, path: string, offset: number): boolean =>
  fileOf(place) === path && contains(inFile(place).at, offset);

const indexOf = cached(({ nodes, links }: Mesh) => ({
  byPath: groupBy(
    nodes.flatMap((node) => node.sources.map((facts) => ({ node, facts }))),
    ({ facts }) => fileOf(facts.id),
  ),
  from: groupBy(links, ({ from }) => from),
  to: groupBy(links, ({ to }) => to),
}));

/** The nodes whose ID a file gives. */
export const nodesIn = (mesh: Mesh, path: string): readonly { node: MeshNode; facts: NodeFacts }[] =>
  indexOf(mesh).byPath.get(path) ?? [];

export const linksTo = (mesh: Mesh, node: MeshNode): readonly Link[] => indexOf(mesh).to.get(node) ?? [];

export const linksFrom = (mesh: Mesh, node: MeshNode): readonly Link[] => indexOf(mesh).from.get(node) ?? [];

type CertificatePath = NodeFacts['tls'][number]['certificate'];

/** The paths of a node's certificates and of the authorities that it trusts, where a file writes them. */
export function certificatePathsOf({ tls }: NodeFacts): CertificatePath[] {
  return tls.flatMap(({ certificate, authorities }) => [certificate, authorities]).filter(({ written }) => written);
}
