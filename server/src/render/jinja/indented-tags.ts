import { fix, inFile, templatedYamlOf, type Found, type Source } from '../../core';
import { lineEnd, lineStart, piecesOf, span, type Span } from '../../syntax';
import { indentedTag } from './rules';

/** The tags that stand alone on an indented line, and have no `-` to say what becomes of the white space. */
export function indentedTagsIn({ text }: Source): Span[] {
  return [...piecesOf(text)].filter(({ type, start, end }) => {
    const indent = text.slice(lineStart(text, start), start);
    const isAlone = indent !== '' && indent.trim() === '' && text.slice(end, lineEnd(text, end)).trim() === '';
    const hasSign = text.charAt(start + 2) === '-' || text.charAt(end - 3) === '-';
    return (type === 'statement' || type === 'comment') && isAlone && !hasSign;
  });
}

const firstProblemIn = (source: Source): Span | undefined =>
  templatedYamlOf(source).documents.flatMap(({ problems }) => problems)[0]?.at;

/** The finding for a template whose result parses only without the spaces before its tags. */
export function indentedTagFault(file: Source, actual: Source, meant: Source): Found | undefined {
  const problem = firstProblemIn(actual);
  if (!problem || firstProblemIn(meant)) return undefined;
  const { start } = inFile({ source: actual, at: problem }).at;
  const tags = indentedTagsIn(file);
  const [nearest] = tags.toSorted((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
  if (!nearest) return undefined;

  const edits = tags.map((tag) => ({ at: span(lineStart(file.text, tag.start), tag.start), text: '' }));
  const message =
    'Ansible keeps the spaces before this tag, so the next line moves to the right and the result is no YAML. Start the tag at the margin, or turn "lstrip_blocks" on.';
  const finding = {
    at: span(nearest.start, nearest.end),
    message,
    fixes: fix('Move the tags to the margin', false, ...edits),
  };
  return { rule: indentedTag, source: file, finding };
}
