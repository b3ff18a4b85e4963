import type { Place } from '../../core';
import { goTyping, type Node, type Pair } from '../../syntax';

interface Sourced {
  /** The place that a finding about this part lands on. */
  readonly from: Place;
  /** The node that it was read from. It stays while the part is changed. */
  readonly node?: Node | undefined;
  /** The text of that node still says exactly this, so it can be copied. */
  readonly isIntact?: boolean;
}

export interface Leaf extends Sourced {
  readonly kind: 'leaf';
  /** `bare` is a number or a boolean. */
  readonly type: 'string' | 'bare' | 'null' | 'unknown';
  readonly text: string;
  /** Kustomize keeps the quotes of a value that it overwrites. */
  readonly isQuoted?: boolean;
  /** It is the whole text of the file that it is from. */
  readonly isFile?: boolean;
}

export interface Field {
  readonly key: Place;
  /** The pair that it was read from, if that stands in a block mapping. */
  readonly pair?: Pair | undefined;
  readonly value: Data;
}

export interface DataMap extends Sourced {
  readonly kind: 'map';
  readonly fields: ReadonlyMap<string, Field>;
}

export interface DataList extends Sourced {
  readonly kind: 'list';
  readonly items: readonly Data[];
}

/** A manifest on its way through a tool. Its parts may come from different files, and each knows its own. */
export type Data = Leaf | DataMap | DataList;

/** Every format takes such a value for one that the files do not show. */
export const UNKNOWN_TEXT = '{{ unknown }}';

export const textLeaf = (text: string, from: Place): Leaf => ({ kind: 'leaf', type: 'string', text, from });

export const bareLeaf = (text: string, from: Place): Leaf => ({ kind: 'leaf', type: 'bare', text, from });

export const unknownLeaf = (from: Place): Leaf => ({ kind: 'leaf', type: 'unknown', text: UNKNOWN_TEXT, from });

export const listFrom = (items: readonly Data[], from: Place): DataList => ({ kind: 'list', items, from });

/** A mapping that a tool makes up. A string is text, and a missing value is left out. */
export function mapFrom(values: Readonly<Record<string, Data | string | undefined>>, from: Place): DataMap {
  const fields = new Map<string, Field>();
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) continue;
    fields.set(name, { key: from, value: typeof value === 'string' ? textLeaf(value, from) : value });
  }
  return { kind: 'map', fields, from };
}

export const isNull = (data: Data | undefined): boolean => data?.kind === 'leaf' && data.type === 'null';

export const isUnknown = (data: Data | undefined): boolean => data?.kind === 'leaf' && data.type === 'unknown';

const NO_FIELDS: ReadonlyMap<string, Field> = new Map();

export const fieldsOf = (data: Data | undefined): ReadonlyMap<string, Field> =>
  data?.kind === 'map' ? data.fields : NO_FIELDS;

/** The part at a path of keys. A null counts as absent. */
export function dataAt(data: Data | undefined, ...path: readonly string[]): Data | undefined {
  const found = path.reduce((parent, name) => fieldsOf(parent).get(name)?.value, data);
  return isNull(found) ? undefined : found;
}

export function leafAt(data: Data | undefined, ...path: readonly string[]): Leaf | undefined {
  const found = dataAt(data, ...path);
  return found?.kind === 'leaf' ? found : undefined;
}

export const textAt = (data: Data | undefined, ...path: readonly string[]): string | undefined =>
  leafAt(data, ...path)?.text;

export function itemsAt(data: Data | undefined, ...path: readonly string[]): readonly Data[] {
  const found = dataAt(data, ...path);
  return found?.kind === 'list' ? found.items : [];
}

/** Nothing for what is no boolean. */
export function flagAt(data: Data | undefined, ...path: readonly string[]): boolean | undefined {
  const leaf = leafAt(data, ...path);
  const value = leaf?.type === 'bare' ? goTyping(leaf.text) : undefined;
  return value?.type === 'boolean' ? value.value : undefined;
}

export function withFields(map: DataMap, fields: ReadonlyMap<string, Field>): DataMap {
  const old = [...map.fields.values()];
  const isSame = fields.size === old.length && [...fields.values()].every((field, index) => field === old[index]);
  return isSame ? map : { ...map, fields, isIntact: false };
}

export function withItems(list: DataList, items: readonly Data[]): DataList {
  const isSame = items.length === list.items.length && items.every((item, index) => item === list.items[index]);
  return isSame ? list : { ...list, items, isIntact: false };
}

export const withValue = (field: Field, value: Data): Field => (field.value === value ? field : { ...field, value });

export const withField = (map: DataMap, name: string, field: Field): DataMap =>
  withFields(map, new Map(map.fields).set(name, field));

export function withoutField(map: DataMap, name: string): DataMap {
  return withFields(map, new Map([...map.fields].filter(([each]) => each !== name)));
}

/** A copy with a value at a path of keys. The mappings on the way are made where they are missing. */
export function setAt(data: Data | undefined, path: readonly string[], value: Data): Data {
  const [name, ...rest] = path;
  if (name === undefined) return value;
  if (data && isUnknown(data)) return data;
  const map = data?.kind === 'map' ? data : mapFrom({}, value.from);
  const old = map.fields.get(name);
  const inner = setAt(old?.value, rest, value);
  return withField(map, name, old ? withValue(old, inner) : { key: value.from, value: inner });
}

/** A copy with each direct child passed through `change`. An item's name is the empty text. */
export function mapChildren(data: Data, change: (child: Data, name: string) => Data): Data {
  if (data.kind === 'leaf') return data;
  if (data.kind === 'list') {
    const items = data.items.map((item) => change(item, ''));
    return withItems(data, items);
  }
  const fields = [...data.fields].map(([name, field]) => [name, withValue(field, change(field.value, name))] as const);
  return withFields(data, new Map(fields));
}

export function mapLeaves(data: Data, change: (leaf: Leaf) => Data): Data {
  return data.kind === 'leaf' ? change(data) : mapChildren(data, (child) => mapLeaves(child, change));
}

/** The data as a tool writes it anew, with quotes only where a string needs them. Its meaning stays, and so its text. */
export function requoted(data: Data): Data {
  if (data.kind === 'leaf') {
    const isAmbiguous = goTyping(data.text).type !== 'string' || /^[\s!&*[\]{}|>%@`"'#]|: |\n| #/.test(data.text);
    return { ...data, isQuoted: data.type === 'string' && isAmbiguous };
  }
  return { ...mapChildren(data, requoted), isIntact: data.isIntact === true };
}

/** The number of values in it. */
export function sizeOf(data: Data): number {
  if (data.kind === 'leaf') return 1;
  let size = sizes.get(data);
  if (size === undefined) {
    const children = data.kind === 'list' ? data.items : [...data.fields.values()].map(({ value }) => value);
    size = children.reduce((sum, child) => sum + sizeOf(child), 1);
    sizes.set(data, size);
  }
  return size;
}

/** A part that was copied many times is counted once, so that a huge result is found out before it is written. */
const sizes = new WeakMap<Data, number>();
