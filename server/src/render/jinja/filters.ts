import { uniqueBy } from '../../core';
import { builtinName } from '../../syntax';
import {
  asDictionary,
  asInteger,
  asString,
  bind,
  compare,
  giveUp,
  isDictionary,
  isList,
  isTrue,
  itemsIn,
  memberOf,
  or,
  orderedItemsIn,
  orUnknown,
  required,
  textOf,
  tupleOf,
  UNDEFINED,
  UNKNOWN,
  unordered,
  type Arguments,
  type Datum,
  type List,
} from './data';
import { passes } from './tests';
import { commented, indented, joined, jsonOf, regexReplaced, replaced, split } from './text';

type Filter = (input: Datum, given: Arguments) => Datum;

/** A filter with these parameters. A call with any other gives an unknown value. */
const taking =
  (parameters: readonly string[], apply: (input: Datum, ...values: (Datum | undefined)[]) => Datum): Filter =>
  (input, given) =>
    apply(input, ...bind(given, parameters));

const plain = (apply: (input: Datum) => Datum): Filter => taking([], apply);

function toBoolean(input: Datum): boolean {
  if (input === null) return giveUp();
  const word = textOf(input).toLowerCase();
  if (['yes', 'on', '1', 'true'].includes(word)) return true;
  // Ansible is about to refuse any other value.
  return ['no', 'off', '0', 'false'].includes(word) ? false : giveUp();
}

function toInteger(input: Datum): bigint {
  if (typeof input === 'bigint' || typeof input === 'boolean') return BigInt(input);
  if (typeof input === 'number') return Number.isFinite(input) ? BigInt(Math.trunc(input)) : giveUp();
  return /^-?\d{1,18}$/.test(asString(input)) ? BigInt(asString(input)) : giveUp();
}

/** The member at a dotted path, as `map` and `selectattr` take it. */
function attributeOf(item: Datum, path: Datum | undefined): Datum {
  if (path === UNDEFINED) return item;
  const keys = asString(required(path)).split('.');
  return keys.reduce<Datum>((holder, key) => memberOf(holder, /^\d+$/.test(key) ? BigInt(key) : key).datum, item);
}

/** Jinja sorts and compares strings without regard to their case. */
const folded = (datum: Datum): Datum => (typeof datum === 'string' ? datum.toLowerCase() : datum);

function sorted(input: Datum, attribute: Datum | undefined): List {
  const keyOf = (item: Datum): Datum => folded(attributeOf(item, attribute));
  return itemsIn(input).toSorted((a, b) => compare(keyOf(a), keyOf(b)));
}

/** A list that is made from another item by item has as little order as that one. */
function madeFrom(input: Datum, items: List): List {
  if (isList(input) && unordered.has(input)) unordered.add(items);
  return items;
}

const namesIn = (datum: Datum | undefined): Set<string> => new Set(itemsIn(required(datum)).map(asString));

/** Ansible's filters on sets. We know them for names alone. */
const onSets = (pick: (own: Set<string>, others: Set<string>) => string[]): Filter =>
  taking(['b'], (input, other) => {
    const items = pick(namesIn(input), namesIn(other));
    unordered.add(items);
    return items;
  });

function selecting(keeps: boolean, byAttribute: boolean): Filter {
  return (input, { positional, named }) => {
    const path = byAttribute ? required(positional[0]) : UNDEFINED;
    const [test, ...rest] = positional.slice(byAttribute ? 1 : 0);
    const isPicked = (item: Datum): boolean => {
      const value = attributeOf(item, path);
      if (test === undefined) return isTrue(value);
      return passes(builtinName({ text: asString(test) }), value, { positional: rest, named });
    };
    return madeFrom(
      input,
      itemsIn(input).filter((item) => isPicked(item) === keeps),
    );
  };
}

const map: Filter = (input, given) => {
  const [name, ...positional] = given.positional;
  const change = (item: Datum): Datum => {
    if (name !== undefined) return filtered(builtinName({ text: asString(name) }), item, { ...given, positional });
    const [path, fallback] = bind(given, ['attribute', 'default']);
    return or(attributeOf(item, path), required(fallback));
  };
  return madeFrom(
    input,
    itemsIn(input).map((item): Datum => orUnknown<Datum>(() => change(item))),
  );
};

function extracted(key: Datum, container: Datum | undefined, moreKeys: Datum | undefined): Datum {
  const more = or(moreKeys, []);
  let found = memberOf(required(container), key).datum;
  if (!isList(more)) return memberOf(found, more).datum;
  for (const each of more) found = memberOf(found, each).datum;
  return found;
}

function flattened(items: List): List {
  return items.flatMap((item) => {
    if (typeof item === 'symbol' || item === 'None' || item === 'null') return giveUp();
    if (item === null) return [];
    return isList(item) ? flattened(orderedItemsIn(item)) : [item];
  });
}

const pairsIn = (input: Datum): List => [...asDictionary(input)].map(tupleOf);
const lengthOf = plain((input) => BigInt(isDictionary(input) ? input.size : itemsIn(input).length));

const FILTERS = new Map<string, Filter>([
  ['bool', plain(toBoolean)],
  ['int', taking(['default'], toInteger)],
  ['string', plain(textOf)],
  ['list', plain((input) => madeFrom(input, [...itemsIn(input)]))],
  ['mandatory', taking(['msg'], (input) => input)],
  ['ternary', taking(['true_val', 'false_val'], (input, yes, no) => required(isTrue(input) ? yes : no))],
  ['to_json', plain(jsonOf)],
  ['comment', plain((input) => commented(asString(input)))],

  ['lower', plain((input) => textOf(input).toLowerCase())],
  ['upper', plain((input) => textOf(input).toUpperCase())],
  ['trim', plain((input) => textOf(input).trim())],
  [
    'replace',
    taking(['old', 'new'], (input, old, next) =>
      replaced(textOf(input), textOf(required(old)), textOf(required(next))),
    ),
  ],
  [
    'regex_replace',
    taking(['pattern', 'replacement'], (input, pattern, next) =>
      regexReplaced(textOf(input), asString(required(pattern)), asString(or(next, ''))),
    ),
  ],
  ['split', taking(['sep', 'maxsplit'], (input, separator, most) => split(asString(input), separator, most))],
  [
    'indent',
    taking(['width', 'first'], (input, width, first) =>
      indented(asString(input), asInteger(or(width, 4n)), isTrue(or(first, false))),
    ),
  ],
  ['join', taking(['d'], (input, separator) => joined(input, textOf(or(separator, ''))))],

  ['length', lengthOf],
  ['count', lengthOf],
  ['first', plain((input) => memberOf(orderedItemsIn(input), 0n).datum)],
  ['last', plain((input) => memberOf(orderedItemsIn(input), -1n).datum)],
  [
    'sort',
    (input, { positional, named }) =>
      positional.length > 0 ? giveUp() : sorted(input, bind({ positional, named }, ['attribute'])[0]),
  ],
  [
    'unique',
    plain((input) =>
      madeFrom(
        input,
        uniqueBy(itemsIn(input), (item) => folded(asString(item))),
      ),
    ),
  ],
  ['flatten', plain((input) => (isList(input) ? flattened(orderedItemsIn(input)) : giveUp()))],
  ['difference', onSets((own, others) => [...own].filter((name) => !others.has(name)))],
  ['intersect', onSets((own, others) => [...own].filter((name) => others.has(name)))],
  ['union', onSets((own, others) => [...new Set([...own, ...others])])],
  ['map', map],
  ['select', selecting(true, false)],
  ['reject', selecting(false, false)],
  ['selectattr', selecting(true, true)],
  ['rejectattr', selecting(false, true)],
  ['extract', taking(['container', 'morekeys'], extracted)],

  ['dictsort', plain((input) => sorted(pairsIn(input), '0'))],
  [
    'dict2items',
    plain((input) =>
      [...asDictionary(input)].map(
        ([key, value]) =>
          new Map([
            ['key', key],
            ['value', value],
          ]),
      ),
    ),
  ],
  ['combine', taking(['other'], (input, other) => new Map([...asDictionary(input), ...asDictionary(required(other))]))],
]);

export const FILTER_NAMES: readonly string[] = ['default', 'd', ...FILTERS.keys()];

export const isDefaultFilter = (name: string): boolean => name === 'default' || name === 'd';

/** Whether `default` gives its argument, and not its input. */
export function takesDefault(input: Datum, given: Arguments): boolean {
  if (input === UNKNOWN) return giveUp();
  const [, forAnyFalseValue] = bind(given, ['default_value', 'boolean']);
  return input === UNDEFINED || (isTrue(or(forAnyFalseValue, false)) && !isTrue(input));
}

/** What one of the filters that we know makes of a value. */
export function filtered(name: string, input: Datum, given: Arguments): Datum {
  if (isDefaultFilter(name)) {
    if (!takesDefault(input, given)) return input;
    // The argument may be undefined too, for the next `default` to replace.
    const [fallback = given.named.get('default_value')] = given.positional;
    return fallback === undefined ? '' : fallback;
  }
  const filter = FILTERS.get(name);
  return filter && typeof input !== 'symbol' ? filter(input, given) : giveUp();
}
