import { splitHostPort, splitUrl } from '../core';
import { withReach } from '../topology';
import {
  type Graph,
  type GraphLink,
  type GraphNode,
  type GraphPeer,
  type Instance,
  type LiveLink,
  type LiveSnapshot,
} from '../protocol';
import { isControl } from './live-mesh';

const typeOf = (instance: Instance): GraphNode['type'] =>
  isControl(instance) ? 'control' : instance.type === 'hop' ? 'hop' : 'execution';

const stateOf = ({ state, enabled }: Instance): GraphNode['live'] => ({ state, enabled, down: state !== 'ready' });

/** The files' graph with AWX's word on each node and link, and with those that only AWX knows. */
export function withLive(files: typeof NO_FILES, snapshot: LiveSnapshot): Graph {
  const graph = withoutImpliedAwx(files);
  const { instances, complete } = snapshot;
  const byName = new Map(instances.map((instance) => [instance.hostname, instance]));
  const keys = new Map(graph.nodes.toReversed().map(({ id, key }) => [id, key]));
  const keyOf = (hostname: string): string => keys.get(hostname) ?? `${hostname}#live`;
  const own = graph.nodes.map((node): GraphNode => {
    const instance = byName.get(node.id);
    if (!instance)
      return complete && node.type !== 'control'
        ? { ...node, mayBeRoot: undefined, live: { state: 'not in AWX', enabled: true, down: true } }
        : node;
    return {
      ...node,
      type: typeOf(instance),
      root: complete ? isControl(instance) : node.root,
      mayBeRoot: complete ? undefined : node.mayBeRoot,
      live: stateOf(instance),
    };
  });
  const added = instances
    .filter(({ hostname }) => !keys.has(hostname))
    .map((each) => ({
      id: each.hostname,
      key: keyOf(each.hostname),
      name: each.hostname,
      names: [each.hostname],
      starts: true,
      type: typeOf(each),
      root: isControl(each),
      // A login that sees no addresses sees no links either.
      mayBeRoot: !complete || undefined,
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
  return withReach({
    meshes: graph.meshes,
    gaps: graph.gaps,
    nodes: [...own, ...added],
    links: [...marked(graph.links), ...more.filter(({ problem }) => !problem)],
    brokenLinks: marked(graph.brokenLinks),
    uncertainLinks: [...marked(graph.uncertainLinks), ...more.filter(({ problem }) => problem)],
    outsidePeers: graph.outsidePeers.filter(({ from, host = '' }) => !dialled.has(`${from} ${host.toLowerCase()}`)),
    instanceGroups: snapshot.groups
      .filter(({ isContainerGroup }) => !isContainerGroup)
      .map(({ name, members }) => ({ name, members: members.map(keyOf) })),
  });
}

/** A live AWX has its real control nodes. Whom they dial stays known, for a login that sees no links. */
function withoutImpliedAwx(graph: typeof NO_FILES): typeof NO_FILES {
  const implied = new Set(graph.nodes.filter((node) => node.implied).map(({ key }) => key));
  const isOwn = ({ fromKey }: GraphPeer): boolean => !implied.has(fromKey);
  const dialled = new Set(graph.links.filter((link) => !isOwn(link)).map(({ toKey }) => toKey));
  return {
    ...graph,
    nodes: graph.nodes
      .filter((node) => !node.implied)
      .map((node) => ({ ...node, root: node.root || dialled.has(node.key) })),
    links: graph.links.filter(isOwn),
    brokenLinks: graph.brokenLinks.filter(isOwn),
    uncertainLinks: graph.uncertainLinks.filter(isOwn),
    outsidePeers: graph.outsidePeers.filter(isOwn),
  };
}

const NO_FILES: Omit<Graph, 'groups' | 'singlePointsOfFailure' | 'instanceGroups'> = {
  meshes: [],
  nodes: [],
  links: [],
  brokenLinks: [],
  uncertainLinks: [],
  outsidePeers: [],
  gaps: [],
};

export const liveGraphOf = (snapshot: LiveSnapshot): Graph => withLive(NO_FILES, snapshot);
