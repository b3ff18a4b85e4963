import { distance, groupBy } from '../core';

/** A name's words and numbers, and the dots and dashes between them. */
const partsOf = (name: string): string[] => name.match(/\p{L}+|\d+|./gu) ?? [];

/** The name with each of its words left out in turn. Two names share a key if they differ in that word alone. */
function keysOf(name: string): { key: string; word: string; name: string }[] {
  const parts = partsOf(name);
  return parts.flatMap((word, index) =>
    /^\p{L}/u.test(word) ? [{ key: parts.with(index, ' ').join(''), word, name }] : [],
  );
}

/**
 * Finds the one known host name that another is a typing slip for. Nodes are named in series (`hop1` and `hop2`,
 * `hopa` and `hopb`, `lax` and `las`), so most near names are no slips.
 */
export function createSlipFinder(known: readonly string[]): (typed: string) => string | undefined {
  const index = groupBy(known.flatMap(keysOf), ({ key }) => key);
  return (typed) => {
    const meant = keysOf(typed).flatMap(({ key, word }) =>
      (index.get(key) ?? []).filter((each) => isSlip(word, each.word)),
    );
    return meant.length === 1 ? meant[0]?.name : undefined;
  };
}

function isSlip(typed: string, known: string): boolean {
  if (known.length < 3 || distance(typed, known, 1) !== 1) return false;
  const sorted = (word: string): string => word.split('').sort().join('');
  const swapsNeighbours = sorted(typed) === sorted(known);
  const repeatsLastLetter = typed === known + known.slice(-1);
  if (swapsNeighbours || repeatsLastLetter) return true;
  // A series differs at the start or the end of a word, and in a short word one letter makes another word.
  const keepsEnds = typed[0] === known[0] && typed.at(-1) === known.at(-1);
  if (typed.length === known.length) return keepsEnds && known.length >= 5;
  return keepsEnds || (typed.length < known.length && known.length >= 6);
}
