import {
  anchor,
  didYouMean,
  fix,
  insert,
  itemSpan,
  keysOf,
  quote,
  quoteFix,
  removeItem,
  shiftLines,
  typeName,
  type Fault,
  type Fix,
  type Source,
} from '../../core';
import {
  columnOf,
  entriesOf,
  mapValue,
  span,
  stringValue,
  type Entry as Pair,
  type ListValue,
  type Value,
} from '../../syntax';
import type { EntryDraft } from './entry';
import { entryNames, entrySchema, fieldSchema } from './table';
import { malformedEntry, unknownEntry } from './rules/entries';

/** The entries of a file as they were meant, and the faults in how they are laid out. */
export interface ReadEntries {
  readonly drafts: EntryDraft[];
  readonly faults: Fault[];
  /** False where an entry could not be made out, and so might be any. */
  complete: boolean;
}

/** A bare name, such as `- local-only`, counts as a key with no value. */
function pairsOfItem(item: Value): readonly Pair[] {
  if (item.type === 'string') return [{ name: item.value, key: item, value: { type: 'null' } }];
  return entriesOf(item);
}

export function readList(source: Source, list: ListValue): ReadEntries {
  const read: ReadEntries = { drafts: [], faults: [], complete: true };
  for (const item of list.items) {
    if (item.type === 'unknown') {
      read.complete = false;
      continue;
    }
    const pairs = pairsOfItem(item);
    if (pairs.length === 0) read.faults.push(emptyItem(source, list, item));
    for (const pair of splitItem(source.text, pairs, read.faults)) {
      const name = nameOf(pair, read);
      if (name === undefined) {
        read.complete = false;
        continue;
      }
      read.drafts.push({ name, at: anchor(pair.key), item: item.node, list: list.node, ...fieldsOf(name, pair, read) });
    }
  }
  return read;
}

function emptyItem(source: Source, list: ListValue, item: Value): Fault {
  const isEmpty = item.type === 'null' || item.type === 'map';
  return {
    rule: malformedEntry,
    at: item.node ? itemSpan(source.text, item.node) : span(0, 0),
    message: `This item is ${isEmpty ? 'empty' : typeName(item)}, so receptor will not start. Each item is one entry, such as "- log-level: info".`,
    fixes: fix('Remove the item', item.type === 'null', removeItem(source, list.node, item.node)),
  };
}

/** Splits an item into the entries that were meant. A sound item has one key, and so is one entry. */
function splitItem(text: string, pairs: readonly Pair[], faults: Fault[]): Pair[] {
  const groups: { head: Pair; unindented: Pair[] }[] = [];
  for (const pair of pairs) {
    const last = groups.at(-1);
    if (last && !entrySchema(pair.name)) last.unindented.push(pair);
    else groups.push({ head: pair, unindented: [] });
  }
  return groups.map(({ head, unindented }, index) => {
    if (index > 0) faults.push(missingDash(text, head));
    const [first] = unindented;
    if (!first) return head;
    faults.push({
      rule: malformedEntry,
      at: anchor(first.key),
      message: `${quote(first.name)} stands level with ${quote(head.name)}, so it is read as a second entry in one item, and receptor will not start. Indent the fields under ${quote(head.name)}.`,
      fixes: indentFix(text, head, unindented),
    });
    return { ...head, value: mapValue([...entriesOf(head.value), ...unindented], head.value.node) };
  });
}

function missingDash(text: string, { name, key }: Pair): Fault {
  const at = anchor(key);
  const before = text.slice(at.start - columnOf(text, at.start), at.start);
  const hasRoom = before.length >= 2 && before.trim() === '';
  return {
    rule: malformedEntry,
    at,
    message: `${quote(name)} has no dash, so it joins the entry above, and receptor will not start. Give each entry its own "- ".`,
    fixes: fix('Add the dash', true, hasRoom ? { at: span(at.start - 2, at.start), text: '- ' } : undefined),
  };
}

function indentFix(text: string, head: Pair, unindented: readonly Pair[]): Fix[] {
  const key = head.key.node;
  const first = unindented[0]?.key.node;
  const last = unindented.at(-1)?.value.node;
  const isBlock = key && first && last && text.slice(key.end, first.start).includes('\n');
  if (!isBlock || (head.value.type !== 'null' && head.value.type !== 'map')) return [];
  const depth =
    head.value.node?.kind === 'mapping' ? columnOf(text, head.value.node.start) - columnOf(text, key.start) : 2;
  const areFields = unindented.every(({ name }) => fieldSchema(head.name, name.toLowerCase()));
  return fix(`Indent under ${quote(head.name)}`, areFields, shiftLines(text, span(first.start, last.end), depth));
}

/** Returns the name of the entry that a key was meant for, and records a fault if it is written otherwise. */
function nameOf({ name, key }: Pair, { drafts, faults }: ReadEntries): string | undefined {
  if (key.type === 'unknown') return undefined;
  if (entrySchema(name)) return name;
  const at = key.node ?? span(0, 0);
  const beforeColon = /^([\w-]+):\S/.exec(name)?.[1];
  const previous = drafts.at(-1)?.name ?? '';
  const fault = (advice: string, fixes: readonly Fix[] = []): void => {
    const message = `Receptor has no entry ${quote(name)}, and will not start. ${advice}`.trim();
    faults.push({ rule: unknownEntry, at, message, fixes });
  };
  if (beforeColon && entrySchema(beforeColon)) {
    fault(
      'A space is missing after the colon.',
      fix('Add the space', true, insert(at.start + beforeColon.length + 1, ' ')),
    );
    return undefined;
  }
  if (keysOf(entrySchema(previous)).includes(name.toLowerCase())) {
    fault(`It is a field of ${quote(previous)}: remove the dash, and indent it.`);
    const draft = drafts.pop();
    if (draft) drafts.push({ ...draft, complete: false });
    return undefined;
  }
  const { meant, advice, fixes } = didYouMean(name, at, entryNames());
  fault(advice ?? '', fixes);
  return meant;
}

function fieldsOf(
  name: string,
  { key, value }: Pair,
  { faults }: ReadEntries,
): Pick<EntryDraft, 'fields' | 'complete'> {
  if (value.type === 'map') return { fields: value, complete: true };
  const main = entrySchema(name)?.['x-main'];
  if (value.type === 'string' && main) {
    return { fields: mapValue([{ name: main, key: stringValue(main), value }], value.node), complete: true };
  }
  if (value.type !== 'null' && value.type !== 'unknown') faults.push(badEntryValue(name, key, value, main));
  return { fields: mapValue([], value.node), complete: value.type === 'null' };
}

function badEntryValue(name: string, key: Value, value: Value, main: string | undefined): Fault {
  const fault = (advice: string, fixes: readonly Fix[] = []): Fault => ({
    rule: malformedEntry,
    at: anchor(value, key),
    message: `${quote(name)} cannot hold ${typeName(value)}, so receptor will not start. ${advice}`,
    fixes,
  });
  if (value.type === 'list') {
    return fault('Write its fields without dashes, and repeat the entry for each further one.');
  }
  if (main) return fault(`Put it in quotes, or write it as the field ${quote(main)}.`, quoteFix(value.node));
  if (name !== 'local-only' && name !== 'trace') return fault('Write its fields on the lines below.');
  const removal = key.node && value.node && { at: span(key.node.end, value.node.end), text: ':' };
  const isOn = value.type === 'boolean' && value.value;
  return fault('It takes no value: being there turns it on.', isOn ? fix('Remove the value', true, removal) : []);
}
