/** Who is next to whom. Links carry both ways, so direction plays no part. */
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

/** For all that can be reached from some nodes, the node before it. Nearest first. No route passes a blocked node. */
export function routesFrom<T>(
  starts: Iterable<T>,
  neighbours: Neighbours<T>,
  isBlocked?: (node: T) => boolean,
): Map<T, T | undefined> {
  const previous = new Map<T, T | undefined>();
  for (const start of starts) previous.set(start, undefined);
  for (const node of previous.keys()) {
    if (isBlocked?.(node)) continue;
    for (const next of neighbours.get(node) ?? []) if (!previous.has(next)) previous.set(next, node);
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

/** For each node whose loss parts others from every root, those others. Tarjan's search, without recursion. */
export function cutNodes<T>(roots: readonly T[], neighbours: Neighbours<T>): Map<T, T[]> {
  const isRoot = new Set(roots);
  const [order, low] = [new Map<T, number>(), new Map<T, number>()];
  const visited: T[] = [];
  const cuts = new Map<T, T[]>();
  const enter = (node: T): { node: T; next: number } => {
    order.set(node, visited.push(node));
    // Every root is as good as linked to one node above them all.
    low.set(node, isRoot.has(node) ? 0 : visited.length);
    return { node, next: 0 };
  };
  const lower = (node: T, to = Infinity): void => void low.set(node, Math.min(low.get(node) ?? 0, to));
  for (const root of roots) {
    const stack = order.has(root) ? [] : [enter(root)];
    for (let top; (top = stack.at(-1));) {
      const next = neighbours.get(top.node)?.[top.next++];
      if (next !== undefined) {
        if (order.has(next)) lower(top.node, order.get(next));
        else stack.push(enter(next));
        continue;
      }
      stack.pop();
      const parent = stack.at(-1)?.node;
      if (parent === undefined) continue;
      lower(parent, low.get(top.node));
      if ((low.get(top.node) ?? 0) < (order.get(parent) ?? 0)) continue;
      const behind = cuts.get(parent) ?? [];
      for (const node of visited.slice((order.get(top.node) ?? 0) - 1)) behind.push(node);
      cuts.set(parent, behind);
    }
  }
  return cuts;
}
