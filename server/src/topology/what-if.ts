import type { Graph, GraphLink, GraphNode, Loss, Outage } from '../protocol';
import {
  blockedWorkIn,
  islandsOf,
  lossesBetween,
  reachabilityOf,
  singlePointsOfFailure,
  without,
  type Network,
} from './reach';

export const linkKey = ({ fromKey, toKey }: GraphLink): string => `${fromKey} ${toKey}`;

/** AWX's word counts before the files'. An execution node that fails its check may still relay, but a silent hop is dead. */
function runs({ type, live, starts }: GraphNode): boolean | undefined {
  if (live?.state === 'ready') return true;
  if (type === 'hop' && live?.state === 'unavailable') return false;
  return starts;
}

/** A graph's nodes, by key. It is plain data, so this serves the files and a live mesh alike. */
function networkOf({
  nodes,
  links,
  uncertainLinks,
}: Pick<Graph, 'nodes' | 'links' | 'uncertainLinks'>): Network<string> {
  const running = new Map(nodes.map((node) => [node.key, runs(node)]));
  const roots = new Map(nodes.map(({ key, root, mayBeRoot }) => [key, !root && mayBeRoot ? undefined : root]));
  const types = new Map(nodes.map(({ key, type }) => [key, type]));
  const blockers = new Map(
    nodes.flatMap(({ key, blockedBy }) => (blockedBy ? [[key, new Set(blockedBy)] as const] : [])),
  );
  const mayHaveFormed = uncertainLinks.filter(({ live }) => live !== 'adding');
  return {
    nodes: nodes.map(({ key }) => key),
    links: [
      ...links.map(({ fromKey, toKey, cost }) => ({ from: fromKey, to: toKey, cost, isCertain: true })),
      ...mayHaveFormed.map(({ fromKey, toKey, live }) => ({
        from: fromKey,
        to: toKey,
        isCertain: live === 'established',
      })),
    ],
    isRoot: (key) => roots.get(key),
    runs: (key) => running.get(key),
    typeOf: (key) => types.get(key),
    blockers: () => blockers,
  };
}

/** Works out what follows from a graph's nodes and links. */
export function withReach(graph: Omit<Graph, 'groups' | 'singlePointsOfFailure'>): Graph {
  const network = networkOf(graph);
  const reachable = reachabilityOf(network);
  const ids = new Map(graph.nodes.map(({ key, id }) => [key, id]));
  const idOf = (key: string): string => ids.get(key) ?? key;
  // AWX's own node stands for a control plane of any size.
  const implied = new Set(graph.nodes.filter((node) => node.implied).map(({ key }) => key));
  const cuts = [...singlePointsOfFailure(network)].filter(([key]) => !implied.has(key));
  const blocked = blockedWorkIn(network);
  return {
    ...graph,
    nodes: graph.nodes.map((node) => ({
      ...node,
      reachable: reachable.get(node.key),
      jobsBlocked: blocked.get(node.key),
    })),
    groups: islandsOf(network).map((island) => island.map(idOf)),
    singlePointsOfFailure: cuts.map(([key, behind]) => ({ id: idOf(key), key, cutsOff: behind.map(idOf) })),
  };
}

/** What an outage cuts off. */
export function whatIf(graph: Graph, outage: Outage): Loss {
  const offLinks = new Set(outage.links);
  const isOn = (link: GraphLink): boolean => !offLinks.has(linkKey(link));
  const rest = networkOf({
    ...graph,
    links: graph.links.filter(isOn),
    uncertainLinks: graph.uncertainLinks.filter(isOn),
  });
  const { cutOff, blocked, atRisk } = lossesBetween(networkOf(graph), without(rest, new Set(outage.nodes)));
  return { cutOff, blocked, atRisk, starved: starvedGroups(graph, new Set([...outage.nodes, ...cutOff, ...blocked])) };
}

function starvedGroups({ nodes, instanceGroups }: Graph, gone: ReadonlySet<string>): string[] {
  const takesNoJobs = ({ type, live, reachable }: GraphNode): boolean =>
    type === 'hop' || reachable === false || live?.enabled === false || live?.down === true;
  const idle = new Set(nodes.filter(takesNoJobs).map(({ key }) => key));
  const starved = instanceGroups.filter(({ members }) => {
    // A member that is not in the graph may still be there.
    const working = members.filter((key) => !idle.has(key));
    return working.length > 0 && working.every((key) => gone.has(key));
  });
  return starved.map(({ name }) => name);
}

/** The graph with some nodes taken out, and with what that costs. */
export function withoutNodes(graph: Graph, lost: readonly GraphNode[]): Graph {
  const keys = new Set(lost.map(({ key }) => key));
  const { cutOff, blocked, atRisk } = whatIf(graph, { nodes: [...keys], links: [] });
  const stays = ({ fromKey, toKey = '' }: { fromKey: string; toKey?: string }): boolean =>
    !keys.has(fromKey) && !keys.has(toKey);
  const ids = new Map(graph.nodes.map(({ key, id }) => [key, id]));
  const idsOf = (some: Iterable<string>): string[] => [...some].map((key) => ids.get(key) ?? key);
  return withReach({
    ...graph,
    nodes: graph.nodes.filter(({ key }) => !keys.has(key)),
    links: graph.links.filter(stays),
    brokenLinks: graph.brokenLinks.filter(stays),
    uncertainLinks: graph.uncertainLinks.filter(stays),
    outsidePeers: graph.outsidePeers.filter(stays),
    without: {
      ids: idsOf(keys),
      names: lost.map(({ name }) => name),
      cutOff: idsOf(cutOff),
      blocked: idsOf(blocked),
      atRisk: idsOf(atRisk),
    },
  });
}
