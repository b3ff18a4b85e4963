import { cached, embedString, placeInString, type Source } from '../../../core';
import { entriesOf, listOf, slice, span, textOf, type Scalar, type Span, type Value } from '../../../syntax';
import type { Assignment } from '../model';

/** What Ansible does with a passage. */
export type Meaning =
  /** It selects hosts, as a play's `hosts` does. */
  | 'pattern'
  /** It names the groups that `add_host` or `group_by` makes. */
  | 'groups'
  | 'host'
  /** It names a role, or a collection's playbook. */
  | 'role'
  /** Jinja with no braces, which is tested, or printed. */
  | 'condition'
  | 'expression'
  /** It names a file of the project. */
  | 'path'
  /** It is a label, or goes to a module or into a file, and so never comes back to the inventory. */
  | 'text'
  /** It is kept in a variable or a loop, or goes where we cannot follow, and may become anything. */
  | 'data';

/** One string of a file, a part of one, or a whole template. */
export interface Passage {
  readonly source: Source;
  readonly text: string;
  readonly meaning: Meaning;
  /** False for a key, and for `!unsafe` text. */
  readonly isRendered: boolean;
  /** The string that holds it, with all its content, and where in that it starts. Absent for a whole file. */
  readonly holder?: { readonly node: Scalar; readonly text: string; readonly start: number; readonly isIni: boolean };
  /** The variable whose value it is, or an item of. Absent inside a mapping. */
  readonly variable?: string | undefined;
}

export function wholeFile(source: Source, meaning: Meaning, isRendered: boolean): Passage {
  return { source, text: source.text, meaning, isRendered };
}

export function partOf(passage: Passage, part: Span, meaning: Meaning): Passage {
  const holder = passage.holder && { ...passage.holder, start: passage.holder.start + part.start };
  return { ...passage, text: slice(passage.text, part), meaning, ...(holder && { holder }) };
}

/** A scalar as a passage. A collection and an encrypted value give none. */
export function passageOf(source: Source, value: Value, meaning: Meaning, isIni = false): Passage | undefined {
  const { node } = value;
  if (node?.kind !== 'scalar' || value.type === 'unknown') return undefined;
  const text = value.type === 'string' ? value.value : node.text;
  const isRendered = value.type !== 'string' || value.mark === undefined;
  return { source, text, meaning, isRendered, holder: { node, text, start: 0, isIni } };
}

/** Every string in a value, its keys too. */
export function* passagesIn(source: Source, value: Value, meaning: Meaning): Generator<Passage> {
  const own = passageOf(source, value, meaning);
  if (own) yield own;
  for (const item of listOf(value)) yield* passagesIn(source, item, meaning);
  for (const entry of entriesOf(value)) {
    const key = passageOf(source, entry.key, meaning === 'text' ? 'text' : 'data');
    if (key) yield { ...key, isRendered: false };
    yield* passagesIn(source, entry.value, meaning);
  }
}

/** Every string in a variable's value. */
export function* passagesOfVariable(
  assignment: Pick<Assignment, 'source' | 'name' | 'value' | 'line'>,
): Generator<Passage> {
  const { source, name, value, line } = assignment;
  if (line && value.type === 'string') {
    const passage = passageOf(source, value, 'data', true);
    if (passage) yield { ...passage, variable: name };
    return;
  }
  if (line) {
    yield* pythonStrings(source, value);
    return;
  }
  const items = value.type === 'list' ? value.items : [value];
  for (const item of items) {
    const own = passageOf(source, item, 'data');
    if (own) yield { ...own, variable: name };
    else yield* passagesIn(source, item, 'data');
  }
}

/** The strings of a Python list or dictionary in INI share one node, so each is looked for in its text. */
function* pythonStrings(source: Source, value: Value): Generator<Passage> {
  const whole = passageOf(source, value, 'data', true);
  if (!whole?.holder) return;
  const written = textOf(value.node) ?? '';
  let from = 0;
  for (const text of stringsIn(value)) {
    const start = written.indexOf(text, from);
    if (start >= 0) from = start + text.length;
    yield { ...whole, text, holder: start < 0 ? { ...whole.holder, text } : { ...whole.holder, start } };
  }
}

function stringsIn(value: Value): string[] {
  if (value.type === 'string') return [value.value];
  return [...listOf(value), ...entriesOf(value).flatMap((entry) => [entry.key, entry.value])].flatMap(stringsIn);
}

const embeddingsOf = cached((source: Source) => cached((node: Scalar) => embedString(source, node).embedding));

/** Where a part of a passage stands in the file. */
export function placeOf({ source, holder }: Passage, part: Span): Span {
  if (!holder) return span(part.start, part.end);
  const { node, text, isIni } = holder;
  const inHolder = span(holder.start + part.start, holder.start + part.end);
  if (isIni || text !== node.text) return placeInString(source.text, node, text, inHolder);
  const placed = embeddingsOf(source)(node)?.toHost(inHolder) ?? node;
  const wanted = slice(text, inHolder);
  // The embedding counts a line continuation after the part as its own.
  return source.text.startsWith(wanted, placed.start) ? span(placed.start, placed.start + wanted.length) : placed;
}
