import { series } from '../../core';
import type { Graph, GraphLink, GraphNode, GraphPeer, GraphPlace } from '../../protocol';
import { componentsOf, neighboursOf, troublesOf, wireOf } from '../../topology';
import { colours } from '../terminal';
import { table } from './table';

function section(title: string, rows: readonly (readonly string[])[]): string[] {
  return rows.length > 0 ? [`${colours.bold(title)}\n${table(rows.map((row) => ['', ...row]))}`] : [];
}

const placeOf = ({ file, line = 1 }: Partial<GraphPlace>): string =>
  file === undefined ? 'only in AWX' : `${file}:${line}`;

/** Gives the name for an ID. An inventory's node has an address for its ID, which says little to a reader. */
function namer(nodes: readonly GraphNode[]): (id: string) => string {
  const names = new Map(nodes.map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? id;
}

export function graphText(graph: Graph): string {
  const { meshes, nodes, gaps, without } = graph;
  const isEmpty = nodes.length === 0 && !without;
  const body =
    meshes.length > 1
      ? meshes.flatMap((mesh) => [
          colours.bold(`Mesh ${mesh}`),
          ...meshSections(
            graph,
            nodes.filter((node) => node.mesh === mesh),
          ),
        ])
      : meshSections(graph, nodes);
  return [
    ...(isEmpty ? [gaps.length > 0 ? 'No node shows in what was examined.' : 'These files define no node.'] : body),
    ...section(
      'Not examined, so nodes or links may be missing',
      gaps.map((gap) => [placeOf(gap), gap.reason]),
    ),
    ...(without ? [lossText(without, graph)] : []),
  ].join('\n\n');
}

function meshSections(graph: Graph, nodes: readonly GraphNode[]): string[] {
  const keys = new Set(nodes.map(({ key }) => key));
  const nameOf = namer(nodes);
  const own = <T extends GraphPeer>(peers: readonly T[]): T[] => peers.filter(({ fromKey }) => keys.has(fromKey));
  const row = (peer: GraphPeer & Partial<GraphLink>): string[] => [
    `${nameOf(peer.from)} -> ${peer.to === undefined ? (peer.host ?? '?') : nameOf(peer.to)}`,
    wireOf(peer),
    placeOf(peer),
    peer.live === 'adding' ? 'never formed' : (peer.problem ?? ''),
  ];
  const outside = own(graph.outsidePeers);
  const broken = [...own(graph.brokenLinks), ...outside.filter(({ problem }) => problem)];
  const hasRoot = nodes.some(({ root }) => root);
  const islands = hasRoot ? [] : islandsOfNodes(graph, keys);
  const singlePoints = graph.singlePointsOfFailure.filter(({ key }) => keys.has(key));
  return [
    ...section(
      'Nodes',
      nodes.map((node) => nodeRow(node, hasRoot)),
    ),
    ...section('Links, from the node that dials', own(graph.links).map(row)),
    ...section('Broken links', broken.map(row)),
    ...section('Links that the files do not settle', own(graph.uncertainLinks).map(row)),
    ...section('Peers outside these files', outside.filter(({ problem }) => !problem).map(row)),
    ...section(
      'Linked groups (the files show no control node)',
      islands.map((island) => [island.join(', ')]),
    ),
    ...section(
      'Single points of failure',
      singlePoints.map(({ id, cutsOff }) => [nameOf(id), `cuts off ${series(cutsOff.map(nameOf), 'and', 4)}`]),
    ),
  ];
}

/** The names of the nodes that working links join. */
function islandsOfNodes({ nodes, links }: Graph, keys: ReadonlySet<string>): string[][] {
  const names = new Map(nodes.map(({ key, name }) => [key, name]));
  const neighbours = neighboursOf(
    [...keys],
    links.map(({ fromKey, toKey }) => ({ from: fromKey, to: toKey })),
  );
  return componentsOf(neighbours).map((island) => island.map((key) => names.get(key) ?? key));
}

function nodeRow(node: GraphNode, hasRoot: boolean): string[] {
  const { id, name, type = '', reachable } = node;
  const troubles = [...troublesOf(node), ...(hasRoot && reachable === undefined ? ['not known to be reachable'] : [])];
  return [
    name === id ? id : `${name} (${id})`,
    type,
    troubles.join(', '),
    node.implied ? 'implied by the files' : placeOf(node),
  ];
}

export function lossText({ names, cutOff, blocked, atRisk }: NonNullable<Graph['without']>, { nodes }: Graph): string {
  const nameOf = namer(nodes);
  const list = (some: readonly string[]): string => series([...new Set(some.map(nameOf))], 'and', Infinity);
  const effects = [
    ...(cutOff.length > 0 ? [`cuts off ${list(cutOff)}`] : []),
    ...(blocked.length > 0
      ? [`stops all jobs on ${list(blocked)}, since a firewall rule blocks the route that is left`]
      : []),
    ...(atRisk.length > 0 ? [`may cut off ${list(atRisk)}, for which the files confirm no other way`] : []),
  ];
  return `Losing ${list(names)} ${effects.join(', and ') || 'cuts off no other node'}.`;
}
