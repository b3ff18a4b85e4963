import { fix, insert, quote, type Fault } from '../../core';
import { slice, span, type Scalar, type Span, type SplitLine, type Word } from '../../syntax';
import { CANNOT_READ } from './model';
import { badLine, textLost } from './rules/syntax';

export function lineFault(at: Span, problem: string, advice: string, fixes: Fault['fixes'] = []): Fault {
  return { rule: badLine, at, message: `${problem}, so ${CANNOT_READ}. ${advice}`, fixes };
}

export const semicolonFix = (offset: number): Fault['fixes'] =>
  fix('Change ";" to "#"', true, { at: span(offset, offset + 1), text: '#' });

/** The fault that makes Ansible refuse a host line, if it has one. `text` is that of the whole file. */
export function hostLineFault(text: string, line: Scalar, { words, unclosed }: SplitLine): Fault | undefined {
  const [host, ...rest] = words;
  const stray = rest.find((word) => !word.text.includes('='));
  if (stray?.text.startsWith(';')) {
    const problem = 'After a host only "#" starts a comment, not ";"';
    return lineFault(span(stray.start, line.end), problem, 'Use "#".', semicolonFix(stray.start));
  }
  if (unclosed) return unclosedFault(text, line, unclosed);
  if (!host?.text) return lineFault(line, 'This host has no name', 'Remove the line.');
  if (host.text === '---' || host.text.endsWith(':')) {
    const problem = `${quote(host.text)} is YAML, but this file is read as INI`;
    return lineFault(host, problem, 'A host name cannot be "---" or end in ":".');
  }
  return stray && strayWordFault(text, line, words, stray);
}

function unclosedFault(text: string, line: Scalar, at: Span): Fault {
  const opener = text.charAt(at.start);
  if (opener === '\\') return lineFault(at, 'A line cannot go on after a backslash', 'Put the host on one line.');
  const fixes = fix('Close the quote', false, insert(line.end, opener));
  return lineFault(at, 'This quote is never closed', 'Close it.', fixes);
}

/** Explains a word after the host that is not `name=value`. */
function strayWordFault(text: string, line: Scalar, words: readonly Word[], stray: Word): Fault {
  const [host, second] = words;
  const previous = words[words.indexOf(stray) - 1];
  if (previous && /\{[{%]/.test(previous.text)) return unquotedTemplate(text, line, previous);

  if (/=[\u2018\u201c]/.test(text.slice(line.start, stray.start))) {
    return lineFault(stray, 'Curly quotes do not hold the words of a value together', 'Use straight quotes.');
  }

  const spacedEquals = /(?<=\w)(?:[ \t]+=[ \t]*|=[ \t]+)(?=\S)/.exec(line.text);
  if (!spacedEquals) {
    const advice = 'Put a value with spaces in quotes, and each host on its own line.';
    return lineFault(stray, 'Each word after a host must be name=value', advice);
  }
  const start = line.start + spacedEquals.index;
  const at = span(start, start + spacedEquals[0].length);
  const advice = second?.text.startsWith('=') ? 'Variables for a group go under a ":vars" header.' : 'Remove them.';
  const fixes = fix('Remove the spaces', previous !== host, { at, text: '=' });
  return lineFault(at, 'On a host line there can be no spaces around "="', advice, fixes);
}

function unquotedTemplate(text: string, line: Scalar, word: Word): Fault {
  const brace = word.start + word.text.indexOf('{');
  const start = Math.max(word.start, text.slice(0, word.end).lastIndexOf('=', brace) + 1);
  const value = /^(?:\{\{.*?\}\}|\{%.*?%\}|\S)+/.exec(text.slice(start, line.end))?.[0] ?? '';
  const at = span(start, start + value.length);
  const fixes = fix('Put the value in quotes', true, { at, text: `"${value.replace(/["\\]/g, '\\$&')}"` });
  return lineFault(at, 'The spaces in this template split it into words', 'Put the value in quotes.', fixes);
}

/** What word splitting drops from a host line without a complaint. */
export function lostText(text: string, { words, comment, escapes }: SplitLine): Fault[] {
  const fault = (word: Word, at: Span, problem: string): Fault => ({
    rule: textLost,
    at,
    message: `${problem} Put the value in single quotes.`,
    fixes: singleQuoteFix(text, word, comment),
  });

  const faults: Fault[] = [];
  const last = words.length > 1 ? words.at(-1) : undefined;
  if (last && comment && cutsWordShort(text, comment, last)) {
    const problem =
      'An unquoted "#" ends the line even inside a word, so the value is cut short, and all after it is lost.';
    faults.push(fault(last, comment, problem));
  }
  const beforeLetters = escapes.filter((at) => /^\\[A-Za-z]/.test(slice(text, at)));
  for (const word of words) {
    const at = beforeLetters.find(({ start }) => start >= word.start && start < word.end);
    if (at) faults.push(fault(word, at, 'An unquoted backslash is dropped from the value.'));
  }
  return faults;
}

/** A `#` that touches the text on both its sides was meant as a part of it, unless it follows a closing quote. */
function cutsWordShort(text: string, comment: Span, word: Word): boolean {
  const followsQuote = /['"]/.test(text.charAt(word.end - 1));
  return comment.start === word.end && !followsQuote && /^#[^\s#]/.test(slice(text, comment));
}

/** Quotes a word's value, together with what a `#` cut off from it. */
function singleQuoteFix(text: string, word: Word, comment: Span | undefined): Fault['fixes'] {
  const start = text.indexOf('=', word.start) + 1;
  const hasValue = start > word.start && start <= word.end;
  const cutOff = /^\S*/.exec(text.slice(word.end, comment?.end ?? word.end))?.[0] ?? '';
  const at = span(start, word.end + cutOff.length);
  if (!hasValue || /['"]/.test(slice(text, at))) return [];
  return fix('Put the value in quotes', false, { at, text: `'${slice(text, at)}'` });
}
