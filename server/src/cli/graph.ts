import { closest, count, inFile, quote, series } from '../core';
import { describeMesh, meshOf, type MeshNode } from '../mesh';
import { pictureOf, wireOf } from '../mesh/render/picture';
import { toSvg } from '../mesh/render/svg';
import { toCsv, toDot, toMermaid } from '../mesh/render/text-formats';
import type { Graph, GraphPeer, GraphPlace } from '../protocol';
import { isWithin } from '../workspace';
import { openTargets } from './project';
import { jsonPlace } from './report';
import { CannotRun, colours, print, printable, table } from './terminal';

const RENDERERS = {
  text: toText,
  json: (graph: Graph) => JSON.stringify(graph, null, 2),
  dot: (graph: Graph) => toDot(pictureOf(graph)),
  mermaid: (graph: Graph) => toMermaid(pictureOf(graph)),
  svg: (graph: Graph) => toSvg(pictureOf(graph)),
  csv: toCsv,
};

export interface GraphOptions {
  readonly format: keyof typeof RENDERERS;
  readonly without?: string;
}

export async function graph(paths: readonly string[], { format, without }: GraphOptions): Promise<number> {
  const targets = await openTargets(paths);
  const [workspace, other] = new Set(targets.map((target) => target.workspace));
  if (!workspace || other) throw new CannotRun('the paths must lie in one project');
  const mesh = workspace.ask(meshOf);
  const shows = ({ sources }: MeshNode): boolean =>
    sources.some(({ source }) => targets.some(({ path }) => isWithin(path, source.path)));
  const shown = mesh.groups.filter((group) => group.some(shows)).flat();
  const lost = new Set(shown.filter(({ name }) => name === without));
  if (without !== undefined && lost.size === 0) {
    const meant = closest(
      without,
      shown.map(({ name }) => name),
    );
    throw new CannotRun(`no node is named ${quote(without)}.${meant ? ` Did you mean ${meant}?` : ''}`);
  }
  const locate = (place: Parameters<typeof inFile>[0]): GraphPlace => {
    const { file, line, column } = jsonPlace(inFile(place));
    return { file, line, column };
  };
  print(RENDERERS[format](describeMesh(mesh, { locate, lost, shows })));
  return 0;
}

function toText({
  nodes,
  links,
  brokenLinks,
  uncertainLinks,
  outsidePeers,
  groups,
  singlePointsOfFailure,
  without,
}: Graph): string {
  if (nodes.length === 0 && !without) return 'These files define no node.';
  const section = (title: string, rows: readonly (readonly string[])[]): string[] =>
    rows.length > 0
      ? [
          `${colours.bold(title)}\n${table(rows.map((row) => ['', ...row.map((cell) => printable(cell).replaceAll('\n', ' '))]))}`,
        ]
      : [];
  const at = ({ file, line }: GraphPlace): string => `${file}:${line}`;
  const arrow = (peer: GraphPeer & { to?: string }): string[] => [
    `${peer.from} -> ${peer.to ?? peer.host ?? '?'}`,
    wireOf(peer),
    at(peer),
  ];
  const hasRoot = nodes.some(({ root }) => root);
  const loss =
    without &&
    (without.cutOff.length > 0
      ? `cuts off ${series(without.cutOff, 'and', Infinity)}`
      : hasRoot
        ? 'cuts off no other node'
        : `leaves ${count(groups.length, 'group')}`);
  return [
    ...section(
      'Nodes',
      nodes.map((node) => [node.id, node.type ?? '', node.reachable === false ? 'UNREACHABLE' : '', at(node)]),
    ),
    ...section('Links, from the node that dials', links.map(arrow)),
    ...section(
      'Broken links',
      brokenLinks.map((link) => [...arrow(link), link.problem ?? '']),
    ),
    ...section('Links that the files do not settle', uncertainLinks.map(arrow)),
    ...section('Peers outside these files', outsidePeers.map(arrow)),
    ...section(
      'Linked groups (the files show no control node)',
      hasRoot ? [] : groups.map((group) => [group.join(', ')]),
    ),
    ...section(
      'Single points of failure',
      singlePointsOfFailure.map(({ id, cutsOff }) => [id, `cuts off ${series(cutsOff, 'and', 4)}`]),
    ),
    ...(without ? [printable(`Losing ${series([...new Set(without.ids)], 'and')} ${loss ?? ''}.`)] : []),
  ].join('\n\n');
}
