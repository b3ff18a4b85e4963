import { loadLate } from '../../../core';
import type * as Re2 from '../../../core/re2';
import { isTemplate, parseTemplate, slice, type Span } from '../../../syntax';

/** Stands in for each character of a Jinja tag. It is a private-use character, which no name has. */
const TAG = '\ue000';
const TAGS = /\ue000+/g;

/** The text at its own length, with each tag and block blotted out, so that their spaces and signs split nothing. */
export function withoutTags(text: string): string {
  if (!isTemplate(text)) return text;
  let result = '';
  for (const statement of parseTemplate(text).body) {
    if (statement.kind === 'text') result = result.padEnd(statement.start, TAG) + slice(text, statement);
  }
  return result.padEnd(text.length, TAG);
}

/** A text with `*` for each templated part. */
export const asWildcard = (text: string): string => withoutTags(text).replace(TAGS, '*');

/** One term of a host pattern, without its `!`, `&` and `[0:2]`. */
export interface Term extends Span {
  /** `computed` has a tag in it, for which its text has `*`. */
  readonly kind: 'name' | 'wildcard' | 'regex' | 'computed';
  readonly text: string;
}

/** One address with a port, such as `web:9200`. Ansible does not split it at the colon. */
const ADDRESS = /^\s*[\w.-]+:\d+\s*$/;
const SUBSCRIPT = /(?<=.)\[(?:-?[\d\ue000]+|[\d\ue000]+[:-][\d\ue000]*)\]$/;

/** Splits a host pattern as Ansible does: at commas, or if it has none, at colons and spaces outside brackets. */
export function termsOf(pattern: string): Term[] {
  const text = withoutTags(pattern);
  const isCommaList = text.includes(',') || ADDRESS.test(text);
  const pieces = text.matchAll(isCommaList ? /[^,\s](?:[^,]*[^,\s])?/g : /(?:[^\s:[\]]|\[[^\]]*\])+/g);
  return [...pieces].map((piece) => {
    const signed = piece[0];
    const unsigned = signed.replace(/^[!&]/, '');
    const term = unsigned.startsWith('~') ? unsigned : unsigned.replace(SUBSCRIPT, '');
    const start = piece.index + signed.length - unsigned.length;
    return { start, end: start + term.length, kind: kindOf(term), text: term.replace(TAGS, '*') };
  });
}

function kindOf(term: string): Term['kind'] {
  if (term.includes(TAG)) return 'computed';
  if (term.startsWith('~')) return 'regex';
  return /[*?[]/.test(term) ? 'wildcard' : 'name';
}

/** Whether a term selects a name. It is unknown for a regular expression that only Python can read. */
export function selects({ kind, text }: Pick<Term, 'kind' | 'text'>, name: string): boolean | undefined {
  if (kind === 'name') return text === name;
  if (kind === 'computed' || (kind === 'wildcard' && !/[?[]/.test(text))) return matchesWildcard(text, name);
  const regex = kind === 'regex' ? `^(?:${text.slice(1)})` : `^${wildcardAsRegex(text)}$`;
  const test = (loadLate('re2.js') as typeof Re2).compile(regex);
  return typeof test === 'string' ? undefined : test(name);
}

function wildcardAsRegex(wildcard: string): string {
  return wildcard.replace(/\[[^\]]+\]|\W/g, (sign) => {
    if (sign.length > 1) return sign.replace(/^\[!/, '[^');
    if (sign === '*') return '.*';
    return sign === '?' ? '.' : `\\x{${sign.charCodeAt(0).toString(16)}}`;
  });
}

/** Whether a text fits a pattern whose only special sign is `*`. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - at >= last.length && text.endsWith(last);
}
