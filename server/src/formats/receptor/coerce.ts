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

// The two formats convert values differently. The mapping format takes almost any type for any other.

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
  keepsTypes = false,
): MapValue {
  const entries = new Map<string, Entry>();
  for (const { name: written, key, value } of fields.entries.values()) {
    if (coercion.layout === 'mapping' && value.type === 'null' && !keepsTypes) continue;
    const name = written.toLowerCase();
    const field = propertyOf(schema, name);
    const converted = keepsTypes || !field ? value : coerce(value, field, coercion);
    const kept = { name, key, value: foldChoice(converted, field) };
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
  const isMapping = coercion.layout === 'mapping';
  if (type === 'string') return toText(value, isMapping);
  if (type === 'integer' || type === 'number') return toNumber(value, type === 'integer', isMapping);
  if (type === 'array' && isMapping && value.type === 'map' && value.entries.size === 0) {
    return { type: 'list', items: [], node: value.node };
  }
  if (type === 'array') return toList(fromJsonText(value, '[', isMapping), schema.items ?? {}, coercion);
  if (type === 'object') return toMap(fromJsonText(value, '{', isMapping), schema, coercion);
  return toBoolean(value, coercion.layout);
}

function toBoolean(value: Value, layout: Layout): Value {
  const { node } = value;
  if (value.type === 'number' && layout === 'mapping') return { type: 'boolean', value: value.value !== 0, node };
  if (value.type !== 'string') return value;
  if (TRUE[layout].test(value.value)) return { type: 'boolean', value: true, node };
  if (FALSE[layout].test(value.value)) return { type: 'boolean', value: false, node };
  return value;
}

function toText(value: Value, isMapping: boolean): Value {
  if (value.type === 'boolean') return stringValue(String(isMapping ? Number(value.value) : value.value), value.node);
  if (value.type !== 'number') return value;
  if (value.float && !isMapping) return stringValue(value.value.toFixed(6), value.node);
  return stringValue(String(value.big ?? value.value), value.node);
}

function toNumber(value: Value, isInteger: boolean, isMapping: boolean): Value {
  const number = (amount: number): Value => ({ type: 'number', value: amount, float: !isInteger, node: value.node });
  if (value.type === 'number') return isInteger ? number(Math.trunc(value.value)) : value;
  if (value.type === 'boolean' && isMapping) return number(Number(value.value));
  if (value.type !== 'string') return value;
  if (isMapping && value.value === '') return number(0);
  if (!isInteger) return isGoFloat(value.value) ? number(Number(value.value)) : value;
  const integer = parseGoInteger(value.value);
  return integer === undefined ? value : integerValue(integer, value.node);
}

/** The list format takes a list or a mapping as JSON in a string. */
function fromJsonText(value: Value, opener: string, isMapping: boolean): Value {
  if (isMapping || value.type !== 'string' || !value.value.startsWith(opener)) return value;
  const { node } = value;
  try {
    return { ...mapScalars(fromJson(JSON.parse(value.value) as Json), (part) => ({ ...part, node })), node };
  } catch {
    return value;
  }
}

function toListItem(item: Value, schema: Schema, coercion: Coercion): Value {
  if (schema.type !== 'string') return item.type === 'map' ? coerceFields(item, schema, coercion, true) : item;
  if (coercion.layout === 'mapping') return item.type === 'null' ? stringValue('', item.node) : toText(item, true);
  const isInteger = item.type === 'number' && !item.float;
  return isInteger ? toText(item, false) : item;
}

/** The items that receptor takes a value for, where it wants a list. Nothing where it refuses the value. */
function itemsMeantBy(value: Value, holdsText: boolean, layout: Layout): readonly Value[] | undefined {
  if (value.type === 'list') return value.items;
  if (layout === 'list') {
    const isOneText = holdsText && value.type === 'string' && !value.value.startsWith('[');
    return isOneText ? [stringValue(value.value, value.node)] : undefined;
  }
  if (value.type === 'string' && holdsText) {
    if (value.value === '') return [];
    return value.value.split(',').map((part) => stringValue(part, value.node));
  }
  if (value.type === 'unknown') return undefined;
  const isOneItem = holdsText ? value.type !== 'map' : value.type === 'map';
  return isOneItem ? [value] : undefined;
}

function toList(value: Value, itemSchema: Schema, coercion: Coercion): Value {
  const items = itemsMeantBy(value, itemSchema.type === 'string', coercion.layout);
  if (!items) return value;
  return { type: 'list', items: items.map((item) => toListItem(item, itemSchema, coercion)), node: value.node };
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
