import { fix, gather, insert, quote, type Fault } from '../../core';
import {
  plainScalar,
  pythonLiteral,
  shared,
  slice,
  span,
  splitWords,
  stringValue,
  type Scalar,
  type Span,
  type SplitLine,
  type Word,
} from '../../syntax';
import { addHosts } from './hosts-step';
import { CANNOT_READ, fail, type Assignment, type ReaderState } from './model';
import { badLine, textLost } from './rules/syntax';

/** INI values are Python literals where they can be, on a host line and under `:vars` alike. */
export function iniAssignment(
  reader: ReaderState,
  name: string,
  at: Span,
  text: string,
  written: Span,
  line: 'host' | 'vars',
): Assignment {
  const { source } = reader;
  const node = plainScalar(text, written.start, written.end);
  const value = pythonLiteral(text, node);
  if (value === 'unhashable') {
    const message = `Python reads this value as a set of sets, so ${CANNOT_READ}. Put it in quotes.`;
    fail(reader, { rule: badLine, at: written, message });
  }
  return { source, name, at, line, value: typeof value === 'object' ? value : stringValue(text, node) };
}

/** A name, and variables with no quote, escape or comment. No such line has a fault. */
const PLAIN_LINE = /^\w[\w.-]*(?: \w+=[^\s'"\\#]+)*$/;

/** Nearly every line of a large inventory is plain, and needs no word splitting. */
function readPlainLine(reader: ReaderState, group: string, line: Scalar): void {
  const words = line.text.split(' ');
  const host = words.shift() ?? '';
  let end = line.start + host.length;
  const variables = words.map((word) => {
    const start = end + 1;
    const cut = word.indexOf('=');
    end = start + word.length;
    const name = shared(reader.texts, word.slice(0, cut));
    const text = shared(reader.texts, word.slice(cut + 1));
    return iniAssignment(reader, name, span(start, start + cut), text, span(start + cut + 1, end), 'host');
  });
  addHosts(reader, group, host, span(line.start, line.start + host.length), variables);
}

export function readHostLine(reader: ReaderState, group: string, line: Scalar): void {
  if (line.text.length < 2000 && PLAIN_LINE.test(line.text)) return readPlainLine(reader, group, line);
  const split = splitWords(line.text, line.start);
  const [host, ...words] = split.words;
  const fault = hostLineFault(reader.source.text, line, split);
  if (fault) fail(reader, fault);
  if (!host?.text || (fault && /^---$|:$/.test(host.text))) return;
  const variables = gather(words, (word): Assignment[] => {
    const cut = word.text.indexOf('=');
    if (cut < 0) return [];
    const equals = reader.source.text.indexOf('=', word.start);
    const name = shared(reader.texts, word.text.slice(0, cut));
    // On a faulty line the names still count as defined, but no value is what it seems.
    const text = fault ? '' : shared(reader.texts, word.text.slice(cut + 1));
    const made = iniAssignment(reader, name, span(word.start, equals), text, span(equals + 1, word.end), 'host');
    return fault ? (name ? [{ ...made, value: { type: 'unknown', why: 'invalid', text } as const }] : []) : [made];
  });
  if (!fault && (split.comment ?? split.escapes[0])) reader.faults.push(...lostText(reader.source.text, split));
  // A list that grew keeps spare room, which adds up over many hosts. Its copy has none.
  addHosts(reader, group, host.text, span(host.start, host.end), variables.slice());
}

function lineFault(at: Span, problem: string, advice: string, fixes: Fault['fixes'] = []): Fault {
  return { rule: badLine, at, message: `${problem}, so ${CANNOT_READ}. ${advice}`, fixes };
}

function hostLineFault(text: string, line: Scalar, { words, unclosed }: SplitLine): Fault | undefined {
  const [host, ...rest] = words;
  const stray = rest.find((word) => !word.text.includes('='));
  if (stray?.text.startsWith(';')) {
    const fixes = fix('Change ";" to "#"', true, { at: span(stray.start, stray.start + 1), text: '#' });
    return lineFault(span(stray.start, line.end), 'After a host only "#" starts a comment, not ";"', 'Use "#".', fixes);
  }
  if (unclosed) {
    const opener = text.charAt(unclosed.start);
    if (opener === '\\')
      return lineFault(unclosed, 'A line cannot go on after a backslash', 'Put the host on one line.');
    return lineFault(
      unclosed,
      'This quote is never closed',
      'Close it.',
      fix('Close the quote', false, insert(line.end, opener)),
    );
  }
  if (!host?.text) return lineFault(line, 'This host has no name', 'Remove the line.');
  if (host.text === '---' || host.text.endsWith(':')) {
    return lineFault(
      host,
      `${quote(host.text)} is YAML, but this file is read as INI`,
      'A host name cannot be "---" or end in ":".',
    );
  }
  if (!stray) return undefined;
  const spaced = /(?<=\w)(?:[ \t]+=[ \t]*|=[ \t]+)(?=\S)/.exec(line.text);
  const before = words[words.indexOf(stray) - 1];
  if (before && /\{[{%]/.test(before.text)) return unquotedTemplate(text, line, before);
  if (spaced) {
    const at = span(line.start + spaced.index, line.start + spaced.index + spaced[0].length);
    const advice = rest[0]?.text.startsWith('=') ? 'Variables for a group go under a ":vars" header.' : 'Remove them.';
    return lineFault(
      at,
      'On a host line there can be no spaces around "="',
      advice,
      fix('Remove the spaces', before !== host, { at, text: '=' }),
    );
  }
  return lineFault(
    stray,
    'Each word after a host must be name=value',
    'Put a value with spaces in quotes, and each host on its own line.',
  );
}

function unquotedTemplate(text: string, line: Scalar, word: Word): Fault {
  const start = Math.max(word.start, text.slice(0, word.end).lastIndexOf('=', word.start + word.text.indexOf('{')) + 1);
  const value = /^(?:\{\{.*?\}\}|\{%.*?%\}|\S)+/.exec(text.slice(start, line.end))?.[0] ?? '';
  const at = span(start, start + value.length);
  const fixes = fix('Put the value in quotes', true, { at, text: `"${value.replace(/["\\]/g, '\\$&')}"` });
  return lineFault(at, 'The spaces in this template split it into words', 'Put the value in quotes.', fixes);
}

/** What word splitting drops from a host line without a complaint. */
function lostText(text: string, { words, comment, escapes }: SplitLine): Fault[] {
  const fault = (word: Word, at: Span, message: string): Fault => {
    const start = text.indexOf('=', word.start) + 1;
    const value = span(
      start,
      word.end + (/^\S*/.exec(text.slice(word.end, comment?.end ?? word.end))?.[0].length ?? 0),
    );
    const canQuote = start > word.start && start <= word.end && !/['"]/.test(slice(text, value));
    const edit = canQuote ? { at: value, text: `'${slice(text, value)}'` } : undefined;
    return {
      rule: textLost,
      at,
      message: `${message} Put the value in single quotes.`,
      fixes: fix('Put the value in quotes', false, edit),
    };
  };
  const last = words.length > 1 ? words.at(-1) : undefined;
  const isCut =
    last &&
    comment?.start === last.end &&
    /^#[^\s#]/.test(slice(text, comment)) &&
    !/['"]/.test(text.charAt(last.end - 1));
  const dropped = escapes.filter((at) => /^\\[A-Za-z]/.test(slice(text, at)));
  return [
    ...(isCut
      ? [
          fault(
            last,
            comment,
            'An unquoted "#" ends the line even inside a word, so the value is cut short, and all after it is lost.',
          ),
        ]
      : []),
    ...words.flatMap((word) => {
      const at = dropped.find(({ start }) => start >= word.start && start < word.end);
      return at ? [fault(word, at, 'An unquoted backslash is dropped from the value.')] : [];
    }),
  ];
}
