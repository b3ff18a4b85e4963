import type { Node } from './tree';

/** Every part of a value remembers its text. A part with no `node` is a default that nobody wrote. */
interface Sourced {
  readonly node?: Node | undefined;
}

export interface StringValue extends Sourced {
  readonly type: 'string';
  readonly value: string;
  /** `unsafe`: never rendered as a template. `date`: the reader made a timestamp of it. */
  readonly mark?: 'unsafe' | 'date';
}

export interface NumberValue extends Sourced {
  readonly type: 'number';
  readonly value: number;
  readonly float: boolean;
  /** The exact integer, where a double cannot hold it. */
  readonly big?: bigint;
}

export interface BooleanValue extends Sourced {
  readonly type: 'boolean';
  readonly value: boolean;
}

export interface NullValue extends Sourced {
  readonly type: 'null';
}

/** A value that the files do not show. Rules stay silent on it, and an `invalid` one has been reported already. */
export interface UnknownValue extends Sourced {
  readonly type: 'unknown';
  readonly why: 'template' | 'vault' | 'invalid';
  readonly text: string;
}

export interface ListValue extends Sourced {
  readonly type: 'list';
  readonly items: readonly Value[];
}

export interface MapValue extends Sourced {
  readonly type: 'map';
  readonly entries: ReadonlyMap<string, Entry>;
}

export interface Entry {
  readonly name: string;
  /** The key as the reader types it: `101:` is a number. */
  readonly key: Value;
  readonly value: Value;
}

export type ScalarValue = StringValue | NumberValue | BooleanValue | NullValue;
export type Value = ScalarValue | UnknownValue | ListValue | MapValue;

export const invalid = (node: Node | undefined): UnknownValue => ({ type: 'unknown', why: 'invalid', text: '', node });

export const stringValue = (value: string, node?: Node): StringValue => ({ type: 'string', value, node });

export function integerValue(exact: bigint, node?: Node): NumberValue {
  const value = Number(exact);
  const small = { type: 'number', value, float: false, node } as const;
  return Number.isSafeInteger(value) ? small : { ...small, big: exact };
}

export function mapValue(entries: Iterable<Entry>, node?: Node): MapValue {
  const byName = new Map<string, Entry>();
  for (const entry of entries) byName.set(entry.name, entry);
  return { type: 'map', entries: byName, node };
}

export const entryOf = (value: Value | undefined, name: string): Entry | undefined =>
  value?.type === 'map' ? value.entries.get(name) : undefined;

/** The value at a path of keys. A null counts as absent. */
export function get(value: Value | undefined, ...path: readonly string[]): Value | undefined {
  const found = path.reduce((parent, name) => entryOf(parent, name)?.value, value);
  return found?.type === 'null' ? undefined : found;
}

export const entriesOf = (value: Value | undefined): Entry[] =>
  value?.type === 'map' ? [...value.entries.values()] : [];

export const listOf = (value: Value | undefined): readonly Value[] => (value?.type === 'list' ? value.items : []);

export const stringOf = (value: Value | undefined): string | undefined =>
  value?.type === 'string' ? value.value : undefined;

export const numberOf = (value: Value | undefined): number | undefined =>
  value?.type === 'number' ? value.value : undefined;

export const booleanOf = (value: Value | undefined): boolean | undefined =>
  value?.type === 'boolean' ? value.value : undefined;

/** Visits a value and every value inside it. Keys are not visited. */
export function visitValues(value: Value, visit: (part: Value) => void): void {
  visit(value);
  if (value.type === 'list') {
    for (const item of value.items) visitValues(item, visit);
  } else if (value.type === 'map') {
    for (const entry of value.entries.values()) visitValues(entry.value, visit);
  }
}

/** A copy with each scalar passed through `change`. */
export function mapScalars(value: Value, change: (scalar: ScalarValue | UnknownValue) => Value): Value {
  if (value.type === 'list') return { ...value, items: value.items.map((item) => mapScalars(item, change)) };
  if (value.type !== 'map') return change(value);
  const entries = entriesOf(value).map((entry) => ({ ...entry, value: mapScalars(entry.value, change) }));
  return mapValue(entries, value.node);
}

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

/** Plain data. An unknown value becomes its text. */
export function toJson(value: Value): Json {
  switch (value.type) {
    case 'null':
      return null;
    case 'unknown':
      return value.text;
    case 'list':
      return value.items.map(toJson);
    case 'map':
      return Object.fromEntries(entriesOf(value).map((entry) => [entry.name, toJson(entry.value)]));
    default:
      return value.value;
  }
}

/** A value that has no text, such as a default. */
export function fromJson(json: Json): Value {
  if (json === null) return { type: 'null' };
  if (typeof json === 'string') return stringValue(json);
  if (typeof json === 'number') return { type: 'number', value: json, float: !Number.isInteger(json) };
  if (typeof json === 'boolean') return { type: 'boolean', value: json };
  if (Array.isArray(json)) return { type: 'list', items: (json as readonly Json[]).map(fromJson) };
  return mapValue(
    Object.entries(json).map(([name, part]) => ({ name, key: stringValue(name), value: fromJson(part) })),
  );
}

/** A copy that is placed, with all its parts, at one node: for a value that comes from another file. */
export function relocated(value: Value, node: Node | undefined): Value {
  if (value.type === 'list') return { type: 'list', items: value.items.map((item) => relocated(item, node)), node };
  if (value.type !== 'map') return { ...value, node };
  return mapValue(
    entriesOf(value).map(({ name, key, value: part }) => ({
      name,
      key: relocated(key, node),
      value: relocated(part, node),
    })),
    node,
  );
}

/** A copy in which each string that matches `pattern` is an unknown template, unless it is marked `!unsafe`. */
export function unknownWhere(value: Value, pattern: RegExp): Value {
  return mapScalars(value, (part) => {
    if (part.type !== 'string' || part.mark === 'unsafe' || !pattern.test(part.value)) return part;
    return { type: 'unknown', why: 'template', text: part.value, node: part.node };
  });
}
