import { splitHostPort, splitUrl } from '../core';
import { componentsOf, cutNodes, neighboursOf, reachedFrom, whatIf } from '../topology';
import type { Graph, GraphLink, GraphNode, Instance, LiveLink, LiveSnapshot } from '../protocol';
import { isControl } from './live-mesh';

const typeOf = (instance: Instance): GraphNode['type'] =>
  isControl(instance) ? 'control' : instance.type === 'hop' ? 'hop' : 'execution';

const stateOf = ({ state, enabled }: Instance): GraphNode['live'] => ({ state, enabled, down: state !== 'ready' });

/** The files' graph with AWX's word on each node and link, and with those that only AWX knows. */
export function withLive(graph: Pick<Graph, keyof typeof NO_FILES>, snapshot: LiveSnapshot): Graph {
  const { instances, complete } = snapshot;
  const byName = new Map(instances.map((instance) => [instance.hostname, instance]));
  const keys = new Map(graph.nodes.toReversed().map(({ id, key }) => [id, key]));
  const keyOf = (hostname: string): string => keys.get(hostname) ?? `${hostname}#live`;
  const own = graph.nodes.map((node): GraphNode => {
    const instance = byName.get(node.id);
    if (!instance)
      return complete && node.type !== 'control'
        ? { ...node, live: { state: 'not in AWX', enabled: true, down: true } }
        : node;
    return {
      ...node,
      type: typeOf(instance),
      root: complete ? isControl(instance) : node.root,
      live: stateOf(instance),
    };
  });
  const added = instances
    .filter(({ hostname }) => !keys.has(hostname))
    .map((each) => ({
      id: each.hostname,
      key: keyOf(each.hostname),
      type: typeOf(each),
      root: isControl(each),
      live: stateOf(each),
    }));

  const pair = ({ from, to }: Pick<LiveLink, 'from' | 'to'>): string => `${from} ${to}`;
  const known = new Map(snapshot.links.map((link) => [pair(link), link]));
  const marked = (links: readonly GraphLink[]): GraphLink[] =>
    links.map((link) => {
      const live = known.get(pair(link));
      return live ? { ...link, live: live.established ? 'established' : 'adding' } : link;
    });
  const inFiles = new Set([...graph.links, ...graph.brokenLinks, ...graph.uncertainLinks].map(pair));
  const more = snapshot.links
    .filter((link) => !inFiles.has(pair(link)))
    .map(({ from, to, address, established }): GraphLink => {
      const url = splitUrl(address);
      const split = url ?? splitHostPort(address);
      const { host, port } = typeof split === 'object' ? split : { host: address, port: '' };
      return {
        ...{ from, fromKey: keyOf(from), to, toKey: keyOf(to), host, port: Number(port) || undefined },
        protocol: url ? 'ws' : 'tcp',
        live: established ? 'established' : 'adding',
        problem: established ? undefined : 'AWX has this link, and it has never formed.',
      };
    });
  const dialled = new Set(more.map(({ from, host = '' }) => `${from} ${host.toLowerCase()}`));
  return measured(
    {
      nodes: [...own, ...added],
      links: [...marked(graph.links), ...more.filter(({ problem }) => !problem)],
      brokenLinks: marked(graph.brokenLinks),
      uncertainLinks: [...marked(graph.uncertainLinks), ...more.filter(({ problem }) => problem)],
      outsidePeers: graph.outsidePeers.filter(({ from, host = '' }) => !dialled.has(`${from} ${host.toLowerCase()}`)),
      instanceGroups: snapshot.groups
        .filter(({ isContainerGroup }) => !isContainerGroup)
        .map(({ name, members }) => ({ name, members: members.map(keyOf) })),
    },
    complete,
  );
}

const NO_FILES = { nodes: [], links: [], brokenLinks: [], uncertainLinks: [], outsidePeers: [] };

export const liveGraphOf = (snapshot: LiveSnapshot): Graph => withLive(NO_FILES, snapshot);

/** Works out what follows from the nodes and links. */
function measured(graph: Omit<Graph, 'groups' | 'singlePointsOfFailure'>, isWhole: boolean): Graph {
  const ids = new Map(graph.nodes.map(({ key, id }) => [key, id]));
  const idOf = (key: string): string => ids.get(key) ?? key;
  const links = graph.links.map(({ fromKey, toKey }) => ({ from: fromKey, to: toKey }));
  const neighbours = neighboursOf([...ids.keys()], links);
  const roots = graph.nodes.filter(({ root }) => root).map(({ key }) => key);
  // An execution node that fails its check may still relay. A hop is down only when it is silent.
  const dead = new Set(
    graph.nodes.filter(({ type, live }) => type === 'hop' && live?.state === 'unavailable').map(({ key }) => key),
  );
  const reached = reachedFrom(roots, new Map([...neighbours].filter(([key]) => !dead.has(key))));
  return {
    ...graph,
    nodes: isWhole ? graph.nodes.map((node) => ({ ...node, reachable: reached.has(node.key) })) : graph.nodes,
    groups: componentsOf(neighbours).map((group) => group.map(idOf)),
    singlePointsOfFailure: [...cutNodes(roots, neighbours)].map(([key, behind]) => ({
      id: idOf(key),
      key,
      cutsOff: behind.map(idOf),
    })),
  };
}

/** A live graph with one node taken out. */
export function liveWithout(graph: Graph, id: string): Graph {
  const lost = graph.nodes.filter((node) => node.id === id).map(({ key }) => key);
  const { cutOff } = whatIf(graph, { nodes: lost, links: [] });
  const stays = ({ from, to }: { from: string; to?: string }): boolean => from !== id && to !== id;
  const rest = {
    ...graph,
    nodes: graph.nodes.filter(({ key }) => !lost.includes(key)),
    links: graph.links.filter(stays),
    brokenLinks: graph.brokenLinks.filter(stays),
    uncertainLinks: graph.uncertainLinks.filter(stays),
    outsidePeers: graph.outsidePeers.filter(stays),
  };
  const ids = graph.nodes.filter(({ key }) => cutOff.includes(key)).map((node) => node.id);
  return {
    ...measured(
      rest,
      graph.nodes.some(({ root }) => root),
    ),
    without: { ids: [id], cutOff: ids },
  };
}
