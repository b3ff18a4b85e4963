import { groupBy, tooManyFindings } from '../../core';
import { LIMITS } from '../../syntax';
import type { Diagnostic } from '../../workspace';
import type { EditMap } from './edit-map';

/**
 * The findings of one file that speak against its edits: each error or warning that is not among the `known` ones,
 * and any finding of a `fixed` one's rule that is still at its place.
 */
export function objections(
  known: readonly Diagnostic[],
  fixed: readonly Diagnostic[],
  after: readonly Diagnostic[],
  edits: EditMap,
): Diagnostic[] {
  const oldKey = ({ rule, severity, at }: Diagnostic): string => `${rule} ${severity} ${edits.oldMark(at.start)}`;
  const newKey = ({ rule, severity, at }: Diagnostic): string => `${rule} ${severity} ${edits.newMark(at.start)}`;
  const unmatched = groupBy(known, oldKey);
  const fixedKeys = new Set(fixed.map(oldKey));
  const lastReported = endsOfCutRules([...known, ...fixed]);

  return after.filter((diagnostic) => {
    const { rule, severity, at } = diagnostic;
    const key = newKey(diagnostic);
    // Each known finding excuses only one of the present findings.
    const wasKnown = unmatched.get(key)?.pop() !== undefined;
    if (wasKnown) return false;
    if (fixedKeys.has(key)) return true;
    const wasLeftOut = edits.newMark(at.start) > (lastReported.get(rule) ?? Infinity);
    if (wasLeftOut || rule === tooManyFindings.id) return false;
    return severity === 'error' || severity === 'warning';
  });
}

/** For each rule that had more findings than are reported, the offset of the last one that was. */
function endsOfCutRules(diagnostics: readonly Diagnostic[]): Map<string, number> {
  const ends = new Map<string, number>();
  for (const [rule, found] of groupBy(diagnostics, (each) => each.rule)) {
    if (found.length < LIMITS.findings) continue;
    const last = found.reduce((offset, { at }) => Math.max(offset, at.start), 0);
    ends.set(rule, last);
  }
  return ends;
}
