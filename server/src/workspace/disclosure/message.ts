import { bullets, mapQuoted } from '../../core';

/** What a finding's places hold. */
export interface Wording {
  /** The texts that may be secrets, in the entries that the finding is about. */
  readonly secrets: readonly string[];
  /** Each place's surroundings, as written and with their secrets hidden. Both have the same length. */
  readonly lines: readonly { readonly written: string; readonly masked: string }[];
  /** Whether a text is a key, or other text that is shown anyway. */
  isPublic(text: string): boolean;
}

/** Shorter texts match by chance. */
const TELLING_LENGTH = 4;

/** A message or a fix's title, without the secrets that it repeats. Our own words stay, whatever the secrets are. */
export function withoutSecrets(message: string, wording: Wording): string {
  let result = mapQuoted(message, (quoted) => {
    const masked = hiddenIn(quoted, wording);
    return masked === quoted || wording.isPublic(quoted) ? quoted : masked;
  });
  for (const secret of wording.secrets) {
    // Such a text is no word of ours, so it can be hidden even where it is not in quotes.
    const isUnlikeProse = secret.length >= TELLING_LENGTH && !isProse(secret);
    if (isUnlikeProse && result.includes(secret) && !wording.isPublic(secret)) {
      result = result.replace(asWholeWord(secret), bullets);
    }
  }
  return result;
}

function hiddenIn(quoted: string, wording: Wording): string {
  if (wording.secrets.includes(quoted)) return bullets(quoted);
  const letters = lettersOf(quoted);
  if (letters === '') return quoted;

  const copies = wording.lines.flatMap(({ written, masked }) => {
    const start = written.indexOf(quoted);
    return start < 0 ? [] : [masked.includes(quoted) ? quoted : masked.slice(start, start + quoted.length)];
  });
  if (copies.includes(quoted)) return quoted;

  // A rule may have unescaped, shortened or respelt the text.
  const repeats = (secret: string): boolean => {
    const own = lettersOf(secret);
    if (own.includes(letters)) return true;
    if (own.length < TELLING_LENGTH) return false;
    const isTelling = copies.length > 0 || !isProse(secret) || own.length * 2 >= letters.length;
    return isTelling && letters.includes(own.slice(0, 2 * TELLING_LENGTH));
  };
  if (!wording.secrets.some(repeats)) return quoted;
  return copies[0] ?? bullets(quoted);
}

const asWholeWord = (text: string): RegExp =>
  new RegExp(`(?<!\\w)${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?!\\w)`, 'g');

const isProse = (text: string): boolean => /^[A-Z]?[a-z ]*$/.test(text);

/** Letters and digits alone, in lower case. An escaped line break counts as none. */
const lettersOf = (text: string): string => text.replace(/\\[nrt]|[^\p{L}\p{N}]/gu, '').toLowerCase();
