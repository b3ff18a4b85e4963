import { anchor, validate, type SchemaFault, type Site } from '../../core';
import {
  booleanOf,
  mapValue,
  numberOf,
  stringOf,
  stringValue,
  type MapValue,
  type Node,
  type Span,
  type StringValue,
  type Value,
} from '../../syntax';
import { coerceFields, type Coercion } from './coerce';
import { entrySchema, fieldSchema, keyOfEntry, validatorOf, type Layout } from './table';

export interface Entry {
  /** Its name in the list format; the one that was meant, if it is misspelt. */
  readonly name: string;
  readonly layout: Layout;
  /** What to underline for the entry as a whole. */
  readonly at: Span;
  /** The list item that it is, and its list. */
  readonly item: Node | undefined;
  readonly list: Node | undefined;
  /** The names are in lower case, and the values are converted as receptor does it. */
  readonly fields: MapValue;
  readonly schemaFaults: readonly SchemaFault[];
  /** Fields that are faulty or misspelt. They count as unknown, so that one fault gives one finding. */
  readonly doubtful: ReadonlySet<string>;
  /** False where fields may be hidden, by a template or by a fault in the entry's shape. */
  readonly complete: boolean;
}

/** One field as receptor ends up with it. */
export interface Setting<T> {
  /** With the default applied. `undefined` means unknown. */
  readonly value: T | undefined;
  /** The value's text, or the entry's name where the field is not written. */
  readonly at: Span;
  readonly node: Node | undefined;
  readonly key: Node | undefined;
}

export type EntryDraft = Pick<Entry, 'name' | 'at' | 'item' | 'list' | 'fields' | 'complete'>;

/** The schema describes a whole file, so an entry is validated as a file that holds nothing else. */
function asWholeFile(entryName: string, fields: MapValue, layout: Layout): Value {
  const holding = (name: string, value: Value): Value => mapValue([{ name, key: stringValue(name), value }]);
  if (layout === 'list') return { type: 'list', items: [holding(entryName, fields)] };
  const key = keyOfEntry(entryName) ?? '';
  const holdsList = validatorOf(layout).schema.properties?.[key]?.items !== undefined;
  return holding(key, holdsList ? { type: 'list', items: [fields] } : fields);
}

export function createEntry(draft: EntryDraft, coercion: Coercion): Entry {
  const { layout } = coercion;
  const fields = coerceFields(draft.fields, entrySchema(draft.name), coercion);
  const document = asWholeFile(draft.name, fields, layout);
  const complete = draft.complete && [...fields.entries.values()].every(({ key }) => key.type !== 'unknown');
  const mayBeHidden = (fault: SchemaFault): boolean =>
    !complete && fault.type === 'missing-key' && fault.site.value === fields;
  const schemaFaults = validate(document, validatorOf(layout)).filter((fault) => !mayBeHidden(fault));
  const doubtful = new Set(schemaFaults.flatMap((fault) => fieldOf(fault, fields) ?? []));
  return { ...draft, layout, fields, schemaFaults, doubtful, complete };
}

/** The entry's own field in which a fault lies. */
function fieldOf(fault: SchemaFault, fields: MapValue): string | undefined {
  if (fault.site.value === fields) {
    if (fault.type === 'unknown-key') return fault.meant;
    if (fault.type === 'missing-key') return fault.name;
    return undefined;
  }
  let site: Site | undefined = fault.site;
  while (site && site.parent?.value !== fields) site = site.parent;
  return site?.entry?.name;
}

function setting<T>(entry: Entry, name: string, read: (value: Value) => T | undefined, fallback: T): Setting<T> {
  const field = entry.fields.entries.get(name);
  const isKnown = !entry.doubtful.has(name) && (field !== undefined || entry.complete);
  const value = field ? read(field.value) : fallback;
  return {
    value: isKnown ? value : undefined,
    at: field ? anchor(field.value, field.key) : entry.at,
    node: field?.value.node,
    key: field?.key.node,
  };
}

const defaultOf = (entry: Entry, name: string): unknown => fieldSchema(entry.name, name)?.default;

export const text = (entry: Entry, name: string): Setting<string> =>
  setting(entry, name, stringOf, (defaultOf(entry, name) as string | undefined) ?? '');

export const flag = (entry: Entry, name: string): Setting<boolean> =>
  setting(entry, name, booleanOf, defaultOf(entry, name) === true);

export const amount = (entry: Entry, name: string): Setting<number> =>
  setting(entry, name, numberOf, (defaultOf(entry, name) as number | undefined) ?? 0);

/** `null` where the list is not set, which is not the same as empty. */
export function texts(entry: Entry, name: string): Setting<readonly StringValue[] | null> {
  const read = (value: Value): readonly StringValue[] | null | undefined => {
    if (value.type === 'null') return null;
    return value.type === 'list' && value.items.every((item) => item.type === 'string') ? value.items : undefined;
  };
  return setting(entry, name, read, null);
}
