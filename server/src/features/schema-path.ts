import { keysOf, propertyOf, schemaBelow, type Guide, type Schema } from '../core';
import { nodesAt, textOf, type Mapping, type Node, type Scalar, type YamlFile } from '../syntax';

/** A scalar, with the way to it. */
export interface Spot {
  readonly scalar: Scalar;
  /** Keys and indexes. For a key, those of its mapping. */
  readonly path: readonly (string | number)[];
  /** Set where the scalar is a key. */
  readonly mapping: Mapping | undefined;
  /** The scalar and all that encloses it, outermost first. */
  readonly chain: readonly Node[];
}

/** `rootStart` is where the document starts, if that is not at the top of its text. */
export function spotAt({ documents }: YamlFile, offset: number, rootStart?: number): Spot | undefined {
  const root = documents.findLast(({ start }) => start <= offset)?.root;
  const all = root ? nodesAt(root, offset) : [];
  const chain = rootStart === undefined ? all : all.filter(({ start }) => start >= rootStart);
  const scalar = chain.at(-1);
  if (scalar?.kind !== 'scalar') return undefined;
  const path: (string | number)[] = [];
  for (const [index, node] of chain.entries()) {
    const next = chain[index + 1];
    if (next && node.kind === 'sequence') path.push(node.items.indexOf(next));
    if (!next || node.kind !== 'mapping') continue;
    const pair = node.pairs.find(({ value }) => value === next);
    if (!pair) return next === scalar ? { scalar, path, mapping: node, chain } : undefined;
    path.push(textOf(pair.key) ?? '');
  }
  return { scalar, path, mapping: undefined, chain };
}

export function schemaAt(guide: Guide, written: readonly (string | number)[], { chain }: Spot): Schema | undefined {
  const { schema: root, foldsCase } = guide;
  const path = guide.rebase ? guide.rebase(written, chain[0]) : written;
  return path?.reduce<Schema | undefined>((schema, step) => {
    // One mapping may stand for a list of them.
    const holder = typeof step === 'string' && schema?.items ? schema.items : schema;
    const key =
      foldsCase && typeof step === 'string' ? keysOf(holder).find((each) => each === step.toLowerCase()) : undefined;
    return schemaBelow(holder, key ?? step);
  }, root);
}

/** What an INI inventory's variables mean. */
export const variablesSchema = ({ schema }: Guide): Schema | undefined => propertyOf(propertyOf(schema, 'all'), 'vars');
