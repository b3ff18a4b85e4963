import { stringify } from 'csv-stringify/sync';
import { type Graph, type GraphLink, type GraphPeer } from '../protocol';
import { wireOf, type Picture, type PictureEdge, type PictureNode } from './picture';

const DOT_SHAPES = {
  control: 'shape=box, peripheries=2',
  hop: 'shape=hexagon',
  execution: 'shape=box, style=rounded',
  outside: 'shape=box, style=dashed',
};
const DOT_EDGES = { working: '', broken: ', style=dashed, color=red, fontcolor=red', uncertain: ', style=dotted' };
const MERMAID_SHAPES = {
  control: ['[[', ']]'],
  hop: ['{{', '}}'],
  execution: ['(', ')'],
  outside: ['[/', '/]'],
} as const;
const MERMAID_EDGES = { working: '-->', broken: '-.-x', uncertain: '-.->' };

function subtitleOf({ mesh, kind, notes, critical }: PictureNode): string {
  const parts = [mesh, kind, ...notes, critical && 'single point of failure'];
  return parts.filter(Boolean).join(' · ');
}

function labelOf({ style, fault, peer }: PictureEdge): string {
  if (fault) return `${fault} ${wireOf(peer)}`;
  const isLinkInDoubt = style === 'uncertain' && 'toKey' in peer;
  return isLinkInDoubt ? `? ${wireOf(peer)}` : wireOf(peer);
}

/** Nodes are named by number, so that an ID is only ever a label. */
function numbering({ nodes }: Picture): (key: string) => string {
  const numbers = new Map(nodes.map(({ key }, index) => [key, `n${index + 1}`]));
  return (key) => numbers.get(key) ?? '';
}

export function toDot(picture: Picture): string {
  const name = numbering(picture);
  const escape = (text: string): string =>
    text
      .replace(/[\\"]/g, '\\$&')
      .replaceAll('&', '&amp;')
      .replace(/\p{Cc}/gu, ' ');
  const nodes = picture.nodes.map((node) => {
    const { key, title, shape, troubled } = node;
    const colour = troubled ? ', color=red' : '';
    return `  ${name(key)} [label="${escape(title)}\\n${escape(subtitleOf(node))}", ${DOT_SHAPES[shape]}${colour}];`;
  });
  const edges = picture.edges.map(
    (edge) => `  ${name(edge.from)} -> ${name(edge.to)} [label="${labelOf(edge)}"${DOT_EDGES[edge.style]}];`,
  );
  return ['digraph mesh {', '  rankdir=LR;', ...nodes, ...edges, '}'].join('\n');
}

export function toMermaid(picture: Picture): string {
  const name = numbering(picture);
  const escape = (text: string): string =>
    text.replace(/[^\p{L}\p{N} .\u00b7-]/gu, (char) => `#${char.codePointAt(0) ?? 0};`);
  const nodes = picture.nodes.map((node) => {
    const { key, title, shape } = node;
    const [open, close] = MERMAID_SHAPES[shape];
    return `  ${name(key)}${open}"${escape(title)}<br>${escape(subtitleOf(node))}"${close}`;
  });
  const edges = picture.edges.map((edge) => {
    const { from, to, style } = edge;
    const label = labelOf(edge);
    const caption = label === '' ? '' : `|"${label}"|`;
    return `  ${name(from)} ${MERMAID_EDGES[style]}${caption} ${name(to)}`;
  });
  return ['flowchart LR', ...nodes, ...edges].join('\n');
}

function csvRow({ from, host = '', port, protocol }: GraphPeer, note: string): (string | number)[] {
  // To a firewall, a WebSocket is TCP.
  const transport = protocol === 'ws' ? 'tcp' : protocol;
  return [from, host, port ?? '', transport ?? '', note];
}

const leavesCluster = ({ inCluster }: GraphLink): boolean => inCluster !== true;

/** The connections that a firewall must allow. A broken link is listed too, since it is meant to work. */
export function toCsv({ links, brokenLinks, uncertainLinks, outsidePeers }: Graph): string {
  const rows = [
    ['source', 'destination', 'port', 'protocol', 'note'],
    ...links.filter(leavesCluster).map((link) => csvRow(link, '')),
    ...brokenLinks.map((link) => csvRow(link, 'broken as configured')),
    ...uncertainLinks.filter(leavesCluster).map((link) => csvRow(link, 'not verified')),
    ...outsidePeers.map((peer) => csvRow(peer, 'destination is not in these files')),
  ];
  return stringify(rows, { escape_formulas: true }).trimEnd();
}
