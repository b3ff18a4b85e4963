import type { TextEdit } from '../../core';
import { span, type Span } from '../../syntax';

/**
 * Ties the places of a text to those of its edited version. A place has the same *mark* in both: its offset in the
 * old text, or the start of the edit that covers it.
 */
export interface EditMap {
  oldMark(offset: number): number;
  newMark(offset: number): number;
  /** The first edit that touches a span of the old text. */
  touching(at: Span): Span | undefined;
}

interface Change {
  readonly old: Span;
  readonly next: Span;
}

/** The edits must not overlap. */
export function mapEdits(edits: readonly TextEdit[]): EditMap {
  const changes: Change[] = [];
  let growth = 0;
  for (const { at, text } of edits.toSorted((a, b) => a.at.start - b.at.start)) {
    const start = at.start + growth;
    changes.push({ old: at, next: span(start, start + text.length) });
    growth += text.length - (at.end - at.start);
  }

  const markOf = (side: keyof Change, offset: number): number => {
    const change = changes[countWhile(changes, (each) => each[side].start <= offset) - 1];
    if (!change) return offset;
    const distance = offset - change[side].end;
    return distance <= 0 ? change.old.start : change.old.end + distance;
  };
  return {
    oldMark: (offset) => markOf('old', offset),
    newMark: (offset) => markOf('next', offset),
    touching(at) {
      const edit = changes[countWhile(changes, ({ old }) => old.end < at.start)]?.old;
      return edit && edit.start <= at.end ? edit : undefined;
    },
  };
}

/** How many items at the start of a sorted list pass a test, by binary search. */
export function countWhile<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}
