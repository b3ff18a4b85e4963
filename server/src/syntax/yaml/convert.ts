import { CST, isAlias, isMap, isPair, isScalar, type Pair as YamlPair, type ParsedNode } from 'yaml';
import { LIMITS } from '../limits';
import {
  itemsOf,
  pairsOf,
  plainScalar,
  scalar,
  span,
  type Mapping,
  type Node,
  type Pair,
  type Scalar,
  type ScalarStyle,
  type Sequence,
  type Span,
} from '../tree';
import type { SyntaxProblem } from './problems';
import { shared } from '..';

export const OPTIONS = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, resolveKnownTags: false } as const;

/** Some entries of a block collection, parsed on their own. */
export interface Run {
  /** Where it was last put, so that the nodes above an edit are shared with the version before. */
  node: Mapping | Sequence;
  readonly size: number;
  readonly hasAliases: boolean;
}

/** Where the parser was shown a stand-in for a run. */
export interface Hole extends Span {
  readonly run: Run;
}

/** What one document's conversion reads and collects. */
export interface Conversion {
  /** The user's text, and the same-length text that was parsed. */
  readonly original: string;
  readonly parsed: string;
  readonly problems: SyntaxProblem[];
  /** Quoted strings and flow collections that stand directly in block context. */
  readonly delimited: Span[];
  readonly templates: { start: number; inFlow: boolean }[];
  readonly repeatedAnchors: Span[];
  readonly anchors: Map<string, { node: Node; size: number }>;
  /** Nodes so far, and how many of them came through aliases. */
  size: number;
  aliased: number;
  /** One copy of each text, since a long file repeats its keys. */
  readonly texts: Map<string, string>;
  readonly holes: ReadonlyMap<number, Hole>;
  /** Those whose stand-in proved to be an entry of a block collection. */
  readonly filled: Hole[];
}

export function newConversion(original: string, parsed: string, holes = new Map<number, Hole>()): Conversion {
  const lists = { problems: [], delimited: [], templates: [], repeatedAnchors: [], filled: [] };
  return { original, parsed, holes, ...lists, anchors: new Map(), texts: new Map(), size: 0, aliased: 0 };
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

export function convert(node: ParsedNode, state: Conversion, depth = 0, inFlow = false): Node {
  const [start, end] = node.range;
  if (depth > LIMITS.nesting) throw new LimitExceeded(span(start, start + 1), tooDeep);
  if (isAlias(node)) return convertAlias(node.source, span(start, end), state);
  const sizeBefore = state.size++;
  const result = isScalar(node) ? convertScalar(node, state) : convertCollection(node, state, depth, inFlow);
  if (!inFlow && isDelimited(result)) state.delimited.push(result);
  if (node.anchor !== undefined) {
    if (state.anchors.has(node.anchor)) {
      const at = state.parsed.lastIndexOf(`&${node.anchor}`, start);
      state.repeatedAnchors.push(span(at, at + node.anchor.length + 1));
    }
    state.anchors.set(node.anchor, { node: result, size: state.size - sizeBefore });
  }
  return result;
}

const isDelimited = (node: Node): boolean =>
  node.kind === 'scalar' ? node.style === 'single' || node.style === 'double' : node.kind !== 'alias' && node.flow;

export const tooDeep = `Values are nested more than ${LIMITS.nesting} levels deep.`;

export const tooMany = (at: number): LimitExceeded =>
  new LimitExceeded(
    span(at, at + 1),
    `The file has more than ${LIMITS.yamlNodes.toLocaleString('en')} keys and values.`,
  );

function convertAlias(name: string, at: Span, state: Conversion): Node {
  const anchor = state.anchors.get(name);
  if (anchor) {
    state.size += anchor.size;
    state.aliased += anchor.size;
  } else {
    const message = 'No anchor of this name is defined above. Text that starts with "*" needs quotes.';
    state.problems.push({ code: 'invalid', at, message });
  }
  if (state.aliased > LIMITS.aliasExpansion) {
    throw new LimitExceeded(at, `Aliases expand to more than ${LIMITS.aliasExpansion.toLocaleString('en')} values.`);
  }
  return { kind: 'alias', ...at, target: anchor?.node };
}

function convertScalar(node: Extract<ParsedNode, { value: unknown }>, state: Conversion): Scalar {
  const { original, parsed } = state;
  const style: ScalarStyle = STYLES[node.type ?? 'PLAIN'];
  const start = node.range[0];
  let end = node.range[1];
  let text = node.source;
  if (style === 'literal' || style === 'folded') {
    end = start + parsed.slice(start, end).trimEnd().length;
  } else {
    const source = original === parsed ? undefined : original.slice(start, end);
    if (source !== undefined && source !== parsed.slice(start, end)) {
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
  const next = (item: ParsedNode): Node => convert(item, state, depth + 1, inFlow || flow);
  const pair = ({ key, value }: YamlPair<ParsedNode, ParsedNode | null>): Pair => {
    const converted = next(key);
    return { key: converted, value: value ? next(value) : plainScalar('', converted.end) };
  };
  const mayFill = !inFlow && !flow && state.holes.size > 0 && depth < LIMITS.nesting / 2;
  if (isMap(node)) {
    const pairs = mayFill
      ? node.items.flatMap((item) => pairsIn(fill(item.key.range[0], 'mapping', state)) ?? pair(item))
      : node.items.map(pair);
    return { kind: 'mapping', start, end: flow ? flowEnd : (pairs.at(-1)?.value.end ?? start), pairs, flow, tag };
  }
  const element = (item: unknown): Node => {
    if (!isPair(item)) return next(item as ParsedNode);
    const only = pair(item as YamlPair<ParsedNode, ParsedNode | null>);
    return { kind: 'mapping', start: only.key.start, end: only.value.end, pairs: [only], flow, tag: undefined };
  };
  const standsFor = (item: ParsedNode): Node | undefined =>
    isScalar(item) ? fill(item.range[0] - '- '.length, 'sequence', state) : undefined;
  const items = mayFill
    ? node.items.flatMap((item) => itemsIn(standsFor(item)) ?? element(item))
    : node.items.map(element);
  return { kind: 'sequence', start, end: flow ? flowEnd : (items.at(-1)?.end ?? start), items, flow, tag };
}

const pairsIn = (node: Node | undefined): readonly Pair[] | undefined => node && pairsOf(node);
const itemsIn = (node: Node | undefined): readonly Node[] | undefined => node && itemsOf(node);

/** The run whose stand-in starts here, in its place. */
function fill(start: number, kind: Node['kind'], state: Conversion): Node | undefined {
  const hole = state.holes.get(start);
  if (hole?.run.node.kind !== kind) return undefined;
  const { run } = hole;
  state.filled.push(hole);
  state.size += run.size;
  if (run.hasAliases || run.node.start !== start) run.node = moved(run.node, start - run.node.start, state);
  return run.node;
}

/** A copy at another offset, with its aliases tied to the anchors above that. */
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
