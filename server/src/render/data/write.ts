import { yamlString, type Place, type Rendering, type Source } from '../../core';
import {
  columnOf,
  goTyping,
  lineEnd,
  lineStart,
  lineText,
  nextLineStart,
  slice,
  span,
  type Pair,
  type Span,
} from '../../syntax';
import type { Data, DataList, DataMap, Field, Leaf } from './data';
import { Output } from './output';

const STEP = 2;

/** Where a part goes in the text. */
interface Position {
  /** What stands before it on its first line: the indent, and the dash of a list. */
  readonly prefix: string;
  readonly depth: number;
  /** All that encloses it has the indent of its file, so a line that a fix adds here fits there too. */
  readonly isAligned: boolean;
}

/**
 * Writes a manifest as YAML. All that no tool has touched is copied with its comments, and keeps its indent where it
 * can, so that a fix applies to the written file as it does to this text.
 */
export function writeManifest(data: Data, path: string, labels: Pick<Rendering, 'name' | 'scope'>): Source {
  const out = new Output();
  if (data.kind === 'map' && data.isIntact && data.node?.kind === 'mapping' && data.node.flow) {
    out.copy(data.from.source, data.node);
    out.glue('\n');
  } else {
    writeBlock(out, data, { prefix: '', depth: 0, isAligned: true });
  }
  return { path, text: out.text, encoding: 'utf-8', rendering: { kind: 'manifest', ...labels, pieces: out.pieces } };
}

function isInline(data: Data): boolean {
  if (data.kind === 'leaf') return true;
  return (data.kind === 'map' ? data.fields.size : data.items.length) === 0;
}

function writeBlock(out: Output, data: Data, position: Position): void {
  if (data.kind === 'map' && !isInline(data)) writeFields(out, data, position);
  else if (data.kind === 'list' && !isInline(data)) writeItems(out, data, position);
  else {
    out.glue(position.prefix);
    writeInline(out, data, position.prefix.length);
  }
}

function writeFields(out: Output, map: DataMap, { prefix, depth, isAligned }: Position): void {
  const ownPairs = new Set(map.node?.kind === 'mapping' ? map.node.pairs : []);
  let linePrefix = prefix;
  for (const [name, field] of map.fields) {
    // Deep in a resource, a field from a patch may have this indent by chance, while its parents have another.
    const hasKnownParents = depth <= 1 || (isAligned && field.pair !== undefined && ownPairs.has(field.pair));
    writeField(out, name, field, { prefix: linePrefix, depth, isAligned: hasKnownParents });
    linePrefix = ' '.repeat(prefix.length);
  }
}

function writeItems(out: Output, list: DataList, { prefix, depth, isAligned }: Position): void {
  const ownItems = new Set(list.node?.kind === 'sequence' ? list.node.items : []);
  let linePrefix = prefix;
  for (const item of list.items) {
    const isOwn = item.node !== undefined && ownItems.has(item.node);
    writeBlock(out, item, { prefix: `${linePrefix}- `, depth: depth + 1, isAligned: isAligned && isOwn });
    linePrefix = ' '.repeat(prefix.length);
  }
}

function writeField(out: Output, name: string, { key, pair, value }: Field, position: Position): void {
  const { prefix, depth } = position;
  const { source } = key;
  const writtenPrefix = pair && prefixOf(source, pair);
  const isOwnValue = pair !== undefined && value.node === pair.value;
  const isAligned = position.isAligned && writtenPrefix === prefix;

  if (writtenPrefix !== undefined && isOwnValue && value.isIntact) {
    const end = endOfLines(source.text, Math.max(pair.key.end, pair.value.end));
    if (isAligned) {
      out.copy(source, span(pair.key.start - prefix.length, end), true);
      if (source.text[end - 1] !== '\n') out.glue('\n');
    } else {
      out.glue(prefix);
      out.copyShifted(source, span(pair.key.start, end), prefix.length - writtenPrefix.length);
    }
    return;
  }

  out.glue(prefix);
  writeKey(out, name, key);
  if (isInline(value)) {
    out.glue(': ');
    writeInline(out, value, prefix.length);
    return;
  }
  out.glue(':\n');
  const keepsIndent = depth === 0 || (isAligned && isOwnValue);
  const column = (keepsIndent ? writtenColumn(value, prefix.length) : undefined) ?? prefix.length + STEP;
  writeBlock(out, value, { prefix: ' '.repeat(column), depth: depth + 1, isAligned: keepsIndent });
}

/** What stands before a key on its line, if that is only the indent and dashes. */
function prefixOf({ text }: Source, { key }: Pair): string | undefined {
  const prefix = text.slice(lineStart(text, key.start), key.start);
  return /^[ -]*$/.test(prefix) ? prefix : undefined;
}

/** The end of the line at an offset, with the blank lines and comments that follow it. */
function endOfLines(text: string, offset: number): number {
  let end = nextLineStart(text, offset);
  while (end < text.length && /^\s*(?:#|$)/.test(lineText(text, end))) end = nextLineStart(text, end);
  return end;
}

/** The column of a block in its file, if it can stand there below a key at `keyColumn`. */
function writtenColumn({ node, from }: Data, keyColumn: number): number | undefined {
  if ((node?.kind !== 'mapping' && node?.kind !== 'sequence') || node.flow) return undefined;
  const column = columnOf(from.source.text, node.start);
  const least = node.kind === 'sequence' ? keyColumn : keyColumn + 1;
  return column >= least ? column : undefined;
}

function writeKey(out: Output, name: string, key: Place): void {
  const written = slice(key.source.text, key.at);
  const quoted = yamlString(name);
  const isWritten = written === quoted || written === JSON.stringify(name);
  if (isWritten) out.copy(key.source, key.at);
  else out.derive(quoted, key);
}

/** Writes a value that starts on the line of its key or dash, and ends the line. */
function writeInline(out: Output, data: Data, column: number): void {
  if (data.kind !== 'leaf') out.derive(data.kind === 'map' ? '{}' : '[]', data.from);
  else if (isBlockOfLines(data)) return writeLines(out, data, column + STEP);
  else writeLeaf(out, data);
  out.glue('\n');
}

const isOnOneLine = ({ text }: Source, { start, end }: Span): boolean => end <= lineEnd(text, start);

function writeLeaf(out: Output, { type, text, from, node, isIntact }: Leaf): void {
  const scalar = node?.kind === 'scalar' && node.tag === undefined && node.text !== '' ? node : undefined;
  if (scalar && isIntact && isOnOneLine(from.source, scalar)) {
    out.copy(from.source, scalar);
  } else if (scalar?.style === 'plain' && type === 'string' && goTyping(text).type === 'boolean') {
    // A tag makes it text as quotes would, and leaves the word itself for a fix to change.
    out.glue('!!str ');
    out.copy(from.source, scalar);
  } else if (type === 'null') {
    out.derive('null', from);
  } else {
    out.derive(type === 'bare' ? text : yamlString(text), from);
  }
}

/** Whether a string is a file or a `|` block that a plain `|` or `|-` block can hold. */
function isBlockOfLines({ text, isFile, isIntact, node }: Leaf): boolean {
  const isWrittenInLines =
    isFile === true || (isIntact === true && node?.kind === 'scalar' && node.style === 'literal');
  return isWrittenInLines && /^\S/.test(text) && !text.endsWith('\n\n') && !/[^\P{Cc}\n\t]/u.test(text);
}

/** Each line keeps its origin, since the string may hold a document that has findings of its own. */
function writeLines(out: Output, { text, from, isFile }: Leaf, column: number): void {
  const written = from.source.text;
  out.derive(text.endsWith('\n') ? '|' : '|-', from);
  out.glue('\n');
  let start = isFile ? 0 : nextLineStart(written, from.at.start);
  for (const line of text.replace(/\n$/, '').split('\n')) {
    const end = lineEnd(written, start);
    if (line !== '') {
      out.glue(' '.repeat(column));
      out.copy(from.source, span(end - line.length, end));
    }
    out.glue('\n');
    start = nextLineStart(written, start);
  }
}
