import { nodesAt, slice, span, type Node } from '../syntax';
import { addItem, insert } from './edits';
import { removeItem } from './removal';
import type { Edit } from './rule';
import { templatedYamlOf, type Place, type Source } from './source';

/** Adds an item to a list of either style. `inline` is the item for a list in brackets, and `block` for any other. */
export function addListItem(source: Source, list: Node | undefined, inline: string, block = inline): Edit | undefined {
  if (list?.kind !== 'sequence') return undefined;
  if (!list.flow) return addItem(source.text, list, block);
  const last = list.items.at(-1);
  return last ? insert(last.end, `, ${inline}`) : insert(list.start + 1, inline);
}

/** Removes an item from a list of either style. Between brackets, it gives nothing where a comment would go too. */
export function removeListItem(source: Source, list: Node | undefined, item: Node | undefined): Edit | undefined {
  if (list?.kind !== 'sequence' || !item) return undefined;
  if (!list.flow) return removeItem(source, list, item);
  const index = list.items.indexOf(item);
  if (index < 0) return undefined;
  const next = list.items[index + 1];
  const previous = list.items[index - 1];
  let at = span(list.start + 1, list.end - 1);
  if (next) at = span(item.start, next.start);
  else if (previous) at = span(previous.end, item.end);
  return slice(source.text, at).includes('#') ? undefined : { at, text: '' };
}

/** The YAML nodes around a place, outermost first. */
export function nodesAround({ source, at }: Place): Node[] {
  return templatedYamlOf(source).documents.flatMap(({ root }) => (root ? nodesAt(root, at.start) : []));
}

/** Removes the scalar at a place from the list that holds it. */
export function removeListItemAt(place: Place): Edit | undefined {
  const around = nodesAround(place);
  return removeListItem(place.source, around.at(-2), around.at(-1));
}
