import { operandsOf, valuesOf, type Body, type Expression, type Parameter, type Statement } from './tree';

/** What a statement does with an expression. */
export type Purpose = 'output' | 'condition' | 'value';

/** An expression that a statement holds directly. */
export interface Root {
  readonly expression: Expression;
  readonly purpose: Purpose;
  /** The names that the template itself gives a value here. */
  readonly locals: ReadonlySet<string>;
}

const IN_LOOP = ['loop'];
const IN_MACRO = ['caller', 'varargs', 'kwargs'];

function bodiesOf(statement: Statement): Body[] {
  if (statement.kind === 'if') return statement.branches.map(({ body }) => body);
  if (statement.kind === 'for') return [statement.body, statement.otherwise];
  return 'body' in statement ? [statement.body] : [];
}

/** Every statement, with those inside blocks, in the order of the text. */
export function statementsIn(body: Body, found: Statement[] = []): Statement[] {
  for (const statement of body) {
    found.push(statement);
    for (const inner of bodiesOf(statement)) statementsIn(inner, found);
  }
  return found;
}

/** An expression and all inside it, each before its operands. */
export function expressionsIn(expression: Expression, found: Expression[] = []): Expression[] {
  found.push(expression);
  for (const operand of operandsOf(expression)) expressionsIn(operand, found);
  return found;
}

const namesIn = (target: Expression): string[] =>
  expressionsIn(target).flatMap((part) => (part.kind === 'name' ? [part.name] : []));

function namesSetBy(statement: Statement): string[] {
  if (statement.kind === 'macro') return [statement.name.text];
  if (statement.kind === 'load') return statement.names.map(({ text }) => text);
  const isAssignment = statement.kind === 'set' || statement.kind === 'capture';
  return isAssignment && statement.target ? namesIn(statement.target) : [];
}

/**
 * The expressions of a template, with the local names at each.
 * Which branch runs is not known, so a name that is set anywhere counts as local everywhere.
 */
export function rootsOf(body: Body): Root[] {
  const roots: Root[] = [];
  addRoots(body, new Set(statementsIn(body).flatMap(namesSetBy)), roots);
  return roots;
}

function addRoots(body: Body, locals: ReadonlySet<string>, roots: Root[]): void {
  const add = (expression: Expression | undefined, purpose: Purpose, scope = locals): void => {
    if (expression) roots.push({ expression, purpose, locals: scope });
  };
  const addScope = (parameters: readonly Parameter[], given: readonly string[], inner: Body): void => {
    for (const { value } of parameters) add(value, 'value');
    const names = parameters.flatMap(({ target }) => namesIn(target));
    addRoots(inner, new Set([...locals, ...names, ...given]), roots);
  };
  for (const statement of body) {
    switch (statement.kind) {
      case 'output':
        add(statement.value, 'output');
        break;
      case 'do':
      case 'set':
        add(statement.value, 'value');
        break;
      case 'load':
        add(statement.template, 'value');
        break;
      case 'if':
        for (const branch of statement.branches) {
          add(branch.condition, 'condition');
          addRoots(branch.body, locals, roots);
        }
        break;
      case 'for': {
        const inLoop = new Set([...locals, ...namesIn(statement.target), ...IN_LOOP]);
        add(statement.items, 'value');
        add(statement.condition, 'condition', inLoop);
        addRoots(statement.body, inLoop, roots);
        addRoots(statement.otherwise, locals, roots);
        break;
      }
      case 'capture':
        for (const value of statement.filters.flatMap(({ args }) => valuesOf(args))) add(value, 'value');
        addRoots(statement.body, locals, roots);
        break;
      case 'scope':
        addScope(statement.parameters, [], statement.body);
        break;
      case 'call':
        add(statement.call, 'output');
        addScope(statement.parameters, IN_MACRO, statement.body);
        break;
      case 'macro':
        addScope(statement.parameters, IN_MACRO, statement.body);
        break;
    }
  }
}
