import type { Span } from '../tree';
import { ExpressionParser, type NameUse } from './expression';
import { tagsOf, TemplateError, type Tag } from './tokens';

export type { NameUse } from './expression';

export interface Template {
  /** Names that the template takes from outside, in order. Its own loop and `set` variables are left out. */
  readonly uses: readonly NameUse[];
  /** The first syntax error. Its message is a clause, and quotes none of the text. */
  readonly problem?: { readonly at: Span; readonly message: string };
}

const BLOCKS = new Set(['if', 'for', 'with', 'macro', 'call', 'filter', 'block', 'autoescape']);
/** They bring in names that we cannot see. */
const IMPORTS = new Set(['import', 'from', 'include', 'extends']);

export const isTemplate = (text: string): boolean => /\{[{%#]/.test(text);

/** Checks a Jinja template's syntax, and lists the names that it uses. Nothing throws. */
export function parseTemplate(text: string): Template {
  // This header swaps the delimiters.
  if (text.startsWith('#jinja2:')) return { uses: [] };
  const state: State = { uses: [], locals: new Set(), open: [], imports: false };
  try {
    for (const tag of tagsOf(text)) parseTag(tag, state);
    const open = state.open.at(-1);
    if (open) throw new TemplateError(open.tag, `"${open.name}" is never closed with "end${open.name}"`);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { uses: [], problem: { at: error.at, message: error.message } };
  }
  const uses = state.imports ? [] : state.uses.filter(({ name }) => !state.locals.has(name));
  const guarded = new Set(uses.filter((use) => use.guarded).map(({ name }) => name));
  return { uses: uses.map((use) => ({ ...use, guarded: guarded.has(use.name) })) };
}

/** Parses a bare condition, such as a task's `when`. */
export const parseCondition = (text: string): Template => parseTemplate(`{% if ${text} %}{% endif %}`);

interface State {
  readonly uses: NameUse[];
  readonly locals: Set<string>;
  readonly open: { name: string; tag: Tag }[];
  imports: boolean;
}

function parseTag(tag: Tag, state: State): void {
  const parser = new ExpressionParser(tag, state.uses);
  if (tag.type === 'expression') {
    parser.tuple();
    parser.expectEnd();
    return;
  }
  const keyword = parser.name();
  if (keyword.text.startsWith('end')) {
    if (state.open.pop()?.name !== keyword.text.slice(3)) throw new TemplateError(keyword, 'this closes no open block');
    return;
  }
  if (BLOCKS.has(keyword.text)) state.open.push({ name: keyword.text, tag });
  state.imports ||= IMPORTS.has(keyword.text);
  if (parseStatement(keyword.text, parser, tag, state)) {
    parser.take(':');
    parser.expectEnd();
  }
}

/** False for a statement that is passed over, such as one from an extension. */
function parseStatement(keyword: string, parser: ExpressionParser, tag: Tag, state: State): boolean {
  switch (keyword) {
    case 'if':
    case 'elif':
      parser.condition();
      return true;
    case 'for':
      declare(parser, state);
      parser.expect('in');
      parser.tuple(false);
      if (parser.take('if')) parser.condition();
      parser.take('recursive');
      return true;
    case 'set':
      declare(parser, state);
      if (parser.take('=')) parser.tuple();
      else state.open.push({ name: 'set', tag });
      while (parser.take('|')) parser.filter();
      return true;
    case 'with':
      while (parser.peek()?.type === 'name') {
        state.locals.add(parser.name().text);
        parser.expect('=');
        parser.expression();
        parser.take(',');
      }
      return true;
    case 'macro':
    case 'call':
      for (const name of ['caller', 'varargs', 'kwargs', ...tag.tokens.map(({ text }) => text)]) state.locals.add(name);
      return false;
    default:
      return false;
  }
}

/** The targets of `for` or `set`: `a`, `a, b`, `(a, b)` or `ns.a`. */
function declare(parser: ExpressionParser, { locals }: State): void {
  do {
    while (parser.take('('));
    locals.add(parser.name().text);
    if (parser.take('.')) parser.name();
    while (parser.take(')'));
  } while (parser.take(','));
}
