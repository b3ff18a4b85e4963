import { gather } from '../../core';
import {
  plainScalar,
  pythonLiteral,
  shared,
  span,
  splitWords,
  stringValue,
  type Scalar,
  type Span,
  type Word,
} from '../../syntax';
import { hostLineFault, lostText } from './host-line-faults';
import { addHosts } from './hosts-step';
import { CANNOT_READ, fail, type Assignment, type ReaderState } from './model';
import { badLine } from './rules/syntax';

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
  if (!host?.text) return;
  const isYamlLine = fault !== undefined && /^---$|:$/.test(host.text);
  if (isYamlLine) return;

  const variables = gather(words, (word) => assignmentsInWord(reader, word, fault !== undefined));
  const mayLoseText = split.comment !== undefined || split.escapes.length > 0;
  if (!fault && mayLoseText) reader.faults.push(...lostText(reader.source.text, split));
  // A list that grew keeps spare room, which adds up over many hosts. Its copy has none.
  addHosts(reader, group, host.text, span(host.start, host.end), variables.slice());
}

function assignmentsInWord(reader: ReaderState, word: Word, isOnFaultyLine: boolean): Assignment[] {
  const cut = word.text.indexOf('=');
  if (cut < 0) return [];
  const equals = reader.source.text.indexOf('=', word.start);
  const name = shared(reader.texts, word.text.slice(0, cut));
  const at = span(word.start, equals);
  if (isOnFaultyLine) {
    // The name still counts as defined, but its value may be split wrongly.
    const value = { type: 'unknown', why: 'invalid', text: '' } as const;
    return name ? [{ source: reader.source, name, at, line: 'host', value }] : [];
  }
  const text = shared(reader.texts, word.text.slice(cut + 1));
  return [iniAssignment(reader, name, at, text, span(equals + 1, word.end), 'host')];
}
