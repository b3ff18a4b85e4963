import {
  isInYamlComment,
  isTemplate,
  lineEnd,
  parseTemplate,
  scalarAt,
  span,
  type Span,
  type Statement,
} from '../syntax';
import { cached, templatedYamlOf, type Source } from './source';

export const isTemplateName = (path: string): boolean => /\.(?:j2|jinja2?)$/.test(path);

/** Helm's templates are Go's, and are no YAML until they are rendered. */
export const isHelmTemplate = (text: string): boolean =>
  /\{\{-?\s*(?:[.$]|include |template |if |with |range |toYaml )/.test(text);

/**
 * The first place where Jinja can hide or repeat a document's structure, so that nothing can be proved of it.
 * What stays inside one comment or one string cannot.
 */
export const templateLogicIn: (source: Source) => Span | undefined = cached((source) => {
  const { text } = source;
  if (!text.includes('{%') && !text.includes('{{')) return undefined;
  const logic = parseTemplate(text).body.find((statement) => shapesStructure(source, statement));
  return logic && span(logic.start, Math.min(logic.end, lineEnd(text, logic.start)));
});

function shapesStructure(source: Source, statement: Statement): boolean {
  const { text } = source;
  const isBlockTag = text.startsWith('{%', statement.start);
  const isExpression = text.startsWith('{{', statement.start);
  if (!isBlockTag && !(isExpression && fillsLine(text, statement))) return false;

  const yaml = templatedYamlOf(source);
  const isOnOneLine = statement.end <= lineEnd(text, statement.start);
  // In a real template, a block may open in one comment and close in another, and so govern the lines between.
  if (isInYamlComment(yaml, statement.start)) return !isOnOneLine && statement.kind !== 'unread' && isRendered(source);

  const scalar = scalarAt(yaml, statement.start);
  if (!scalar || statement.end > scalar.end) return true;
  // A plain scalar swallows the lines below it, whatever they were meant to be.
  return scalar.style === 'plain' && (isExpression || scalar.end > lineEnd(text, scalar.start));
}

function fillsLine(text: string, { start, end }: Span): boolean {
  const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
  return before.trim() === '' && text.slice(end, lineEnd(text, end)).trim() === '';
}

/** Ansible renders the strings of its own files, and the files that are named as templates. */
const isRendered = ({ path, embedding }: Source): boolean =>
  embedding !== undefined || /\.(?:j2|jinja2?)$|\/templates\//.test(path);

/** Whether a file's content shows that Jinja must render it first. */
export const hasJinjaLogic = (source: Source): boolean =>
  !isHelmTemplate(source.text) && templateLogicIn(source) !== undefined;

/** Whether a file may be one that Jinja renders. Helm has the same braces, and the same folder. */
export function mayBeTemplate(file: Source): boolean {
  return isTemplate(file.text) && /\.(?:j2|jinja2?|tpl)$|\/templates\//.test(file.path) && !isHelmTemplate(file.text);
}
