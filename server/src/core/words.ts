import ms from 'ms';
import type { Value } from '../syntax';
import { maskAddresses } from './secrets';

const MAX_QUOTED = 80;

/** A user's text as it appears in a message: on one line, of bounded length, and with no password of a URL. */
export function quote(text: string): string {
  const safe = maskAddresses(text);
  const short = safe.length > MAX_QUOTED ? `${safe.slice(0, MAX_QUOTED)}…` : safe;
  return `"${short.replace(/\p{Cc}/gu, (char) => JSON.stringify(char).slice(1, -1))}"`;
}

/** A quoted text may hold quotes of its own, so it ends only at a quote that a space or punctuation follows. */
const QUOTED = /(?<=^|[\s(])"(.*?)\u2026?(?<!\\)"(?=[.,:;?)]*(?:\s|$))/g;

/** A message with each text that `quote` put into it passed through `change`. */
export function mapQuoted(message: string, change: (text: string) => string): string {
  return message.replace(QUOTED, (whole, text: string) => `"${change(text)}${whole.slice(1 + text.length)}`);
}

/** `a, b or c`, cut short after `most`. */
export function series(words: readonly string[], conjunction: 'and' | 'or', most = 8): string {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  if (shown.length < 2) return shown.join('');
  return `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1) ?? ''}`;
}

export const withArticle = (noun: string): string => `${/^[aeiou]/i.test(noun) ? 'an' : 'a'} ${noun}`;

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

/** A time of under three minutes is given in seconds, since a heartbeat's age is judged in seconds. */
export function duration(milliseconds: number): string {
  if (milliseconds < 180_000) return count(Math.round(Math.max(0, milliseconds) / 1000), 'second');
  return ms(milliseconds, { long: true });
}

const TYPE_NAMES = {
  string: 'a string',
  number: 'a number',
  boolean: 'a boolean',
  null: 'empty',
  list: 'a list',
  map: 'a mapping',
  unknown: 'unknown',
};

export const typeName = (value: Value): string => TYPE_NAMES[value.type];

/** Text as a Markdown code span, which nothing in it can break out of. */
export function code(text: string): string {
  const line = text.replace(/\s*[\r\n]\s*/g, ' ');
  const backtickRuns = line.match(/`+/g) ?? [];
  if (backtickRuns.length === 0 && line !== '') return `\`${line}\``;
  const fence = '`'.repeat(Math.max(0, ...backtickRuns.map((run) => run.length)) + 1);
  return `${fence} ${line} ${fence}`;
}
