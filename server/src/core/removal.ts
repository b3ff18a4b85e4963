import {
  columnOf,
  lineEnd,
  lineStart,
  nextLineStart,
  slice,
  span,
  walk,
  type Mapping,
  type Node,
  type Sequence,
  type Span,
} from '../syntax';
import { itemSpan } from './edits';
import type { Edit } from './rule';
import { cached, templatedYamlOf, type Source } from './source';

// A removal keeps the comments of what it removes, since only their author knows whether they still matter.

/** Removes the lines of `nodes`, which lie in `at`. Gives nothing if those lines hold more, as inside brackets. */
export function removeLines(text: string, at: Span, nodes: readonly Node[]): Edit | undefined {
  const start = lineStart(text, at.start);
  const end = lineEnd(text, at.end);
  const indent = text.slice(start, at.start);
  const rest = text.slice(at.end, end).trim();
  const isAlone = indent.trim() === '' && (rest === '' || rest.startsWith('#'));
  if (!isAlone) return undefined;
  const comments = commentsIn(text, span(at.start, end), nodes);
  return { at: span(start, nextLineStart(text, end)), text: comments.map((each) => `${indent}${each}\n`).join('') };
}

/** Removes an item of a block list. The last one leaves `[]`, since a key with nothing under it is a null. */
export function removeItem(source: Source, list: Node | undefined, item: Node | undefined): Edit | undefined {
  if (list?.kind !== 'sequence' || list.flow || !item || !list.items.includes(item)) return undefined;
  const emptied = list.items.length === 1 ? replaceBlock(source, list, '[]') : undefined;
  return emptied ?? removeLines(source.text, itemSpan(source.text, item), [item]);
}

/** Removes a key with its value. The last one leaves `{}`. */
export function removePair(source: Source, mapping: Node | undefined, key: Node | undefined): Edit | undefined {
  if (mapping?.kind !== 'mapping') return undefined;
  const { text } = source;
  const index = mapping.pairs.findIndex((pair) => pair.key === key);
  const pair = mapping.pairs[index];
  if (!pair) return undefined;
  const own = span(pair.key.start, pair.value.end);
  const nodes = [pair.key, pair.value];

  if (!mapping.flow) {
    const emptied = mapping.pairs.length === 1 ? replaceBlock(source, mapping, '{}') : undefined;
    const edit = emptied ?? removeLines(text, own, nodes);
    if (edit) return edit;
  }

  const cut = (at: Span, gap: string): Edit => {
    const indent = ' '.repeat(columnOf(text, own.start));
    const comments = commentsIn(text, at, nodes);
    return { at, text: comments.map((each) => `${gap}${each}\n${indent}`).join('') };
  };
  // Beside a dash or inside brackets, the next key moves up into its place.
  const next = mapping.pairs[index + 1];
  if (next) return cut(span(own.start, next.key.start), '');
  if (!mapping.flow) return undefined;
  const previous = mapping.pairs[index - 1];
  return cut(span(previous?.value.end ?? own.start, own.end), ' ');
}

/** Writes `value` on the line of a key, in place of the block below it. Gives nothing for a block that has no key. */
export function replaceBlock(source: Source, block: Mapping | Sequence, value: string): Edit | undefined {
  const { text } = source;
  const key = keysOfBlocks(source).get(block.start);
  const removal = removeLines(text, block, [block]);
  if (!key || !removal) return undefined;
  // An anchor and a comment may follow the colon.
  const [colon = ''] = text.slice(key.end, lineEnd(text, key.end)).split('#');
  const start = key.end + colon.trimEnd().length;
  return { at: span(start, removal.at.end), text: ` ${value}${text.slice(start, removal.at.start)}${removal.text}` };
}

/** The key of each block list and block mapping, by the block's offset. */
const keysOfBlocks = cached((source: Source): ReadonlyMap<number, Span> => {
  const keys = new Map<number, Span>();
  for (const { root } of templatedYamlOf(source).documents) {
    if (!root) continue;
    walk(root, (node) => {
      if (node.kind !== 'mapping') return;
      for (const { key, value } of node.pairs) {
        if ('flow' in value && !value.flow) keys.set(value.start, key);
      }
    });
  }
  return keys;
});

/** The comments in a stretch of YAML. `nodes` must be all the nodes in it, since a "#" in a scalar is no comment. */
function commentsIn(text: string, at: Span, nodes: readonly Node[]): string[] {
  const gaps: Span[] = [];
  let start = at.start;
  for (const root of nodes) {
    walk(root, (node) => {
      if (node.kind !== 'scalar' || node.start === node.end) return;
      // The line of a "|" or ">" can end in a comment.
      const isBlock = node.style === 'literal' || node.style === 'folded';
      gaps.push(span(start, isBlock ? lineEnd(text, node.start) : node.start));
      start = node.end;
    });
  }
  gaps.push(span(start, at.end));
  return gaps.flatMap((gap) => slice(text, gap).match(/#.*/g) ?? []);
}
