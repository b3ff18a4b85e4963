import { cached, groupBy } from '../core';
import { lossesBetween, neighboursOf, routesFrom, without, type Neighbours, type Network } from '../topology';
import type { Address, Instance, LiveLink, LiveSnapshot } from '../protocol';

/** A snapshot, indexed. Everything goes by host name. */
export interface LiveMesh {
  readonly controls: readonly Instance[];
  readonly neighbours: Neighbours<string>;
  instance(hostname: string): Instance | undefined;
  addressesOf(hostname: string): readonly Address[];
  dialsOf(hostname: string): readonly LiveLink[];
  diallersOf(hostname: string): readonly LiveLink[];
  /** For each node that the control nodes reach without passing a blocked one, the node before it. Nearest first. */
  routes(isBlocked?: (hostname: string) => boolean): ReadonlyMap<string, string | undefined>;
  /** The nodes whose every route passes through this one. */
  behind(hostname: string): readonly Instance[];
}

export const isControl = ({ type }: Instance): boolean => type === 'control' || type === 'hybrid';

export const runsJobs = ({ type }: Instance): boolean => type === 'execution' || type === 'hybrid';

export const liveMeshOf: (snapshot: LiveSnapshot) => LiveMesh = cached(({ instances, addresses, links }) => {
  const byName = new Map(instances.map((instance) => [instance.hostname, instance]));
  const controls = instances.filter(isControl);
  const roots = controls.map(({ hostname }) => hostname);
  const neighbours = neighboursOf([...byName.keys()], links);
  const [listening, dials, diallers] = [
    groupBy(addresses, ({ hostname }) => hostname),
    groupBy(links, ({ from }) => from),
    groupBy(links, ({ to }) => to),
  ];
  const network: Network<string> = {
    nodes: [...byName.keys()],
    links: links.map(({ from, to }) => ({ from, to, isCertain: true })),
    isRoot: (hostname) => roots.includes(hostname),
    // A diagnosis asks what lies behind a node in order to tell whether that node runs.
    runs: () => true,
  };
  const behind = cached((lost: Instance) => {
    const isLeaf = (neighbours.get(lost.hostname)?.length ?? 0) < (isControl(lost) ? 1 : 2);
    if (isLeaf) return [];
    const cutOff = new Set(lossesBetween(network, without(network, new Set([lost.hostname]))).cutOff);
    return instances.filter(({ hostname }) => cutOff.has(hostname));
  });
  return {
    controls,
    neighbours,
    routes: (isBlocked) => routesFrom(roots, neighbours, isBlocked),
    instance: (hostname) => byName.get(hostname),
    addressesOf: (hostname) => listening.get(hostname) ?? [],
    dialsOf: (hostname) => dials.get(hostname) ?? [],
    diallersOf: (hostname) => diallers.get(hostname) ?? [],
    behind: (hostname) => [byName.get(hostname) ?? []].flat().flatMap(behind),
  };
});

/** From a control node to a node, both included. Empty where there is no route. */
export function pathTo(hostname: string, routes: ReadonlyMap<string, string | undefined>): string[] {
  const path: string[] = [];
  for (let node = routes.has(hostname) ? hostname : undefined; node !== undefined; node = routes.get(node))
    path.unshift(node);
  return path;
}

export const namesOf = (instances: readonly Instance[]): string[] => instances.map(({ hostname }) => hostname);
