import {
  columnOf,
  goTyping,
  lineEnd,
  lineStart,
  pythonTyping,
  slice,
  span,
  type Node,
  type Span,
  type Value,
} from '../syntax';
import type { Edit, Finding, Fix } from './rule';
import { closest, sameSpelling } from './suggest';
import { quote } from './words';

export const insert = (offset: number, text: string): Edit => ({ at: span(offset, offset), text });

/** A string as YAML text: plain where every reader takes it for that string, else in quotes. */
export function yamlString(text: string): string {
  const isPlain = /^[\w/.][\w/.:@=+-]*$/.test(text) && !text.endsWith(':');
  const isReadAsString = pythonTyping(text)?.type === 'string' && goTyping(text).type === 'string';
  return isPlain && isReadAsString ? text : JSON.stringify(text);
}

/** Gives a scalar new content, keeping its quotes. Any other span is replaced as it is. */
export function replace(at: Span | Node, text: string): Edit {
  const style = 'style' in at ? at.style : undefined;
  if (style === 'double') return { at, text: JSON.stringify(text) };
  if (style === 'single') return { at, text: `'${text.replaceAll("'", "''")}'` };
  return { at, text };
}

/** Writes `value` as the value of a key, adding the space that an empty value lacks. */
export function setValue(text: string, node: Node, value: string): Edit {
  const lacksSpace = node.start === node.end && text[node.start - 1] !== ' ';
  return { at: node, text: lacksSpace ? ` ${value}` : value };
}

/** A list of one fix, or an empty list if any of its edits could not be made. */
export function fix(title: string, safe: boolean, ...edits: readonly (Edit | undefined)[]): Fix[] {
  return edits.every((edit) => edit !== undefined) ? [{ title, safe, edits }] : [];
}

export function changeTo(at: Span | Node, text: string, safe = false): Fix[] {
  return fix(`Change to ${quote(text)}`, safe, replace(at, text));
}

/** Advice and a fix for a word that is not among `candidates`. Both are empty where none is near. */
export function didYouMean(word: string, at: Span | Node, candidates: Iterable<string>): Suggestion {
  const names = [...candidates];
  const meant = closest(word, names);
  if (meant === undefined) return { meant, advice: undefined, fixes: [] };
  // The fix is safe only if one name alone has this spelling: to choose between "dmz-nodes" and "dmz_nodes" is a guess.
  const isCertain = new Set(names.filter((name) => sameSpelling(word, name))).size === 1;
  return { meant, advice: `Did you mean ${quote(meant)}?`, fixes: changeTo(at, meant, isCertain) };
}

/** The advice for a misspelt key whose right spelling is written too. A fix would lose one of the two values. */
export const setAlready = (key: string): string => `${quote(key)} is set here already, so merge the two.`;

/** As `didYouMean`, for a key of a mapping that has the keys `siblings`. */
export function didYouMeanKey(
  word: string,
  at: Span | Node,
  candidates: Iterable<string>,
  siblings: { has(key: string): boolean },
): Suggestion {
  const suggestion = didYouMean(word, at, candidates);
  const { meant } = suggestion;
  if (meant === undefined || !siblings.has(meant)) return suggestion;
  return { meant, advice: setAlready(meant), fixes: [] };
}

export interface Suggestion extends Required<Pick<Finding, 'fixes'>> {
  readonly meant: string | undefined;
  readonly advice: string | undefined;
}

/** Puts a plain scalar in quotes, so that it is read as the text that was typed. */
export function quoteFix(node: Node | undefined, safe = true): Fix[] {
  if (node?.kind !== 'scalar' || node.style !== 'plain' || node.text === '') return [];
  return fix('Put the value in quotes', safe, { at: node, text: JSON.stringify(node.text) });
}

/** A block list's item, from its dash. */
export function itemSpan(text: string, item: Node): Span {
  const before = /-[ \t]*(?:[&!]\S*[ \t]*)*$/.exec(text.slice(lineStart(text, item.start), item.start));
  return span(item.start - (before?.[0].length ?? 0), item.end);
}

/** Adds `key: value` to a mapping, in its own style. `value` is YAML text that is JSON too. */
export function addPair(text: string, mapping: Node | undefined, key: string, value: string): Edit | undefined {
  if (mapping?.kind !== 'mapping') return undefined;
  const last = mapping.pairs.at(-1);
  if (!mapping.flow) {
    const indent = ' '.repeat(columnOf(text, mapping.pairs[0]?.key.start ?? mapping.start));
    return insert(lineEnd(text, mapping.end), `\n${indent}${key}: ${value}`);
  }
  const isJson = last?.key.kind === 'scalar' && last.key.style === 'double';
  const pair = isJson ? jsonPair(key, value) : `${key}: ${value}`;
  return last ? insert(last.value.end, `, ${pair}`) : insert(mapping.start + 1, pair);
}

function jsonPair(key: string, value: string): string {
  const isJsonAlready = /^(?:true|false|-?[\d.]+|["[{].*)$/.test(value);
  return `"${key}": ${isJsonAlready ? value : JSON.stringify(value)}`;
}

/** Adds an item, given as block YAML without its dash, to the end of a block list. */
export function addItem(text: string, list: Node | undefined, item: string, gap = ''): Edit | undefined {
  if (list?.kind !== 'sequence' || list.flow) return undefined;
  const [first] = list.items;
  if (!first) return undefined;
  const indent = ' '.repeat(columnOf(text, itemSpan(text, first).start));
  return insert(lineEnd(text, list.end), `${gap}\n${indent}- ${item.replaceAll('\n', `\n${indent}  `)}`);
}

/** Moves whole lines, from the one at `at.start` to the one at `at.end`, right or left. */
export function shiftLines(text: string, at: Span, columns: number): Edit {
  const lines = span(lineStart(text, at.start), lineEnd(text, at.end));
  const shift = (indent: string): string => ' '.repeat(Math.max(0, indent.length + columns));
  return { at: lines, text: slice(text, lines).replace(/^ *(?=\S)/gm, shift) };
}

/**
 * What to underline for a value. A scalar is underlined itself. A collection is too large to underline and an empty
 * value too small, so their key stands for them. A block mapping that has no key is shown by its own first key.
 */
export function anchor(value: Value, key?: Value): Span {
  const { node } = value;
  if (!node || node.end <= node.start) return key?.node ?? node ?? span(0, 0);
  if (node.kind === 'scalar') return node;
  if (key?.node) return key.node;
  if (node.kind === 'mapping' && !node.flow) return node.pairs[0]?.key ?? node;
  return node;
}

/** Applies edits that do not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.at.start - b.at.start)) {
    result += text.slice(done, edit.at.start) + edit.text;
    done = edit.at.end;
  }
  return result + text.slice(done);
}
