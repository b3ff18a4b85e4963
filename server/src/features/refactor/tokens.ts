import { quote, type Edit, type Place, type Project } from '../../core';
import { slice, span, type Span } from '../../syntax';
import { refusalAt } from './model';

const escaped = (text: string): string => text.replace(/[^\w]/g, '\\$&');

function matchesOf(text: string, pattern: RegExp): Span[] {
  return [...text.matchAll(pattern)].map(({ 0: match, index }) => span(index, index + match.length));
}

/** Where a name stands as a word: also in `hop1.crt`, but not in `hop10` or `hop1-b`. */
export const wordsIn = (text: string, name: string): Span[] =>
  matchesOf(text, new RegExp(`(?<![\\w-])${escaped(name)}(?![\\w-])`, 'g'));

/** Where a name stands whole, in any letter case: not in `hop1.example.com`, nor in the path of a URL. */
const tokensIn = (text: string, name: string): Span[] =>
  matchesOf(text, new RegExp(`(?<![\\w.-]|[^/]/)${escaped(name)}(?![\\w-]|\\.\\w)`, 'gi'));

/** Replaces a name within a place. Quotes and all else stay, so this serves YAML and INI alike. */
export function replaceName(project: Project, place: Place, old: string, next: string): (Edit & Place)[] {
  const { source, at } = place;
  const tokens = tokensIn(slice(source.text, at), old);
  if (tokens.length === 0) {
    const why = `${quote(old)} comes from a range, an alias or a template, and does not stand there by itself.`;
    throw refusalAt(project, place, `${why} Write it out first.`);
  }
  return tokens.map(({ start, end }) => ({ source, at: span(at.start + start, at.start + end), text: next }));
}
