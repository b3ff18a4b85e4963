import { LIMITS } from '../limits';
import type { Span } from '../tree';
import { TemplateError, type Tag, type Token } from './tokens';

export interface Key extends Span {
  readonly name: string;
}

/** One use of a root name, such as `a` in `a.b['c'] | lower`. */
export interface NameUse extends Span {
  readonly name: string;
  /** The literal keys that follow it: `b` and `c`. A method that is called is none. */
  keys: Key[];
  /** It feeds `default`, or is tested with `is defined`. */
  guarded: boolean;
  /** Its own truth decides a condition, with no filter, test or comparison between. */
  testedBare: boolean;
}

/** The names whose values flow into an expression, and the one that it consists of, if any. */
interface Operand {
  readonly uses: NameUse[];
  readonly bare?: NameUse;
}

const CONSTANTS = /^(?:[tT]rue|[fF]alse|[nN]one)$/;
const BINARY = /^(?:[-+*/%~<>]|\*\*|\/\/|[=!<>]=|in)$/;
const KEYWORDS = /^(?:and|or|not|if|else|is|in)$/;
const DEFAULTS = /^(?:ansible\.builtin\.)?(?:default|d)$/;
const EXISTENCE_TESTS = /^(?:ansible\.builtin\.)?(?:un)?defined$/;

/** It takes over the left one's list: copying would make a long sum quadratic. */
function join({ uses }: Operand = { uses: [] }, right?: Operand): Operand {
  for (const use of right?.uses ?? []) uses.push(use);
  return { uses };
}

function guard({ uses }: Operand): void {
  for (const use of uses.splice(0)) use.guarded = true;
}

/** Jinja's expression grammar. It builds no tree: it checks the syntax and notes how names are used. */
export class ExpressionParser {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly tag: Tag,
    private readonly uses: NameUse[],
  ) {}

  peek(ahead = 0): Token | undefined {
    return this.tag.tokens[this.at + ahead];
  }

  take(text: string): boolean {
    if (this.peek()?.text !== text) return false;
    this.at++;
    return true;
  }

  fail(wanted: string): never {
    throw new TemplateError(this.peek() ?? this.tag, `${wanted} is expected ${this.peek() ? 'here' : 'at the end'}`);
  }

  expect(text: string): void {
    if (!this.take(text)) this.fail(`"${text}"`);
  }

  expectEnd(): void {
    if (this.peek()) this.fail('an operator or the end of the tag');
  }

  name(): Token {
    const token = this.peek();
    if (token?.type !== 'name') this.fail('a name');
    this.at++;
    return token;
  }

  /** One expression, or several joined by commas. */
  tuple(conditional = true): Operand {
    let result = this.expression(conditional);
    while (this.take(',')) {
      if (this.peek() && this.peek()?.text !== ')') result = join(result, this.expression(conditional));
    }
    return result;
  }

  condition(): void {
    this.test(this.tuple());
  }

  expression(conditional = true): Operand {
    if (++this.depth > LIMITS.nesting) this.fail('less nesting');
    let result = this.logic();
    while (conditional && this.take('if')) {
      this.test(this.logic());
      result = this.take('else') ? join(result, this.expression()) : join(result);
    }
    this.depth--;
    return result;
  }

  /** A filter's name and arguments, after its bar. */
  filter(input: Operand = { uses: [] }): Operand {
    if (DEFAULTS.test(this.dottedName())) guard(input);
    return this.peek()?.text === '(' ? join(input, this.call()) : join(input);
  }

  /** Arguments in brackets. */
  call(): Operand {
    this.expect('(');
    return this.commaList(')', () => {
      if (this.peek()?.type === 'name' && this.peek(1)?.text === '=') this.at += 2;
      else if (!this.take('*')) this.take('**');
      return this.expression();
    });
  }

  private test({ bare }: Operand): void {
    if (bare) bare.testedBare = true;
  }

  private logic(): Operand {
    let result = this.negation();
    while (this.peek()?.text === 'and' || this.peek()?.text === 'or') {
      const isAnd = this.peek()?.text === 'and';
      this.at++;
      const right = this.negation();
      // `a or b` is also the idiom for a fallback value.
      if (isAnd) [result, right].forEach((side) => this.test(side));
      result = join(result, right);
    }
    return result;
  }

  private negation(): Operand {
    let negated = false;
    while (this.take('not')) negated = true;
    let result = this.unary();
    while (BINARY.test(this.peek()?.text ?? '') || (this.peek()?.text === 'not' && this.peek(1)?.text === 'in')) {
      this.at += this.peek()?.text === 'not' ? 2 : 1;
      result = join(result, this.unary());
    }
    if (!negated) return result;
    this.test(result);
    return join(result);
  }

  private unary(): Operand {
    while (this.take('-') || this.take('+'));
    let result = this.postfix(this.primary());
    for (;;) {
      if (this.take('|')) result = this.filter(result);
      else if (this.take('is')) result = this.jinjaTest(result);
      else if (this.peek()?.text === '(') result = join(result, this.call());
      else return result;
    }
  }

  private jinjaTest(input: Operand): Operand {
    this.take('not');
    if (EXISTENCE_TESTS.test(this.dottedName())) guard(input);
    const next = this.peek();
    if (next?.text === '(') return join(input, this.call());
    const takesArgument = next && (next.type === 'symbol' ? /^[[{]$/.test(next.text) : !KEYWORDS.test(next.text));
    return takesArgument ? join(input, this.postfix(this.primary())) : join(input);
  }

  private dottedName(): string {
    let { text } = this.name();
    while (this.take('.')) text += `.${this.name().text}`;
    return text;
  }

  private primary(): Operand {
    const token = this.peek();
    if (!token || (token.type === 'symbol' && !/^[([{]$/.test(token.text))) this.fail('a value');
    this.at++;
    if (token.text === '(') return this.take(')') ? join() : this.closed(this.tuple(), ')');
    if (token.text === '[') return this.commaList(']', () => this.expression());
    if (token.text === '{')
      return this.commaList('}', () => join(this.closed(this.expression(), ':'), this.expression()));
    if (token.type === 'string') while (this.peek()?.type === 'string') this.at++;
    if (token.type !== 'name' || CONSTANTS.test(token.text)) return join();
    const use = { name: token.text, start: token.start, end: token.end, keys: [], guarded: false, testedBare: false };
    this.uses.push(use);
    return { uses: [use], bare: use };
  }

  private postfix(operand: Operand): Operand {
    let result = operand;
    let root = operand.bare;
    for (let next; (next = this.peek()?.text) === '.' || next === '[' || next === '(';) {
      const key = this.literalKey();
      if (key && this.peek()?.text !== '(') root?.keys.push(key);
      else root = undefined;
      result = key ? join(result) : join(result, next === '(' ? this.call() : this.subscript());
    }
    return result;
  }

  /** `.name` or `['name']`. */
  private literalKey(): Key | undefined {
    const [opener, token, closer] = [this.peek(), this.peek(1), this.peek(2)];
    if (opener?.text === '[' && token?.type === 'string' && closer?.text === ']') {
      this.at += 3;
      return { name: token.text.slice(1, -1), start: token.start + 1, end: token.end - 1 };
    }
    if (!this.take('.')) return undefined;
    if (token?.type !== 'name' && token?.type !== 'number') this.fail('a name');
    this.at++;
    return { name: token.text, start: token.start, end: token.end };
  }

  private subscript(): Operand {
    this.expect('[');
    let result = join();
    while (!this.take(']')) {
      if (!this.take(':') && !this.take(',')) result = join(result, this.expression());
    }
    return result;
  }

  private closed(operand: Operand, closer: string): Operand {
    this.expect(closer);
    return operand;
  }

  private commaList(closer: string, item: () => Operand): Operand {
    const items: Operand[] = [];
    while (!this.take(closer)) {
      items.push(item());
      if (!this.take(',') && this.peek()?.text !== closer) this.fail(`"," or "${closer}"`);
    }
    return { uses: items.flatMap(({ uses }) => uses) };
  }
}
