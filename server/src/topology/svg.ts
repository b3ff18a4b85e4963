import escapeHtml from 'escape-html';
import type { Layout, Point } from './layout';

export type Palette = Readonly<Record<'ink' | 'paper' | 'line' | 'accent' | 'bad' | 'risk', string>>;

const ON_PAPER: Palette = {
  ink: '#1f2328',
  paper: '#fff',
  line: '#59636e',
  accent: '#0969da',
  bad: '#cf222e',
  risk: '#9a6700',
};

export const styleOf = ({ ink, paper, line, accent, bad, risk }: Palette): string => `
.mesh text { font-family: system-ui, sans-serif; text-anchor: middle; fill: ${ink}; font-size: 11px }
.mesh .title { font-size: 13px; font-weight: 600 }
.node > path { fill: ${paper}; stroke: ${ink}; stroke-width: 1.2 }
.control > path { stroke: ${accent}; stroke-width: 3.5 }
.outside > path { stroke: ${line}; stroke-dasharray: 2 3 }
.troubled > path { stroke: ${bad}; stroke-width: 2; stroke-dasharray: 7 3 }
.edge > .wire { fill: none; stroke: ${line}; stroke-width: 1.4; marker-end: url(#arrow) }
.edge > .grip { fill: none; stroke: transparent; stroke-width: 14 }
.edge > text { paint-order: stroke; stroke: ${paper}; stroke-width: 5 }
.broken > .wire { stroke: ${bad}; stroke-width: 2; stroke-dasharray: 7 4 }
.uncertain > .wire { stroke-dasharray: 2 4 }
.mesh .broken > text, .mesh .troubled > text { fill: ${bad} }
.node .risk path { fill: ${paper}; stroke: ${risk}; stroke-width: 2 }
.mesh .risk text { fill: ${risk}; font-weight: 700 }
#arrow path { fill: ${line} }`;

type PlacedNode = Layout['nodes'][number];

const text = (content: string): string => escapeHtml(content.replace(/\p{Cc}/gu, ' '));
const round = (value: number): string => value.toFixed(1);
const at = ({ x, y }: Point): string => `${round(x)} ${round(y)}`;

function hexagon({ x, y, width, height }: PlacedNode): string {
  const leftTip = { x: x - width / 2, y };
  return `M${at(leftTip)}l14 ${-height / 2}h${round(width - 28)}l14 ${height / 2}l-14 ${height / 2}h${round(28 - width)}z`;
}

function rectangle({ x, y, width, height }: PlacedNode): string {
  const topLeft = { x: x - width / 2, y: y - height / 2 };
  return `M${at(topLeft)}h${round(width)}v${height}h${round(-width)}z`;
}

function roundedRectangle({ x, y, width, height }: PlacedNode): string {
  const start = { x: x - width / 2 + 8, y: y - height / 2 };
  const across = width - 16;
  const down = height - 16;
  return `M${at(start)}h${round(across)}q8 0 8 8v${down}q0 8 -8 8h${round(-across)}q-8 0 -8 -8v${-down}q0 -8 8 -8z`;
}

function outline(node: PlacedNode): string {
  if (node.shape === 'hop') return hexagon(node);
  if (node.shape === 'control') return rectangle(node);
  return roundedRectangle(node);
}

/** The curve is horizontal at each point, so that links that fan out stay apart. */
function curve(points: readonly Point[]): string {
  const segments = points.map((point, index) => {
    const previous = points[index - 1];
    if (!previous) return `M${at(point)}`;
    const x = (previous.x + point.x) / 2;
    return `C${at({ x, y: previous.y })} ${at({ x, y: point.y })} ${at(point)}`;
  });
  return segments.join('');
}

function warningSign({ x, y, width, height }: PlacedNode): string {
  const centre = { x: x + width / 2 - 22, y: y - height / 2 };
  const triangle = `<path d="M${at({ x: centre.x, y: centre.y - 11 })}l10 18h-20z"/>`;
  const mark = `<text x="${round(centre.x)}" y="${round(centre.y + 5)}">!</text>`;
  return `<g class="risk">${triangle}${mark}</g>`;
}

function drawNode(node: PlacedNode, index: number): string {
  const { x, y, title, subtitle, shape, troubled, critical, members } = node;
  // A fold of several nodes is drawn as a stack.
  const shifts = members.length > 1 ? [8, 4, 0] : [0];
  const parts = shifts.map((shift) => `<path d="${outline({ ...node, x: x + shift, y: y + shift })}"/>`);
  parts.push(`<text class="title" x="${round(x)}" y="${round(y - 3)}">${text(title)}</text>`);
  parts.push(`<text x="${round(x)}" y="${round(y + 13)}">${text(subtitle)}</text>`);
  if (critical) parts.push(warningSign(node));
  const classes = troubled ? `node ${shape} troubled` : `node ${shape}`;
  return `<g class="${classes}" data-node="${index}">${parts.join('')}</g>`;
}

/** Draws the nodes and links. Each has its index in the layout as an attribute, so that a click can be traced to it. */
export function drawing({ nodes, edges }: Layout): string {
  const lines = edges.map(({ points, label, style, x, y }, index) => {
    const path = curve(points);
    return `<g class="edge ${style}" data-edge="${index}"><path class="grip" d="${path}"/><path class="wire" d="${path}"/><text x="${round(x)}" y="${round(y - 5)}">${text(label)}</text></g>`;
  });
  const arrow =
    '<marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="10" markerHeight="10" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L10 5L0 10z"/></marker>';
  return [arrow, ...lines, ...nodes.map(drawNode)].join('\n');
}

export function toSvg(layout: Layout): string {
  const width = round(layout.width);
  const height = round(layout.height);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" class="mesh" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    '<title>The mesh. Each arrow points from the node that dials to the node that listens.</title>',
    `<style>${styleOf(ON_PAPER)}</style>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    drawing(layout),
    '</svg>',
  ].join('\n');
}
