import { cached, type Guesses, type Place, type Source, type Spacing } from '../../core';
import {
  builtinName,
  expressionsIn,
  lineEnd,
  parseTemplate,
  slice,
  span,
  type Body,
  type Expression,
  type Span,
  type Statement,
  type Template,
} from '../../syntax';
import type { Choices } from './choices';
import {
  bind,
  giveUp,
  Holder,
  isList,
  itemsIn,
  origins,
  orUnknown,
  textOf,
  UNDEFINED,
  UNKNOWN,
  unordered,
  type Arguments,
  type Callable,
  type Datum,
  type Traced,
} from './data';
import { applyFilter, argumentsOf, evaluate, pay, trace, truthOf } from './expressions';
import { Output, shapesOfLines } from './output';
import type { Scope } from './scope';
import { keptPart } from './spacing';
import { commented } from './text';

type Of<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>;

export const templateOf: (source: Source) => Template = cached(({ text }) => parseTemplate(text));

/** What a template is rendered with, apart from its variables. */
export interface Setting {
  readonly spacing: Spacing;
  readonly choices: Choices;
  readonly guesses?: Guesses | undefined;
  /** The file that an `include` or an `import` names. */
  readonly load: (name: string) => Source | undefined;
}

/** A macro gives text to other expressions. Where its call is printed, it gives its pieces too. */
const macroBodies = new WeakMap<Callable, (given: Arguments, traced: readonly Traced[]) => Output>();

/** Renders the statements of one file. */
export class Renderer {
  constructor(
    private readonly source: Source,
    private readonly setting: Setting,
  ) {}

  /** Ansible ends a result with at least as many line breaks as its template has. */
  renderWhole(scope: Scope): Output {
    const { text } = this.source;
    const output = this.render(scope);
    const missing = finalLineBreaksOf(text) - finalLineBreaksOf(output.text);
    if (missing > 0) output.write('\n'.repeat(missing), this.place(span(text.length - 1, text.length)));
    return output;
  }

  private render(scope: Scope, body: Body = templateOf(this.source).body): Output {
    const output = new Output(scope.evaluation.budget);
    scope.evaluation.budget.nested(() => this.run(body, scope, output));
    return output;
  }

  private run(body: Body, scope: Scope, output: Output): void {
    scope.evaluation.budget.spendSteps(1 + body.length);
    for (const statement of body) this.statement(statement, scope, output);
  }

  private place({ start, end }: Span): Place {
    return { source: this.source, at: span(start, end) };
  }

  private statement(statement: Statement, scope: Scope, output: Output): void {
    switch (statement.kind) {
      case 'text': {
        const kept = keptPart(this.source.text, statement, this.setting.spacing);
        return output.write(slice(this.source.text, kept), this.place(kept));
      }
      case 'comment':
        return;
      case 'output':
        return this.print(statement.value, statement, scope, output);
      case 'if':
        return this.branch(statement, scope, output);
      case 'for':
        return this.loop(statement, scope, output);
      case 'do':
        return void evaluate(statement.value, scope);
      case 'set':
        return assign(statement.target, trace(statement.value, scope), scope);
      case 'capture':
        return this.capture(statement, scope, output);
      case 'scope': {
        const inner = scope.inner();
        for (const { target, value } of statement.parameters)
          assign(target, value ? trace(value, scope) : { datum: UNKNOWN }, inner);
        return this.run(statement.body, inner, output);
      }
      case 'macro':
        return scope.set(statement.name.text, { datum: this.macro(statement, scope) });
      case 'load':
        return this.load(statement, scope, output);
      case 'call':
      case 'unread':
        return this.printUnknown('unknown', statement, output);
    }
  }

  /** Whether a condition holds. Where the files do not say, this rendering's choices do. */
  private holds(condition: Expression, scope: Scope): boolean {
    const truth = truthOf(condition, scope);
    if (truth !== undefined) return truth;
    if (condition.kind === 'unary' && condition.operator === 'not') return !this.holds(condition.operand, scope);
    return this.setting.choices.choose(this.questionOf(condition), this.place(condition));
  }

  /** `x`, `x | bool` and `x | default([])` ask nearly the same, and so does a loop over `x`. */
  private questionOf(condition: Expression): string {
    const isWrapped = condition.kind === 'filter' && ['bool', 'default', 'length'].includes(condition.name.text);
    return isWrapped ? this.questionOf(condition.input) : slice(this.source.text, condition).replace(/\s/g, '');
  }

  private enter(body: Body, scope: Scope, output: Output): void {
    this.setting.choices.arms.add(`${this.source.path} ${body[0]?.start ?? ''}`);
    this.run(body, scope, output);
  }

  private branch({ branches }: Of<'if'>, scope: Scope, output: Output): void {
    const taken = branches.find(({ condition }) => !condition || this.holds(condition, scope));
    if (taken && taken.body.length > 0) this.enter(taken.body, scope, output);
  }

  private loop(statement: Of<'for'>, scope: Scope, output: Output): void {
    const { target, condition, body, otherwise } = statement;
    const withItem = (item: Traced): Scope => {
      const inner = scope.inner();
      assign(target, item, inner);
      return inner;
    };
    const { items, isOrdered } = this.itemsOf(statement.items, scope);
    const picked = condition ? items.filter((item) => this.holds(condition, withItem(item))) : items;
    for (const [index, item] of picked.entries()) {
      const inner = withItem(item);
      inner.set('loop', { datum: isOrdered ? loopState(index, picked.length) : UNKNOWN });
      this.enter(body, inner, output);
    }
    if (picked.length === 0 && otherwise.length > 0) this.enter(otherwise, scope.inner(), output);
  }

  /** A list that is not known has one unknown item, or none. */
  private itemsOf(expression: Expression, scope: Scope): { items: Traced[]; isOrdered: boolean } {
    const list = orUnknown(() => itemsIn(evaluate(expression, scope)));
    if (list === UNKNOWN) {
      const hasItem = this.setting.choices.choose(this.questionOf(expression), this.place(expression));
      return { items: hasItem ? [{ datum: UNKNOWN }] : [], isOrdered: true };
    }
    scope.evaluation.budget.spendSteps(list.length);
    const items = list.map((datum, index): Traced => ({ datum, from: origins.get(list)?.get(index) }));
    return { items, isOrdered: list.length < 2 || !unordered.has(list) };
  }

  private print(value: Expression, tag: Span, scope: Scope, output: Output): void {
    if (value.kind === 'conditional') {
      const taken = this.holds(value.condition, scope) ? value.value : value.otherwise;
      return taken && this.print(taken, tag, scope, output);
    }
    const ofMacro = value.kind === 'call' ? orUnknown(() => outputOfMacro(value, scope)) : undefined;
    if (ofMacro instanceof Output) return output.append(ofMacro);

    const { datum, from } = trace(value, scope);
    const text = orUnknown(() => (datum === null ? '' : textOf(pay(scope, datum))));
    if (text !== UNKNOWN) return output.write(text, from ?? this.place(tag));
    const name = expressionsIn(value).find((part) => part.kind === 'name')?.name ?? 'unknown';
    // Many templates start with `ansible_managed | comment`, which can supply no setting.
    const isComment = value.kind === 'filter' && builtinName(value.name) === 'comment';
    if (isComment) output.writeUnknown(commented(`{{${name}}}`), this.place(tag));
    else this.printUnknown(name, tag, output);
  }

  private printUnknown(name: string, tag: Span, output: Output): void {
    const place = this.place(tag);
    const unknown = `{{${name}}}`;
    const { text } = this.source;
    const startsLine = output.text.slice(output.text.lastIndexOf('\n') + 1).trim() === '';
    const restOfLine = text.slice(tag.end, lineEnd(text, tag.end));
    const isChosen = (_: string, index: number): boolean =>
      this.setting.choices.choose(`${this.source.path} ${tag.start} ${index}`, place, false);
    const [usual, ...others] = this.setting.guesses?.(restOfLine) ?? [];
    if (usual !== undefined) return output.writeUnknown(others.find(isChosen) ?? usual, place);
    const endsLine = restOfLine.trim() === '';
    if (!startsLine || !endsLine) return output.writeUnknown(unknown, place);

    // The tag may give any lines, or none. Each shape is tried, so that nothing that it could supply is called missing.

    const shape = shapesOfLines(output.text, unknown).find(isChosen);
    output.writeUnknown(shape === undefined ? '\n' : `${shape}\n`, place);
  }

  private capture({ target, filters, body, ...tag }: Of<'capture'>, scope: Scope, output: Output): void {
    const inner = this.render(scope.inner(), body);
    const text: Datum = inner.hasUnknown ? UNKNOWN : inner.text;
    const datum = orUnknown(() => filters.reduce<Datum>((input, filter) => applyFilter(filter, input, scope), text));
    if (target) assign(target, { datum }, scope);
    else if (typeof datum === 'string') output.write(datum, this.place(tag));
    else this.printUnknown('unknown', tag, output);
  }

  private macro({ parameters, body }: Of<'macro'>, scope: Scope): Callable {
    const names = parameters.map(({ target }) => slice(this.source.text, target));
    const run = (given: Arguments, traced: readonly Traced[]): Output => {
      const inner = scope.inner();
      for (const [index, datum] of bind(given, names).entries()) {
        const fallback = datum === UNDEFINED ? parameters[index]?.value : undefined;
        inner.set(names[index] ?? '', fallback ? trace(fallback, inner) : { datum, from: traced[index]?.from });
      }
      return this.render(inner, body);
    };
    const callable: Callable = (given) => {
      const { text, hasUnknown } = run(given, []);
      return hasUnknown ? giveUp() : text;
    };
    macroBodies.set(callable, run);
    return callable;
  }

  private load({ keyword, template, names, ...tag }: Of<'load'>, scope: Scope, output: Output): void {
    // The tree does not tell `import a` from `import b as a`, so imported names are unknown.
    for (const { text } of names) scope.set(text, { datum: UNKNOWN });
    if (keyword !== 'include') return;
    const name = evaluate(template, scope);
    const file = typeof name === 'string' ? this.setting.load(name) : undefined;
    if (!file || templateOf(file).problem) return this.printUnknown('unknown', tag, output);
    output.append(new Renderer(file, this.setting).render(scope.inner(file)));
  }
}

function finalLineBreaksOf(text: string): number {
  const end = text.slice(text.trimEnd().length).replaceAll('\r', '');
  return end.length - 1 - Array.from(end).findLastIndex((char) => char !== '\n');
}

function outputOfMacro({ target, args }: Extract<Expression, { kind: 'call' }>, scope: Scope): Output | undefined {
  const callee = target.kind === 'name' ? evaluate(target, scope) : undefined;
  const run = typeof callee === 'function' ? macroBodies.get(callee) : undefined;
  const positional = args.filter(({ keyword }) => run && !keyword).map(({ value }) => trace(value, scope));
  return run?.(argumentsOf(args, scope), positional);
}

function loopState(index: number, length: number): Holder {
  const members = new Map<string, Datum>([
    ['index', BigInt(index + 1)],
    ['index0', BigInt(index)],
    ['length', BigInt(length)],
    ['first', index === 0],
    ['last', index === length - 1],
  ]);
  return new Holder((name) => ({ datum: members.get(name) ?? UNKNOWN }));
}

function assign(target: Expression, value: Traced, scope: Scope): void {
  if (target.kind === 'name') {
    scope.set(target.name, value);
  } else if (target.kind === 'attribute') {
    const owner = evaluate(target.target, scope);
    if (owner instanceof Holder) owner.set?.(target.key.text, value);
  } else if (target.kind === 'tuple') {
    const { datum } = value;
    const parts = isList(datum) && datum.length === target.items.length ? datum : [];
    for (const [index, item] of target.items.entries()) {
      const part = parts[index];
      assign(item, { datum: part === undefined ? UNKNOWN : part }, scope);
    }
  }
}
