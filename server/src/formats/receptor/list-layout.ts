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
export interface Outline {
  readonly drafts: EntryDraft[];
  readonly faults: Fault[];
  /** False where an entry could not be made out, and so might be any. */
  complete: boolean;
}

export function readList(source: Source, list: ListValue): Outline {
  const outline: Outline = { drafts: [], faults: [], complete: true };
  for (const item of list.items) {
    const pairs =
      item.type === 'string' ? [{ name: item.value, key: item, value: { type: 'null' } as const }] : entriesOf(item);
    if (item.type === 'unknown') outline.complete = false;
    else if (pairs.length === 0) outline.faults.push(emptyItem(source, list, item));
    for (const pair of pairs.length > 1 ? untangle(source.text, pairs, outline.faults) : pairs) {
      const name = nameOf(pair, outline);
      if (name === undefined) outline.complete = false;
      else
        outline.drafts.push({
          name,
          at: anchor(pair.key),
          item: item.node,
          list: list.node,
          ...fieldsOf(name, pair, outline),
        });
    }
  }
  return outline;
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

/** Splits an item with several keys into the entries that were meant. */
function untangle(text: string, pairs: readonly Pair[], faults: Fault[]): Pair[] {
  const groups: { head: Pair; strays: Pair[] }[] = [];
  for (const pair of pairs) {
    const last = groups.at(-1);
    if (last && !entrySchema(pair.name)) last.strays.push(pair);
    else groups.push({ head: pair, strays: [] });
  }
  return groups.map(({ head, strays }, index) => {
    if (index > 0) faults.push(missingDash(text, head));
    const [first] = strays;
    if (!first) return head;
    faults.push({
      rule: malformedEntry,
      at: anchor(first.key),
      message: `${quote(first.name)} stands level with ${quote(head.name)}, so it is read as a second entry in one item, and receptor will not start. Indent the fields under ${quote(head.name)}.`,
      fixes: indentFix(text, head, strays),
    });
    return { ...head, value: mapValue([...entriesOf(head.value), ...strays], head.value.node) };
  });
}

function missingDash(text: string, { name, key }: Pair): Fault {
  const at = anchor(key);
  const hasRoom =
    text.slice(at.start - columnOf(text, at.start), at.start).trim() === '' && columnOf(text, at.start) >= 2;
  return {
    rule: malformedEntry,
    at,
    message: `${quote(name)} has no dash, so it joins the entry above, and receptor will not start. Give each entry its own "- ".`,
    fixes: fix('Add the dash', true, hasRoom ? { at: span(at.start - 2, at.start), text: '- ' } : undefined),
  };
}

function indentFix(text: string, head: Pair, strays: readonly Pair[]): Fix[] {
  const [key, first, last] = [head.key.node, strays[0]?.key.node, strays.at(-1)?.value.node];
  const isBlock = key && first && last && text.slice(key.end, first.start).includes('\n');
  if (!isBlock || (head.value.type !== 'null' && head.value.type !== 'map')) return [];
  const depth =
    head.value.node?.kind === 'mapping' ? columnOf(text, head.value.node.start) - columnOf(text, key.start) : 2;
  const areFields = strays.every(({ name }) => fieldSchema(head.name, name.toLowerCase()));
  return fix(`Indent under ${quote(head.name)}`, areFields, shiftLines(text, span(first.start, last.end), depth));
}

function nameOf({ name, key }: Pair, { drafts, faults }: Outline): string | undefined {
  if (key.type === 'unknown') return undefined;
  if (entrySchema(name)) return name;
  const at = key.node ?? span(0, 0);
  const glued = /^([\w-]+):\S/.exec(name)?.[1];
  const previous = drafts.at(-1)?.name ?? '';
  const fault = (advice: string, fixes: readonly Fix[] = []): void => {
    const message = `Receptor has no entry ${quote(name)}, and will not start. ${advice}`.trim();
    faults.push({ rule: unknownEntry, at, message, fixes });
  };
  if (glued && entrySchema(glued)) {
    fault('A space is missing after the colon.', fix('Add the space', true, insert(at.start + glued.length + 1, ' ')));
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

function fieldsOf(name: string, { key, value }: Pair, { faults }: Outline): Pick<EntryDraft, 'fields' | 'complete'> {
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
  if (value.type === 'list')
    return fault('Write its fields without dashes, and repeat the entry for each further one.');
  if (main) return fault(`Put it in quotes, or write it as the field ${quote(main)}.`, quoteFix(value.node));
  if (name !== 'local-only' && name !== 'trace') return fault('Write its fields on the lines below.');
  const gap = key.node && value.node && { at: span(key.node.end, value.node.end), text: ':' };
  const isOn = value.type === 'boolean' && value.value;
  return fault('It takes no value: being there turns it on.', isOn ? fix('Remove the value', true, gap) : []);
}
