import { LIMITS } from '../limits';
import { TokenCursor } from './cursor';
import { operandsOf, type Application, type Argument, type Expression, type ExpressionParts, type Text } from './tree';

const CONSTANTS = new Map([
  ['true', true],
  ['True', true],
  ['false', false],
  ['False', false],
  ['none', null],
  ['None', null],
]);

/**
 * The operators, from the loosest binding to the tightest.
 * `not` stands between `and` and the comparisons, and filters bind tighter than all of these.
 */
const LEVELS = [
  [['or']],
  [['and']],
  [['=='], ['!='], ['<'], ['<='], ['>'], ['>='], ['in'], ['not', 'in']],
  [['+'], ['-']],
  [['~']],
  [['*'], ['/'], ['//'], ['%']],
  [['**']],
];
const COMPARISON_LEVEL = 2;

/** After a test's name, any other word is its argument: `x is divisibleby three`. */
const ENDS_TEST = new Set(['else', 'or', 'and']);

/** Jinja itself runs out of stack on a tree this high. The bound keeps our own walks from doing the same. */
const MAX_HEIGHT = 500;

/** Jinja's expression grammar, with its precedence. */
export class ExpressionParser extends TokenCursor {
  private depth = 0;
  private readonly heights = new Map<Expression, number>();

  /** One expression, or several with commas between them. */
  tuple(item: () => Expression = () => this.expression()): Expression {
    const { start } = this;
    const first = item();
    if (!this.sees(',')) return first;
    const items = [first];
    while (this.take(',') && this.peek() && !this.sees(')')) items.push(item());
    return this.node(start, { kind: 'tuple', items });
  }

  expression(): Expression {
    const { start } = this;
    let value = this.unconditional();
    while (this.take('if')) {
      const condition = this.unconditional();
      const otherwise = this.take('else') ? this.nested(() => this.expression()) : undefined;
      value = this.node(start, { kind: 'conditional', value, condition, otherwise });
    }
    return value;
  }

  /** An expression that ends before an `if`, as the list of a `for` does. */
  unconditional(): Expression {
    return this.nested(() => this.operation(0));
  }

  /** What `for`, `set` and `with` assign to: a name, `namespace.name`, or several of them. */
  target(): Expression {
    return this.tuple(() => {
      if (!this.take('(')) return this.postfix(this.variable());
      const inner = this.nested(() => this.target());
      this.expect(')');
      return inner;
    });
  }

  variable(): Expression {
    const { start, text } = this.name();
    return this.node(start, { kind: 'name', name: text });
  }

  /** A filter's name and arguments, after its bar. */
  filter(): Application {
    const name = this.dottedName();
    return { name, args: this.sees('(') ? this.arguments() : [] };
  }

  private operation(level: number): Expression {
    const { start } = this;
    const signs = LEVELS[level];
    if (!signs) return this.filtered(start, this.signed());
    if (level === COMPARISON_LEVEL && this.take('not')) {
      const operand = this.nested(() => this.operation(level));
      return this.node(start, { kind: 'unary', operator: 'not', operand });
    }
    const first = this.operation(level + 1);
    const operands = [first];
    const operators: string[] = [];
    for (;;) {
      const sign = signs.find((words) => this.take(...words));
      if (!sign) break;
      operators.push(sign.join(' '));
      operands.push(this.operation(level + 1));
    }
    return operators.length === 0 ? first : this.node(start, { kind: 'operation', operands, operators });
  }

  /** A sign binds tighter than a filter: `-1 | abs` is 1. */
  private signed(): Expression {
    const { start } = this;
    const operator = ['-', '+'].find((sign) => this.take(sign));
    if (operator === undefined) return this.postfix(this.primary(), start);
    const operand = this.nested(() => this.signed());
    return this.node(start, { kind: 'unary', operator, operand });
  }

  private filtered(start: number, first: Expression): Expression {
    let input = first;
    for (;;) {
      if (this.take('|')) input = this.node(start, { kind: 'filter', input, ...this.filter() });
      else if (this.take('is')) input = this.test(start, input);
      else if (this.sees('(')) input = this.node(start, { kind: 'call', target: input, args: this.arguments() });
      else return input;
    }
  }

  private test(start: number, input: Expression): Expression {
    const negated = this.take('not');
    const name = this.dottedName();
    return this.node(start, { kind: 'test', input, negated, name, args: this.testArguments() });
  }

  private testArguments(): Argument[] {
    if (this.sees('(')) return this.arguments();
    if (this.sees('is')) this.fail('brackets around the first of two tests');
    const next = this.peek();
    if (!next || ENDS_TEST.has(next.text)) return [];
    if (next.type === 'symbol' && next.text !== '[' && next.text !== '{') return [];
    return [{ value: this.postfix(this.primary()) }];
  }

  private dottedName(): Text {
    const { start } = this;
    let { text } = this.name();
    while (this.take('.')) text += `.${this.name().text}`;
    return { start, end: this.end, text };
  }

  private primary(): Expression {
    const { start } = this;
    if (this.take('(')) return this.bracketed(start);
    if (this.take('[')) return this.node(start, { kind: 'list', items: this.itemsUntil(']', () => this.expression()) });
    if (this.take('{')) return this.node(start, { kind: 'dict', entries: this.itemsUntil('}', () => this.entry()) });
    if (this.peek()?.type === 'string') return this.node(start, { kind: 'string', parts: this.strings() });
    if (this.peek()?.type === 'symbol') this.fail('a value');
    const { type, text } = this.next('a value');
    if (type === 'number') return this.node(start, { kind: 'number', text });
    const value = CONSTANTS.get(text);
    return this.node(start, value === undefined ? { kind: 'name', name: text } : { kind: 'constant', value });
  }

  private bracketed(start: number): Expression {
    if (this.take(')')) return this.node(start, { kind: 'tuple', items: [] });
    const inner = this.tuple();
    this.expect(')');
    return inner;
  }

  private entry(): { key: Expression; value: Expression } {
    const key = this.expression();
    this.expect(':');
    return { key, value: this.expression() };
  }

  private strings(): Text[] {
    const parts: Text[] = [];
    while (this.peek()?.type === 'string') {
      const { start, end, text } = this.next('a string');
      parts.push({ start: start + 1, end: end - 1, text: text.slice(1, -1) });
    }
    return parts;
  }

  private postfix(first: Expression, start = first.start): Expression {
    let target = first;
    for (;;) {
      if (this.take('.')) target = this.node(start, { kind: 'attribute', target, key: this.key() });
      else if (this.take('[')) target = this.node(start, { kind: 'item', target, index: this.subscript() });
      else if (this.sees('(')) target = this.node(start, { kind: 'call', target, args: this.arguments() });
      else return target;
    }
  }

  /** `list.0` is the first item. */
  private key(): Text {
    return this.peek()?.type === 'number' ? this.next('a name') : this.name();
  }

  private subscript(): Expression {
    const { start } = this;
    const items = this.itemsUntil(']', () => this.sliceOrExpression());
    const [only] = items;
    if (only && items.length === 1) return only;
    // The closing bracket has been taken, but is no part of the tuple.
    return this.node(start, { kind: 'tuple', items }, items.at(-1)?.end ?? start);
  }

  private sliceOrExpression(): Expression {
    const { start } = this;
    const first = this.sees(':') ? undefined : this.expression();
    const bounds = [first];
    while (bounds.length < 3 && this.take(':')) {
      const isOpen = this.sees(':') || this.sees(',') || this.sees(']');
      bounds.push(isOpen ? undefined : this.expression());
    }
    return first && bounds.length === 1 ? first : this.node(start, { kind: 'slice', bounds });
  }

  private arguments(): Argument[] {
    this.expect('(');
    return this.itemsUntil(')', (): Argument => {
      if (this.take('*')) return { spread: '*', value: this.expression() };
      if (this.take('**')) return { spread: '**', value: this.expression() };
      if (this.peek(1)?.text !== '=') return { value: this.expression() };
      const keyword = this.name();
      this.expect('=');
      return { keyword, value: this.expression() };
    });
  }

  private nested(parse: () => Expression): Expression {
    this.depth++;
    if (this.depth > LIMITS.nesting) this.fail('less nesting');
    const result = parse();
    this.depth--;
    return result;
  }

  /** An expression that runs from `start`, by default to the last token taken. */
  private node(start: number, parts: ExpressionParts, end = this.end): Expression {
    const node = { ...parts, start, end };
    if (this.tag.tokens.length > MAX_HEIGHT) this.boundHeight(node);
    return node;
  }

  private boundHeight(node: Expression): void {
    const below = operandsOf(node).reduce((most, operand) => Math.max(most, this.heights.get(operand) ?? 0), 0);
    if (below >= MAX_HEIGHT) this.fail('less nesting');
    this.heights.set(node, below + 1);
  }
}
