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

export function wireOf({ protocol, port, tls }: GraphPeer): string {
  const kind = protocol === 'ws' && tls ? 'wss' : protocol && tls ? `${protocol}+tls` : protocol;
  return [kind, port].filter((part) => part !== undefined).join(' ');
}

export const troublesOf = ({ starts, reachable, live }: GraphNode): string[] =>
  [
    live && (live.down ? live.state.toUpperCase() : live.state),
    live?.enabled === false && 'disabled',
    starts === false && 'DOES NOT START',
    starts === undefined && 'may not start',
    starts !== false && reachable === false && 'UNREACHABLE',
  ].filter((note) => typeof note === 'string');

export function pictureOf(graph: Graph): Picture {
  const critical = new Set(graph.singlePointsOfFailure.map(({ key }) => key));
  const outside = graph.outsidePeers.filter(({ host }) => host !== undefined);
  const outsideKey = ({ host = '' }: GraphPeer): string => `outside ${host}`;
  const own = graph.nodes.map((node): PictureNode => {
    const { key, name, mesh, type, reachable, root, live } = node;
    const notes = [
      graph.meshes.length > 1 && mesh,
      type ?? 'node',
      root && type !== 'control' && 'dialled by AWX',
      ...troublesOf(node),
      critical.has(key) && 'single point of failure',
    ];
    return {
      key,
      title: name,
      subtitle: notes.filter(Boolean).join(' · '),
      shape: type ?? 'execution',
      troubled: reachable === false || live?.down === true,
      root,
      critical: critical.has(key),
      members: [key],
    };
  });
  const others = [...new Map(outside.map((peer) => [outsideKey(peer), peer.host ?? '']))].map(
    ([key, title]): PictureNode => ({
      key,
      title,
      subtitle: 'not in these files',
      shape: 'outside',
      troubled: false,
      root: false,
      critical: false,
      members: [],
    }),
  );
  const edge = (peer: GraphPeer, to: string, style: PictureEdge['style'], note = ''): PictureEdge => ({
    from: peer.fromKey,
    to,
    style,
    label: `${note}${wireOf(peer)}`,
    members: [peer],
  });
  return {
    nodes: [...own, ...others],
    edges: [
      ...graph.links.map((link) => edge(link, link.toKey, 'working', link.live === 'adding' ? 'NEVER FORMED ' : '')),
      ...graph.brokenLinks.map((link) => edge(link, link.toKey, 'broken', 'BROKEN ')),
      ...graph.uncertainLinks.map((link) =>
        edge(link, link.toKey, 'uncertain', link.live === 'adding' ? 'NEVER FORMED ' : '? '),
      ),
      ...outside.map((peer) =>
        peer.problem ? edge(peer, outsideKey(peer), 'broken', 'BROKEN ') : edge(peer, outsideKey(peer), 'uncertain'),
      ),
    ],
  };
}
