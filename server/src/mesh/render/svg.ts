import escapeHtml from 'escape-html';
import { loadLate } from '../../core';
import type * as Layouts from './layout';
import type { Picture } from './picture';

const STYLE = `
text { font-family: system-ui, sans-serif; text-anchor: middle; fill: #1f2328; font-size: 11px }
.title { font-size: 13px; font-weight: 600 }
.node > path { fill: #fff; stroke: #1f2328; stroke-width: 1.2 }
.control > path { fill: #ddf4ff; stroke-width: 3 }
.hop > path { fill: #f6f8fa }
.outside > path { stroke-dasharray: 3 3 }
.troubled > path { fill: #ffebe9; stroke: #cf222e; stroke-dasharray: 7 3 }
.edge > path { fill: none; stroke: #59636e; stroke-width: 1.4; marker-end: url(#arrow) }
.edge > text { paint-order: stroke; stroke: #fff; stroke-width: 5 }
.broken > path { stroke: #cf222e; stroke-dasharray: 7 4 }
.broken > text, .troubled > text { fill: #a40e26 }
.uncertain > path { stroke-dasharray: 2 4 }`;

const text = (content: string): string => escapeHtml(content.replace(/\p{Cc}/gu, ' '));
const round = (value: number): string => value.toFixed(1);

function outline({ x, y, width, height, shape }: Layouts.Layout['nodes'][number]): string {
  const [left, top] = [x - width / 2, y - height / 2];
  if (shape !== 'hop') return `M${round(left)} ${round(top)}h${round(width)}v${height}h${round(-width)}z`;
  return `M${round(left)} ${round(y)}l14 ${-height / 2}h${round(width - 28)}l14 ${height / 2}l-14 ${height / 2}h${round(28 - width)}z`;
}

export function toSvg(picture: Picture): string {
  const { width, height, nodes, edges } = (loadLate('layout.js') as typeof Layouts).layOut(picture);
  const lines = edges.map(({ points, label, style, x, y }) => {
    const path = points.map((point, index) => `${index === 0 ? 'M' : 'L'}${round(point.x)} ${round(point.y)}`).join('');
    return `<g class="edge ${style}"><path d="${path}"/><text x="${round(x)}" y="${round(y - 5)}">${text(label)}</text></g>`;
  });
  const boxes = nodes.map((node) => {
    const { x, y, title, subtitle, shape, troubled } = node;
    const labels = `<text class="title" x="${round(x)}" y="${round(y - 3)}">${text(title)}</text><text x="${round(x)}" y="${round(y + 14)}">${text(subtitle)}</text>`;
    return `<g class="node ${shape}${troubled ? ' troubled' : ''}"><path d="${outline(node)}"/>${labels}</g>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${round(width)}" height="${round(height)}" viewBox="0 0 ${round(width)} ${round(height)}" role="img">`,
    '<title>The mesh. Each arrow points from the node that dials to the node that listens.</title>',
    `<style>${STYLE}</style>`,
    '<marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L10 5L0 10z" fill="#59636e"/></marker>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...lines,
    ...boxes,
    '</svg>',
  ].join('\n');
}
