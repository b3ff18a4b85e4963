import {
  builtinName,
  expressionsIn,
  literalKeyOf,
  literalOf,
  valuesOf,
  type Expression,
  type Root,
  type Text,
} from '../../../syntax';

/** An expression, or a key after a dot, whose value Ansible takes for one thing. */
export interface Lookup {
  readonly as: 'group' | 'host' | 'pattern' | 'path';
  readonly value: Expression | Text;
}

/** What an expression does with the inventory. */
export interface Lookups {
  readonly lookups: Lookup[];
  /** Where the names of groups leave as plain data, and so may pick a file or a key. */
  readonly leaks: Expression[];
  /** Where the names of groups are matched against a regular expression. */
  readonly searches: Expression[];
  /** It reads a variable whose name is computed. */
  readsAnyVariable: boolean;
}

const LOOKUP_FUNCTIONS = new Set(['lookup', 'query', 'q']);
const LOOKUP_PLUGINS = new Map<string, Lookup['as']>([
  ['inventory_hostnames', 'pattern'],
  ['file', 'path'],
  ['template', 'path'],
  ['fileglob', 'path'],
  ['first_found', 'path'],
]);
const SET_FILTERS = new Set(['intersect', 'difference', 'union', 'symmetric_difference']);
const SET_TESTS = new Set(['in', 'contains', 'subset', 'superset', 'issubset', 'issuperset']);
const EQUALITY_TESTS = new Set(['eq', 'equalto', '==', 'ne', '!=', 'in']);
const REGEX_TESTS = new Set(['match', 'search', 'regex']);
/** Their result has the same members as their input. */
const KEEPING_FILTERS = new Set(['default', 'd', 'list', 'sort', 'unique', 'flatten', 'mandatory']);
const DICT_METHODS = new Set(['get', 'keys', 'items', 'values']);

export function lookupsIn(roots: readonly Root[]): Lookups {
  const found: Lookups = { lookups: [], leaks: [], searches: [], readsAnyVariable: false };
  for (const root of roots) new LookupFinder(root.locals, found).search(root.expression);
  return found;
}

/** The key and the target of `a.b`, `a[b]` or `a.get(b)`. */
function accessOf(expression: Expression): { target: Expression; key: Expression | Text } | undefined {
  if (expression.kind === 'attribute') return { target: expression.target, key: expression.key };
  if (expression.kind === 'item') return { target: expression.target, key: expression.index };
  if (expression.kind !== 'call' || expression.target.kind !== 'attribute') return undefined;
  const key = expression.args[0]?.value;
  return key && expression.target.key.text === 'get' ? { target: expression.target.target, key } : undefined;
}

const textOfKey = (key: Expression | Text): string | undefined => ('kind' in key ? literalOf(key)?.text : key.text);

class LookupFinder {
  /** The uses of `group_names` that only ask whether a name is among them. */
  private readonly asked = new Set<Expression>();

  constructor(
    private readonly locals: ReadonlySet<string>,
    private readonly found: Lookups,
  ) {}

  search(root: Expression): void {
    // Each expression comes before its operands, so a use is marked as asked before it is reached.
    for (const expression of expressionsIn(root)) {
      this.access(expression);
      if (expression.kind === 'operation') this.comparison(expression);
      if (expression.kind === 'test') this.test(expression);
      if (expression.kind === 'filter') this.filter(expression);
      if (expression.kind === 'call') this.call(expression);
      if (this.isMagic(expression, 'group_names') && !this.asked.has(expression)) this.found.leaks.push(expression);
    }
  }

  private add(as: Lookup['as'], value: Expression | Text | undefined): void {
    if (value) this.found.lookups.push({ as, value });
  }

  private isGlobal(expression: Expression, name: string): boolean {
    return expression.kind === 'name' && expression.name === name && !this.locals.has(name);
  }

  /** `vars`, or `hostvars[host]`. */
  private isVariables(expression: Expression): boolean {
    const target = accessOf(expression)?.target;
    return this.isGlobal(expression, 'vars') || (target !== undefined && this.isGlobal(target, 'hostvars'));
  }

  /** One of Ansible's own variables, of this host or of another. */
  private isMagic(expression: Expression, name: string): boolean {
    const access = accessOf(expression);
    if (!access) return this.isGlobal(expression, name);
    return textOfKey(access.key) === name && this.isVariables(access.target);
  }

  /** The `groups` or `group_names` whose names an expression holds. */
  private namesSource(expression: Expression): Expression | undefined {
    if (this.isMagic(expression, 'group_names') || this.isMagic(expression, 'groups')) return expression;
    if (expression.kind === 'filter' && KEEPING_FILTERS.has(builtinName(expression.name))) {
      return this.namesSource(expression.input);
    }
    const method = expression.kind === 'call' ? expression.target : undefined;
    return method?.kind === 'attribute' && method.key.text === 'keys' ? this.namesSource(method.target) : undefined;
  }

  /** If one side holds the names of groups, the other is compared with them. */
  private compare(left: Expression | undefined, right: Expression | undefined): void {
    this.compareWith(left, right);
    this.compareWith(right, left);
  }

  private compareWith(names: Expression | undefined, other: Expression | undefined): void {
    const source = names && this.namesSource(names);
    if (!source || !other) return;
    this.asked.add(source);
    this.add('group', other);
  }

  private access(expression: Expression): void {
    const access = accessOf(expression);
    if (!access) return;
    const { target, key } = access;
    const isMethod = expression.kind === 'attribute' && DICT_METHODS.has(expression.key.text);
    if (isMethod) return;
    if (this.isMagic(target, 'groups')) this.add('group', key);
    if (this.isGlobal(target, 'hostvars')) this.add('host', key);
    if (this.isVariables(target) && textOfKey(key) === undefined) this.found.readsAnyVariable = true;
  }

  private comparison({ operands, operators }: Extract<Expression, { kind: 'operation' }>): void {
    for (const [index, operator] of operators.entries()) {
      if (operator === 'in' || operator === 'not in') this.compareWith(operands[index + 1], operands[index]);
    }
  }

  private test({ input, name, args }: Extract<Expression, { kind: 'test' }>): void {
    if (SET_TESTS.has(builtinName(name))) this.compare(input, args[0]?.value);
  }

  private filter(expression: Extract<Expression, { kind: 'filter' }>): void {
    const { input } = expression;
    const name = builtinName(expression.name);
    const [first, second, third] = valuesOf(expression.args);
    const inner = builtinName(literalOf(first) ?? { text: '' });
    if (SET_FILTERS.has(name)) this.compare(input, first);
    if (name === 'extract') this.extract(input, first);
    if (name === 'map' && inner === 'extract') this.extract(input, second);
    if (name === 'select' || name === 'reject') {
      if (EQUALITY_TESTS.has(inner)) this.compare(input, second);
      if (REGEX_TESTS.has(inner) && this.namesSource(input)) this.found.searches.push(expression);
    }
    const isByAttribute = name === 'selectattr' || name === 'rejectattr';
    const asksGroupNames = inner.split('.').at(-1) === 'group_names';
    if (isByAttribute && asksGroupNames && SET_TESTS.has(literalOf(second)?.text ?? '')) this.add('group', third);
  }

  private extract(keys: Expression, container: Expression | undefined): void {
    if (!container) return;
    if (this.isMagic(container, 'groups')) this.add('group', keys);
    if (this.isGlobal(container, 'hostvars')) this.add('host', keys);
    if (this.isVariables(container)) this.found.readsAnyVariable = true;
  }

  private call({ target, args }: Extract<Expression, { kind: 'call' }>): void {
    if (target.kind !== 'name' || !LOOKUP_FUNCTIONS.has(target.name) || this.locals.has(target.name)) return;
    const [plugin, ...terms] = valuesOf(args.filter(({ keyword }) => !keyword));
    const name = builtinName(literalOf(plugin) ?? { text: '' });
    if (name === 'vars' || name === 'varnames') this.found.readsAnyVariable = true;
    const as = LOOKUP_PLUGINS.get(name);
    if (!as) return;
    for (const term of terms) this.add(as, term);
  }
}

/** What an expression may yield, alone or in a list: each branch, item and default. */
export function candidatesOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'list':
    case 'tuple':
      return expression.items.flatMap(candidatesOf);
    case 'conditional':
      return [expression.value, expression.otherwise].flatMap((branch) => (branch ? candidatesOf(branch) : []));
    case 'filter': {
      if (!KEEPING_FILTERS.has(builtinName(expression.name))) return [expression];
      const [fallback] = valuesOf(expression.args);
      const ofInput = candidatesOf(expression.input);
      return fallback ? [...ofInput, ...candidatesOf(fallback)] : ofInput;
    }
    case 'operation': {
      const { operators, operands } = expression;
      const joinsLists = operators[0] === '+' && operands.some(({ kind }) => kind === 'list');
      return operators[0] === 'or' || joinsLists ? operands.flatMap(candidatesOf) : [expression];
    }
    default:
      return [expression];
  }
}

/** The shape of a string that is put together, with `*` for each part that is not written out. */
export function shapeOf(expression: Expression): string {
  if (expression.kind === 'string') return expression.parts.map(({ text }) => text).join('');
  const format = formatOf(expression);
  if (format) return shapeOf(format).replace(/%(?:\(\w+\))?[sd]|\{\w*\}/g, '*');
  const isJoined = expression.kind === 'operation' && ['~', '+'].includes(expression.operators[0] ?? '');
  return isJoined ? expression.operands.map(shapeOf).join('') : '*';
}

/** The format string of `a % b`, `a | format(b)` or `a.format(b)`. */
function formatOf(expression: Expression): Expression | undefined {
  if (expression.kind === 'operation' && expression.operators[0] === '%') return expression.operands[0];
  if (expression.kind === 'filter' && expression.name.text === 'format') return expression.input;
  if (expression.kind !== 'call' || expression.target.kind !== 'attribute') return undefined;
  return literalKeyOf(expression.target)?.text === 'format' ? expression.target.target : undefined;
}
