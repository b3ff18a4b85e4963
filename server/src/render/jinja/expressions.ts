import {
  builtinName,
  pythonLiteral,
  span,
  type Application,
  type Argument,
  type Expression,
  type Text,
} from '../../syntax';
import {
  asString,
  giveUp,
  Holder,
  isDictionary,
  isList,
  isTrue,
  memberOf,
  NOT_KNOWN,
  origins,
  orUnknown,
  tupleOf,
  UNKNOWN,
  type Arguments,
  type Datum,
  type Traced,
} from './data';
import { filtered, isDefaultFilter, takesDefault } from './filters';
import { callMethod, CHANGING_METHODS, isMethodName } from './functions';
import { calculate, COMPARISONS, sliceOf } from './operators';
import type { Scope } from './scope';
import { passes } from './tests';

type Of<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

/** An expression's value, with the place that wrote it where it is only passed on. */
export function trace(expression: Expression, scope: Scope): Traced {
  const { budget, spoilt } = scope.evaluation;
  budget.spendSteps(1);
  const result = orUnknown<Traced>(() => passedOn(expression, scope) ?? { datum: computed(expression, scope) });
  return result === UNKNOWN || spoilt.has(result.datum) ? NOT_KNOWN : result;
}

export const evaluate = (expression: Expression, scope: Scope): Datum => trace(expression, scope).datum;

/** Whether a condition holds. Nothing where that is not known. */
export function truthOf(condition: Expression, scope: Scope): boolean | undefined {
  if (condition.kind === 'operation' && ['and', 'or'].includes(condition.operators[0] ?? '')) {
    // One operand may decide the whole, though another is unknown.
    const deciding = condition.operators[0] === 'or';
    let isOpen = false;
    for (const operand of condition.operands) {
      const truth = truthOf(operand, scope);
      if (truth === deciding) return deciding;
      isOpen ||= truth === undefined;
    }
    return isOpen ? undefined : !deciding;
  }
  const truth = orUnknown(() => isTrue(evaluate(condition, scope)));
  return truth === UNKNOWN ? undefined : truth;
}

function passedOn(expression: Expression, scope: Scope): Traced | undefined {
  switch (expression.kind) {
    case 'name':
      return scope.get(expression.name);
    case 'string':
      return stringIn(expression.parts, scope);
    case 'attribute': {
      const target = evaluate(expression.target, scope);
      const { text } = expression.key;
      return isMethodName(target, text) ? giveUp() : memberOf(target, /^\d+$/.test(text) ? BigInt(text) : text);
    }
    case 'item':
      return itemIn(expression, scope);
    case 'conditional': {
      const holds = truthOf(expression.condition, scope) ?? giveUp();
      return trace((holds ? expression.value : expression.otherwise) ?? giveUp(), scope);
    }
    case 'filter':
      return throughFilter(expression, scope);
    default:
      return undefined;
  }
}

function computed(expression: Expression, scope: Scope): Datum {
  switch (expression.kind) {
    case 'constant':
      return expression.value;
    case 'number':
      return numberIn(expression.text);
    case 'list':
      return listIn(expression.items, scope);
    case 'tuple':
      return tupleOf(listIn(expression.items, scope));
    case 'dict':
      return new Map(
        expression.entries.map(({ key, value }) => [asString(evaluate(key, scope)), evaluate(value, scope)]),
      );
    case 'unary':
      if (expression.operator === 'not') return !(truthOf(expression.operand, scope) ?? giveUp());
      return calculate(
        '*',
        expression.operator === '-' ? -1n : 1n,
        evaluate(expression.operand, scope),
        scope.evaluation.budget,
      );
    case 'operation':
      return operation(expression, scope);
    case 'test': {
      const input = evaluate(expression.input, scope);
      if (expression.args.length > 0) pay(scope, input);
      return passes(builtinName(expression.name), input, argumentsOf(expression.args, scope)) !== expression.negated;
    }
    case 'call':
      return call(expression, scope);
    default:
      return giveUp();
  }
}

/** Pays for work that goes through all of a value, and refuses a value with a part that has changed. */
export function pay({ evaluation: { budget, spoilt } }: Scope, datum: Datum): Datum {
  budget.spendOn(datum);
  const isSpoilt = (part: Datum): boolean =>
    spoilt.has(part) || ((isList(part) || isDictionary(part)) && [...part.values()].some(isSpoilt));
  return spoilt.size > 0 && isSpoilt(datum) ? giveUp() : datum;
}

function stringIn(parts: readonly Text[], { source, evaluation }: Scope): Traced {
  const contentOf = ({ text }: Text): string => {
    if (evaluation.keepsBackslashes || !text.includes('\\')) return text;
    const literal = pythonLiteral(`"""${text} """`);
    return typeof literal === 'object' && literal.type === 'string' ? literal.value.slice(0, -1) : giveUp();
  };
  const [first] = parts;
  const from = source && first && { source, at: span(first.start, parts.at(-1)?.end ?? first.end) };
  return { datum: parts.map(contentOf).join(''), from };
}

function numberIn(text: string): Datum {
  const literal = pythonLiteral(text);
  if (typeof literal !== 'object' || literal.type !== 'number') return giveUp();
  return literal.float ? literal.value : (literal.big ?? BigInt(literal.value));
}

function listIn(items: readonly Expression[], scope: Scope): Datum[] {
  const traced = items.map((item) => trace(item, scope));
  const list = traced.map(({ datum }) => datum);
  origins.set(list, new Map(traced.map(({ from }, index) => [index, from])));
  return list;
}

function itemIn({ target, index }: Of<'item'>, scope: Scope): Traced {
  const whole = evaluate(target, scope);
  if (typeof whole === 'string') pay(scope, whole);
  if (index.kind !== 'slice') return memberOf(whole, evaluate(index, scope));
  const bounds = index.bounds.map((bound) => bound && evaluate(bound, scope));
  return { datum: sliceOf(pay(scope, whole), bounds) };
}

export function applyFilter({ name, args }: Application, input: Datum, scope: Scope): Datum {
  const result = filtered(builtinName(name), pay(scope, input), argumentsOf(args, scope));
  return pay(scope, result);
}

function throughFilter(filter: Of<'filter'>, scope: Scope): Traced {
  const input = trace(filter.input, scope);
  if (isDefaultFilter(builtinName(filter.name))) {
    const [fallback] = filter.args;
    if (!takesDefault(input.datum, argumentsOf(filter.args, scope))) return input;
    if (fallback && !fallback.keyword) return trace(fallback.value, scope);
  }
  const datum = applyFilter(filter, input.datum, scope);
  // A filter that only converts a value leaves its place the one to mend.
  const isSame = (a: Datum, b: Datum): boolean =>
    typeof a !== 'object' && typeof b !== 'object' && String(a) === String(b);
  return { datum, from: isSame(datum, input.datum) ? input.from : undefined };
}

export function argumentsOf(args: readonly Argument[], scope: Scope): Arguments {
  const positional: Datum[] = [];
  const named = new Map<string, Datum>();
  for (const { keyword, spread, value } of args) {
    const datum = spread ? giveUp() : pay(scope, evaluate(value, scope));
    if (keyword) named.set(keyword.text, datum);
    else positional.push(datum);
  }
  return { positional, named };
}

function operation({ operands, operators }: Of<'operation'>, scope: Scope): Datum {
  const [first, ...others] = operands;
  let left = evaluate(first ?? giveUp(), scope);
  let result = left;
  for (const [index, operand] of others.entries()) {
    const operator = operators[index] ?? '';
    if (operator === 'and' || operator === 'or') {
      if (isTrue(result) === (operator === 'or')) return result;
      result = evaluate(operand, scope);
      continue;
    }
    const right = pay(scope, evaluate(operand, scope));
    const comparison = COMPARISONS.get(operator);
    // `a < b < c` compares each operand with the next.
    if (comparison && !comparison(pay(scope, left), right)) return false;
    result = comparison ? true : calculate(operator, pay(scope, result), right, scope.evaluation.budget);
    left = right;
  }
  return result;
}

function call({ target, args }: Of<'call'>, scope: Scope): Datum {
  if (target.kind === 'attribute') {
    const owner = evaluate(target.target, scope);
    const name = target.key.text;
    if (CHANGING_METHODS.has(name) && typeof owner === 'object' && owner !== null) scope.evaluation.spoilt.add(owner);
    if (!(owner instanceof Holder) || name === 'get')
      return callMethod(pay(scope, owner), name, argumentsOf(args, scope));
  }
  const callee = evaluate(target, scope);
  return typeof callee === 'function' ? callee(argumentsOf(args, scope)) : giveUp();
}
