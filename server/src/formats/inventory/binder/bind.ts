import { cached } from '../../../core';
import {
  isTemplate,
  literalOf,
  nameUsesIn,
  parseCondition,
  parseTemplate,
  rootsOf,
  type Expression,
  type NameUse,
  type Span,
  type Template,
  type Text,
} from '../../../syntax';
import { candidatesOf, lookupsIn, shapeOf, type Lookup, type Lookups } from './lookups';
import type { Passage } from './passage';
import { termsOf, type Term } from './patterns';

/** A group's or a host's name, written out. */
export interface Member extends Text {
  /** A term of a host pattern may be either. */
  readonly kinds: readonly ('group' | 'host')[];
  readonly defines: boolean;
}

/** What the names in a passage stand for. All spans are the passage's own. */
export interface Bindings extends Omit<Lookups, 'lookups'> {
  readonly passage: Passage;
  readonly template: Template;
  readonly variables: readonly NameUse[];
  readonly members: Member[];
  /** What selects or makes groups without writing a name out. */
  readonly selectors: Term[];
  /** The strings in its Jinja that name files. */
  readonly paths: Text[];
}

function templateOf({ text, meaning, isRendered }: Passage): Template {
  const isBare = meaning === 'condition' || meaning === 'expression';
  const bare = isBare ? parseCondition(text) : undefined;
  // Ansible also takes a condition in braces.
  if (bare && !(bare.problem && isTemplate(text))) return bare;
  if (isRendered && isTemplate(text)) return parseTemplate(text);
  return { body: [{ kind: 'text', start: 0, end: text.length }], problem: undefined };
}

export const bind: (passage: Passage) => Bindings = cached((passage) => {
  const template = templateOf(passage);
  const { lookups, ...flows } = lookupsIn(rootsOf(template.body));
  const uses = nameUsesIn(template.body);
  const variables = passage.meaning === 'expression' ? uses.map((use) => ({ ...use, testedBare: false })) : uses;
  const bindings: Bindings = { ...flows, passage, template, variables, members: [], selectors: [], paths: [] };
  for (const lookup of lookups) bindLookup(bindings, lookup);
  bindOwnText(bindings);
  return bindings;
});

type Target = Lookup['as'] | 'new group';

const KINDS = { group: ['group'], 'new group': ['group'], host: ['host'], pattern: ['group', 'host'] } as const;

/** Binds the text around the tags, where its place in the play gives it a meaning. */
function bindOwnText(bindings: Bindings): void {
  const { text, meaning } = bindings.passage;
  if (meaning !== 'pattern' && meaning !== 'groups' && meaning !== 'host') return;
  const as = meaning === 'groups' ? 'new group' : meaning;
  for (const term of termsOf(text)) {
    const whole = term.kind === 'computed' ? outputAt(bindings.template, term) : undefined;
    if (whole) bindExpression(bindings, as, whole);
    else bindTerm(bindings, as, term);
  }
}

/** The expression of the `{{ }}` that takes up exactly this span. */
function outputAt({ body }: Template, { start, end }: Span): Expression | undefined {
  const statement = body.find((each) => each.start === start && each.end === end);
  return statement?.kind === 'output' ? statement.value : undefined;
}

function bindLookup(bindings: Bindings, { as, value }: Lookup): void {
  if ('kind' in value) bindExpression(bindings, as, value);
  else bindLiteral(bindings, as, value);
}

function bindExpression(bindings: Bindings, as: Target, expression: Expression): void {
  for (const candidate of candidatesOf(expression)) {
    const literal = literalOf(candidate);
    if (literal) {
      bindLiteral(bindings, as, literal);
      continue;
    }
    const shape = shapeOf(candidate);
    const shapes = as === 'pattern' ? termsOf(shape).map(({ text }) => text) : [shape];
    const { start, end } = candidate;
    for (const text of shapes) bindTerm(bindings, as, { kind: 'computed', text, start, end });
  }
}

function bindLiteral(bindings: Bindings, as: Target, literal: Text): void {
  if (as === 'path') {
    bindings.paths.push(literal);
  } else if (as === 'pattern' || as === 'new group' || isTemplate(literal.text)) {
    for (const term of termsOf(literal.text)) {
      bindTerm(bindings, as, { ...term, start: literal.start + term.start, end: literal.start + term.end });
    }
  } else {
    bindTerm(bindings, as, { ...literal, kind: 'name' });
  }
}

function bindTerm(bindings: Bindings, as: Target, term: Term): void {
  if (as === 'path') return;
  const { start, end, text } = term;
  if (term.kind === 'name') {
    bindings.members.push({ start, end, text, kinds: KINDS[as], defines: as === 'new group' });
    return;
  }
  // A name that comes whole from a variable is written out where that is set. A new group's may come from a fact.
  const comesFromVariable = term.kind === 'computed' && !/[\p{L}\p{N}]/u.test(text) && as !== 'new group';
  if (as !== 'host' && !comesFromVariable) bindings.selectors.push(term);
}
