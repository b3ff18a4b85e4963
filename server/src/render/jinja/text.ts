// Python's operations on strings, as filters, tests and methods share them.
import { loadLate } from '../../core';
import type * as Re2 from '../../core/re2';
import { LIMITS } from '../../syntax';
import {
  asInteger,
  asString,
  giveUp,
  isDictionary,
  isList,
  or,
  orderedItemsIn,
  textOf,
  UNDEFINED,
  type Datum,
} from './data';

/** RE2 takes linear time. It agrees with Python on one line of ASCII, and refuses the patterns that it lacks. */
function regexEngineFor(subject: string): typeof Re2 {
  return /^[ -~]*$/.test(subject) ? (loadLate('re2.js') as typeof Re2) : giveUp();
}

export function matches(subject: string, pattern: string): boolean {
  const test = regexEngineFor(subject).compile(pattern);
  return typeof test === 'string' ? giveUp() : test(subject);
}

/** A replacement can multiply a text, so its largest possible result is judged before it is made. */
function expectRoom(subject: string, replacement: string): void {
  if ((subject.length + 1) * replacement.length > LIMITS.templateOutput) giveUp();
}

export function regexReplaced(subject: string, pattern: string, replacement: string): string {
  expectRoom(subject, replacement);
  const expand = (groups: readonly string[]): string =>
    replacement.replace(/\\([1-9](?!\d))?/g, (_, number: string | undefined) => groups[Number(number)] ?? giveUp());
  return regexEngineFor(subject).replaceAll(pattern, subject, expand) ?? giveUp();
}

export function replaced(subject: string, old: string, replacement: string): string {
  expectRoom(subject, replacement);
  return old === '' ? giveUp() : subject.split(old).join(replacement);
}

export function joined(items: Datum, separator: string): string {
  const texts = orderedItemsIn(items).map(textOf);
  if (texts.length * separator.length > LIMITS.templateOutput) giveUp();
  return texts.join(separator);
}

export function split(subject: string, separator: Datum | undefined, most: Datum | undefined): string[] {
  if (separator === UNDEFINED && most === UNDEFINED) return subject.split(/\s+/).filter((word) => word !== '');
  const sign = asString(or(separator, null)) || giveUp();
  const parts = subject.split(sign);
  const cuts = asInteger(or(most, -1n));
  return cuts < 0 || cuts >= parts.length ? parts : [...parts.slice(0, cuts), parts.slice(cuts).join(sign)];
}

export function indented(subject: string, width: number, isFirstToo: boolean): string {
  if (width < 0 || width > LIMITS.nesting || subject.includes('\r')) return giveUp();
  const indent = ' '.repeat(width);
  const rest = subject.replace(/\n(?=[^\n])/g, `\n${indent}`);
  return isFirstToo ? indent + rest : rest;
}

/** As `json.dumps` with no options. */
export function jsonOf(datum: Datum): string {
  if (datum === null || typeof datum === 'boolean') return String(datum);
  if (typeof datum === 'string') return /^[\n -~]*$/.test(datum) ? JSON.stringify(datum) : giveUp();
  if (isList(datum)) return `[${orderedItemsIn(datum).map(jsonOf).join(', ')}]`;
  if (!isDictionary(datum)) return textOf(datum);
  return `{${[...datum].map(([key, value]) => `${jsonOf(key)}: ${jsonOf(value)}`).join(', ')}}`;
}

/** As the `comment` filter in its plain style. */
export function commented(text: string): string {
  const lines = ['', ...text.split('\n'), ''];
  return lines.map((line) => (line === '' ? '#' : `# ${line}`)).join('\n');
}
