import TinyQueue from 'tinyqueue';

export interface CostedLink<Node> {
  readonly from: Node;
  readonly to: Node;
  /** Receptor's default is 1. */
  readonly cost?: number | undefined;
}

/** For each node, the neighbours through which a least-cost route arrives. Receptor may take any of them. */
export type Routes<Node> = ReadonlyMap<Node, readonly Node[]>;

export function cheapestRoutes<Node>(starts: readonly Node[], links: readonly CostedLink<Node>[]): Routes<Node> {
  const stepsFrom = new Map<Node, { next: Node; cost: number }[]>();
  const addStep = (node: Node, next: Node, cost: number): void => {
    const steps = stepsFrom.get(node) ?? [];
    steps.push({ next, cost });
    stepsFrom.set(node, steps);
  };
  for (const { from, to, cost = 1 } of links) {
    addStep(from, to, cost);
    addStep(to, from, cost);
  }

  const totals = new Map(starts.map((node) => [node, 0]));
  const previous = new Map(starts.map((node): [Node, Node[]] => [node, []]));
  const queue = new TinyQueue(
    starts.map((node) => ({ node, total: 0 })),
    (a, b) => a.total - b.total,
  );
  for (let nearest = queue.pop(); nearest; nearest = queue.pop()) {
    const hasCheaperRoute = nearest.total !== totals.get(nearest.node);
    if (hasCheaperRoute) continue;
    for (const { next, cost } of stepsFrom.get(nearest.node) ?? []) {
      const total = nearest.total + cost;
      const cheapest = totals.get(next) ?? Infinity;
      if (total === cheapest) previous.get(next)?.push(nearest.node);
      if (total >= cheapest) continue;
      totals.set(next, total);
      previous.set(next, [nearest.node]);
      queue.push({ node: next, total });
    }
  }
  return previous;
}

export interface Blocking<Node> {
  /** On each route that is blocked, the blocking node that is nearest to the target. */
  readonly blockers: readonly Node[];
  readonly hasFreeRoute: boolean;
}

/** Walks the routes back from their target. Routing does not go round a node that blocks. */
export function blockingOn<Node>(routes: Routes<Node>, target: Node, blocks: (node: Node) => boolean): Blocking<Node> {
  const blockers: Node[] = [];
  let hasFreeRoute = false;
  const toVisit = new Set([target]);
  for (const node of toVisit) {
    if (blocks(node)) {
      blockers.push(node);
      continue;
    }
    const previous = routes.get(node) ?? [];
    if (previous.length === 0) hasFreeRoute = true;
    for (const each of previous) toVisit.add(each);
  }
  return { blockers, hasFreeRoute };
}
