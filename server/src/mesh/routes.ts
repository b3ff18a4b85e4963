import TinyQueue from 'tinyqueue';
import { groupBy } from '../core';
import type { Link, MeshNode } from './model';

/** For each node, the neighbours through which a least-cost route from `start` arrives. Ties can fall either way. */
export function routesFrom(start: MeshNode, links: readonly Link[]): Map<MeshNode, MeshNode[]> {
  const steps = links.flatMap(({ from, to, peer }) =>
    [from, to].map((node) => ({ node, next: node === from ? to : from, cost: peer.cost.value ?? 1 })),
  );
  const stepsFrom = groupBy(steps, ({ node }) => node);
  const [costs, previous] = [new Map([[start, 0]]), new Map<MeshNode, MeshNode[]>([[start, []]])];
  const queue = new TinyQueue([{ node: start, total: 0 }], (a, b) => a.total - b.total);
  for (let top; (top = queue.pop());) {
    for (const { next, cost } of top.total === costs.get(top.node) ? (stepsFrom.get(top.node) ?? []) : []) {
      const [total, known] = [top.total + cost, costs.get(next) ?? Infinity];
      if (total === known) previous.get(next)?.push(top.node);
      if (total >= known) continue;
      costs.set(next, total);
      previous.set(next, [top.node]);
      queue.push({ node: next, total });
    }
  }
  return previous;
}
