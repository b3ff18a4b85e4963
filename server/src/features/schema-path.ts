import { podPartOf, propertyOf, schemaBelow, typesOf, type Guide, type Schema } from '../core';
import { nodesAt, textOf, type Mapping, type Node, type Scalar, type YamlFile } from '../syntax';

/** A scalar, with its place in the tree. */
export interface LocatedScalar {
  readonly scalar: Scalar;
  /** The keys and list indexes that lead to it. For a key, they lead to its mapping. */
  readonly path: readonly (string | number)[];
  /** The mapping whose key the scalar is, if it is a key. */
  readonly mapping: Mapping | undefined;
  /** The scalar and all that encloses it, outermost first. */
  readonly chain: readonly Node[];
}

/** `rootStart` is where the document starts, if that is not at the top of its text. */
export function locateScalar({ documents }: YamlFile, offset: number, rootStart?: number): LocatedScalar | undefined {
  const root = documents.findLast(({ start }) => start <= offset)?.root;
  const all = root ? nodesAt(root, offset) : [];
  const chain = rootStart === undefined ? all : all.filter(({ start }) => start >= rootStart);
  const scalar = chain.at(-1);
  if (scalar?.kind !== 'scalar') return undefined;
  const path: (string | number)[] = [];
  for (const [index, node] of chain.entries()) {
    const next = chain[index + 1];
    if (!next) break;
    if (node.kind === 'sequence') path.push(node.items.indexOf(next));
    if (node.kind !== 'mapping') continue;
    const pair = node.pairs.find(({ value }) => value === next);
    // What is no pair's value is a key. A key that is itself a list or a mapping has no path.
    if (!pair) return next === scalar ? { scalar, path, mapping: node, chain } : undefined;
    path.push(textOf(pair.key) ?? '');
  }
  return { scalar, path, mapping: undefined, chain };
}

/** The schema at a path of the document that holds a located scalar. */
export function schemaAt(guide: Guide, written: LocatedScalar['path'], { chain }: LocatedScalar): Schema | undefined {
  const path = guide.rebase ? guide.rebase(written, chain[0]) : written;
  if (!path) return undefined;
  let schema: Schema | undefined = guide.schema;
  for (const step of path) {
    schema = typeof step === 'number' ? schemaBelow(schema, step) : schemaOfKey(guide, schema, step);
    schema = withPodKeys(schema);
  }
  return schema;
}

/** A mapping that is a part of a Pod has that part's keys. */
function withPodKeys(schema: Schema | undefined): Schema | undefined {
  const part = typesOf(schema).includes('object') ? podPartOf(schema) : undefined;
  return part ? { ...schema, properties: part.properties, additionalProperties: part.additionalProperties } : schema;
}

function schemaOfKey({ foldsCase }: Guide, parent: Schema | undefined, key: string): Schema | undefined {
  // One mapping may be written where the schema has a list of them.
  const mapping = parent?.items ?? parent;
  const inLowerCase = foldsCase ? propertyOf(mapping, key.toLowerCase()) : undefined;
  return inLowerCase ?? schemaBelow(mapping, key);
}

/** What an INI inventory's variables mean. */
export const variablesSchema = ({ schema }: Guide): Schema | undefined => propertyOf(propertyOf(schema, 'all'), 'vars');
