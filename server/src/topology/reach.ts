import { componentsOf, cutNodes, neighboursOf, reachedFrom, type Neighbours } from './algorithms';

/** All that reachability needs to know of a mesh, whether files or a live AWX describe it. `undefined` is unknown. */
export interface Network<Node> {
  readonly nodes: readonly Node[];
  /** Broken links are left out. */
  readonly links: readonly { readonly from: Node; readonly to: Node; readonly isCertain: boolean }[];
  /** A control node, or one that AWX dials. */
  readonly isRoot: (node: Node) => boolean | undefined;
  /** A node that does not run is not reached, and relays nothing. */
  readonly runs: (node: Node) => boolean | undefined;
}

/** Over the nodes and links that surely work. */
function sureNeighbours<Node>({ nodes, links, runs }: Network<Node>): Neighbours<Node> {
  const running = nodes.filter((node) => runs(node) === true);
  const certain = links.filter(({ isCertain }) => isCertain);
  return neighboursOf(running, certain);
}

/** Over those that may. */
function possibleNeighbours<Node>({ nodes, links, runs }: Network<Node>): Neighbours<Node> {
  const running = nodes.filter((node) => runs(node) !== false);
  return neighboursOf(running, links);
}

/** Whether each node has a way to a root: surely, surely not, or (with no entry) perhaps. */
export function reachabilityOf<Node>(network: Network<Node>): Map<Node, boolean> {
  const { nodes, isRoot } = network;
  const sure = sureNeighbours(network);
  const roots = [...sure.keys()].filter((node) => isRoot(node) === true);
  const reachable = new Map([...reachedFrom(roots, sure)].map((node) => [node, true]));
  if (reachable.size === nodes.length) return reachable;

  const possible = possibleNeighbours(network);
  const possibleRoots = [...possible.keys()].filter((node) => isRoot(node) !== false);
  const mayBeReached = reachedFrom(possibleRoots, possible);
  for (const node of nodes) if (!mayBeReached.has(node)) reachable.set(node, false);
  return reachable;
}

/** The sets of nodes that working links join. A node that may not run is one by itself. */
export function islandsOf<Node>(network: Network<Node>): Node[][] {
  const sure = sureNeighbours(network);
  return componentsOf(new Map(network.nodes.map((node) => [node, sure.get(node) ?? []])));
}

/** Each node whose loss cuts others off, with those others. In an island with no root, it is those that it splits. */
export function singlePointsOfFailure<Node>(network: Network<Node>): Map<Node, Node[]> {
  const neighbours = sureNeighbours(network);
  const result = new Map<Node, Node[]>();
  for (const island of componentsOf(neighbours)) {
    const roots = island.filter((node) => network.isRoot(node) === true);
    const cuts = roots.length > 0 ? cutNodes(roots, neighbours) : splittersOf(island, neighbours);
    for (const [node, behind] of cuts) result.set(node, behind);
  }
  return result;
}

/** With no root in sight, the node with the most links stands for the mesh. */
function splittersOf<Node>(island: readonly Node[], neighbours: Neighbours<Node>): Map<Node, Node[]> {
  const linksOf = (node: Node): readonly Node[] => neighbours.get(node) ?? [];
  const hub = island.reduce((best, node) => (linksOf(node).length > linksOf(best).length ? node : best));
  const cuts = cutNodes([hub], neighbours);
  const others = island.filter((node) => node !== hub);
  const withoutHub = new Map(others.map((node) => [node, linksOf(node).filter((next) => next !== hub)]));
  if (componentsOf(withoutHub).length < 2) cuts.delete(hub);
  return cuts;
}

export interface Losses<Node> {
  /** They had a way to the mesh, or may have had, and now surely have none. */
  readonly cutOff: readonly Node[];
  /** They surely had one, and now it cannot be confirmed. */
  readonly atRisk: readonly Node[];
}

/** What a change or an outage costs the nodes that are there both before and after it. */
export function lossesBetween<Node>(before: Network<Node>, after: Network<Node>): Losses<Node> {
  const standIns = standInsForRoots(before, after);
  const wasRoot = (node: Node): boolean | undefined => standIns.get(node) ?? before.isRoot(node);
  const isRoot = (node: Node): boolean | undefined => {
    // A stand-in settles the doubts that there were before, but not a new root or a new doubt.
    const isUnchanged = after.isRoot(node) === before.isRoot(node);
    return isUnchanged || standIns.get(node) === true ? wasRoot(node) : after.isRoot(node);
  };
  const was = reachabilityOf({ ...before, isRoot: wasRoot });
  const is = reachabilityOf({ ...after, isRoot });
  const known = new Set(before.nodes);
  const kept = after.nodes.filter((node) => known.has(node));
  return {
    cutOff: kept.filter((node) => was.get(node) !== false && is.get(node) === false),
    atRisk: kept.filter((node) => was.get(node) === true && is.get(node) === undefined),
  };
}

/**
 * Where linked nodes have no root in sight, the largest piece that is left of them stands for the mesh.
 * For each node of such a set, this says whether it counts as the root.
 */
function standInsForRoots<Node>(before: Network<Node>, after: Network<Node>): Map<Node, boolean> {
  const pieces = componentsOf(possibleNeighbours(after));
  const sizes = new Map(pieces.flatMap((piece) => piece.map((node) => [node, piece.length])));
  const sizeOf = (node: Node): number => sizes.get(node) ?? 0;
  const standIns = new Map<Node, boolean>();
  for (const linked of componentsOf(possibleNeighbours(before))) {
    const roots = linked.map(before.isRoot);
    if (roots.includes(true) || !roots.includes(undefined)) continue;
    const chosen = linked.reduce((best, node) => (sizeOf(node) > sizeOf(best) ? node : best));
    for (const node of linked) standIns.set(node, node === chosen);
  }
  return standIns;
}

export function without<Node>(network: Network<Node>, lost: ReadonlySet<Node>): Network<Node> {
  return { ...network, nodes: network.nodes.filter((node) => !lost.has(node)) };
}
