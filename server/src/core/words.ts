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

/** A quote ends where the sentence goes on, since the text in it may hold quotes of its own. */
const QUOTED = /(?<=^|[\s(])"(.*?)…?(?<!\\)"(?=[.,:;?)]*(?:\s|$))/g;

/** A message with each text that `quote` put into it passed through `change`. */
export function mapQuoted(message: string, change: (text: string) => string): string {
  return message.replace(QUOTED, (whole, text: string) => `"${change(text)}${whole.slice(1 + text.length)}`);
}

/** `a, b or c`, cut short after `most`. */
export function series(words: readonly string[], conjunction: 'and' | 'or', most = 8): string {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1) ?? ''}`;
}

export const withArticle = (noun: string): string => `${/^[aeiou]/i.test(noun) ? 'an' : 'a'} ${noun}`;

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

/** Up to three minutes in seconds, since heartbeats are judged by them. */
export const duration = (milliseconds: number): string =>
  milliseconds < 180_000
    ? count(Math.round(Math.max(0, milliseconds) / 1000), 'second')
    : ms(milliseconds, { long: true });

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
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 || line === '' ? `${fence} ${line} ${fence}` : fence + line + fence;
}
