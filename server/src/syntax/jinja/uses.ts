import type { Span } from '../tree';
import { builtinName, literalKeyOf, operandsOf, type Body, type Expression, type Text } from './tree';
import { rootsOf } from './walk';

/** One use of a name that a template takes from outside, such as `a` in `a.b['c'] | lower`. */
export interface NameUse extends Span {
  readonly name: string;
  /** The literal keys that follow it: `b` and `c`. The name of a method that is called is not a key. */
  readonly keys: readonly Text[];
  /** Somewhere in the template it feeds `default`, or is tested with `is defined`. */
  readonly guarded: boolean;
  /** Its own truth decides a condition, with no filter, test or comparison between. */
  readonly testedBare: boolean;
}

/** What surrounds an expression. */
interface Context {
  readonly keys: readonly Text[];
  readonly guarded: boolean;
  /** Its value is taken for true or false. */
  readonly isTested: boolean;
}

const GUARDS = new Set(['default', 'd', 'defined', 'undefined']);

/** The names that a template takes from outside, in order. Its own loop and `set` variables are left out. */
export function nameUsesIn(body: Body): NameUse[] {
  const uses: NameUse[] = [];
  for (const { expression, purpose, locals } of rootsOf(body)) {
    const visit = (part: Expression, context: Context): void => {
      if (part.kind === 'name' && !locals.has(part.name)) {
        const { name, start, end } = part;
        uses.push({ name, start, end, keys: context.keys, guarded: context.guarded, testedBare: context.isTested });
      }
      for (const operand of operandsOf(part)) visit(operand, contextOf(operand, part, context));
    };
    visit(expression, { keys: [], guarded: false, isTested: purpose === 'condition' });
  }
  const guarded = new Set(uses.filter((use) => use.guarded).map(({ name }) => name));
  return uses.map((use) => ({ ...use, guarded: guarded.has(use.name) }));
}

function contextOf(operand: Expression, parent: Expression, outer: Context): Context {
  const isInput = (parent.kind === 'filter' || parent.kind === 'test') && parent.input === operand;
  return {
    keys: keysAfter(operand, parent, outer.keys),
    guarded: outer.guarded || (isInput && GUARDS.has(builtinName(parent.name))),
    isTested: isTested(operand, parent),
  };
}

function keysAfter(operand: Expression, parent: Expression, outer: readonly Text[]): readonly Text[] {
  if (parent.kind === 'call' && parent.target === operand) return CALLED;
  const key = 'target' in parent && parent.target === operand ? literalKeyOf(parent) : undefined;
  return key && outer !== CALLED ? [key, ...outer] : [];
}

/** This list marks an expression that is called. In `a.b()`, `b` is then known to be a method and not a key. */
const CALLED: readonly Text[] = [];

function isTested(operand: Expression, parent: Expression): boolean {
  if (parent.kind === 'unary') return parent.operator === 'not';
  if (parent.kind === 'conditional') return parent.condition === operand;
  // `a or b` is left out, since it is also the idiom for a fallback value.
  return parent.kind === 'operation' && parent.operators[0] === 'and';
}
