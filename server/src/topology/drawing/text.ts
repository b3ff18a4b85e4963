import type { Size } from './geometry';
import { largest } from './lists';

/** No text is smaller than 11 px, and the first view never shrinks a drawing. */
export const FONTS = {
  name: { size: 12, weight: 600 },
  small: { size: 11, weight: 400 },
  strong: { size: 11, weight: 600 },
} as const;

export type Font = keyof typeof FONTS;

export const LINE_HEIGHT = 13;

/** Gives the width of a text in pixels. */
export type Measure = (text: string, font: Font) => number;

export function sizeOfLines(lines: readonly string[], font: Font, measure: Measure): Size {
  return { width: largest(lines.map((line) => measure(line, font))), height: lines.length * LINE_HEIGHT };
}

/** The first kind that a character is of gives its width, as a share of the font's size. */
const CHARACTER_WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/\p{Mark}/u, 0],
  [/[ .,:;'|!fijlrt-]/, 0.38],
  [/[mwMW@%]/, 0.96],
  [/[a-z\d]/, 0.61],
  [/[ -~]/, 0.74],
  [/[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{Script=Hebrew}\p{Script=Arabic}]/u, 0.76],
];
const FULL_WIDTH = 1.05;
const BOLD_WIDENS_BY = 1.08;

/** An SVG file is shown in a font that we cannot measure, so this errs on the wide side. */
export function estimateWidth(text: string, font: Font): number {
  const { size, weight } = FONTS[font];
  let width = 0;
  for (const character of text) {
    const kind = CHARACTER_WIDTHS.find(([pattern]) => pattern.test(character));
    width += kind?.[1] ?? FULL_WIDTH;
  }
  return width * size * (weight > 400 ? BOLD_WIDENS_BY : 1);
}

/** Breaks a text into lines at its spaces. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of text.split(' ')) {
    const longer = line === '' ? word : `${line} ${word}`;
    const isFull = line !== '' && estimateWidth(longer, 'small') > width;
    if (isFull) lines.push(line);
    line = isFull ? word : longer;
  }
  return [...lines, line];
}
