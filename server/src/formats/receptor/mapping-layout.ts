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
  type Value,
} from '../../syntax';
import type { Outline } from './list-layout';
import { BACKENDS, entryOfKey, entrySchema, fieldSchema, keyOfEntry, LISTENERS, mappingKeys, PEERS } from './table';
import { malformedEntry, unknownEntry } from './rules/entries';

/** The mapping format ignores keys that it does not know, so a slip there is silent. */
export function readMapping(text: string, mapping: MapValue): Outline {
  const outline: Outline = { drafts: [], faults: [], complete: true };
  const pairs = [...mapping.entries.values()].filter(({ value }) => value.type !== 'null');
  const hasBackend = pairs.some(({ name }) => BACKENDS.includes(entryOfKey(name.toLowerCase()) ?? ''));
  const writtenKeys = new Set([...mapping.entries.keys()].map((key) => key.toLowerCase()));
  for (const pair of pairs) {
    const written = pair.name.toLowerCase();
    if (pair.key.type === 'unknown' || pair.value.type === 'unknown') outline.complete = false;
    if (pair.key.type === 'unknown' || written === 'version') continue;
    const key = entryOfKey(written) ? written : (keyOfEntry(written) ?? closest(written, mappingKeys()));
    const name = entryOfKey(key ?? '');
    const holdsAnchor =
      pair.key.node && pair.value.node && slice(text, span(pair.key.node.end, pair.value.node.start)).includes('&');
    if (key !== written && (key || !holdsAnchor)) {
      const isTaken = key !== undefined && writtenKeys.has(key);
      outline.faults.push(ignoredKey(pair, key, isTaken, !hasBackend && BACKENDS.includes(name ?? '')));
    }
    if (name !== undefined && key !== undefined) addEntries(text, name, key === written, pair, outline);
  }
  return outline;
}

/** Whatever names a lost TLS entry is dropped too, and that may be the last backend. */
function effectOfLosing(key: string | undefined): Effect {
  const name = entryOfKey(key ?? '');
  return name === 'tls-server' || name === 'tls-client' ? UNKNOWN_EFFECT : NO_EFFECT;
}

function ignoredKey({ name, key }: Pair, meant: string | undefined, isTaken: boolean, costsBackend: boolean): Fault {
  const effect = costsBackend ? 'That leaves the node with no backend, so it exits.' : 'It has no effect.';
  const isCertain = meant !== undefined && (sameSpelling(name, meant) || keyOfEntry(name) === meant);
  const advice = meant && (isTaken ? setAlready(meant) : `Did you mean ${quote(meant)}?`);
  return {
    rule: unknownEntry,
    effect: costsBackend ? STOPS_NODE : effectOfLosing(meant),
    at: anchor(key),
    severity: costsBackend ? 'error' : 'warning',
    message: `The mapping format has no key ${quote(name)}. ${effect} ${advice ?? ''}`.trim(),
    fixes: meant && !isTaken ? changeTo(key.node ?? anchor(key), meant, isCertain) : [],
  };
}

/** Receptor 1.4.9 reads these with the fields of a TCP server, so none of their own counts. */
const isMisread = (name: string): boolean => name === 'udp-client';

/** An empty item of these lists crashes receptor. In the others it is an entry with no fields. */
const NEEDS_FIELDS: readonly string[] = [...LISTENERS, ...PEERS, 'control-service', 'work-kubernetes'];

/** A cost of 0 means the default, and so does an empty mapping outside a list. A dropped field is never decoded. */
function decoded(name: string, fields: MapValue, isInList: boolean): MapValue {
  const isDefault = ({ name: field, value }: Pair): boolean =>
    (field.toLowerCase() === 'cost' && numberOf(value) === 0) ||
    (!isInList && value.type === 'map' && value.entries.size === 0);
  const isDropped = (field: Pair): boolean => fieldSchema(name, field.name.toLowerCase())?.['x-until'] !== undefined;
  return mapValue(
    entriesOf(fields)
      .filter((field) => !isDefault(field))
      .map((field) => (isDropped(field) ? { ...field, value: invalid(field.value.node) } : field)),
    fields.node,
  );
}

function addEntries(text: string, name: string, isRead: boolean, pair: Pair, { drafts, faults }: Outline): void {
  const { key, value } = pair;
  const isList = value.type === 'list' && entrySchema(name)?.['x-count'] !== 'once';
  for (const item of isList ? listOf(value) : [value]) {
    const isSound = item.type === 'map' && !isMisread(name);
    if (item.type !== 'map' && isRead && item.type !== 'unknown') faults.push(notAMapping(text, name, pair, item));
    drafts.push({
      name,
      at: isList && listOf(value).length > 1 ? anchor(item, item.type === 'map' ? undefined : key) : anchor(key),
      item: item.node,
      list: value.node,
      fields: isSound ? decoded(name, item, isList) : mapValue([], item.node),
      complete: isSound && isRead,
    });
  }
}

function notAMapping(text: string, name: string, pair: Pair, item: Value): Fault {
  const main = name === 'local-only' ? 'local' : entrySchema(name)?.['x-main'];
  const { node } = item;
  const key = pair.key.node;
  const indent = key && ' '.repeat(columnOf(text, key.start) + 2);
  const edit =
    main && key && item.type !== 'null' && node?.kind === 'scalar'
      ? item === pair.value
        ? { at: span(key.end, node.start), text: `:\n${indent}${main}: ` }
        : { at: span(node.start, node.start), text: `${main}: ` }
      : undefined;
  const isHarmless = item.type === 'null' && !NEEDS_FIELDS.includes(name);
  return {
    rule: malformedEntry,
    effect: isHarmless ? NO_EFFECT : STOPS_NODE,
    at: anchor(item, pair.key),
    severity: isHarmless ? 'warning' : undefined,
    message: `In the mapping format ${quote(pair.name)} needs fields, but ${item === pair.value ? 'it' : 'this item'} is ${typeName(item)}, so ${isHarmless ? 'it has no effect' : 'receptor will not start'}.${edit ? ` Write the value as its field ${quote(main ?? '')}.` : ''}`,
    fixes: fix(`Write it as the field ${quote(main ?? '')}`, true, edit),
  };
}
