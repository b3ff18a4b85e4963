/** A stretch of text, in UTF-16 offsets. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type ScalarStyle = 'plain' | 'single' | 'double' | 'literal' | 'folded';

/** Untyped text. What `yes` or `0660` means is up to the file's reader: see `resolve`. */
export interface Scalar extends Span {
  readonly kind: 'scalar';
  /** The content, with quotes, escapes and folding resolved. */
  readonly text: string;
  readonly style: ScalarStyle;
  readonly tag: string | undefined;
}

export interface Pair {
  readonly key: Node;
  /** A missing value is an empty plain scalar. */
  readonly value: Node;
}

export interface Mapping extends Span {
  readonly kind: 'mapping';
  readonly pairs: readonly Pair[];
  readonly flow: boolean;
  readonly tag: string | undefined;
}

export interface Sequence extends Span {
  readonly kind: 'sequence';
  readonly items: readonly Node[];
  readonly flow: boolean;
  readonly tag: string | undefined;
}

export interface Alias extends Span {
  readonly kind: 'alias';
  readonly target: Node | undefined;
}

export type Node = Scalar | Mapping | Sequence | Alias;

export const span = (start: number, end: number): Span => ({ start, end });

export const contains = (outer: Span, offset: number): boolean => outer.start <= offset && offset <= outer.end;

export const overlaps = (a: Span, b: Span): boolean => a.start <= b.end && b.start <= a.end;

/**
 * Nearly every node of a large file is a plain scalar, so the fields that are the same in all of them are getters,
 * which take no memory. Never copy a node with `...`: that would lose the getters.
 */
class PlainScalar implements Scalar {
  constructor(
    readonly start: number,
    readonly end: number,
    readonly text: string,
  ) {}

  get kind(): 'scalar' {
    return 'scalar';
  }

  get style(): ScalarStyle {
    return 'plain';
  }

  get tag(): undefined {
    return undefined;
  }
}

export const plainScalar = (text: string, start: number, end = start + text.length): Scalar =>
  new PlainScalar(start, end, text);

export const scalar = (text: string, start: number, end: number, style: ScalarStyle, tag?: string): Scalar =>
  style === 'plain' && tag === undefined
    ? plainScalar(text, start, end)
    : { kind: 'scalar', start, end, text, style, tag };

/** Visits `root` and all below it, in the order of the text. Aliases are not followed. */
export function walk(root: Node, visit: (node: Node) => void): void {
  visit(root);
  if (root.kind === 'sequence') {
    for (const item of root.items) walk(item, visit);
  } else if (root.kind === 'mapping') {
    for (const { key, value } of root.pairs) {
      walk(key, visit);
      walk(value, visit);
    }
  }
}

/** The nodes that contain `offset`, outermost first. */
export function nodesAt(root: Node, offset: number): Node[] {
  const chain: Node[] = [];
  let node: Node | undefined = contains(root, offset) ? root : undefined;
  while (node) {
    chain.push(node);
    node = childAt(node, offset);
  }
  return chain;
}

function childAt(node: Node, offset: number): Node | undefined {
  if (node.kind === 'sequence') return node.items.findLast((item) => contains(item, offset));
  if (node.kind !== 'mapping') return undefined;
  const pair = node.pairs.findLast(({ key }) => key.start <= offset);
  return pair && [pair.key, pair.value].find((part) => contains(part, offset));
}

/** The value under `name`, for a quick look at a mapping. Merge keys are not applied. */
export function child(node: Node | undefined, name: string): Node | undefined {
  if (node?.kind !== 'mapping') return undefined;
  const value = node.pairs.findLast(({ key }) => textOf(key) === name)?.value;
  return value?.kind === 'alias' ? value.target : value;
}

export const textOf = (node: Node | undefined): string | undefined => (node?.kind === 'scalar' ? node.text : undefined);

export const itemsOf = (node: Node | undefined): readonly Node[] => (node?.kind === 'sequence' ? node.items : []);

export const pairsOf = (node: Node | undefined): readonly Pair[] => (node?.kind === 'mapping' ? node.pairs : []);

/** Gives an equal string from `texts` if there is one, so that a repeated key is held in memory only once. */
export function shared(texts: Map<string, string>, text: string): string {
  const old = texts.get(text);
  if (old === undefined && texts.size < 4096) texts.set(text, text);
  return old ?? text;
}
