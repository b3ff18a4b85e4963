import levenshtein from 'damerau-levenshtein';

const fold = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/** Edits between two names, a swap of neighbours counting as one. Past `most` it only says "more". */
export function distance(a: string, b: string, most: number): number {
  return Math.abs(a.length - b.length) > most ? Infinity : levenshtein(a, b).steps;
}

/** Equal but for letter case, `-` and `_`: no guess is needed to mend it. */
export const sameSpelling = (a: string, b: string): boolean => fold(a) === fold(b);

function best(candidates: Iterable<string>, cost: (candidate: string) => number): string | undefined {
  let found: string | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const own = cost(candidate);
    if (own < least) [found, least] = [candidate, own];
  }
  return found;
}

/** The likeliest meaning of a word that is known to be wrong. Generous, since only the advice depends on it. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  return best(candidates, (candidate) => {
    const known = fold(candidate);
    const shorter = Math.min(typed.length, known.length);
    const most = Math.min(3, Math.max(shorter > 2 ? 1 : 0, Math.floor(shorter / 3)));
    const edits = distance(typed, known, most);
    if (edits <= most) return edits;
    const holds = (a: string, b: string): boolean => a.startsWith(b) || a.endsWith(b);
    const isPart = shorter >= 4 && (holds(known, typed) || typed.startsWith(known));
    return isPart ? 4 + Math.abs(typed.length - known.length) : Infinity;
  });
}

/** A known name so near that `word` is almost surely a slip for it. Strict, since it decides whether we warn. */
export function nearMiss(word: string, candidates: Iterable<string>): string | undefined {
  const withoutDigits = word.replace(/\d/g, '');
  return best(candidates, (candidate) => {
    if (candidate === word || Math.abs(candidate.length - word.length) > 2) return Infinity;
    if (candidate.toLowerCase().replaceAll('-', '_') === word.toLowerCase().replaceAll('-', '_')) return 0;
    const shorter = Math.min(word.length, candidate.length);
    const most = shorter >= 12 ? 2 : shorter >= 5 ? 1 : 0;
    if (most === 0 || candidate.replace(/\d/g, '') === withoutDigits) return Infinity;
    const edits = distance(word, candidate, most);
    return edits <= most ? edits : Infinity;
  });
}
