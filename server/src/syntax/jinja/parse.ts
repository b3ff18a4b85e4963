import { LIMITS } from '../limits';
import { lineText } from '../lines';
import type { Span } from '../tree';
import { ExpressionParser } from './expression';
import { bareTag, piecesOf, TemplateError, type Piece, type Tag } from './tokens';
import type {
  Application,
  Body,
  Branch,
  Expression,
  Parameter,
  Statement,
  StatementParts,
  Template,
  TemplateProblem,
  Text,
} from './tree';

export const isTemplate = (text: string): boolean => /\{[{%#]/.test(text);

/** Ansible takes Jinja's settings from a first line that starts with `#jinja2:`. Some of them change the delimiters. */
function hasOwnDelimiters(text: string): boolean {
  return text.startsWith('#jinja2:') && /_(?:string|prefix)\s*:/.test(lineText(text, 0));
}

/** Nothing throws: a faulty tag is `unread` in the tree, and the first is the template's problem. */
export function parseTemplate(text: string): Template {
  if (hasOwnDelimiters(text)) return { body: [{ kind: 'unread', start: 0, end: text.length }], problem: undefined };
  const parser = new TemplateParser(piecesOf(text));
  const { body } = parser.bodyUntil([]);
  return { body, problem: parser.problem };
}

/** Parses a bare condition, such as a task's `when`, as an `if` with nothing in it. */
export function parseCondition(text: string): Template {
  const whole = { start: 0, end: text.length };
  try {
    const parser = new ExpressionParser(bareTag(text));
    const condition = parser.tuple();
    parser.expectEnd();
    return { body: [{ kind: 'if', branches: [{ condition, body: [] }], ...whole }], problem: undefined };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { body: [{ kind: 'unread', ...whole }], problem: { at: error.at, message: error.message } };
  }
}

const keywordOf = (tag: Tag): string => (tag.type === 'statement' ? (tag.tokens[0]?.text ?? '') : '');

/** The statements of a block, and the tag that ended them. */
interface Arm {
  readonly body: Body;
  readonly last: Tag | undefined;
}

class TemplateParser {
  problem: TemplateProblem | undefined;
  private depth = 0;
  /** The end of the last piece that was read. */
  private end = 0;

  constructor(private readonly pieces: Iterator<Piece>) {}

  bodyUntil(keywords: readonly string[]): Arm {
    const body: Statement[] = [];
    for (let next = this.pieces.next(); !next.done; next = this.pieces.next()) {
      const piece = next.value;
      this.end = piece.end;
      if (piece.type === 'statement' && keywords.includes(keywordOf(piece))) return { body, last: piece };
      const parts = this.attempt(() => this.partsOf(piece)) ?? { kind: 'unread' };
      body.push({ ...parts, start: piece.start, end: this.end });
    }
    return { body, last: undefined };
  }

  private report(at: Span, message: string): void {
    this.problem ??= { at, message };
  }

  private attempt<T>(parse: () => T): T | undefined {
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      this.report(error.at, error.message);
      return undefined;
    }
  }

  private partsOf(piece: Piece): StatementParts {
    switch (piece.type) {
      case 'text':
      case 'comment':
        return { kind: piece.type };
      case 'bad':
        throw piece.error;
      case 'expression':
        return { kind: 'output', value: lastValue(new ExpressionParser(piece)) };
      case 'statement':
        return this.statement(new ExpressionParser(piece));
    }
  }

  private statement(tag: ExpressionParser): StatementParts {
    const keyword = tag.name();
    switch (keyword.text) {
      case 'if':
        return this.ifBlock(tag);
      case 'for':
        return this.forBlock(tag);
      case 'set':
        return this.set(tag);
      case 'filter':
        return {
          kind: 'capture',
          target: undefined,
          filters: [tag.filter(), ...filtersOf(tag)],
          body: this.block(tag),
        };
      case 'with':
        return { kind: 'scope', parameters: assignmentsOf(tag), body: this.block(tag) };
      case 'block':
      case 'autoescape':
        while (tag.peek()) tag.next('a word');
        return { kind: 'scope', parameters: [], body: this.block(tag) };
      case 'macro':
        return { kind: 'macro', name: tag.name(), parameters: signatureOf(tag), body: this.block(tag) };
      case 'call': {
        const parameters = tag.sees('(') ? signatureOf(tag) : [];
        return { kind: 'call', parameters, call: tag.expression(), body: this.block(tag) };
      }
      case 'include':
      case 'extends':
      case 'import':
      case 'from':
        return { kind: 'load', keyword: keyword.text, template: tag.expression(), names: importedNamesOf(tag) };
      case 'print':
        return { kind: 'output', value: lastValue(tag) };
      case 'do':
        return { kind: 'do', value: lastValue(tag) };
      case 'else':
      case 'elif':
        throw new TemplateError(keyword, 'this belongs to no open block');
    }
    if (keyword.text.startsWith('end')) throw new TemplateError(keyword, 'this closes no open block');
    // An extension may have added this statement.
    return { kind: 'unread' };
  }

  private ifBlock(tag: ExpressionParser): StatementParts {
    const branches: Branch[] = [];
    let arm = tag;
    let keyword = 'if';
    for (;;) {
      const condition = keyword === 'else' ? undefined : arm.tuple(() => arm.unconditional());
      const { body, last } = this.arm(arm, tag.tag, keyword === 'else' ? [] : ['elif', 'else']);
      branches.push({ condition, body });
      if (!last || keywordOf(last) === 'endif') return { kind: 'if', branches };
      arm = new ExpressionParser(last);
      keyword = arm.name().text;
    }
  }

  private forBlock(tag: ExpressionParser): StatementParts {
    const target = tag.target();
    tag.expect('in');
    const items = tag.tuple(() => tag.unconditional());
    const condition = tag.take('if') ? tag.expression() : undefined;
    tag.take('recursive');
    const { body, last } = this.arm(tag, tag.tag, ['else']);
    if (!last || keywordOf(last) === 'endfor') return { kind: 'for', target, items, condition, body, otherwise: [] };
    const elseTag = new ExpressionParser(last);
    elseTag.expect('else');
    return { kind: 'for', target, items, condition, body, otherwise: this.arm(elseTag, tag.tag, []).body };
  }

  private set(tag: ExpressionParser): StatementParts {
    const target = tag.target();
    if (tag.take('=')) return { kind: 'set', target, value: lastValue(tag) };
    return { kind: 'capture', target, filters: filtersOf(tag), body: this.block(tag) };
  }

  private block(tag: ExpressionParser): Body {
    return this.arm(tag, tag.tag, []).body;
  }

  /** What follows `head`, up to the end of the block that `opener` began, or to a tag with one of the `dividers`. */
  private arm(head: ExpressionParser, opener: Tag, dividers: readonly string[]): Arm {
    head.take(':');
    head.expectEnd();
    if (this.depth >= LIMITS.nesting) head.fail('less nesting');
    const name = keywordOf(opener);
    this.depth++;
    const arm = this.bodyUntil([...dividers, `end${name}`]);
    this.depth--;
    if (!arm.last) this.report(opener, `this block is never closed with "end${name}"`);
    return arm;
  }
}

function lastValue(tag: ExpressionParser): Expression {
  const value = tag.tuple();
  tag.expectEnd();
  return value;
}

function filtersOf(tag: ExpressionParser): Application[] {
  const filters: Application[] = [];
  while (tag.take('|')) filters.push(tag.filter());
  return filters;
}

/** The `a = 1, b = 2` of a `with`. */
function assignmentsOf(tag: ExpressionParser): Parameter[] {
  const parameters: Parameter[] = [];
  while (tag.peek()) {
    if (parameters.length > 0) tag.expect(',');
    const target = tag.target();
    tag.expect('=');
    parameters.push({ target, value: tag.expression() });
  }
  return parameters;
}

/** The `(a, b=2)` of a macro. */
function signatureOf(tag: ExpressionParser): Parameter[] {
  tag.expect('(');
  return tag.itemsUntil(')', () => {
    const target = tag.variable();
    return { target, value: tag.take('=') ? tag.expression() : undefined };
  });
}

/** The names of `as name` or of `import a, b as c`. */
function importedNamesOf(tag: ExpressionParser): Text[] {
  if (tag.take('as')) return [tag.name()];
  if (!tag.take('import')) return [];
  const names: Text[] = [];
  do {
    if (tag.take('with', 'context') || tag.take('without', 'context')) break;
    const name = tag.name();
    names.push(tag.take('as') ? tag.name() : name);
  } while (tag.take(','));
  return names;
}
