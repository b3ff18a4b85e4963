import { bestBy } from '../core';
import type { Bookmark } from '../protocol';

/** A bookmark for one of a list of names. */
export function bookmarkAt(names: readonly string[], index: number): Bookmark {
  return { name: names[index] ?? '', index, total: names.length };
}

/** Where a bookmark belongs after an edit of the list. Nothing if its entry is gone. */
export function follow(bookmark: Bookmark, names: readonly string[]): Bookmark | undefined {
  const sameName = [...names.keys()].filter((index) => names[index] === bookmark.name);
  const [nearest] = bestBy(sameName, (index) => -Math.abs(index - bookmark.index));
  if (nearest !== undefined) return bookmarkAt(names, nearest);

  // The name is gone and the list is as long as it was, so the entry was renamed.
  if (names.length !== bookmark.total) return undefined;
  const renamed = bookmarkAt(names, bookmark.index);
  // A half-typed name may equal another entry's for a moment, and must not lead the bookmark there.
  const isShared = names.filter((name) => name === renamed.name).length > 1;
  return isShared ? bookmark : renamed;
}
