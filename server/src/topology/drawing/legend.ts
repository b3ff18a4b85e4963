import type { PictureNode } from '../picture';
import type { Size } from './geometry';
import { arrowhead, curve, outline, warningSign } from './markup';

export const SAMPLE_SIZE: Size = { width: 24, height: 14 };

function node(shape: PictureNode['shape']): string {
  return `<g class="node ${shape}">${outline(shape, { x: 1, y: 1, width: 22, height: 12 })}</g>`;
}

function edge(className: string): string {
  const points = [0, 8, 16, 24].map((x) => ({ x, y: 7 }));
  return `<g class="edge ${className}">${curve(points, 'wire')}${arrowhead(points)}</g>`;
}

/** The signs of a drawing, each with its meaning. The panel and the SVG file show the same. */
export const legend = (): { sample: string; meaning: string }[] => [
  { sample: node('control'), meaning: 'control' },
  { sample: node('hop'), meaning: 'hop' },
  { sample: node('execution'), meaning: 'execution' },
  { sample: edge('working'), meaning: 'dials' },
  { sample: edge('fault'), meaning: 'broken' },
  { sample: edge('uncertain'), meaning: 'not verified' },
  { sample: warningSign({ x: 15, y: 7 }), meaning: 'single point of failure' },
];
