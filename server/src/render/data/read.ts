import { cached, embedString, templatedYamlOf, type Place, type Source } from '../../core';
import {
  goTyping,
  goYaml2,
  goYaml3,
  loadDocument,
  span,
  type DuplicateKey,
  type ListValue,
  type MapValue,
  type Node,
  type Reader,
  type SyntaxProblem,
  type Value,
} from '../../syntax';
import { unknownLeaf, type Data, type DataList, type DataMap, type Field, type Leaf } from './data';

/** A text as one tool reads it. */
export interface Reading {
  /** The documents that are not empty. Where there are problems, these are only a guess. */
  readonly documents: readonly Data[];
  readonly problems: readonly SyntaxProblem[];
  readonly duplicates: readonly DuplicateKey[];
}

function readWith(reader: Reader): (source: Source) => Reading {
  return cached((source) => {
    const yaml = templatedYamlOf(source);
    const loaded = yaml.documents.map((document) => loadDocument(yaml, document, reader));
    return {
      documents: loaded.filter(({ value }) => value.type !== 'null').map(({ value }) => dataOf(source, value)),
      problems: loaded.flatMap(({ problems }) => problems),
      duplicates: loaded.flatMap(({ duplicates }) => duplicates),
    };
  });
}

/** Kustomize reads resources so. A bare `yes` is text. */
export const readAsYaml12: (source: Source) => Reading = readWith(goYaml3);

/** Helm and the cluster read so, and Kustomize its own settings. A bare `yes` is a boolean. */
export const readAsYaml11: (source: Source) => Reading = readWith(goYaml2);

const placeOf = (source: Source, { node }: Value): Place => ({ source, at: node ?? span(0, 0) });

function dataOf(source: Source, value: Value): Data {
  if (value.type === 'map') return mapOf(source, value);
  return value.type === 'list' ? listOf(source, value) : leafOf(source, value);
}

/** How SOPS writes a value that it has encrypted. */
const ENCRYPTED = 'ENC[';

function leafOf(source: Source, value: Value): Leaf {
  const { node } = value;
  const from = placeOf(source, value);
  if (value.type === 'unknown' || node?.kind !== 'scalar' || node.text.startsWith(ENCRYPTED)) return unknownLeaf(from);
  const type = value.type === 'string' || value.type === 'null' ? value.type : 'bare';
  const isQuoted = node.style !== 'plain';
  // The result is read as the cluster reads it, which would take this text for a boolean.
  const wouldChangeType = type === 'string' && !isQuoted && goTyping(node.text).type !== 'string';
  return { kind: 'leaf', type, text: node.text, isQuoted, from, node, isIntact: !wouldChangeType };
}

/** An alias is no intact text, since its anchor may be left behind. */
const standsAt = (data: Data, node: Node | undefined): boolean => data.isIntact === true && data.node === node;

function listOf(source: Source, value: ListValue): DataList {
  const { node } = value;
  const items = value.items.map((item) => dataOf(source, item));
  const isIntact = node?.kind === 'sequence' && items.every((item, index) => standsAt(item, node.items[index]));
  return { kind: 'list', items, from: placeOf(source, value), node, isIntact };
}

function mapOf(source: Source, value: MapValue): DataMap {
  const node = value.node?.kind === 'mapping' ? value.node : undefined;
  const pairs = new Map(node?.pairs.map((pair) => [pair.key, pair]));
  const fields = new Map<string, Field>();
  let isIntact = pairs.size === value.entries.size;
  for (const { name, key, value: inner } of value.entries.values()) {
    const pair = key.node && pairs.get(key.node);
    const data = dataOf(source, inner);
    isIntact &&= standsAt(data, pair?.value);
    fields.set(name, { key: placeOf(source, key), pair: node?.flow ? undefined : pair, value: data });
  }
  return { kind: 'map', fields, from: placeOf(source, value), node, isIntact };
}

const stringsOf = cached<Source, Map<Node, Source>>(() => new Map());

/** The document that a string holds. Nothing if no file has the string as it is. */
export function sourceIn(leaf: Leaf | undefined): Source | undefined {
  if (leaf?.type !== 'string' || leaf.node?.kind !== 'scalar') return undefined;
  const known = stringsOf(leaf.from.source);
  const source = known.get(leaf.node) ?? embedString(leaf.from.source, leaf.node);
  known.set(leaf.node, source);
  return source;
}
