import type { Fates } from '../outage';
import type { Picture } from '../picture';
import { layOutAll } from './layout';
import { legend, SAMPLE_SIZE } from './legend';
import { escaped, round, text } from './markup';
import { ON_PAPER, styleOf } from './style';
import { drawing } from './svg';
import { estimateWidth, wrap } from './text';
import { describeCommon } from './wording';

const MARGIN = 20;
const ROW = 18;
const SMALLEST_WIDTH = 720;

export interface Heading {
  readonly title: string;
  readonly paragraphs: readonly string[];
}

/** An SVG file that stands by itself: every node, under a heading and above a legend. */
export function toSvg(picture: Picture, heading: Heading, fates: Fates = new Map()): string {
  const layout = layOutAll(picture);
  const width = Math.ceil(Math.max(layout.width + 2 * MARGIN, SMALLEST_WIDTH));
  const paragraphs = [...heading.paragraphs, describeCommon(layout.common)].filter(Boolean);
  const lines = paragraphs.flatMap((paragraph) => wrap(paragraph, width - 2 * MARGIN));
  const top = MARGIN + (lines.length + 1.5) * ROW;
  const legendTop = top + layout.height + ROW;
  const height = Math.ceil(legendTop + SAMPLE_SIZE.height + MARGIN);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" class="mesh" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${escaped(heading.title)}. Each arrow points from the node that dials to the node that listens.</title>`,
    `<style>${styleOf(ON_PAPER)}</style>`,
    `<rect width="100%" height="100%" fill="${ON_PAPER.paper}"/>`,
    text(heading.title, { x: MARGIN, y: MARGIN }, 'prose title'),
    ...lines.map((line, index) => text(line, { x: MARGIN, y: MARGIN + (index + 1) * ROW }, 'prose')),
    moved(drawing(layout, fates), (width - layout.width) / 2, top),
    ...legendRow(legendTop),
    '</svg>',
  ].join('\n');
}

const moved = (content: string, x: number, y: number): string =>
  `<g transform="translate(${round(x)} ${round(y)})">${content}</g>`;

function legendRow(y: number): string[] {
  let x = MARGIN;
  return legend().map(({ sample, meaning }) => {
    const entry = moved(sample + text(meaning, { x: SAMPLE_SIZE.width + 5, y: 0 }, 'prose note'), x, y);
    x += SAMPLE_SIZE.width + estimateWidth(meaning, 'small') + 18;
    return entry;
  });
}
