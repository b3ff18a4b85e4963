import { lineEnd, lineStart, nextLineStart, slice, span, type Node, type Scalar, type Span } from '../syntax';
import type { Embedding, Source, TextEdit } from './source';

/** The document that a string holds, with every character tied to its place in the host. */
export function embedString(host: Source, scalar: Scalar): Source {
  const read = scalar.style === 'literal' ? literalContent : flowingContent;
  const { text, offsets } = read(host.text, scalar);
  const at = (offset: number): number => offsets[Math.min(offset, text.length)] ?? scalar.start;
  const toHost = ({ start, end }: Span): Span => {
    // In double quotes the last character may be a long escape, so the span runs up to the next character.
    if (end <= start || scalar.style === 'double') return span(at(start), at(end));
    return span(at(start), at(end - 1) + 1);
  };
  const embedding: Embedding = {
    host,
    node: scalar,
    toHost,
    fromHost(offset) {
      const index = offsets.findLastIndex((each) => each <= offset);
      return index < 0 || offset > at(text.length) ? undefined : index;
    },
    editHost(edit) {
      if (scalar.style === 'literal') return editLiteral(host.text, scalar, text, at, edit);
      if (scalar.style === 'double') return { at: toHost(edit.at), text: JSON.stringify(edit.text).slice(1, -1) };
      const touchesLineBreak = edit.text.includes('\n') || slice(text, edit.at).includes('\n');
      if (touchesLineBreak) return undefined;
      return { at: toHost(edit.at), text: scalar.style === 'single' ? edit.text.replaceAll("'", "''") : edit.text };
    },
  };
  return { path: host.path, text, encoding: 'utf-8', embedding };
}

/** A document that is written as part of its host's own YAML. It shares the host's text and offsets. */
export function embedNode(host: Source, node: Node): Source {
  const embedding: Embedding = {
    host,
    node,
    toHost: (at) => at,
    fromHost: (offset) => (node.start <= offset && offset <= node.end ? offset : undefined),
    editHost: (edit) => edit,
  };
  return { path: host.path, text: host.text, encoding: host.encoding, embedding };
}

interface Content {
  readonly text: string;
  /** The host offset of each character, and of the end. */
  readonly offsets: readonly number[];
}

function literalIndent(host: string, scalar: Scalar): number {
  const body = host.slice(nextLineStart(host, scalar.start), scalar.end);
  const indentOf = (text: string): number => /^ *(?=[^ \r\n])/m.exec(text)?.[0].length ?? 0;
  return indentOf(body) - indentOf(scalar.text);
}

/** The content of a `|` block. It keeps the indented blank lines at the end, since the cursor is often there. */
function literalContent(host: string, scalar: Scalar): Content {
  const indent = literalIndent(host, scalar);
  const offsets: number[] = [];
  const lines: string[] = [];
  for (let start = nextLineStart(host, scalar.start); start < host.length; start = nextLineStart(host, start)) {
    const end = lineEnd(host, start);
    const isIndentedBlank = end - start >= Math.max(indent, 1) && host.slice(start, end).trim() === '';
    if (start > scalar.end && !isIndentedBlank) break;
    const from = Math.min(start + indent, end);
    lines.push(host.slice(from, end));
    for (let offset = from; offset <= end; offset++) offsets.push(offset);
  }
  return { text: lines.join('\n'), offsets };
}

function contentStart(host: string, { start, style }: Scalar): number {
  if (style === 'folded') return nextLineStart(host, start);
  return style === 'plain' ? start : start + 1;
}

/**
 * The content of a plain, quoted or folded string. It walks the string and its source side by side, since they differ
 * only in white space, escapes and doubled quotes.
 */
function flowingContent(host: string, scalar: Scalar): Content {
  const { text, end, style } = scalar;
  const offsets: number[] = [];
  let at = contentStart(host, scalar);
  const skip = (pattern: RegExp): void => {
    pattern.lastIndex = at;
    at += pattern.exec(host)?.[0].length ?? 0;
  };
  while (offsets.length < text.length) {
    const char = text.charAt(offsets.length);
    if (style === 'double') skip(/(?:\\\r?\n[ \t]*)*/y);
    if (!/\s/.test(char)) skip(/\s*/y);
    offsets.push(Math.min(at, end));
    if (style === 'double' && host[at] === '\\') {
      const isSurrogatePair = host[at + 1] === 'U' && (text.codePointAt(offsets.length - 1) ?? 0) > 0xffff;
      if (isSurrogatePair) offsets.push(at);
      skip(/\\(?:x..|u.{4}|U.{8}|.)/y);
    } else if (style === 'single' && char === "'") {
      at += 2;
    } else if (/[\r\n]/.test(host.charAt(at))) {
      skip(/\r?\n[ \t]*/y);
    } else if (host[at] === char) {
      at++;
    }
  }
  offsets.push(Math.min(at, end));
  return { text, offsets };
}

/** Rewrites the lines that the edit touches with the block's indent, then keeps only what changed. */
function editLiteral(
  host: string,
  scalar: Scalar,
  text: string,
  at: (offset: number) => number,
  edit: TextEdit,
): TextEdit {
  const indent = ' '.repeat(literalIndent(host, scalar));
  const { start, end } = edit.at;
  const lines = text.slice(lineStart(text, start), start) + edit.text + text.slice(end, lineEnd(text, end));
  const target = span(lineStart(host, at(start)), lineEnd(host, at(end)));
  return smallestEdit(host, target, lines.replace(/^(?=.)/gm, indent));
}

/** An edit that turns the text at `target` into `after`, and leaves out what the two share at their start and end. */
function smallestEdit(host: string, target: Span, after: string): TextEdit {
  const before = slice(host, target);
  // Both searches stop at a line break, so that the edit cannot split a CRLF.
  let head = 0;
  while (head < before.length && before[head] === after[head] && before[head] !== '\n') head++;
  let tail = 0;
  const room = Math.min(before.length, after.length) - head;
  while (tail < room && before.at(-1 - tail) === after.at(-1 - tail) && before.at(-1 - tail) !== '\n') tail++;
  return { at: span(target.start + head, target.end - tail), text: after.slice(head, after.length - tail) };
}

/** Where a part of a string's value stands in its source. Falls back to the whole string if escapes hide it. */
export function placeInString(text: string, node: Span, value: string, part: Span): Span {
  const written = slice(text, node);
  const start = written.indexOf(value);
  const isVerbatim = start >= 0 && start === written.lastIndexOf(value);
  if (isVerbatim) return span(node.start + start + part.start, node.start + start + part.end);
  const wanted = slice(value, part);
  if (wanted === '') return node;
  const inValue = startsOf(wanted, value);
  const inSource = startsOf(wanted, written);
  const found = inValue.length === inSource.length ? inSource[inValue.indexOf(part.start)] : undefined;
  return found === undefined ? node : span(node.start + found, node.start + found + wanted.length);
}

/** Each offset at which a text holds a word, which must not be empty. */
export function startsOf(word: string, text: string): number[] {
  const starts: number[] = [];
  let at = text.indexOf(word);
  while (at >= 0) {
    starts.push(at);
    at = text.indexOf(word, at + 1);
  }
  return starts;
}
