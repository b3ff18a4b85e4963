import type { Graph, GraphLink, Loss, Outage } from '../protocol';
import { componentsOf, neighboursOf, reachedFrom } from './algorithms';

export const linkKey = ({ fromKey, toKey }: GraphLink): string => `${fromKey} ${toKey}`;

/** What an outage cuts off. It works on the plain graph, so that it serves the files and a live mesh alike. */
export function whatIf({ nodes, links, instanceGroups }: Graph, outage: Outage): Loss {
  const off = new Set([...outage.nodes, ...outage.links]);
  const up = nodes.filter(({ type, live }) => !(live?.down && type === 'hop'));
  const keys = up.map(({ key }) => key);
  const roots = new Set(up.filter(({ root }) => root).map(({ key }) => key));
  const left = neighboursOf(
    keys.filter((key) => !off.has(key)),
    links.filter((link) => !off.has(linkKey(link))).map(({ fromKey, toKey }) => ({ from: fromKey, to: toKey })),
  );
  const pieces = componentsOf(left);
  const sizes = new Map(pieces.flatMap((piece) => piece.map((key) => [key, piece.length])));
  const sizeOf = (key: string): number => sizes.get(key) ?? 0;
  const hasRoot = nodes.some(({ root }) => root);
  const whole = neighboursOf(
    keys,
    links.map(({ fromKey, toKey }) => ({ from: fromKey, to: toKey })),
  );
  const before = hasRoot ? reachedFrom(roots, whole) : new Set(keys);
  // With no control node in sight, the largest piece that is left stands for the mesh.
  const starts = hasRoot
    ? [...roots].filter((key) => left.has(key))
    : componentsOf(whole).map((island) => island.reduce((best, key) => (sizeOf(key) > sizeOf(best) ? key : best)));
  const after = reachedFrom(
    starts.filter((key) => left.has(key)),
    left,
  );
  const canWork = new Set(
    up.filter(({ type, live }) => type !== 'hop' && live?.enabled !== false && !live?.down).map(({ key }) => key),
  );
  // A member that is not in the graph, or was never known to be reachable, may still be there.
  const isGone = (key: string): boolean => off.has(key) || (before.has(key) && !after.has(key));
  const isOut = new Set(
    nodes.filter(({ key, reachable }) => reachable === false || !canWork.has(key)).map(({ key }) => key),
  );
  return {
    cutOff: [...before].filter((key) => !after.has(key) && !off.has(key)),
    starved: instanceGroups
      .filter(({ members }) => {
        const working = members.filter((key) => !isOut.has(key));
        return working.length > 0 && working.every(isGone);
      })
      .map(({ name }) => name),
  };
}
