import SearchableMap from 'minisearch/SearchableMap';
import { editsOfATypo } from './suggest';

/** The search's table grows with the square of a name's length, and nobody mistypes a longer name. */
const MAX_LENGTH = 300;

const folded = (name: string): string => name.toLowerCase().replaceAll('-', '_');

/** Each text that one swap of neighbours makes of a word. */
function swapsOf(word: string): string[] {
  const swapAt = (index: number): string =>
    word.slice(0, index) + word.charAt(index + 1) + word.charAt(index) + word.slice(index + 2);
  return Array.from({ length: word.length - 1 }, (_, index) => swapAt(index));
}

/** Finds the few names that are worth giving to `nearMiss`, without a look at each of many thousands. */
export class NearNames {
  private readonly spellings = new SearchableMap<string[]>();

  constructor(names: Iterable<string> = []) {
    for (const name of names) this.add(name);
  }

  add(name: string): void {
    if (name.length > MAX_LENGTH) return;
    const spellings = this.spellings.fetch(folded(name), () => []);
    if (!spellings.includes(name)) spellings.push(name);
  }

  delete(name: string): void {
    const others = this.spellings.get(folded(name))?.filter((each) => each !== name) ?? [];
    if (others.length > 0) this.spellings.set(folded(name), others);
    else this.spellings.delete(folded(name));
  }

  /** The names that are within a typing slip of the word, and some that are not, in alphabetical order. */
  near(word: string): string[] {
    if (word.length > MAX_LENGTH) return [];
    const key = folded(word);
    const edits = editsOfATypo(key.length);
    const matches = [this.spellings.fuzzyGet(key, edits)];
    // The library counts a swap as two edits, and we count it as one.
    if (edits > 0) matches.push(...swapsOf(key).map((swapped) => this.spellings.fuzzyGet(swapped, edits - 1)));
    const names = matches.flatMap((found) => [...found.values()].flatMap(([spellings]) => spellings));
    return [...new Set(names)].sort();
  }
}
