import type { Place } from '../../core';
import { byCodePoint, pythonFloat } from '../../syntax';

/** What the files do not show. Whatever rests on it is unknown too. */
export const UNKNOWN: unique symbol = Symbol('unknown');
/** What no file defines. A template may test for that, but any other use needs a value from elsewhere. */
export const UNDEFINED: unique symbol = Symbol('undefined');

/** A value as Jinja has it. A `bigint` is Python's integer, and a `number` its float. */
export type Datum = Scalar | List | Dictionary | Holder | Callable | typeof UNKNOWN | typeof UNDEFINED;
export type Scalar = string | bigint | number | boolean | null;
export type List = readonly Datum[];
export type Dictionary = ReadonlyMap<string, Datum>;

/** A value, with the place that wrote it where one did. */
export interface Traced {
  readonly datum: Datum;
  readonly from?: Place | undefined;
}

export const NOT_KNOWN: Traced = { datum: UNKNOWN };

/** An object that gives its members on demand, as `hostvars` does. */
export class Holder {
  constructor(
    readonly get: (name: string) => Traced,
    readonly set?: (name: string, value: Traced) => void,
  ) {}
}

export interface Arguments {
  readonly positional: List;
  readonly named: Dictionary;
}

export type Callable = (given: Arguments) => Datum;

export const isList = (datum: Datum): datum is List => Array.isArray(datum);
export const isDictionary = (datum: Datum): datum is Dictionary => datum instanceof Map;
export const isNumeric = (datum: Datum): datum is bigint | number | boolean =>
  typeof datum === 'bigint' || typeof datum === 'number' || typeof datum === 'boolean';

/** Where the members of a list or a dictionary were written. */
export const origins: WeakMap<object, ReadonlyMap<string | number, Place | undefined>> = new WeakMap();
/** Tuples. Versions of Ansible print them differently. */
export const tuples: WeakSet<List> = new WeakSet();
/** Lists that were made from a set, whose order changes from run to run. */
export const unordered: WeakSet<List> = new WeakSet();

export function tupleOf(items: List): List {
  tuples.add(items);
  return items;
}

/** There is one instance, since making an error costs more than evaluating a template. */
const CANNOT_KNOW = new Error('The value cannot be known.');

/** Gives up on the present operation: a part of it is unknown, or Python would refuse it. */
export function giveUp(): never {
  throw CANNOT_KNOW;
}

export function orUnknown<T>(compute: () => T): T | typeof UNKNOWN {
  try {
    return compute();
  } catch (error) {
    if (error === CANNOT_KNOW) return UNKNOWN;
    throw error;
  }
}

export const asString = (datum: Datum): string => (typeof datum === 'string' ? datum : giveUp());
export const asInteger = (datum: Datum): number => (typeof datum === 'bigint' ? Number(datum) : giveUp());
export const asDictionary = (datum: Datum): Dictionary => (isDictionary(datum) ? datum : giveUp());

/** What a loop over a value goes through. */
export function itemsIn(datum: Datum): List {
  if (isList(datum)) return datum;
  if (typeof datum === 'string') return Array.from(datum);
  return isDictionary(datum) ? [...datum.keys()] : giveUp();
}

/** The same, for an operation whose result depends on the order. */
export const orderedItemsIn = (datum: Datum): List =>
  isList(datum) && datum.length > 1 && unordered.has(datum) ? giveUp() : itemsIn(datum);

export function isTrue(datum: Datum): boolean {
  if (typeof datum === 'symbol') return giveUp();
  if (isList(datum)) return datum.length > 0;
  return isDictionary(datum) ? datum.size > 0 : Boolean(datum);
}

export function areEqual(a: Datum, b: Datum): boolean {
  if (typeof a === 'symbol' || typeof b === 'symbol') return giveUp();
  if (isNumeric(a) && isNumeric(b)) return compare(a, b) === 0;
  if (isList(a) && isList(b)) {
    if (tuples.has(a) !== tuples.has(b)) return giveUp();
    const others = orderedItemsIn(b);
    return a.length === b.length && orderedItemsIn(a).every((item, index) => areEqual(item, others[index] ?? null));
  }
  if (!isDictionary(a) || !isDictionary(b)) return a === b;
  return a.size === b.size && [...a].every(([key, value]) => b.has(key) && areEqual(value, b.get(key) ?? null));
}

export function compare(a: Datum, b: Datum): number {
  if (typeof a === 'string' && typeof b === 'string') return byCodePoint(a, b);
  if (!isNumeric(a) || !isNumeric(b)) return giveUp();
  if (a < b) return -1;
  return a > b ? 1 : 0;
}

export function contains(whole: Datum, part: Datum): boolean {
  if (typeof whole === 'string') return whole.includes(asString(part));
  if (isDictionary(whole)) return whole.has(asString(part));
  if (whole instanceof Holder) {
    const { datum } = whole.get(asString(part));
    return datum === UNKNOWN ? giveUp() : datum !== UNDEFINED;
  }
  return itemsIn(whole).some((item) => areEqual(item, part));
}

/** As Python's `str`. Versions of Ansible differ on a null, so that is unknown. */
export function textOf(datum: Datum): string {
  if (typeof datum === 'string') return datum;
  return datum === null ? giveUp() : literalOf(datum);
}

/** As Python's `repr`. */
function literalOf(datum: Datum): string {
  if (datum === null) return 'None';
  if (typeof datum === 'boolean') return datum ? 'True' : 'False';
  if (typeof datum === 'bigint') return String(datum);
  if (typeof datum === 'number') return Number.isFinite(datum) ? pythonFloat(datum) : giveUp();
  // Python escapes or requotes any other character, by rules that no configuration needs.
  if (typeof datum === 'string') return /^[ -&(-[\]-~]*$/.test(datum) ? `'${datum}'` : giveUp();
  if (isList(datum) && !tuples.has(datum)) return `[${orderedItemsIn(datum).map(literalOf).join(', ')}]`;
  const pairs = [...asDictionary(datum)].map(([key, value]) => `${literalOf(key)}: ${literalOf(value)}`);
  return `{${pairs.join(', ')}}`;
}

/** `target.key` or `target[key]`. */
export function memberOf(target: Datum, key: Datum): Traced {
  if (target === UNKNOWN || typeof key === 'symbol') return giveUp();
  if (target instanceof Holder) return target.get(asString(key));
  if (isDictionary(target)) {
    const datum = target.get(asString(key));
    return { datum: datum === undefined ? UNDEFINED : datum, from: origins.get(target)?.get(asString(key)) };
  }
  const isSequence = isList(target) || typeof target === 'string';
  if (!isSequence || typeof key !== 'bigint') return { datum: UNDEFINED };
  const items = orderedItemsIn(target);
  const index = key < 0n ? items.length + Number(key) : Number(key);
  const datum = items[index];
  return { datum: datum === undefined ? UNDEFINED : datum, from: origins.get(items)?.get(index) };
}

/** Lays arguments out in the order of a function's parameters. One that was not given is undefined. */
export function bind({ positional, named }: Arguments, parameters: readonly string[]): List {
  const isKnown = (name: string): boolean => parameters.indexOf(name) >= positional.length;
  if (positional.length > parameters.length || ![...named.keys()].every(isKnown)) return giveUp();
  return parameters.map((name, index) => {
    const given = index < positional.length ? positional[index] : named.get(name);
    // An argument that no file defines must not pass for one that was left out.
    if (given === UNDEFINED) return UNKNOWN;
    return given === undefined ? UNDEFINED : given;
  });
}

/** An argument, or its default where it was left out. */
export const or = (given: Datum | undefined, fallback: Datum): Datum =>
  given === undefined || given === UNDEFINED ? fallback : given;

export const required = (given: Datum | undefined): Datum => or(given, UNKNOWN);
