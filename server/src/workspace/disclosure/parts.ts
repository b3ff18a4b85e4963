import { credentialsIn } from '../../core';
import { overlaps, slice, span, type Span } from '../../syntax';
import { isDefined, sensitivityOf, type Sensitivity, type Vocabulary } from './vocabulary';

/** A stretch of a document, and whether it may be printed. Text that is in no part is hidden. */
export interface Part extends Span {
  readonly isShown: boolean;
  /** The finding is about its entry, so the finding's message may have quoted it. */
  readonly isConcerned: boolean;
}

/** A finding's place in a document. */
export interface Focus {
  readonly text: string;
  readonly at: Span;
  /** The stretch that an excerpt may print. */
  readonly window: Span;
  readonly vocabulary: Vocabulary;
}

/** One value as it is written, without its quotes. */
export interface WrittenValue extends Span {
  readonly sensitivity: Sensitivity;
  /** The value with its key. */
  readonly entry: Span;
  /** It is one word of a command line, which is written as a list. */
  readonly isListed?: boolean;
}

/** No name or address is longer, and the work for one finding must not grow with the size of a value. */
const REACH = 1000;

const CONSTANT = /^(?:true|false|yes|no|on|off|null|none|~|\[\]|\{\})$/i;
/** A small number, a version, an IPv4 address or network, a pair of ports or a MAC address. */
const FIGURES = /^[-v]?\d{1,5}(?:[.:/]\d{1,5})*$/;
const PLACEHOLDER = /^<[a-z ]+>$/;
const TEMPLATE_TAG = /\{\{(?:(?!\{\{).)*?\}\}|\{%(?:(?!\{%).)*?%\}/gs;
const TEMPLATE_LITERAL = /'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?|\b\d{6,}/gs;
const COMMAND_OPTION = /(?<=^|\s)(?:--[a-z][a-z-]*(?:=|(?=\s|$))|-[a-zA-Z](?=\s|$))/g;

export const shown = ({ start, end }: Span): Part => ({ start, end, isShown: true, isConcerned: false });

export function hidden({ start, end }: Span, entry: Span, { at }: Focus): Part {
  return { start, end, isShown: false, isConcerned: overlaps(entry, at) };
}

export function valueParts(value: WrittenValue, focus: Focus): Part[] {
  const { at, vocabulary } = focus;
  if (vocabulary.holdsVariables && !overlaps(value.entry, at)) return [];

  const near = nearFinding(value, at);
  const parts = split(near, secretsIn(near, focus), value.entry, focus);
  // A rule that singles out a value knows what it is, as when a task's loop gives it for a host name.
  const isUnderstood = !vocabulary.holdsVariables && value.sensitivity === 'unknown' && isWithinQuotes(value, at);
  return isUnderstood ? parts.map((part) => ({ ...part, isConcerned: false })) : parts;
}

/** A very long value is cut to the stretch that matters, and is then not known to be public. */
function nearFinding(value: WrittenValue, at: Span): WrittenValue {
  if (value.end - value.start <= REACH) return value;
  const start = Math.min(value.end, Math.max(value.start, at.start - REACH));
  const end = Math.min(value.end, start + 2 * REACH);
  return { ...value, start, end, sensitivity: value.sensitivity === 'secret' ? 'secret' : 'unknown' };
}

const isWithinQuotes = (content: Span, at: Span): boolean => content.start - 1 <= at.start && at.end <= content.end + 1;

/** A key, a host or a header. A slip of the pen can make a value a part of it. */
export function nameParts(name: Span, focus: Focus): Part[] {
  if (name.end - name.start > REACH) return [hidden(span(name.start, name.start + REACH), name, focus)];
  const text = slice(focus.text, name);
  // In `deploy@web1` the first word is a user's name.
  const credentials = credentialsIn(text).filter((each) => each.start > 0 || slice(text, each).includes(':'));
  return split(name, [...credentials, ...assignedIn(text, focus.vocabulary)], name, focus);
}

/** Text that could not be parsed. Only a name at its start is shown, where a sign proves it to be one. */
export function unparsedParts(stretch: Span, focus: Focus): Part[] {
  const start = Math.max(stretch.start, focus.window.start);
  const end = Math.min(stretch.end, focus.window.end);
  if (start >= end) return [];
  const text = focus.text.slice(start, end);
  const [labelled] = /^\s*(?:- +)*[a-z_][\w.-]*\s*(?::\s|:$|=(?![=\s]*$))/i.exec(text) ?? [];
  const [head = '', word = ''] = /^\s*(?:- +)*([\w-]+)(?::|\s|$)/.exec(text) ?? [];
  const defined = isDefined(word, focus.vocabulary) ? head : '';
  const nameEnd = start + (labelled ?? defined).length;
  // A message may quote the text past the end of this line.
  const rest = span(nameEnd, Math.min(stretch.end, nameEnd + REACH));
  return [shown(span(start, nameEnd)), hidden(rest, stretch, focus)];
}

/** The stretches of a value that may be secrets, counted from its start. */
function secretsIn(value: WrittenValue, focus: Focus): Span[] {
  const { sensitivity, isListed } = value;
  const text = slice(focus.text, value);
  if (CONSTANT.test(text)) return [];
  if (sensitivity === 'unknown' && (FIGURES.test(text) || PLACEHOLDER.test(text))) return [];

  const tags = [...text.matchAll(TEMPLATE_TAG)].map((tag) => span(tag.index, tag.index + tag[0].length));
  // Braces in the middle of a password are more likely chance than a template.
  const isTemplate = tags.length > 0 && (sensitivity !== 'secret' || tags[0]?.start === 0);
  if (isTemplate) {
    // A finding within one literal is about a name, as in `groups['web']`.
    const isNamed = ({ start, end }: Span): boolean =>
      isWithinQuotes(span(value.start + start, value.start + end), focus.at);
    const literals = tags.flatMap((tag) => literalsIn(text, tag)).filter((literal) => !isNamed(literal));
    const outside = sensitivity === 'public' ? credentialsIn(text) : between(tags, text.length);
    return [...literals, ...outside];
  }
  if (sensitivity === 'public') return [...credentialsIn(text), ...assignedIn(text, focus.vocabulary)];
  if (sensitivity === 'command') return argumentsIn(text, isListed ?? false);
  return [span(0, text.length)];
}

/** The contents of the strings in a Jinja tag, and its long numbers. */
function literalsIn(text: string, tag: Span): Span[] {
  return [...slice(text, tag).matchAll(TEMPLATE_LITERAL)].map(({ 0: literal, index }) => {
    const quotes = /^\d/.test(literal) ? 0 : 1;
    return span(tag.start + index + quotes, tag.start + index + literal.length - quotes);
  });
}

/** All but the program and the names of its options. */
function argumentsIn(text: string, isListed: boolean): Span[] {
  const options = [...text.matchAll(COMMAND_OPTION)].map(({ 0: option, index }) => span(index, index + option.length));
  const program = isListed ? undefined : /^[a-z/.][\w/.-]*(?=\s|$)/.exec(text)?.[0];
  return between(program ? [span(0, program.length), ...options] : options, text.length);
}

/** All that follows the first `name=` or `name: ` whose name is not known to hold something public. */
function assignedIn(text: string, vocabulary: Vocabulary): Span[] {
  for (const { 0: whole, 1: name = '', index } of text.matchAll(/(?<![\w.-])([\w.-]+)(?:\s*=\s*|:\s+)(?=\S)/g)) {
    if (sensitivityOf(name, vocabulary) !== 'public') return [span(index + whole.length, text.length)];
  }
  return [];
}

/** What some stretches, in order, leave of a text. */
function between(stretches: readonly Span[], length: number): Span[] {
  const gaps: Span[] = [];
  let done = 0;
  for (const { start, end } of stretches) {
    if (start > done) gaps.push(span(done, start));
    done = Math.max(done, end);
  }
  if (done < length) gaps.push(span(done, length));
  return gaps;
}

/** Parts that cover `whole`. The secrets count from its start. */
function split(whole: Span, secrets: readonly Span[], entry: Span, focus: Focus): Part[] {
  const placed = ({ start, end }: Span): Span => span(whole.start + start, whole.start + end);
  const sorted = secrets.toSorted((a, b) => a.start - b.start);
  return [
    ...between(sorted, whole.end - whole.start).map((each) => shown(placed(each))),
    ...sorted.map((each) => hidden(placed(each), entry, focus)),
  ];
}

/** The items of a list that is in the order of the text, which reach into the window. */
export function inWindow<T>(items: readonly T[], spanOf: (item: T) => Span, window: Span): T[] {
  const firstWhere = (holds: (at: Span) => boolean): number => {
    let low = 0;
    let high = items.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(spanOf(items[middle] as T))) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const first = firstWhere(({ end }) => end >= window.start);
  const last = firstWhere(({ start }) => start > window.end);
  return items.slice(first, last);
}
