import { visit } from 'jsonc-parser';
import { LIMITS } from '../limits';
import { plainScalar, scalar, shared, span, type Node, type Pair, type Scalar } from '../tree';
import { LimitExceeded, tooDeep, tooMany, tooManyEntries } from './convert';

export function isJson(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The tree that `yaml` would give for strict JSON, in a fraction of the memory. */
export function parseJson(text: string): Node | undefined {
  const open: { start: number; parts: Node[] }[] = [{ start: 0, parts: [] }];
  const texts = new Map<string, string>();
  let size = 0;
  const add = (node: Node): void => {
    size++;
    if (size > LIMITS.yamlNodes) throw tooMany(node.start);
    open.at(-1)?.parts.push(node);
  };
  const quoted = (value: string, start: number, length: number): Scalar =>
    scalar(shared(texts, value), start, start + length, 'double');
  const begin = (start: number): void => {
    if (open.length > LIMITS.nesting) throw new LimitExceeded(span(start, start + 1), tooDeep);
    open.push({ start, parts: [] });
  };
  visit(text, {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectProperty: (name, start, length) => add(quoted(name, start, length)),
    onLiteralValue(value: unknown, start, length) {
      if (typeof value === 'string') add(quoted(value, start, length));
      else add(plainScalar(text.slice(start, start + length), start));
    },
    onObjectEnd(last) {
      const { start = 0, parts = [] } = open.pop() ?? {};
      if (parts.length / 2 > LIMITS.collectionEntries) throw tooManyEntries(start);
      add({ kind: 'mapping', start, end: last + 1, pairs: pairUp(parts), flow: true, tag: undefined });
    },
    onArrayEnd(last) {
      const { start = 0, parts = [] } = open.pop() ?? {};
      if (parts.length > LIMITS.collectionEntries) throw tooManyEntries(start);
      // The copy has no spare capacity, which an array that grew by `push` has.
      add({ kind: 'sequence', start, end: last + 1, items: parts.slice(), flow: true, tag: undefined });
    },
  });
  return open[0]?.parts[0];
}

function pairUp(keysAndValues: readonly Node[]): Pair[] {
  const pairAt = (index: number): Pair =>
    ({ key: keysAndValues[2 * index], value: keysAndValues[2 * index + 1] }) as Pair;
  return Array.from({ length: keysAndValues.length / 2 }, (_, index) => pairAt(index));
}
