import { cached, embedString, inFile, templatedYamlOf, uniqueBy, type Project, type Source } from '../../core';
import { parseIni, span, textOf, walk, type Mapping, type Node, type Pair, type Span } from '../../syntax';
import type { EditMap } from './edit-map';

/** The tree of a file, or of a document that one of its strings holds. */
export interface DocumentTree {
  readonly source: Source;
  readonly root: Node;
}

export function treesOf(project: Project, path: string): DocumentTree[] {
  const documents = project.documents(path);
  const [first] = documents;
  if (!first) return [];
  const { format, source: file } = first;
  if (format.guide?.(file, project)?.ini) return [{ source: file, root: parseIni(file.text) }];

  const own = yamlTreesOf(file);
  // A document that is written as a mapping is part of the file's own tree.
  const embedded = documents.map(({ source }) => source).filter(({ embedding }) => embedding?.node.kind === 'scalar');
  const inStrings = [...embedded, ...own.flatMap(multilineStringsOf)];
  const distinct = uniqueBy(inStrings, (source) => inFile({ source, at: span(0, 0) }).at.start);
  return [...own, ...distinct.flatMap(yamlTreesOf)];
}

function yamlTreesOf(source: Source): DocumentTree[] {
  return templatedYamlOf(source).documents.flatMap(({ root }) => (root ? [{ source, root }] : []));
}

/** Rules also look into strings that are no format's document, such as the operator's `tolerations`. */
function multilineStringsOf({ source, root }: DocumentTree): Source[] {
  const strings: Source[] = [];
  walk(root, (node) => {
    if (node.kind === 'scalar' && node.text.includes('\n')) strings.push(embedString(source, node));
  });
  return strings;
}

/**
 * The places, as offsets in the old text, where edits did more than change the values that they stand on: another
 * value is gone, differs or is under another key, an alias gives something else, or a key now overrides another.
 */
export function sideEffects(before: readonly DocumentTree[], after: readonly DocumentTree[], edits: EditMap): number[] {
  const oldMark: Mark = (offset) => edits.oldMark(offset);
  const newMark: Mark = (offset) => edits.newMark(offset);

  const kept = new Set<string>();
  for (const tree of after) {
    visitValues(tree, undefined, (value) => kept.add(describeValue(value, newMark)));
  }
  const changed: number[] = [];
  for (const tree of before) {
    visitValues(tree, edits, (value) => {
      if (!kept.has(describeValue(value, oldMark))) changed.push(value.written.end);
    });
  }

  const oldOverrides = new Set(before.flatMap(overridingKeys).map(oldMark));
  const newOverrides = after.flatMap(overridingKeys).map(newMark);
  return [...changed, ...newOverrides.filter((mark) => !oldOverrides.has(mark))];
}

type Mark = (offset: number) => number;

/** A scalar, a key or an alias. Its places are in the file on disk. */
interface PlacedValue {
  readonly at: Span;
  /** For an alias, the anchored value. */
  readonly written: Span;
  /** The key that it stands under. */
  readonly owner: Span | undefined;
  readonly content: string;
}

function describeValue({ at, owner, content }: PlacedValue, mark: Mark): string {
  return `${mark(at.start)} ${owner ? mark(owner.start) : 'top'} ${content}`;
}

/** Visits each scalar, key and alias of a tree, except those that `edits` are meant to change. */
function visitValues(
  { source, root }: DocumentTree,
  edits: EditMap | undefined,
  visit: (value: PlacedValue) => void,
): void {
  if (edits && isStyleEdited(source, edits)) return;
  const placed = (at: Span): Span => inFile({ source, at }).at;

  // An edit between a key and its value, such as an added "|", is about that whole value.
  const isValueNamed = ({ key, value }: Pair): boolean => {
    const gap = placed(span(key.end, value.start));
    const edit = edits?.touching(span(gap.start + 1, gap.end));
    return edit !== undefined && edit.start > gap.start && edit.end < gap.end;
  };

  const descend = (node: Node, owner: Span | undefined): void => {
    if (node.kind === 'sequence') {
      for (const item of node.items) descend(item, owner);
    } else if (node.kind === 'mapping') {
      for (const pair of node.pairs) {
        descend(pair.key, owner);
        if (!isValueNamed(pair)) descend(pair.value, placed(pair.key));
      }
    } else if (node.end > node.start) {
      const at = placed(node);
      if (edits?.touching(at)) return;
      if (node.kind === 'alias' && node.target) {
        visit({ at, written: placed(node.target), owner, content: anchoredContent(node.target) });
      } else {
        visit({ at, written: at, owner, content: contentOf(node) });
      }
    }
  };
  descend(root, undefined);
}

/** An edit to the sign that opens a string, such as ">" to "|", is about the whole document inside it. */
function isStyleEdited({ embedding }: Source, edits: EditMap): boolean {
  if (embedding?.node.kind !== 'scalar') return false;
  const { start } = inFile({ source: embedding.host, at: embedding.node }).at;
  return edits.touching(span(start, start)) !== undefined;
}

/** All that a reader takes from a node, without its layout. An alias inside it is compared where it stands. */
function contentOf(node: Node): string {
  switch (node.kind) {
    case 'alias':
      return '*';
    case 'scalar':
      return `${node.tag ?? ''} ${node.style} ${JSON.stringify(node.text)}`;
    case 'sequence':
      return `[${node.items.map(contentOf).join()}]`;
    case 'mapping':
      return `{${node.pairs.map(({ key, value }) => `${contentOf(key)}:${contentOf(value)}`).join()}}`;
  }
}

const anchoredContent = cached(contentOf);

const MERGE_KEY = '<<';

/** The offsets of the keys that repeat an earlier key of their mapping, or one that is merged into it. */
function overridingKeys({ source, root }: DocumentTree): number[] {
  const offsets: number[] = [];
  walk(root, (node) => {
    if (node.kind !== 'mapping') return;
    const names = mergedNames(node);
    for (const { key } of node.pairs) {
      const name = textOf(key);
      if (name === undefined) continue;
      if (names.has(name)) offsets.push(inFile({ source, at: key }).at.start);
      names.add(name);
    }
  });
  return offsets;
}

function mergedNames(mapping: Mapping): Set<string> {
  const merges = mapping.pairs.filter(({ key }) => textOf(key) === MERGE_KEY);
  return new Set(merges.flatMap(({ value }) => namesIn(value)));
}

const namesIn: (node: Node) => readonly string[] = cached((node) => {
  if (node.kind === 'alias') return node.target ? namesIn(node.target) : [];
  if (node.kind === 'sequence') return node.items.flatMap(namesIn);
  if (node.kind === 'scalar') return [];
  const own = node.pairs.flatMap(({ key }) => textOf(key) ?? []).filter((name) => name !== MERGE_KEY);
  return [...mergedNames(node), ...own];
});
