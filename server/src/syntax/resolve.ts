import type { Reader } from './readers';
import type { Mapping, Node, Scalar } from './tree';
import { invalid, listOf, mapScalars, mapValue, stringValue, type Entry, type MapValue, type Value } from './value';
import type { SyntaxProblem } from './yaml/problems';

export interface DuplicateKey {
  readonly name: string;
  readonly lost: Entry;
  readonly kept: Entry;
}

export interface Resolution {
  readonly value: Value;
  readonly problems: readonly SyntaxProblem[];
  readonly duplicates: readonly DuplicateKey[];
}

interface Resolver {
  readonly reader: Reader;
  readonly problems: SyntaxProblem[];
  readonly duplicates: DuplicateKey[];
  readonly aliased: Map<Node, Value>;
  readonly saveMemory: boolean;
}

/**
 * A mapping of scalars that stores no entries, and resolves them each time they are read.
 * In a huge inventory that saves a third of the memory.
 */
class OnDemandMap implements MapValue {
  constructor(
    readonly node: Mapping,
    private readonly reader: Reader,
  ) {}

  get type(): 'map' {
    return 'map';
  }

  get entries(): MapValue['entries'] {
    return (resolve(this.node, this.reader).value as MapValue).entries;
  }
}

const STANDARD_TAGS = /^!(?:!(?:str|int|float|bool|null|timestamp|binary|seq|map|set|omap|pairs))?$/;

/** Gives a tree the meaning that `reader` gives it: types, tags, aliases, merges and repeated keys. */
export function resolve(root: Node, reader: Reader, saveMemory = false): Resolution {
  const resolver: Resolver = { reader, problems: [], duplicates: [], aliased: new Map(), saveMemory };
  return { value: valueOf(root, resolver), problems: resolver.problems, duplicates: resolver.duplicates };
}

function refuse(node: Node, message: string, { problems }: Resolver): Value {
  problems.push({ code: 'invalid', at: node, message });
  return invalid(node);
}

function valueOf(node: Node, resolver: Resolver): Value {
  if (node.kind === 'alias') return node.target ? aliasedValue(node.target, resolver) : invalid(node);
  const { tag } = node;
  const { tags } = resolver.reader;
  if (tag === undefined) return untagged(node, resolver);
  if (tags === 'ansible' && (tag === '!vault' || tag === '!vault-encrypted')) {
    return { type: 'unknown', why: 'vault', text: node.kind === 'scalar' ? node.text : '', node };
  }
  if (tags === 'ansible' && tag === '!unsafe') {
    // Ansible types the scalar again, quoted or not.
    const value = node.kind === 'scalar' ? typed(node, resolver) : untagged(node, resolver);
    return mapScalars(value, (part) => (part.type === 'string' && !part.mark ? { ...part, mark: 'unsafe' } : part));
  }
  if (tags !== 'ignored' && !STANDARD_TAGS.test(tag)) {
    return refuse(node, 'The tag before this value is unknown. Text that starts with "!" needs quotes.', resolver);
  }
  return node.kind === 'scalar' ? taggedScalar(node, tag, resolver) : taggedCollection(node, tag, resolver);
}

function aliasedValue(target: Node, resolver: Resolver): Value {
  // The target's faults are reported where it is written.
  const value = resolver.aliased.get(target) ?? valueOf(target, { ...resolver, problems: [], duplicates: [] });
  resolver.aliased.set(target, value);
  return value;
}

function untagged(node: Exclude<Node, { kind: 'alias' }>, resolver: Resolver): Value {
  if (node.kind === 'mapping') return mappingValue(node, resolver);
  if (node.kind === 'sequence') return { type: 'list', items: node.items.map((item) => valueOf(item, resolver)), node };
  if (resolver.reader.templates && node.text.includes('{{')) {
    return { type: 'unknown', why: 'template', text: node.text, node };
  }
  return node.style === 'plain' ? typed(node, resolver) : stringValue(node.text, node);
}

function typed(node: Scalar, resolver: Resolver): Value {
  const value = resolver.reader.typing(node.text, node);
  if (value) return value;
  if (node.text === '=') return refuse(node, 'A bare "=" is not a value. Put it in quotes.', resolver);
  return refuse(node, 'This looks like a date, but no such date exists. Put it in quotes.', resolver);
}

function taggedScalar(node: Scalar, tag: string, resolver: Resolver): Value {
  if (!/^!!(?:int|float|bool|null|timestamp)$/.test(tag)) return stringValue(node.text, node);
  const value = typed(node, resolver);
  return tag === '!!float' && value.type === 'number' ? { ...value, float: true } : value;
}

function taggedCollection(node: Exclude<Node, { kind: 'alias' }>, tag: string, resolver: Resolver): Value {
  const value = untagged(node, resolver);
  if (tag !== '!!set' || value.type !== 'map') return value;
  return { type: 'list', items: [...value.entries.values()].map(({ key }) => key), node };
}

function mappingValue(node: Mapping, resolver: Resolver): Value {
  const entries = new Map<string, Entry>();
  let merged: Set<Entry> | undefined;
  for (const pair of node.pairs) {
    const value = valueOf(pair.value, resolver);
    if (isMergeKey(pair.key)) {
      for (const entry of mergedEntries(value, pair.value, resolver)) {
        merged ??= new Set();
        // The entry is deleted first, so that a mapping that is merged twice counts where it comes last.
        merged.delete(entry);
        merged.add(entry);
        if (resolver.reader.merge === 'in-order') entries.set(entry.name, entry);
      }
      continue;
    }
    const key = valueOf(pair.key, resolver);
    const name = nameOf(key);
    if (name === undefined) {
      refuse(pair.key, 'A list or mapping cannot be a key.', resolver);
      continue;
    }
    const lost = entries.get(name);
    const kept = { name, key, value };
    const isDuplicate = lost !== undefined && !merged?.has(lost) && lost.key.type === key.type;
    if (isDuplicate) resolver.duplicates.push({ name, lost, kept });
    entries.set(name, kept);
  }
  if (resolver.saveMemory && isSmallAndFlat(node)) return new OnDemandMap(node, resolver.reader);
  if (!merged || resolver.reader.merge === 'in-order') return { type: 'map', entries, node };
  return mapValue([...merged, ...entries.values()], node);
}

const isMergeKey = (key: Node): boolean => key.kind === 'scalar' && key.style === 'plain' && key.text === '<<';

function isSmallAndFlat({ tag, pairs }: Mapping): boolean {
  return tag === undefined && pairs.length < 32 && pairs.every(({ value }) => value.kind === 'scalar');
}

/** Of several merged mappings the first listed wins, so its entries come last and override the others. */
function mergedEntries(value: Value, node: Node, resolver: Resolver): Entry[] {
  const weakestFirst = value.type === 'list' ? listOf(value).toReversed() : [value];
  return weakestFirst.flatMap((part) => {
    if (part.type === 'map') return [...part.entries.values()];
    if (part.type !== 'unknown') refuse(node, 'Only mappings can be merged with "<<".', resolver);
    return [];
  });
}

function nameOf(key: Value): string | undefined {
  if (key.type === 'list' || key.type === 'map') return undefined;
  if (key.type === 'number' && key.float && Number.isInteger(key.value)) return key.value.toFixed(1);
  if (key.type === 'unknown') return key.text;
  return key.type === 'null' ? 'null' : String(key.value);
}
