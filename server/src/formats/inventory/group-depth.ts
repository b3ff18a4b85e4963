import { groupBy, type Fault } from '../../core';
import { LIMITS } from '../../syntax';
import type { ReaderState } from './model';
import { hostLimit } from './rules/syntax';

/** The fault of a file whose groups nest too deeply. The work for each host grows with the groups above it. */
export function groupOverflow({ steps }: ReaderState): Fault | undefined {
  const links = steps.filter((step) => step.type === 'child');
  if (links.length <= LIMITS.nesting) return undefined;
  const linksByParent = groupBy(links, ({ parent }) => parent);
  const known = new Map<string, number>();

  function levelsBelow(group: string, levelsAbove: number): number {
    if (levelsAbove > LIMITS.nesting) return Infinity;
    const old = known.get(group);
    if (old !== undefined) return old;
    // A circle of groups ends here, and has a finding of its own.
    known.set(group, 0);
    let levels = 0;
    for (const { name } of linksByParent.get(group) ?? []) {
      levels = Math.max(levels, 1 + levelsBelow(name, levelsAbove + 1));
    }
    known.set(group, levels);
    return levels;
  }

  const tooDeep = links.find(({ parent }) => levelsBelow(parent, 0) > LIMITS.nesting);
  const message = `Groups are nested more than ${LIMITS.nesting} levels deep here, so the inventory is not checked.`;
  return tooDeep && { rule: hostLimit, at: tooDeep.at, message };
}
