import { closest, count, loadLate, quote, series } from '../core';
import { liveWithout, type Files } from '../diagnosis';
import { graphOf } from '../features';
import { pictureOf, troublesOf, wireOf } from '../topology';
import type * as Layouts from '../topology/layout';
import { toSvg } from '../topology/svg';
import { toCsv, toDot, toMermaid } from '../topology/text-formats';
import type { Graph, GraphPeer, GraphPlace } from '../protocol';
import { withMaskedErrors } from './awx-errors';
import { openFiles } from './files';
import { printableData } from './printable';
import { table } from './output/table';
import { CannotRun, colours, print, printJson } from './terminal';
import { requireAllRead } from './unread';

const RENDERERS = {
  text: toText,
  dot: (graph: Graph) => toDot(pictureOf(graph)),
  mermaid: (graph: Graph) => toMermaid(pictureOf(graph)),
  svg: (graph: Graph) => toSvg((loadLate('layout.js') as typeof Layouts).layOut(pictureOf(graph))),
  csv: toCsv,
};

export interface GraphOptions {
  readonly format: keyof typeof RENDERERS | 'json';
  readonly without?: string;
  readonly live?: boolean;
}

export async function graph(paths: readonly string[], { format, without, live }: GraphOptions): Promise<number> {
  const files = await openFiles(paths);
  const whole = live ? await liveGraph(files) : graphOf(files);
  requireAllRead(files.targets);
  const ids = whole.nodes.map(({ id }) => id);
  if (without !== undefined && !ids.includes(without)) {
    const meant = closest(without, ids);
    throw new CannotRun(`no node is named ${quote(without)}.${meant ? ` Did you mean ${meant}?` : ''}`);
  }
  let shown = whole;
  if (without !== undefined) shown = live ? liveWithout(whole, without) : graphOf(files, { without });
  if (format === 'json') printJson(shown);
  else print(RENDERERS[format](printableData(shown)));
  return 0;
}

async function liveGraph(files: Files): Promise<Graph> {
  const { client, user } = await (await import('./connection')).connect();
  const { readSnapshot } = await import('../live');
  return withMaskedErrors(graphOf(files, { snapshot: await readSnapshot(client, user) }));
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
    rows.length > 0 ? [`${colours.bold(title)}\n${table(rows.map((row) => ['', ...row]))}`] : [];
  const at = ({ file, line = 1 }: Partial<GraphPlace>): string =>
    file === undefined ? 'only in AWX' : `${file}:${line}`;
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
      nodes.map((node) => [node.id, node.type ?? '', troublesOf(node).join(', '), at(node)]),
    ),
    ...section('Links, from the node that dials', links.map(arrow)),
    ...section(
      'Broken links',
      brokenLinks.map((link) => [...arrow(link), link.problem ?? '']),
    ),
    ...section(
      'Links that the files do not settle',
      uncertainLinks.map((link) => [...arrow(link), link.live ? 'never formed' : '']),
    ),
    ...section('Peers outside these files', outsidePeers.map(arrow)),
    ...section(
      'Linked groups (the files show no control node)',
      hasRoot ? [] : groups.map((group) => [group.join(', ')]),
    ),
    ...section(
      'Single points of failure',
      singlePointsOfFailure.map(({ id, cutsOff }) => [id, `cuts off ${series(cutsOff, 'and', 4)}`]),
    ),
    ...(without ? [`Losing ${series([...new Set(without.ids)], 'and')} ${loss ?? ''}.`] : []),
  ].join('\n\n');
}
