import type { Budget } from './budget';
import {
  asInteger,
  asString,
  bind,
  giveUp,
  Holder,
  isDictionary,
  isList,
  itemsIn,
  memberOf,
  or,
  required,
  tupleOf,
  UNDEFINED,
  type Arguments,
  type Callable,
  type Datum,
  type Dictionary,
  type Traced,
} from './data';
import { joined, replaced, split } from './text';

function range({ positional, named }: Arguments, budget: Budget): Datum {
  const bounds = positional.map(asInteger);
  const [start = 0, end = 0, step = 1] = bounds.length === 1 ? [0, ...bounds] : bounds;
  if (step === 0 || named.size > 0) return giveUp();
  const length = Math.max(0, Math.ceil((end - start) / step));
  budget.spendSteps(length);
  // A range prints as no list does.
  return tupleOf(Array.from({ length }, (_, index) => BigInt(start + index * step)));
}

function namespace({ positional, named }: Arguments): Datum {
  if (positional.length > 0) return giveUp();
  const members = new Map<string, Traced>([...named].map(([name, datum]) => [name, { datum }]));
  return new Holder(
    (name) => members.get(name) ?? { datum: UNDEFINED },
    (name, value) => members.set(name, value),
  );
}

/** The functions that every template has. A lookup is not among them, so its result is unknown. */
export function globalFunction(name: string, budget: Budget): Callable | undefined {
  if (name === 'range') return (given) => range(given, budget);
  if (name === 'dict') return ({ positional, named }) => (positional.length > 0 ? giveUp() : new Map(named));
  return name === 'namespace' ? namespace : undefined;
}

type Method<Target> = readonly [
  parameters: readonly string[],
  apply: (target: Target, ...values: (Datum | undefined)[]) => Datum,
];

const OF_STRINGS = new Map<string, Method<string>>([
  ['lower', [[], (text) => text.toLowerCase()]],
  ['upper', [[], (text) => text.toUpperCase()]],
  ['strip', [[], (text) => text.trim()]],
  ['split', [['sep', 'maxsplit'], split]],
  ['startswith', [['prefix'], (text, prefix) => text.startsWith(asString(required(prefix)))]],
  ['endswith', [['suffix'], (text, suffix) => text.endsWith(asString(required(suffix)))]],
  ['replace', [['old', 'new'], (text, old, next) => replaced(text, asString(required(old)), asString(required(next)))]],
  [
    'join',
    [
      ['items'],
      (text, items) =>
        itemsIn(required(items)).every((item) => typeof item === 'string') ? joined(required(items), text) : giveUp(),
    ],
  ],
]);

const OF_DICTIONARIES = new Map<string, Method<Dictionary>>([
  ['items', [[], (dictionary) => tupleOf([...dictionary].map(tupleOf))]],
  ['keys', [[], (dictionary) => tupleOf([...dictionary.keys()])]],
  ['values', [[], (dictionary) => tupleOf([...dictionary.values()])]],
  [
    'get',
    [
      ['key', 'default'],
      (dictionary, key, fallback) => or(memberOf(dictionary, required(key)).datum, or(fallback, null)),
    ],
  ],
]);

/** Python's methods that change a list or a dictionary. We do not follow them, so their target becomes unknown. */
export const CHANGING_METHODS: ReadonlySet<string> = new Set(
  'append extend insert remove pop popitem clear sort reverse update setdefault'.split(' '),
);

/** Python's own members hide a dictionary's keys of the same name, where a dot is used. */
export const isMethodName = (target: Datum, name: string): boolean =>
  (isDictionary(target) || isList(target)) &&
  (OF_DICTIONARIES.has(name) || CHANGING_METHODS.has(name) || name === 'copy');

export function callMethod(target: Datum, name: string, given: Arguments): Datum {
  const call = <Target>(own: Target, method: Method<Target> | undefined): Datum =>
    method ? method[1](own, ...bind(given, method[0])) : giveUp();
  if (typeof target === 'string') return call(target, OF_STRINGS.get(name));
  if (target instanceof Holder && name === 'get') {
    const [key, fallback] = bind(given, ['key', 'default']);
    return or(target.get(asString(required(key))).datum, or(fallback, null));
  }
  return isDictionary(target) ? call(target, OF_DICTIONARIES.get(name)) : giveUp();
}
