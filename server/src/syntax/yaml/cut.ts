import { span, type Span } from '../tree';

/** The start of an entry that is safe to cut at: a dash, or a key on one line. */
const ENTRY = /-(?=[ \r\n])|(?:[\p{L}\p{N}_][^\s#]*|"[^"\\\n]*"|'[^'\n]*'):(?=[ \r\n])/uy;
const OPENS_BLOCK_SCALAR = /[^\n]*?\s[|>][-+\d]*\s*(?:#|$)/my;
/** An entry longer than this is cut inside, and a run ends once it is this long. */
const LONG = 6000;
const ENTRIES_IN_A_RUN = 64;
const MAX_DEPTH = 16;

/** The lines that are neither blank nor a comment: where each one's content starts, and in which column. */
interface Lines {
  readonly text: string;
  readonly starts: readonly number[];
  readonly indents: readonly number[];
}

function linesOf(text: string): Lines {
  const starts: number[] = [];
  const indents: number[] = [];
  for (let line = 0; line < text.length; line = text.indexOf('\n', line) + 1 || text.length) {
    let start = line;
    while (text.charCodeAt(start) === 32) start++;
    const first = text.charAt(start);
    if (first === '\n' || first === '\r' || first === '#') continue;
    starts.push(start);
    indents.push(start - line);
  }
  return { text, starts, indents };
}

/** The end of the dash or key at `start`, or 0. */
function endOf(pattern: RegExp, text: string, start = text.length): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** Decided by the line itself, so that an edit moves no cut beyond its own run. */
function isCut(text: string, start: number): boolean {
  let hash = 0;
  for (let at = start; at < text.length && text.charCodeAt(at) !== 10; at++)
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 16) % ENTRIES_IN_A_RUN === 0;
}

function cutLines(lines: Lines, from: number, to: number, depth: number, runs: Span[]): void {
  const { text, starts, indents } = lines;
  const lineStart = (line: number): number => (starts[line] ?? 0) - (indents[line] ?? 0);
  const isDash = (line: number): boolean => text.charAt(starts[line] ?? 0) === '-';
  const isEntry = (line: number): boolean => endOf(ENTRY, text, starts[line]) > 0;
  let first = from;
  const close = (next: number): void => {
    if (next > first) runs.push(span(lineStart(first), lineStart(next)));
    first = next;
  };
  for (let line = from, next; line < to; line = next) {
    const indent = indents[line] ?? 0;
    const start = starts[line] ?? 0;
    // A list may stand in the column of its key.
    const belongs = (other: number): boolean =>
      (indents[other] ?? 0) > indent || (indents[other] === indent && !isDash(line) && isDash(other) && isEntry(other));
    next = line + 1;
    while (next < to && belongs(next)) next++;
    const isLong = (starts[next] ?? text.length) - start > LONG;
    if (isLong || !isEntry(line) || !isEntry(next)) {
      close(line);
      if (isLong && depth < MAX_DEPTH && !endOf(OPENS_BLOCK_SCALAR, text, start))
        cutLines(lines, line + 1, next, depth + 1, runs);
      first = next;
    } else if (next === to || indents[next] !== indent || start - lineStart(first) > LONG || isCut(text, start))
      close(next);
  }
}

/** Stretches of whole lines that look like neighbouring entries of one block collection. It is only a guess. */
export function cutIntoRuns(text: string): Span[] {
  const lines = linesOf(text);
  const runs: Span[] = [];
  cutLines(lines, 0, lines.starts.length, 0, runs);
  return runs;
}
