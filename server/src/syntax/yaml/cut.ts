import { LIMITS } from '../limits';
import { span, type Span } from '../tree';
import { tooManyEntries } from './convert';

/** The start of an entry that is safe to cut at: a dash, or a key on one line. */
const ENTRY = /-(?=[ \r\n])|(?:[\p{L}\p{N}_][^\s#]*|"[^"\\\n]*"|'[^'\n]*'):(?=[ \r\n])/uy;
const OPENS_BLOCK_SCALAR = /[^\n]*?\s[|>][-+\d]*\s*(?:#|$)/my;
/** An entry longer than this is cut inside, and a run ends once it is this long. */
const LONG = 6000;
const ENTRIES_IN_A_RUN = 64;
const MAX_DEPTH = 16;
const SPACE = 32;
const LINE_FEED = 10;
const FNV_PRIME = 0x01000193;

/** The lines that are neither blank nor a comment: where each one's content starts, and in which column. */
interface Lines {
  readonly text: string;
  readonly starts: readonly number[];
  readonly indents: readonly number[];
}

function linesOf(text: string): Lines {
  const starts: number[] = [];
  const indents: number[] = [];
  for (let line = 0; line < text.length; line = afterLineFeed(text, line)) {
    let start = line;
    while (text.charCodeAt(start) === SPACE) start++;
    const first = text.charAt(start);
    if (first === '\n' || first === '\r' || first === '#') continue;
    starts.push(start);
    indents.push(start - line);
  }
  return { text, starts, indents };
}

function afterLineFeed(text: string, offset: number): number {
  const lineFeed = text.indexOf('\n', offset);
  return lineFeed < 0 ? text.length : lineFeed + 1;
}

function matchesAt(pattern: RegExp, text: string, start: number): boolean {
  pattern.lastIndex = start;
  return pattern.test(text);
}

/** A hash of the line alone decides whether a run ends after it, so an edit moves no cut beyond its own run. */
function endsRun(text: string, start: number): boolean {
  let hash = 0;
  for (let at = start; at < text.length && text.charCodeAt(at) !== LINE_FEED; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
  }
  return (hash >>> 16) % ENTRIES_IN_A_RUN === 0;
}

const contentStart = ({ text, starts }: Lines, line: number): number => starts[line] ?? text.length;
const startOfLine = ({ starts, indents }: Lines, line: number): number => (starts[line] ?? 0) - (indents[line] ?? 0);
const startsWithDash = (lines: Lines, line: number): boolean => lines.text.charAt(contentStart(lines, line)) === '-';
const startsEntry = (lines: Lines, line: number): boolean => matchesAt(ENTRY, lines.text, contentStart(lines, line));

/** Whether `line` is a part of the entry that starts at the line `entry`. */
function isInEntry(lines: Lines, entry: number, line: number): boolean {
  const entryIndent = lines.indents[entry] ?? 0;
  const indent = lines.indents[line] ?? 0;
  if (indent !== entryIndent) return indent > entryIndent;
  // A list may stand in the column of its key.
  return !startsWithDash(lines, entry) && startsWithDash(lines, line) && startsEntry(lines, line);
}

/** Adds to `runs` the runs among the lines `from` up to `to`, one entry at a time. */
function cutLines(lines: Lines, from: number, to: number, depth: number, runs: Span[]): void {
  const { text, indents } = lines;
  let firstOfRun = from;
  const closeRunBefore = (line: number): void => {
    if (line > firstOfRun) runs.push(span(startOfLine(lines, firstOfRun), startOfLine(lines, line)));
    firstOfRun = line;
  };

  let entry = from;
  let entries = 0;
  while (entry < to) {
    let next = entry + 1;
    while (next < to && isInEntry(lines, entry, next)) next++;
    const start = contentStart(lines, entry);
    const isEntry = startsEntry(lines, entry);
    // This is the cheapest place to count them: parsing a million entries takes many seconds.
    if (isEntry) entries++;
    if (entries > LIMITS.collectionEntries) throw tooManyEntries(start);
    const isLong = contentStart(lines, next) - start > LONG;
    const fitsInRun = !isLong && isEntry && startsEntry(lines, next);
    if (fitsInRun) {
      const isLastOfCollection = next === to || indents[next] !== indents[entry];
      const isRunFull = start - startOfLine(lines, firstOfRun) > LONG;
      if (isLastOfCollection || isRunFull || endsRun(text, start)) closeRunBefore(next);
    } else {
      closeRunBefore(entry);
      const shouldCutInside = isLong && depth < MAX_DEPTH && !matchesAt(OPENS_BLOCK_SCALAR, text, start);
      if (shouldCutInside) cutLines(lines, entry + 1, next, depth + 1, runs);
      firstOfRun = next;
    }
    entry = next;
  }
}

/** Stretches of whole lines that look like neighbouring entries of one block collection. It is only a guess. */
export function cutIntoRuns(text: string): Span[] {
  const lines = linesOf(text);
  const runs: Span[] = [];
  cutLines(lines, 0, lines.starts.length, 0, runs);
  return runs;
}
