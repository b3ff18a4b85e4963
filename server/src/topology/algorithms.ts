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

/** All that can be reached from some nodes, nearest first. */
export function reachedFrom<T>(starts: Iterable<T>, neighbours: Neighbours<T>): Set<T> {
  const reached = new Set(starts);
  for (const node of reached) for (const next of neighbours.get(node) ?? []) reached.add(next);
  return reached;
}

export function componentsOf<T>(neighbours: Neighbours<T>): T[][] {
  const seen = new Set<T>();
  return [...neighbours.keys()].flatMap((node) => {
    if (seen.has(node)) return [];
    const component = [...reachedFrom([node], neighbours)];
    for (const member of component) seen.add(member);
    return [component];
  });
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
