import { CST, isAlias, isMap, isPair, isScalar, type Pair as YamlPair, type ParsedNode } from 'yaml';
import { LIMITS } from '../limits';
import {
  itemsOf,
  pairsOf,
  plainScalar,
  scalar,
  shared,
  span,
  type Mapping,
  type Node,
  type Pair,
  type Scalar,
  type ScalarStyle,
  type Sequence,
  type Span,
} from '../tree';
import { extentOfAnchor, type Extent } from './extent';
import type { SyntaxProblem } from './problems';

export const OPTIONS = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, resolveKnownTags: false } as const;

/** Some entries of a block collection, parsed on their own. */
export interface Run {
  /** The nodes keep the offsets of their last use, so that a run above an edit needs no copy. */
  node: Mapping | Sequence;
  readonly size: number;
  readonly hasAliases: boolean;
}

/** The place where the parser was shown one short entry instead of a run. */
export interface StandIn extends Span {
  readonly run: Run;
}

/** What one document's conversion reads and collects. */
export interface Conversion {
  /** The user's text. */
  readonly original: string;
  /** The same text with patches applied. It has the same length, so every offset is true of both. */
  readonly parsed: string;
  readonly problems: SyntaxProblem[];
  /** Quoted strings and flow collections that stand directly in block context. */
  readonly delimited: Span[];
  readonly templates: { start: number; inFlow: boolean }[];
  readonly repeatedAnchors: Span[];
  readonly anchors: Map<string, Node>;
  readonly anchorExtents: Map<Node, Extent>;
  /** The number of nodes so far. */
  size: number;
  /** How many values aliases add to those. */
  aliased: number;
  /** One copy of each text, since a long file repeats its keys. */
  readonly texts: Map<string, string>;
  readonly standIns: ReadonlyMap<number, StandIn>;
  /** The stand-ins that the parser took for an entry of a block collection. */
  readonly filled: StandIn[];
}

export function newConversion(original: string, parsed: string, standIns = new Map<number, StandIn>()): Conversion {
  return {
    original,
    parsed,
    problems: [],
    delimited: [],
    templates: [],
    repeatedAnchors: [],
    anchors: new Map(),
    anchorExtents: new Map(),
    size: 0,
    aliased: 0,
    texts: new Map(),
    standIns,
    filled: [],
  };
}

export class LimitExceeded extends Error {
  constructor(
    readonly at: Span,
    message: string,
  ) {
    super(message);
  }
}

const STYLES = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_LITERAL: 'literal',
  BLOCK_FOLDED: 'folded',
} as const;
const TOKEN_TYPES = { plain: 'scalar', single: 'single-quoted-scalar', double: 'double-quoted-scalar' } as const;

const shortTag = (tag: string | undefined): string | undefined => tag?.replace('tag:yaml.org,2002:', '!!');

/** Turns a node of the `yaml` package into one of ours. */
export function convert(node: ParsedNode, state: Conversion, depth = 0, inFlow = false): Node {
  const [start, end] = node.range;
  if (depth > LIMITS.nesting) throw new LimitExceeded(span(start, start + 1), tooDeep);
  if (isAlias(node)) return convertAlias(node.source, span(start, end), state);
  state.size++;
  const result = isScalar(node) ? convertScalar(node, state) : convertCollection(node, state, depth, inFlow);
  if (!inFlow && isDelimited(result)) state.delimited.push(result);
  if (node.anchor !== undefined) {
    if (state.anchors.has(node.anchor)) {
      const at = state.parsed.lastIndexOf(`&${node.anchor}`, start);
      state.repeatedAnchors.push(span(at, at + node.anchor.length + 1));
    }
    state.anchors.set(node.anchor, result);
  }
  return result;
}

function isDelimited(node: Node): boolean {
  if (node.kind === 'scalar') return node.style === 'single' || node.style === 'double';
  return node.kind !== 'alias' && node.flow;
}

export const tooDeep = `Values are nested more than ${LIMITS.nesting} levels deep.`;

export const tooMany = (at: number): LimitExceeded =>
  new LimitExceeded(
    span(at, at + 1),
    `The file has more than ${LIMITS.yamlNodes.toLocaleString('en')} keys and values.`,
  );

export const tooManyEntries = (at: number): LimitExceeded =>
  new LimitExceeded(
    span(at, at + 1),
    `A mapping or list has more than ${LIMITS.collectionEntries.toLocaleString('en')} entries.`,
  );

function convertAlias(name: string, at: Span, state: Conversion): Node {
  const target = state.anchors.get(name);
  if (!target) {
    const message = 'No anchor of this name is defined above. Text that starts with "*" needs quotes.';
    state.problems.push({ code: 'invalid', at, message });
    return { kind: 'alias', ...at, target };
  }
  const { values, levels } = extentOfAnchor(target, state.anchorExtents);
  state.aliased += values;
  if (state.aliased <= LIMITS.aliasExpansion && levels <= LIMITS.nesting) return { kind: 'alias', ...at, target };

  // The alias is left empty and the rest of the tree is kept, so that the file is still recognised.
  const tooLarge = `Aliases expand to more than ${LIMITS.aliasExpansion.toLocaleString('en')} values.`;
  const message = levels > LIMITS.nesting ? tooDeep : tooLarge;
  if (state.problems[0]?.code !== 'limit') state.problems.unshift({ code: 'limit', at, message });
  return { kind: 'alias', ...at, target: undefined };
}

function convertScalar(node: Extract<ParsedNode, { value: unknown }>, state: Conversion): Scalar {
  const { original, parsed } = state;
  const style: ScalarStyle = STYLES[node.type ?? 'PLAIN'];
  const start = node.range[0];
  let end = node.range[1];
  let text = node.source;
  if (style === 'literal' || style === 'folded') {
    end = start + parsed.slice(start, end).trimEnd().length;
  } else if (original !== parsed) {
    // A patch may have changed this scalar, and the tree must hold what the user wrote.
    const source = original.slice(start, end);
    if (source !== parsed.slice(start, end)) {
      const token = { type: TOKEN_TYPES[style], offset: start, indent: 0, source };
      text = CST.resolveAsScalar(token, false, () => undefined).value;
    }
  }
  return scalar(shared(state.texts, text), start, end, style, shortTag(node.tag));
}

function convertCollection(
  node: Extract<ParsedNode, { items: unknown }>,
  state: Conversion,
  depth: number,
  inFlow: boolean,
): Node {
  const [start, flowEnd] = node.range;
  const flow = node.flow === true;
  const tag = shortTag(node.tag);
  if (flow && state.parsed.startsWith('{{', start)) state.templates.push({ start, inFlow });
  const convertChild = (item: ParsedNode): Node => convert(item, state, depth + 1, inFlow || flow);
  const convertPair = ({ key, value }: YamlPair<ParsedNode, ParsedNode | null>): Pair => {
    const convertedKey = convertChild(key);
    return { key: convertedKey, value: value ? convertChild(value) : plainScalar('', convertedKey.end) };
  };
  // A run may itself nest half as deep as the limit allows.
  const mayHoldRuns = !inFlow && !flow && state.standIns.size > 0 && depth < LIMITS.nesting / 2;
  if (isMap(node)) {
    const pairs = mayHoldRuns
      ? node.items.flatMap((item) => pairsOfRun(item.key, state) ?? convertPair(item))
      : node.items.map(convertPair);
    return { kind: 'mapping', start, end: flow ? flowEnd : (pairs.at(-1)?.value.end ?? start), pairs, flow, tag };
  }
  const convertItem = (item: unknown): Node => {
    if (!isPair(item)) return convertChild(item as ParsedNode);
    // In `[a: 1]` the item is a mapping of one pair.
    const only = convertPair(item as YamlPair<ParsedNode, ParsedNode | null>);
    return { kind: 'mapping', start: only.key.start, end: only.value.end, pairs: [only], flow, tag: undefined };
  };
  const items = mayHoldRuns
    ? node.items.flatMap((item) => itemsOfRun(item, state) ?? convertItem(item))
    : node.items.map(convertItem);
  return { kind: 'sequence', start, end: flow ? flowEnd : (items.at(-1)?.end ?? start), items, flow, tag };
}

/** The pairs of the run that this key stands in for, if it is a stand-in. */
function pairsOfRun(key: ParsedNode, state: Conversion): readonly Pair[] | undefined {
  const run = placeRun(key.range[0], 'mapping', state);
  return run && pairsOf(run);
}

/** The items of the run that this item stands in for, if it is a stand-in. */
function itemsOfRun(item: ParsedNode, state: Conversion): readonly Node[] | undefined {
  if (!isScalar(item)) return undefined;
  const run = placeRun(item.range[0] - '- '.length, 'sequence', state);
  return run && itemsOf(run);
}

/** Gives the nodes of the run whose stand-in starts at `start`, moved to that offset. */
function placeRun(start: number, kind: Node['kind'], state: Conversion): Node | undefined {
  const standIn = state.standIns.get(start);
  if (standIn?.run.node.kind !== kind) return undefined;
  const { run } = standIn;
  state.filled.push(standIn);
  state.size += run.size;
  if (run.hasAliases || run.node.start !== start) run.node = moved(run.node, start - run.node.start, state);
  return run.node;
}

/** A copy at another offset. Its aliases point to the anchors that are defined above its new place. */
function moved<T extends Node>(node: T, by: number, state: Conversion): T;
function moved(node: Node, by: number, state: Conversion): Node {
  const start = node.start + by;
  const end = node.end + by;
  switch (node.kind) {
    case 'scalar':
      return scalar(node.text, start, end, node.style, node.tag);
    case 'alias':
      return convertAlias(state.parsed.slice(start + 1, end), span(start, end), state);
    case 'mapping': {
      const pairs = node.pairs.map(({ key, value }) => ({
        key: moved(key, by, state),
        value: moved(value, by, state),
      }));
      return { kind: 'mapping', start, end, pairs, flow: node.flow, tag: node.tag };
    }
    case 'sequence': {
      const items = node.items.map((item) => moved(item, by, state));
      return { kind: 'sequence', start, end, items, flow: node.flow, tag: node.tag };
    }
  }
}
