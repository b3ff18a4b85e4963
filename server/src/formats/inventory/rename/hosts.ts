import type { Place, Project, TreeEntry } from '../../../core';
import { bind } from '../binder/bind';
import { placeOf } from '../binder/passage';
import { selects } from '../binder/patterns';
import { readingsOf } from './readings';

/** What the index does not tell of a host that is to be renamed. */
export interface HostUses {
  /** Its lines in each inventory, also in one that git ignores. */
  readonly lines: Place[];
  /** The wildcards and regular expressions that select only one of its two names. */
  readonly patterns: Place[];
}

export function hostUses(project: Project, tree: readonly TreeEntry[], name: string, next: string): HostUses {
  const uses: HostUses = { lines: [], patterns: [] };
  for (const reading of readingsOf(project, tree)) {
    if (reading.isVendored) continue;
    uses.lines.push(...reading.mentions.filter((each) => each.kind === 'host' && each.defines && each.name === name));
    for (const passage of reading.passages()) {
      if (!/[*?[~]/.test(passage.text)) continue;
      for (const term of bind(passage).selectors) {
        const tellsApart = term.kind !== 'computed' && selects(term, name) !== selects(term, next);
        if (tellsApart) uses.patterns.push({ source: reading.source, at: placeOf(passage, term) });
      }
    }
  }
  return uses;
}
