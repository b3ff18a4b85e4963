import { propertyOf, typesOf, type Schema } from '../../core';
import {
  entriesOf,
  fromJson,
  integerValue,
  isGoFloat,
  mapScalars,
  parseGoInteger,
  stringValue,
  type DuplicateKey,
  type Entry,
  type Json,
  type MapValue,
  type Value,
} from '../../syntax';
import type { Layout } from './table';

const TRUE = { list: /^(?:[1tTY]|true|True|TRUE|yes|Yes|YES)$/, mapping: /^(?:[1tT]|true|True|TRUE)$/ };
const FALSE = { list: /^(?:[0fFN]|false|False|FALSE|no|No|NO)$/, mapping: /^(?:[0fF]|false|False|FALSE|)$/ };

export interface Coercion {
  readonly layout: Layout;
  /** Collects keys that differ only in letter case. */
  readonly duplicates: DuplicateKey[];
}

/** Folds field names, and converts values as receptor does. What it cannot convert is left for the schema to refuse. */
export function coerceFields(
  fields: MapValue,
  schema: Schema | undefined,
  coercion: Coercion,
  strict = false,
): MapValue {
  const entries = new Map<string, Entry>();
  for (const { name: written, key, value } of fields.entries.values()) {
    if (coercion.layout === 'mapping' && value.type === 'null' && !strict) continue;
    const name = written.toLowerCase();
    const field = propertyOf(schema, name);
    const kept = { name, key, value: foldChoice(strict || !field ? value : coerce(value, field, coercion), field) };
    const lost = entries.get(name);
    if (lost) coercion.duplicates.push({ name, lost, kept });
    entries.set(name, kept);
  }
  return { ...fields, entries };
}

const foldChoice = (value: Value, schema: Schema | undefined): Value =>
  schema?.enum && value.type === 'string' ? { ...value, value: value.value.toLowerCase() } : value;

function coerce(value: Value, schema: Schema, coercion: Coercion): Value {
  const [type] = typesOf(schema);
  const weak = coercion.layout === 'mapping';
  if (type === 'string') return toText(value, weak);
  if (type === 'integer' || type === 'number') return toNumber(value, type === 'integer', weak);
  if (type === 'array' && weak && value.type === 'map' && value.entries.size === 0)
    return { type: 'list', items: [], node: value.node };
  if (type === 'array') return toList(fromJsonText(value, '[', weak), schema.items ?? {}, coercion);
  if (type === 'object') return toMap(fromJsonText(value, '{', weak), schema, coercion);
  const { node } = value;
  if (value.type === 'number' && weak) return { type: 'boolean', value: value.value !== 0, node };
  if (value.type !== 'string') return value;
  const isTrue = TRUE[coercion.layout].test(value.value);
  return isTrue || FALSE[coercion.layout].test(value.value) ? { type: 'boolean', value: isTrue, node } : value;
}

function toText(value: Value, weak: boolean): Value {
  if (value.type === 'boolean') return stringValue(String(weak ? Number(value.value) : value.value), value.node);
  if (value.type !== 'number') return value;
  return stringValue(value.float && !weak ? value.value.toFixed(6) : String(value.big ?? value.value), value.node);
}

function toNumber(value: Value, whole: boolean, weak: boolean): Value {
  const number = (amount: number): Value => ({ type: 'number', value: amount, float: !whole, node: value.node });
  if (value.type === 'number') return whole ? number(Math.trunc(value.value)) : value;
  if (value.type === 'boolean' && weak) return number(Number(value.value));
  if (value.type !== 'string') return value;
  if (weak && value.value === '') return number(0);
  if (!whole) return isGoFloat(value.value) ? number(Number(value.value)) : value;
  const integer = parseGoInteger(value.value);
  return integer === undefined ? value : integerValue(integer, value.node);
}

/** The list format takes a list or a mapping as JSON in a string. */
function fromJsonText(value: Value, opener: string, weak: boolean): Value {
  if (weak || value.type !== 'string' || !value.value.startsWith(opener)) return value;
  const { node } = value;
  try {
    return { ...mapScalars(fromJson(JSON.parse(value.value) as Json), (part) => ({ ...part, node })), node };
  } catch {
    return value;
  }
}

function toList(value: Value, items: Schema, coercion: Coercion): Value {
  const weak = coercion.layout === 'mapping';
  const ofText = items.type === 'string';
  const item = (part: Value): Value => {
    if (!ofText) return part.type === 'map' ? coerceFields(part, items, coercion, true) : part;
    if (weak && part.type === 'null') return stringValue('', part.node);
    return weak || (part.type === 'number' && !part.float) ? toText(part, weak) : part;
  };
  const list = (parts: readonly Value[]): Value => ({ type: 'list', items: parts.map(item), node: value.node });
  if (value.type === 'list') return list(value.items);
  if (value.type === 'string' && ofText && (weak || !value.value.startsWith('['))) {
    const parts = weak ? value.value.split(',').filter(() => value.value !== '') : [value.value];
    return list(parts.map((part) => stringValue(part, value.node)));
  }
  return weak && value.type !== 'unknown' && ofText === (value.type !== 'map') ? list([value]) : value;
}

function toMap(value: Value, { additionalProperties: values }: Schema, coercion: Coercion): Value {
  if (value.type !== 'map' || typeof values !== 'object' || coercion.layout === 'list') return value;
  // The mapping format folds every key, node IDs too.
  const entries = entriesOf(value).map((entry) => {
    const name = entry.name.toLowerCase();
    return [name, { ...entry, name, value: coerce(entry.value, values, coercion) }] as const;
  });
  return { ...value, entries: new Map(entries) };
}
