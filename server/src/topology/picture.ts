import type { Graph, GraphLink, GraphNode, GraphPeer } from '../protocol';

export interface PictureNode {
  readonly key: string;
  readonly title: string;
  /** Its type and its troubles, in words, so that nothing rests on colour. */
  readonly subtitle: string;
  readonly shape: 'control' | 'hop' | 'execution' | 'outside';
  readonly troubled: boolean;
  readonly root: boolean;
  /** Losing it cuts others off. */
  readonly critical: boolean;
  /** The keys of the graph's nodes that it stands for. */
  readonly members: readonly string[];
}

export interface PictureEdge {
  readonly from: string;
  readonly to: string;
  readonly label: string;
  readonly style: 'working' | 'broken' | 'uncertain';
  /** The graph's links that it stands for. */
  readonly members: readonly (GraphPeer | GraphLink)[];
}

/** What every drawing of a graph shows. */
export interface Picture {
  readonly nodes: readonly PictureNode[];
  readonly edges: readonly PictureEdge[];
}

function protocolLabel({ protocol, tls }: GraphPeer): string | undefined {
  if (!protocol || !tls) return protocol;
  return protocol === 'ws' ? 'wss' : `${protocol}+tls`;
}

/** A link's protocol and port, such as `tcp+tls 27199`. */
export function wireOf(peer: GraphPeer): string {
  return [protocolLabel(peer), peer.port].filter((part) => part !== undefined).join(' ');
}

export function troublesOf({ starts, reachable, jobsBlocked, live }: GraphNode): string[] {
  const troubles: string[] = [];
  if (live) troubles.push(live.down ? live.state.toUpperCase() : live.state);
  if (live?.enabled === false) troubles.push('disabled');
  if (starts === false) troubles.push('DOES NOT START');
  if (starts === undefined) troubles.push('may not start');
  if (starts !== false && reachable === false) troubles.push('UNREACHABLE');
  if (jobsBlocked) troubles.push(jobsBlocked === 'always' ? 'JOBS BLOCKED' : 'JOBS BLOCKED ON ONE ROUTE');
  return troubles;
}

function pictureNode(node: GraphNode, showsMesh: boolean, critical: boolean): PictureNode {
  const { key, name, mesh, type, reachable, jobsBlocked, root, live } = node;
  const notes: string[] = [];
  if (showsMesh && mesh) notes.push(mesh);
  notes.push(type ?? 'node');
  if (root && type !== 'control') notes.push('dialled by AWX');
  notes.push(...troublesOf(node));
  if (critical) notes.push('single point of failure');
  return {
    key,
    title: name,
    subtitle: notes.join(' · '),
    shape: type ?? 'execution',
    troubled: reachable === false || jobsBlocked !== undefined || live?.down === true,
    root,
    critical,
    members: [key],
  };
}

const outsideKey = (host = ''): string => `outside ${host}`;

function outsideNode(host = ''): PictureNode {
  return {
    key: outsideKey(host),
    title: host,
    subtitle: 'not in these files',
    shape: 'outside',
    troubled: false,
    root: false,
    critical: false,
    members: [],
  };
}

function edge(peer: GraphPeer, to: string, style: PictureEdge['style'], note = ''): PictureEdge {
  return { from: peer.fromKey, to, style, label: `${note}${wireOf(peer)}`, members: [peer] };
}

function linkEdge(link: GraphLink, style: PictureEdge['style'], note = ''): PictureEdge {
  return edge(link, link.toKey, style, link.live === 'adding' ? 'NEVER FORMED ' : note);
}

function outsideEdge(peer: GraphPeer): PictureEdge {
  const to = outsideKey(peer.host);
  return peer.problem ? edge(peer, to, 'broken', 'BROKEN ') : edge(peer, to, 'uncertain');
}

export function pictureOf(graph: Graph): Picture {
  const critical = new Set(graph.singlePointsOfFailure.map(({ key }) => key));
  const showsMesh = graph.meshes.length > 1;
  const outsidePeers = graph.outsidePeers.filter(({ host }) => host !== undefined);
  const outsideHosts = new Set(outsidePeers.map(({ host }) => host));
  return {
    nodes: [
      ...graph.nodes.map((node) => pictureNode(node, showsMesh, critical.has(node.key))),
      ...[...outsideHosts].map((host) => outsideNode(host)),
    ],
    edges: [
      ...graph.links.map((link) => linkEdge(link, 'working')),
      ...graph.brokenLinks.map((link) => edge(link, link.toKey, 'broken', 'BROKEN ')),
      ...graph.uncertainLinks.map((link) => linkEdge(link, 'uncertain', '? ')),
      ...outsidePeers.map(outsideEdge),
    ],
  };
}
