import {
  anchor,
  changeTo,
  closest,
  fix,
  NO_EFFECT,
  quote,
  sameSpelling,
  setAlready,
  STOPS_NODE,
  typeName,
  UNKNOWN_EFFECT,
  type Edit,
  type Effect,
  type Fault,
} from '../../core';
import {
  columnOf,
  entriesOf,
  invalid,
  listOf,
  mapValue,
  numberOf,
  slice,
  span,
  type Entry as Pair,
  type MapValue,
  type Span,
  type Value,
} from '../../syntax';
import type { ReadEntries } from './list-layout';
import { BACKENDS, entryOfKey, entrySchema, fieldSchema, keyOfEntry, LISTENERS, mappingKeys, PEERS } from './table';
import { malformedEntry, unknownEntry } from './rules/entries';

/** The key itself if receptor knows it, and otherwise the one that was probably meant. */
function meantKey(written: string): string | undefined {
  if (entryOfKey(written)) return written;
  return keyOfEntry(written) ?? closest(written, mappingKeys());
}

/** An unknown key may be there only to hold a YAML anchor. */
function holdsAnchor(text: string, { key, value }: Pair): boolean {
  if (!key.node || !value.node) return false;
  return slice(text, span(key.node.end, value.node.start)).includes('&');
}

/** The mapping format ignores keys that it does not know, so a misspelling there is silent. */
export function readMapping(text: string, mapping: MapValue): ReadEntries {
  const read: ReadEntries = { drafts: [], faults: [], complete: true };
  const pairs = [...mapping.entries.values()].filter(({ value }) => value.type !== 'null');
  const hasBackend = pairs.some(({ name }) => BACKENDS.includes(entryOfKey(name.toLowerCase()) ?? ''));
  const writtenKeys = new Set([...mapping.entries.keys()].map((key) => key.toLowerCase()));
  for (const pair of pairs) {
    const written = pair.name.toLowerCase();
    if (pair.key.type === 'unknown' || pair.value.type === 'unknown') read.complete = false;
    if (pair.key.type === 'unknown' || written === 'version') continue;
    const key = meantKey(written);
    const name = entryOfKey(key ?? '');
    const isMistake = key === undefined ? !holdsAnchor(text, pair) : key !== written;
    if (isMistake) {
      const isTaken = key !== undefined && writtenKeys.has(key);
      const costsBackend = !hasBackend && BACKENDS.includes(name ?? '');
      read.faults.push(ignoredKey(pair, key, isTaken, costsBackend));
    }
    if (name !== undefined && key !== undefined) addEntries(text, name, key === written, pair, read);
  }
  return read;
}

/** Whatever names a lost TLS entry is dropped too, and that may be the last backend. */
function effectOfLosing(key: string | undefined): Effect {
  const name = entryOfKey(key ?? '');
  return name === 'tls-server' || name === 'tls-client' ? UNKNOWN_EFFECT : NO_EFFECT;
}

function consequenceOfLosing(effect: Effect): string {
  if (effect === STOPS_NODE) return 'That leaves the node with no backend, so it exits.';
  return effect === NO_EFFECT ? 'It has no effect.' : 'Receptor drops it, with every entry that names it.';
}

function adviceFor(meant: string | undefined, isTaken: boolean): string {
  if (!meant) return '';
  return isTaken ? setAlready(meant) : `Did you mean ${quote(meant)}?`;
}

function ignoredKey({ name, key }: Pair, meant: string | undefined, isTaken: boolean, costsBackend: boolean): Fault {
  const effect = costsBackend ? STOPS_NODE : effectOfLosing(meant);
  const isCertain = meant !== undefined && (sameSpelling(name, meant) || keyOfEntry(name) === meant);
  return {
    rule: unknownEntry,
    effect,
    at: anchor(key),
    severity: costsBackend ? 'error' : 'warning',
    message:
      `The mapping format has no key ${quote(name)}. ${consequenceOfLosing(effect)} ${adviceFor(meant, isTaken)}`.trim(),
    fixes: meant && !isTaken ? changeTo(key.node ?? anchor(key), meant, isCertain) : [],
  };
}

/** Receptor 1.4.9 reads these with the fields of a TCP server, so none of their own counts. */
const isMisread = (name: string): boolean => name === 'udp-client';

/** An empty item of these lists crashes receptor. In the others it is an entry with no fields. */
const NEEDS_FIELDS: readonly string[] = [...LISTENERS, ...PEERS, 'control-service', 'work-kubernetes'];

/** A cost of 0 means the default, and so does an empty mapping outside a list. Receptor skips an obsolete field. */
function decoded(name: string, fields: MapValue, isInList: boolean): MapValue {
  const isDefault = ({ name: field, value }: Pair): boolean =>
    (field.toLowerCase() === 'cost' && numberOf(value) === 0) ||
    (!isInList && value.type === 'map' && value.entries.size === 0);
  const isObsolete = (field: Pair): boolean => fieldSchema(name, field.name.toLowerCase())?.['x-until'] !== undefined;
  return mapValue(
    entriesOf(fields)
      .filter((field) => !isDefault(field))
      .map((field) => (isObsolete(field) ? { ...field, value: invalid(field.value.node) } : field)),
    fields.node,
  );
}

function addEntries(text: string, name: string, isRead: boolean, pair: Pair, { drafts, faults }: ReadEntries): void {
  const { key, value } = pair;
  const isList = value.type === 'list' && entrySchema(name)?.['x-count'] !== 'once';
  const items = isList ? listOf(value) : [value];
  const entryPlace = (item: Value): Span => {
    if (items.length === 1) return anchor(key);
    return item.type === 'map' ? anchor(item) : anchor(item, key);
  };
  for (const item of items) {
    const isSound = item.type === 'map' && !isMisread(name);
    if (item.type !== 'map' && isRead && item.type !== 'unknown') faults.push(notAMapping(text, name, pair, item));
    drafts.push({
      name,
      at: entryPlace(item),
      item: item.node,
      list: value.node,
      fields: isSound ? decoded(name, item, isList) : mapValue([], item.node),
      complete: isSound && isRead,
    });
  }
}

/** Turns a bare value into the field `main`. */
function writeAsField(text: string, pair: Pair, item: Value, main: string): Edit | undefined {
  const key = pair.key.node;
  const { node } = item;
  if (!key || item.type === 'null' || node?.kind !== 'scalar') return undefined;
  if (item !== pair.value) return { at: span(node.start, node.start), text: `${main}: ` };
  const indent = ' '.repeat(columnOf(text, key.start) + 2);
  return { at: span(key.end, node.start), text: `:\n${indent}${main}: ` };
}

function notAMapping(text: string, name: string, pair: Pair, item: Value): Fault {
  const subject = item === pair.value ? 'it' : 'this item';
  const problem = `In the mapping format ${quote(pair.name)} needs fields, but ${subject} is ${typeName(item)}`;
  const base = { rule: malformedEntry, at: anchor(item, pair.key), fixes: [] };
  const isHarmless = item.type === 'null' && !NEEDS_FIELDS.includes(name);
  if (isHarmless) {
    return { ...base, effect: NO_EFFECT, severity: 'warning', message: `${problem}, so it has no effect.` };
  }

  const fault = { ...base, effect: STOPS_NODE, message: `${problem}, so receptor will not start.` };
  const main = name === 'local-only' ? 'local' : entrySchema(name)?.['x-main'];
  if (!main) return fault;
  const edit = writeAsField(text, pair, item, main);
  if (!edit) return fault;
  return {
    ...fault,
    message: `${fault.message} Write the value as its field ${quote(main)}.`,
    fixes: fix(`Write it as the field ${quote(main)}`, true, edit),
  };
}
