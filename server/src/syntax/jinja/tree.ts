import type { Span } from '../tree';

/** A name, or the content of a string between its quotes. Escapes are left as written. */
export interface Text extends Span {
  readonly text: string;
}

export interface Argument {
  /** The `name` of `name=value`. */
  readonly keyword?: Text;
  readonly spread?: '*' | '**';
  readonly value: Expression;
}

/** A filter's or a test's name, with its arguments. */
export interface Application {
  readonly name: Text;
  readonly args: readonly Argument[];
}

export type Expression = Span & ExpressionParts;

export type ExpressionParts =
  | { readonly kind: 'name'; readonly name: string }
  /** Jinja joins strings that stand side by side. */
  | { readonly kind: 'string'; readonly parts: readonly Text[] }
  | { readonly kind: 'number'; readonly text: string }
  | { readonly kind: 'constant'; readonly value: boolean | null }
  | { readonly kind: 'list' | 'tuple'; readonly items: readonly Expression[] }
  | { readonly kind: 'dict'; readonly entries: readonly { readonly key: Expression; readonly value: Expression }[] }
  | { readonly kind: 'attribute'; readonly target: Expression; readonly key: Text }
  | { readonly kind: 'item'; readonly target: Expression; readonly index: Expression }
  | { readonly kind: 'slice'; readonly bounds: readonly (Expression | undefined)[] }
  | { readonly kind: 'call'; readonly target: Expression; readonly args: readonly Argument[] }
  | ({ readonly kind: 'filter'; readonly input: Expression } & Application)
  | ({ readonly kind: 'test'; readonly input: Expression; readonly negated: boolean } & Application)
  | { readonly kind: 'unary'; readonly operator: string; readonly operand: Expression }
  /**
   * Operators of one precedence, from left to right: `operators[0]` stands between the first two operands.
   * The list is flat, so that a long sum does not make a deep tree.
   */
  | { readonly kind: 'operation'; readonly operands: readonly Expression[]; readonly operators: readonly string[] }
  | {
      readonly kind: 'conditional';
      readonly value: Expression;
      readonly condition: Expression;
      readonly otherwise: Expression | undefined;
    };

/** A local name, with its value or its default. */
export interface Parameter {
  readonly target: Expression;
  readonly value: Expression | undefined;
}

export type Body = readonly Statement[];

/** An arm of an `if`. The `else` has no condition. */
export interface Branch {
  readonly condition: Expression | undefined;
  readonly body: Body;
}

/** A block's span runs from its first tag to its last. */
export type Statement = Span & StatementParts;

export type StatementParts =
  /** Text that is put out as it is. The content of a raw block is one too. */
  | { readonly kind: 'text' }
  | { readonly kind: 'comment' }
  /** What we cannot read: a faulty tag, an extension's tag, or a template with delimiters of its own. */
  | { readonly kind: 'unread' }
  | { readonly kind: 'output' | 'do'; readonly value: Expression }
  | { readonly kind: 'if'; readonly branches: readonly Branch[] }
  | {
      readonly kind: 'for';
      readonly target: Expression;
      readonly items: Expression;
      readonly condition: Expression | undefined;
      readonly body: Body;
      readonly otherwise: Body;
    }
  | { readonly kind: 'set'; readonly target: Expression; readonly value: Expression }
  /** A `filter` block, or with a target a `set` block. */
  | {
      readonly kind: 'capture';
      readonly target: Expression | undefined;
      readonly filters: readonly Application[];
      readonly body: Body;
    }
  /** A `with`, `block` or `autoescape`. */
  | { readonly kind: 'scope'; readonly parameters: readonly Parameter[]; readonly body: Body }
  | { readonly kind: 'macro'; readonly name: Text; readonly parameters: readonly Parameter[]; readonly body: Body }
  | { readonly kind: 'call'; readonly call: Expression; readonly parameters: readonly Parameter[]; readonly body: Body }
  /** An `include`, `extends`, `import` or `from`, with the names that it brings in. */
  | { readonly kind: 'load'; readonly keyword: string; readonly template: Expression; readonly names: readonly Text[] };

export interface TemplateProblem {
  readonly at: Span;
  /** A clause, which quotes none of the text. */
  readonly message: string;
}

export interface Template {
  readonly body: Body;
  /** The first syntax error. The sound tags around it are in the tree all the same. */
  readonly problem: TemplateProblem | undefined;
}

export const valuesOf = (args: readonly Argument[]): Expression[] => args.map(({ value }) => value);

/** The expressions directly inside one, in the order of the text. */
export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'name':
    case 'string':
    case 'number':
    case 'constant':
      return [];
    case 'list':
    case 'tuple':
      return expression.items;
    case 'dict':
      return expression.entries.flatMap(({ key, value }) => [key, value]);
    case 'attribute':
      return [expression.target];
    case 'item':
      return [expression.target, expression.index];
    case 'slice':
      return expression.bounds.filter((bound) => bound !== undefined);
    case 'call':
      return [expression.target, ...valuesOf(expression.args)];
    case 'filter':
    case 'test':
      return [expression.input, ...valuesOf(expression.args)];
    case 'unary':
      return [expression.operand];
    case 'operation':
      return expression.operands;
    case 'conditional':
      return [expression.value, expression.condition, expression.otherwise].filter((part) => part !== undefined);
  }
}

/** The content of a string that is written in one piece. */
export function literalOf(expression: Expression | undefined): Text | undefined {
  const isOnePiece = expression?.kind === 'string' && expression.parts.length === 1;
  return isOnePiece ? expression.parts[0] : undefined;
}

/** The `b` of `a.b` or `a['b']`. */
export function literalKeyOf(expression: Expression): Text | undefined {
  if (expression.kind === 'attribute') return expression.key;
  return expression.kind === 'item' ? literalOf(expression.index) : undefined;
}

/** A filter's, test's or lookup's name, without the collection of Ansible's own. */
export const builtinName = ({ text }: Pick<Text, 'text'>): string => text.replace(/^ansible\.(?:builtin|legacy)\./, '');
