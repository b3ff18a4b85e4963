import {
  asInteger,
  asString,
  contains,
  giveUp,
  isDictionary,
  isList,
  isNumeric,
  isTrue,
  UNDEFINED,
  UNKNOWN,
  Holder,
  type Arguments,
  type Datum,
} from './data';
import { COMPARISONS } from './operators';
import { matches } from './text';

const OF_ONE = new Map<string, (input: Datum) => boolean>([
  ['none', (input) => input === null],
  ['string', (input) => typeof input === 'string'],
  ['number', isNumeric],
  ['integer', (input) => typeof input === 'bigint'],
  ['boolean', (input) => typeof input === 'boolean'],
  ['true', (input) => input === true],
  ['false', (input) => input === false],
  ['truthy', isTrue],
  ['falsy', (input) => !isTrue(input)],
  ['mapping', isDictionary],
  ['iterable', isCollection],
  ['sequence', isCollection],
  ['even', (input) => asInteger(input) % 2 === 0],
  ['odd', (input) => asInteger(input) % 2 !== 0],
]);

function isCollection(input: Datum): boolean {
  return typeof input === 'string' || isList(input) || isDictionary(input);
}

const SIGNS = { eq: '==', equalto: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };

const OF_TWO = new Map<string, ((input: Datum, other: Datum) => boolean) | undefined>([
  ...COMPARISONS,
  ...Object.entries(SIGNS).map(([name, sign]) => [name, COMPARISONS.get(sign)] as const),
  ['contains', contains],
  ['match', (input, pattern) => matches(asString(input), `^(?:${asString(pattern)})`)],
  ['search', (input, pattern) => matches(asString(input), asString(pattern))],
]);

export const TEST_NAMES: readonly string[] = ['defined', 'undefined', ...OF_ONE.keys(), ...OF_TWO.keys()].filter(
  (name) => /^\w+$/.test(name),
);

/** Whether a value passes one of the tests that we know. */
export function passes(name: string, input: Datum, { positional, named }: Arguments): boolean {
  if (input === UNKNOWN || named.size > 0 || positional.length > 1) return giveUp();
  if (name === 'defined') return input !== UNDEFINED;
  if (name === 'undefined') return input === UNDEFINED;
  if (input === UNDEFINED || input instanceof Holder) return giveUp();
  const [other] = positional;
  const result = other === undefined ? OF_ONE.get(name)?.(input) : OF_TWO.get(name)?.(input, other);
  return result ?? giveUp();
}
