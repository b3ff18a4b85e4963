import TinyQueue from 'tinyqueue';
import { groupBy } from '../core';
import type { Link, MeshNode } from './model';

/** For each node, the neighbours through which a least-cost route from `start` arrives. Receptor may take any of them. */
export function routesFrom(start: MeshNode, links: readonly Link[]): Map<MeshNode, MeshNode[]> {
  const steps = links.flatMap(({ from, to, peer }) => {
    const cost = peer.cost.value ?? 1;
    return [
      { node: from, next: to, cost },
      { node: to, next: from, cost },
    ];
  });
  const stepsFrom = groupBy(steps, ({ node }) => node);
  const costs = new Map([[start, 0]]);
  const previous = new Map<MeshNode, MeshNode[]>([[start, []]]);
  const queue = new TinyQueue([{ node: start, total: 0 }], (a, b) => a.total - b.total);

  for (let nearest = queue.pop(); nearest; nearest = queue.pop()) {
    const hasCheaperRoute = nearest.total !== costs.get(nearest.node);
    if (hasCheaperRoute) continue;
    for (const { next, cost } of stepsFrom.get(nearest.node) ?? []) {
      const total = nearest.total + cost;
      const cheapest = costs.get(next) ?? Infinity;
      if (total === cheapest) previous.get(next)?.push(nearest.node);
      if (total >= cheapest) continue;
      costs.set(next, total);
      previous.set(next, [nearest.node]);
      queue.push({ node: next, total });
    }
  }
  return previous;
}
