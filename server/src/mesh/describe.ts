import { groupBy, withoutCredentials, type GroupFacts, type Place } from '../core';
import type { Graph, GraphLink, GraphPeer, GraphPlace } from '../protocol';
import type { Link, Mesh, MeshNode, OutsidePeer } from './model';
import { isRoot, reachOf, singlePointsOfFailure } from './reach';

export interface GraphOptions {
  readonly locate: (place: Place) => GraphPlace;
  /** What to take out first. */
  readonly lost?: ReadonlySet<MeshNode | Link>;
  /** Only the meshes that have such a node are described. */
  readonly shows?: (node: MeshNode) => boolean;
  readonly instanceGroups?: readonly GroupFacts[];
}

function keysOf({ nodes }: Mesh): Map<MeshNode, string> {
  const keys = new Map<MeshNode, string>();
  for (const [name, namesakes] of groupBy(nodes, (node) => node.name))
    namesakes.forEach((node, index) => keys.set(node, `${name}#${index + 1}`));
  return keys;
}

/** The mesh as plain data. */
export function describeMesh(mesh: Mesh, options: GraphOptions): Graph {
  const { locate, lost = new Set(), shows = () => true, instanceGroups = [] } = options;
  const reach = reachOf(mesh, lost);
  const shown = new Set(
    mesh.groups
      .filter((group) => group.some(shows))
      .flat()
      .filter((node) => !lost.has(node)),
  );
  const keys = keysOf(mesh);
  const keyOf = (node: MeshNode): string => keys.get(node) ?? '';
  const names = (nodes: readonly MeshNode[]): string[] => nodes.map(({ name }) => name);
  const peerOf = ({ from, peer }: OutsidePeer): GraphPeer => ({
    from: from.name,
    fromKey: keyOf(from),
    host: peer.host.value ? withoutCredentials(peer.host.value) : undefined,
    port: peer.port.value ?? undefined,
    protocol: peer.protocol.value ?? undefined,
    tls: peer.secure.value ?? undefined,
    ...locate(peer.host),
  });
  const linkOf = (link: Link): GraphLink => ({
    ...peerOf(link),
    to: link.to.name,
    toKey: keyOf(link.to),
    port: link.peer.port.value ?? link.listener?.port.value ?? undefined,
    protocol: link.peer.protocol.value ?? link.listener?.protocol.value ?? undefined,
    cost: link.peer.cost.value ?? undefined,
    problem: link.state === 'working' ? undefined : link.fault?.finding.message,
  });
  // Several sources may state one link, and of two links between a pair only one holds.
  const linksIn = (state: Link['state']): GraphLink[] => {
    const own = mesh.links.filter(
      (link) => link.state === state && !lost.has(link) && shown.has(link.from) && shown.has(link.to),
    );
    return [...groupBy(own, ({ from, to }) => `${keyOf(from)} ${keyOf(to)}`).values()].flatMap((same) =>
      same.slice(0, 1).map(linkOf),
    );
  };
  const byName = groupBy(shown, ({ name }) => name);
  const memberKey = (group: GroupFacts, name: string): string => {
    const node = byName.get(name)?.find(({ sources: [facts] }) => !mesh.rivals(facts.source.path, group.source.path));
    return node ? keyOf(node) : name;
  };
  const before = lost.size > 0 ? reachOf(mesh).reachable : undefined;
  const cutOff = [...shown].filter((node) => before?.get(node) && !reach.reachable.get(node));
  return {
    nodes: [...shown].map((node) => ({
      id: node.name,
      key: keyOf(node),
      type: node.type,
      reachable: reach.reachable.get(node),
      root: isRoot(node),
      ...locate(node.sources[0].id),
    })),
    links: linksIn('working'),
    brokenLinks: linksIn('broken'),
    uncertainLinks: linksIn('uncertain'),
    outsidePeers: mesh.outside.filter(({ from }) => shown.has(from)).map(peerOf),
    groups: reach.islands.filter((island) => island.some((node) => shown.has(node))).map(names),
    singlePointsOfFailure: [...singlePointsOfFailure(reach)]
      .filter(([node]) => shown.has(node))
      .map(([node, behind]) => ({ id: node.name, key: keyOf(node), cutsOff: names(behind) })),
    instanceGroups: instanceGroups.flatMap((group) =>
      group.members ? [{ name: group.name, members: group.members.map((name) => memberKey(group, name)) }] : [],
    ),
    ...(before && { without: { ids: names(mesh.nodes.filter((node) => lost.has(node))), cutOff: names(cutOff) } }),
  };
}
