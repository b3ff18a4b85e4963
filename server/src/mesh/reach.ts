import { componentsOf, cutNodes, neighboursOf, reachedFrom, type Neighbours } from '../topology';
import type { Link, Mesh, MeshNode } from './model';

export interface Reach {
  readonly nodes: readonly MeshNode[];
  readonly neighbours: Neighbours<MeshNode>;
  /** The nodes that working links join. */
  readonly islands: readonly (readonly MeshNode[])[];
  /** No entry where the files cannot tell. */
  readonly reachable: ReadonlyMap<MeshNode, boolean>;
}

/** A control node, or a node that AWX's own control nodes are known to dial. */
export const isRoot = ({ type, sources }: MeshNode): boolean =>
  type === 'control' || sources.some(({ dialledByControl }) => dialledByControl);

/** Which nodes have a path to a root, once the nodes and links in `lost` are gone. */
export function reachOf(mesh: Mesh, lost: ReadonlySet<MeshNode | Link> = new Set()): Reach {
  const nodes = mesh.nodes.filter((node) => !lost.has(node));
  const links = mesh.links.filter((link) => !lost.has(link) && !lost.has(link.from) && !lost.has(link.to));
  const neighbours = neighboursOf(
    nodes,
    links.filter(({ state }) => state === 'working'),
  );
  const islands = componentsOf(neighbours);
  const reached = reachedFrom(nodes.filter(isRoot), neighbours);
  const reachable = new Map([...reached].map((node) => [node, true]));
  if (reached.size === nodes.length) return { nodes, neighbours, islands, reachable };

  const unsure = links.filter(({ state }) => state === 'uncertain').flatMap(({ from, to }) => [from, to]);
  const unseenPeers = nodes.filter(({ sources }) => sources.some(({ peers }) => !peers.complete));
  const open = new Set([...mesh.outside.map(({ from }) => from), ...unsure, ...unseenPeers]);
  // Any of these might dial a node under a name that we cannot match.
  const mayDialAnyone = [
    ...mesh.outside
      .filter(({ peer, dialler }) => !dialler.declared || peer.host.value === undefined)
      .map(({ from }) => from),
    ...unseenPeers,
  ];
  const strangers = mayDialAnyone.filter((node) => reached.has(node) || unseenPeers.includes(node));
  const controls = mesh.nodes.filter(({ type, id }) => type === 'control' && id !== undefined);
  for (const island of islands.filter(([first]) => first && !reached.has(first))) {
    const isNear = ({ sources: [other] }: MeshNode): boolean =>
      island.some(({ sources: [own] }) => mesh.mayJoin(own, other));
    const isDeclared = island.every(({ sources }) =>
      sources.some(({ declared, dialledByControl }) => declared && dialledByControl === false),
    );
    const mayBeDialled = island.some(({ sources }) =>
      sources.some(({ kind, dialledByControl }) => kind !== 'receptor' && dialledByControl === undefined),
    );
    if (
      island.some((node) => open.has(node)) ||
      mayBeDialled ||
      !(isDeclared || controls.some(isNear)) ||
      strangers.some(isNear)
    )
      continue;
    for (const node of island) reachable.set(node, false);
  }
  return { nodes, neighbours, islands, reachable };
}

/** Each node whose loss cuts others off, with those others. Where an island has no root, it is those that it splits. */
export function singlePointsOfFailure({ islands, neighbours }: Reach): Map<MeshNode, MeshNode[]> {
  const degree = (node: MeshNode): number => neighbours.get(node)?.length ?? 0;
  const result = new Map<MeshNode, MeshNode[]>();
  for (const island of islands) {
    const roots = island.filter(isRoot);
    const hub = island.reduce((best, node) => (degree(node) > degree(best) ? node : best));
    for (const [node, behind] of cutNodes(roots.length > 0 ? roots : [hub], neighbours)) {
      const rest = (): Neighbours<MeshNode> =>
        new Map(behind.map((each) => [each, (neighbours.get(each) ?? []).filter((next) => next !== hub)]));
      if (roots.length > 0 || node !== hub || componentsOf(rest()).length > 1) result.set(node, behind);
    }
  }
  return result;
}
