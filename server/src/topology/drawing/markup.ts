import escapeHtml from 'escape-html';
import type { PictureNode } from '../picture';
import { TIP } from './blocks';
import type { Point, Rectangle } from './geometry';
import { LINE_HEIGHT } from './text';

/** Every text of a user's goes through this. XML allows no control characters, even as entities. */
export const escaped = (text: string): string => escapeHtml(text.replace(/[\p{Cc}\ufffe\uffff]/gu, ' '));

export const round = (value: number): number => Math.round(value * 10) / 10;

const at = ({ x, y }: Point): string => `${round(x)} ${round(y)}`;

/** One line of text. `y` is the top of the line. */
export function text(content: string, { x, y }: Point, className: string): string {
  const baseline = y + LINE_HEIGHT - 2.7;
  return `<text class="${className}" x="${round(x)}" y="${round(baseline)}">${escaped(content)}</text>`;
}

export function rectangle({ x, y, width, height }: Rectangle, radius: number): string {
  return `<rect x="${round(x)}" y="${round(y)}" width="${round(width)}" height="${round(height)}" rx="${radius}"/>`;
}

export function outline(shape: PictureNode['shape'], area: Rectangle): string {
  if (shape === 'hop') return hexagon(area);
  return rounded(area, shape === 'control' ? 0 : Math.min(7, area.height / 4));
}

function hexagon({ x, y, width, height }: Rectangle): string {
  const tip = Math.min(TIP, height / 3);
  const corners = [
    { x, y: y + height / 2 },
    { x: x + tip, y },
    { x: x + width - tip, y },
    { x: x + width, y: y + height / 2 },
    { x: x + width - tip, y: y + height },
    { x: x + tip, y: y + height },
  ];
  return `<path d="M${corners.map(at).join('L')}z"/>`;
}

export function rounded({ x, y, width, height }: Rectangle, radius: number): string {
  const r = round(radius);
  const across = round(width - 2 * r);
  const down = round(height - 2 * r);
  const top = `M${at({ x: x + r, y })}h${across}q${r} 0 ${r} ${r}`;
  return `<path d="${top}v${down}q0 ${r} ${-r} ${r}h${-across}q${-r} 0 ${-r} ${-r}v${-down}q0 ${-r} ${r} ${-r}z"/>`;
}

/** The triangle that marks a single point of failure. */
export function warningSign(centre: Point): string {
  return `<g class="sign"><path d="M${at(centre)}m0 -6l6.5 11.5h-13zm0 4.2v3.2m0 2.1v0.1"/></g>`;
}

/** `points` are a start, and then two control points and an end for each cubic curve. */
export function curve(points: readonly Point[], className: string): string {
  const [start, ...rest] = points.map(at);
  return `<path class="${className}" d="M${start ?? ''}C${rest.join(' ')}"/>`;
}

export function arrowhead(points: readonly Point[]): string {
  const tip = points.at(-1);
  const before = points.at(-2);
  if (!tip || !before) return '';
  const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return `<path class="head" transform="translate(${at(tip)}) rotate(${round(degrees)})" d="M0 0l-7 3.5v-7z"/>`;
}
