import type { ErrorObject } from 'ajv';
import { toJson, type Entry, type Value } from '../../syntax';
import { groupBy } from '../lists';
import { closest } from '../suggest';
import { keysOf, schemaBelow, type Schema, type Validator } from './schema';

/** A value inside a document, with its schema and the values that enclose it. */
export interface Site {
  readonly value: Value;
  readonly schema: Schema | undefined;
  readonly parent: Site | undefined;
  /** The pair that holds it, unless it is a list's item or the root. */
  readonly entry: Entry | undefined;
}

export interface UnknownKey {
  readonly type: 'unknown-key';
  readonly site: Site;
  readonly entry: Entry;
  readonly meant?: string | undefined;
  /** The key that was meant, where it is written too. Respelling this one would lose one of the two values. */
  readonly twin?: string;
}

/** A fault of a value itself, and not of the keys in it. */
type ValueFaultType = 'wrong-type' | 'not-allowed' | 'out-of-range' | 'bad-syntax';

export type SchemaFault =
  | UnknownKey
  | { readonly type: 'missing-key'; readonly site: Site; readonly name: string }
  | { readonly type: ValueFaultType; readonly site: Site };

const KEYWORDS: Partial<Record<string, ValueFaultType>> = {
  type: 'wrong-type',
  enum: 'not-allowed',
  minimum: 'out-of-range',
  exclusiveMinimum: 'out-of-range',
  maximum: 'out-of-range',
  pattern: 'bad-syntax',
};

/**
 * Validates a normalised value, and ties each of Ajv's errors to its text. An unknown value breaks no rule, a value
 * has one fault at most, and a misspelt key is not also missing.
 */
export function validate(value: Value, { schema, validate }: Validator): SchemaFault[] {
  if (validate(toJson(value))) return [];
  const root: Site = { value, schema, parent: undefined, entry: undefined };
  const faults: SchemaFault[] = [];
  const faulty = new Set<string>();
  for (const error of validate.errors ?? []) {
    const site = siteOf(root, error.instancePath);
    if (!site || site.value.type === 'unknown' || faulty.has(error.instancePath)) continue;
    const fault = faultOf(error, site);
    if (!fault) continue;
    if (error.keyword in KEYWORDS) faulty.add(error.instancePath);
    faults.push(fault);
  }
  const unknownKeys = faults.filter((fault) => fault.type === 'unknown-key');
  const byMapping = groupBy(unknownKeys, ({ site }) => site.value);
  const isMisspelt = (site: Site, name: string): boolean =>
    byMapping.get(site.value)?.some(({ meant }) => meant === name) ?? false;
  return faults.filter((fault) => fault.type !== 'missing-key' || !isMisspelt(fault.site, fault.name));
}

function siteOf(root: Site, pointer: string): Site | undefined {
  let site = root;
  for (const escaped of pointer.split('/').slice(1)) {
    const step = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    const { value, schema } = site;
    const entry = value.type === 'map' ? value.entries.get(step) : undefined;
    const next = value.type === 'list' ? value.items[Number(step)] : entry?.value;
    if (!next) return undefined;
    site = { value: next, schema: schemaBelow(schema, entry ? step : 0), parent: site, entry };
  }
  return site;
}

function faultOf({ keyword, params }: ErrorObject, site: Site): SchemaFault | undefined {
  const type = KEYWORDS[keyword];
  if (type) return { type, site };
  if (site.value.type !== 'map') return undefined;
  const { entries } = site.value;
  if (keyword === 'required') {
    const hasUnknownKey = [...entries.values()].some(({ key }) => key.type === 'unknown');
    return hasUnknownKey ? undefined : { type: 'missing-key', site, name: String(params.missingProperty) };
  }
  if (keyword !== 'additionalProperties') return undefined;
  const entry = entries.get(String(params.additionalProperty));
  if (!entry || entry.key.type === 'unknown') return undefined;
  return unknownKey(site, entry, entries);
}

function unknownKey(site: Site, entry: Entry, siblings: ReadonlyMap<string, Entry>): UnknownKey {
  const keys = keysOf(site.schema);
  // A key that only a default fills was not written, so the user may still have meant it.
  const written = keys.filter((key) => siblings.get(key)?.key.node);
  const free = keys.filter((key) => !written.includes(key));
  const nearest = closest(entry.name, [...free, ...written]);
  if (nearest !== undefined && written.includes(nearest)) return { type: 'unknown-key', site, entry, twin: nearest };
  return { type: 'unknown-key', site, entry, meant: nearest };
}

/** Every value of a document that its schema describes, outermost first. */
export function* sitesOf(site: Site): Generator<Site> {
  yield site;
  const { value, schema } = site;
  if (value.type === 'list' && schema?.items) {
    for (const item of value.items) {
      yield* sitesOf({ value: item, schema: schema.items, parent: site, entry: undefined });
    }
  }
  if (value.type !== 'map') return;
  for (const entry of value.entries.values()) {
    const below = schemaBelow(schema, entry.name);
    if (below) yield* sitesOf({ value: entry.value, schema: below, parent: site, entry });
  }
}
