import type { Budget } from './budget';
import {
  areEqual,
  asInteger,
  compare,
  contains,
  giveUp,
  isList,
  orderedItemsIn,
  textOf,
  tuples,
  unordered,
  type Datum,
} from './data';

type Operator<Result> = (a: Datum, b: Datum) => Result;

export const COMPARISONS: ReadonlyMap<string, Operator<boolean>> = new Map<string, Operator<boolean>>([
  ['==', areEqual],
  ['!=', (a, b) => !areEqual(a, b)],
  ['<', (a, b) => compare(a, b) < 0],
  ['<=', (a, b) => compare(a, b) <= 0],
  ['>', (a, b) => compare(a, b) > 0],
  ['>=', (a, b) => compare(a, b) >= 0],
  ['in', (a, b) => contains(b, a)],
  ['not in', (a, b) => !contains(b, a)],
]);

/** No port, count or size is larger, and the bound keeps repeated products small. */
const LARGEST = 2n ** 64n;

function withIntegers(operator: string, a: bigint, b: bigint): bigint {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  if (operator === '**') return b >= 0n && b <= 64n ? a ** b : giveUp();
  if (b === 0n) return giveUp();
  // Python rounds a quotient down, where JavaScript rounds it towards zero.
  const remainder = ((a % b) + b) % b;
  return operator === '%' ? remainder : (a - remainder) / b;
}

function withFloats(operator: string, a: number, b: number): number {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  return operator === '/' && b !== 0 ? a / b : giveUp();
}

const asFloat = (datum: Datum): number => (typeof datum === 'number' ? datum : asInteger(datum));

function joinedLists(a: Datum, b: Datum): Datum {
  if (!isList(a) || !isList(b) || tuples.has(a) || tuples.has(b)) return giveUp();
  const all = [...a, ...b];
  if (unordered.has(a) || unordered.has(b)) unordered.add(all);
  return all;
}

/** Any operator but a comparison, `and` and `or`. */
export function calculate(operator: string, a: Datum, b: Datum, budget: Budget): Datum {
  if (operator === '~') return textOf(a) + textOf(b);
  if (operator === '+' && typeof a === 'string' && typeof b === 'string') return a + b;
  if (operator === '+' && isList(a)) return joinedLists(a, b);
  if (operator === '*' && typeof a === 'string') {
    const times = Math.max(0, asInteger(b));
    budget.spendSteps(a.length * times);
    return a.repeat(times);
  }
  if (typeof a !== 'bigint' || typeof b !== 'bigint' || operator === '/')
    return withFloats(operator, asFloat(a), asFloat(b));
  const result = withIntegers(operator, a, b);
  return -LARGEST <= result && result <= LARGEST ? result : giveUp();
}

/** `target[start:end]`. A step is not known. */
export function sliceOf(target: Datum, [start, end, step]: readonly (Datum | undefined)[]): Datum {
  if (step !== undefined || (!isList(target) && typeof target !== 'string')) return giveUp();
  const bound = (given: Datum | undefined): number | undefined => (given === undefined ? undefined : asInteger(given));
  const items = orderedItemsIn(target).slice(bound(start), bound(end));
  if (isList(target) && tuples.has(target)) tuples.add(items);
  return typeof target === 'string' ? items.map(textOf).join('') : items;
}
