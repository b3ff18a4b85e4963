import levenshtein from 'damerau-levenshtein';

const normalised = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/** The number of edits between two names. A swap of neighbours counts as one. A result above `most` may be inexact. */
export function distance(a: string, b: string, most: number): number {
  return Math.abs(a.length - b.length) > most ? Infinity : levenshtein(a, b).steps;
}

/** Whether two names differ only in letter case, `-` and `_`. Correcting one to the other is then no guess. */
export const sameSpelling = (a: string, b: string): boolean => normalised(a) === normalised(b);

function cheapest(candidates: Iterable<string>, costOf: (candidate: string) => number): string | undefined {
  let found: string | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const cost = costOf(candidate);
    if (cost >= least) continue;
    found = candidate;
    least = cost;
  }
  return found;
}

/** The likeliest meaning of a word that is known to be wrong. It is generous, since only the advice depends on it. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = normalised(word);
  return cheapest(candidates, (candidate) => {
    const known = normalised(candidate);
    const shorter = Math.min(typed.length, known.length);
    const allowedEdits = Math.min(3, Math.floor(shorter / 3));
    const edits = distance(typed, known, allowedEdits);
    if (edits <= allowedEdits) return edits;
    // A name of which only a part was typed, or to which more was added, ranks behind every misspelling.
    const isPart = shorter >= 4 && (known.startsWith(typed) || known.endsWith(typed) || typed.startsWith(known));
    return isPart ? 4 + Math.abs(typed.length - known.length) : Infinity;
  });
}

/** A known name so near that `word` is almost surely a typo for it. It is strict, since it decides whether we warn. */
export function nearMiss(word: string, candidates: Iterable<string>): string | undefined {
  const withoutDigits = word.replace(/\d/g, '');
  return cheapest(candidates, (candidate) => {
    if (candidate === word || Math.abs(candidate.length - word.length) > 2) return Infinity;
    if (candidate.toLowerCase().replaceAll('-', '_') === word.toLowerCase().replaceAll('-', '_')) return 0;
    const allowedEdits = editsOfATypo(Math.min(word.length, candidate.length));
    if (allowedEdits === 0) return Infinity;
    // Names that differ only in their digits, such as "exec1" and "exec2", are different things.
    if (candidate.replace(/\d/g, '') === withoutDigits) return Infinity;
    const edits = distance(word, candidate, allowedEdits);
    return edits <= allowedEdits ? edits : Infinity;
  });
}

export function editsOfATypo(nameLength: number): number {
  if (nameLength >= 12) return 2;
  return nameLength >= 5 ? 1 : 0;
}
