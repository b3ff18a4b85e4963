import { diff3Merge } from 'node-diff3';

const MARKS = { start: '<<<<<<< Yours', middle: '=======', end: '>>>>>>> In AWX' };

/** AWX trims the end of a text, and the editor gives all its lines one kind of line break. Neither is a change. */
const linesOf = (text: string): string[] => text.trimEnd().split(/\r\n?|\n/);

export const isSameText = (a: string, b: string): boolean => linesOf(a).join('\n') === linesOf(b).join('\n');

function marked(mine: readonly string[] = [], theirs: readonly string[] = []): string[] {
  return [MARKS.start, ...mine, MARKS.middle, ...theirs, MARKS.end];
}

/**
 * Joins two edits of the text `base`. Where they clash, it keeps both between marks, as git does.
 * Without a base nobody can tell who changed what, so the two texts clash as a whole.
 */
export function merge(mine: string, base: string | undefined, theirs: string): string {
  const regions = diff3Merge(linesOf(mine), base === undefined ? [] : linesOf(base), linesOf(theirs));
  return regions.flatMap(({ ok, conflict }) => ok ?? marked(conflict?.a, conflict?.b)).join('\n');
}

/** The number of the first line that has a mark of a clash. */
export function firstMarkIn(text: string): number | undefined {
  const index = linesOf(text).findIndex((line) => Object.values(MARKS).includes(line.trimEnd()));
  return index < 0 ? undefined : index + 1;
}
