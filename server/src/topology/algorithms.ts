/** The nodes that each node has a link with. A link carries traffic both ways, so direction plays no part. */
export type Neighbours<T> = ReadonlyMap<T, readonly T[]>;

export function neighboursOf<T>(
  nodes: readonly T[],
  links: readonly { readonly from: T; readonly to: T }[],
): Neighbours<T> {
  const neighbours = new Map(nodes.map((node): [T, T[]] => [node, []]));
  for (const { from, to } of links) {
    if (!neighbours.has(from) || !neighbours.has(to)) continue;
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }
  return neighbours;
}

/**
 * Maps each node that can be reached from `starts` to the node before it, nearest first. A route may end at a blocked
 * node, but does not pass through it.
 */
export function routesFrom<T>(
  starts: Iterable<T>,
  neighbours: Neighbours<T>,
  isBlocked?: (node: T) => boolean,
): Map<T, T | undefined> {
  const previous = new Map<T, T | undefined>();
  for (const start of starts) previous.set(start, undefined);
  for (const node of previous.keys()) {
    if (isBlocked?.(node)) continue;
    for (const next of neighbours.get(node) ?? []) {
      if (!previous.has(next)) previous.set(next, node);
    }
  }
  return previous;
}

export const reachedFrom = <T>(starts: Iterable<T>, neighbours: Neighbours<T>): Set<T> =>
  new Set(routesFrom(starts, neighbours).keys());

export function componentsOf<T>(neighbours: Neighbours<T>): T[][] {
  const seen = new Set<T>();
  const components: T[][] = [];
  for (const node of neighbours.keys()) {
    if (seen.has(node)) continue;
    const component = [...routesFrom([node], neighbours).keys()];
    for (const member of component) seen.add(member);
    components.push(component);
  }
  return components;
}

interface Visit<T> {
  readonly node: T;
  /** The node's position in the search, counted from 1. */
  readonly order: number;
  /** The lowest position that the node, or any node below it in the search, has a link to. */
  low: number;
  nextNeighbour: number;
}

/**
 * Maps each node whose loss cuts others off from every root to those others. This is Tarjan's search for articulation
 * points, with a stack of its own so that a long chain cannot overflow the call stack.
 */
export function cutNodes<T>(roots: readonly T[], neighbours: Neighbours<T>): Map<T, T[]> {
  const rootSet = new Set(roots);
  const orderOf = new Map<T, number>();
  const visited: T[] = [];
  const cuts = new Map<T, T[]>();

  function enter(node: T): Visit<T> {
    visited.push(node);
    const order = visited.length;
    orderOf.set(node, order);
    // Every root counts as linked to one node above them all, at position 0.
    return { node, order, low: rootSet.has(node) ? 0 : order, nextNeighbour: 0 };
  }

  function leave(child: Visit<T>, parent: Visit<T>): void {
    parent.low = Math.min(parent.low, child.low);
    const hasWayRoundParent = child.low < parent.order;
    if (hasWayRoundParent) return;
    const behind = cuts.get(parent.node) ?? [];
    for (const node of visited.slice(child.order - 1)) behind.push(node);
    cuts.set(parent.node, behind);
  }

  for (const root of roots) {
    if (orderOf.has(root)) continue;
    const stack = [enter(root)];
    for (let current = stack.at(-1); current; current = stack.at(-1)) {
      const next = neighbours.get(current.node)?.[current.nextNeighbour];
      current.nextNeighbour += 1;
      if (next === undefined) {
        stack.pop();
        const parent = stack.at(-1);
        if (parent) leave(current, parent);
        continue;
      }
      const order = orderOf.get(next);
      if (order === undefined) stack.push(enter(next));
      else current.low = Math.min(current.low, order);
    }
  }
  return cuts;
}
