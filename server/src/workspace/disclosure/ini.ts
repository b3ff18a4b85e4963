import { cached, type Source } from '../../core';
import { itemsOf, parseIni, slice, span, splitWords, textOf, type Node, type Span, type SplitLine } from '../../syntax';
import { hidden, inWindow, nameParts, shown, unparsedParts, valueParts, type Focus, type Part } from './parts';
import { isDefined, sensitivityOf } from './vocabulary';

/** `settings` has `name = value` in every section. An inventory has that only under `:vars`. */
export type IniDialect = 'inventory' | 'settings';

const treeOf = cached(({ text }: Source) => parseIni(text));
const wordsOf = cached((line: Node): SplitLine => splitWords(textOf(line) ?? '', line.start));

export function iniParts(source: Source, dialect: IniDialect, focus: Focus): Part[] {
  const sections = inWindow(treeOf(source).pairs, ({ key, value }) => span(key.start, value.end), focus.window);
  return sections.flatMap(({ key: header, value: body }) => {
    const holdsVariables = dialect === 'settings' || /:\s*vars?\s*(?:\]|$)/.test(textOf(header) ?? '');
    const lineParts = holdsVariables ? variableLineParts : hostLineParts;
    const lines = inWindow(itemsOf(body), (line) => line, focus.window);
    return [...headerParts(header, focus), ...lines.flatMap((line) => lineParts(line, focus))];
  });
}

/** A list that goes on from the line above looks like a header too, but has quotes or commas. */
function headerParts(header: Node, focus: Focus): Part[] {
  const [name = ''] = /^\[+[^\]=,'"{#;]*(?:\]+\s*[#;]?|$)|^\[/.exec(textOf(header) ?? '') ?? [];
  const end = header.start + name.length;
  return [shown(span(header.start, end)), ...unparsedParts(span(end, header.end), focus)];
}

function variableLineParts(line: Node, focus: Focus): Part[] {
  const text = textOf(line) ?? '';
  const [head, name] = /^([^=:]{1,200}?)\s*=\s*(?!=)/.exec(text) ?? [];
  if (head === undefined || name === undefined) return unparsedParts(line, focus);
  return assignmentParts(name, line, line.start + head.length, focus);
}

function hostLineParts(line: Node, focus: Focus): Part[] {
  const { words, unclosed, comment } = wordsOf(line);
  const parts = inWindow(words, (word) => word, focus.window).flatMap((word): Part[] => {
    if (word === words[0]) return nameParts(word, focus);
    const [head, name] = /^([\w.-]{1,200})=(?!=)/.exec(slice(focus.text, word)) ?? [];
    if (head !== undefined && name !== undefined) return assignmentParts(name, word, word.start + head.length, focus);
    // Any other word may be the rest of a value that holds a space.
    if (/^[=;]$/.test(word.text) || isDefined(word.text, focus.vocabulary)) return [shown(word)];
    return [hidden(word, word, focus)];
  });
  const opener = unclosed ?? comment;
  if (opener) parts.push(shown(span(opener.start, opener.start + 1)));
  return parts;
}

function assignmentParts(name: string, entry: Span, valueStart: number, focus: Focus): Part[] {
  const { text, vocabulary } = focus;
  const opener = text.charAt(valueStart);
  const isQuoted = /["']/.test(opener) && entry.end - valueStart > 1 && text.charAt(entry.end - 1) === opener;
  const content = isQuoted ? span(valueStart + 1, entry.end - 1) : span(valueStart, entry.end);
  return [
    shown(span(entry.start, content.start)),
    ...valueParts({ ...content, sensitivity: sensitivityOf(name, vocabulary), entry }, focus),
    shown(span(content.end, entry.end)),
  ];
}
