import { startsOf } from '../../../core';
import { span, type Span } from '../../../syntax';

const ENDS_IN_NAME = /[\p{L}\p{N}_]-?$/u;
const STARTS_IN_NAME = /^-?[\p{L}\p{N}_]/u;

/** Each place where a name stands as a word of its own: not in `web1`, `web_port` or `web-01`. */
export function wordsIn(text: string, name: string): Span[] {
  return startsOf(name, text)
    .map((start) => span(start, start + name.length))
    .filter(({ start }) => !ENDS_IN_NAME.test(text.slice(Math.max(0, start - 2), start)))
    .filter(({ end }) => !STARTS_IN_NAME.test(text.slice(end, end + 2)));
}
