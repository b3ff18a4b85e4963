import { span, type Span } from './tree';

export interface Word extends Span {
  readonly text: string;
}

export interface SplitLine {
  readonly words: readonly Word[];
  /** An open quote, or a backslash with nothing after it. */
  readonly unclosed?: Span;
  /** The `#` that ended the line. */
  readonly comment?: Span;
  /** Unquoted backslashes, each with the character after it. The backslash is dropped. */
  readonly escapes: readonly Span[];
}

const PIECE = /[^ \t\r\n'"\\#]+|'[^']*'|"[^"\\]*(?:\\[^][^"\\]*)*"|\\[^]|[ \t\r\n]+|#/y;

/**
 * Splits a line into words as Python's POSIX `shlex` does. Spans are shifted by `offset`.
 * A `#` ends the line even inside a word, unless `comments` says that it must start one, as in Go's shlex.
 */
export function splitWords(line: string, offset = 0, comments: 'anywhere' | 'between-words' = 'anywhere'): SplitLine {
  const words: Word[] = [];
  const escapes: Span[] = [];
  let current: Word | undefined;
  const finish = (extra?: Partial<SplitLine>): SplitLine => ({
    words: current ? [...words, current] : words,
    escapes,
    ...extra,
  });
  let at = 0;
  while (at < line.length) {
    PIECE.lastIndex = at;
    const piece = PIECE.exec(line)?.[0];
    const start = offset + at;
    if (piece === undefined) return finish({ unclosed: span(start, offset + line.length) });
    const startsComment = piece === '#' && (comments === 'anywhere' || !current);
    if (startsComment) return finish({ comment: span(start, offset + line.length) });
    at += piece.length;
    if (/^[ \t\r\n]/.test(piece)) {
      if (current) words.push(current);
      current = undefined;
      continue;
    }
    if (piece.startsWith('\\')) escapes.push(span(start, offset + at));
    current = { start: current?.start ?? start, end: offset + at, text: (current?.text ?? '') + unquote(piece) };
  }
  return finish();
}

function unquote(piece: string): string {
  if (piece.startsWith("'")) return piece.slice(1, -1);
  if (piece.startsWith('"')) return piece.slice(1, -1).replace(/\\(["\\])/g, '$1');
  return piece.startsWith('\\') ? piece.slice(1) : piece;
}
