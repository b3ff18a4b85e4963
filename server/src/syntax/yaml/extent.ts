import { LIMITS } from '../limits';
import { span, type Node } from '../tree';
import type { SyntaxProblem } from './problems';

/** How large a node is once its aliases are expanded. */
export interface Extent {
  readonly values: number;
  readonly levels: number;
}

/** A long string takes as much work as many values. A template is parsed, and so takes far more. */
const CHARACTERS_PER_VALUE = { plain: 64, template: 4 };

/** `known` holds the extents of the anchors so far, so that the work does not grow with the expansion. */
export function extentOf(node: Node, known: Map<Node, Extent>): Extent {
  if (node.kind === 'alias') return extentOfAnchor(node.target, known);
  if (node.kind === 'scalar') {
    const perValue = /\{[{%]/.test(node.text) ? CHARACTERS_PER_VALUE.template : CHARACTERS_PER_VALUE.plain;
    return { values: 1 + Math.floor(node.text.length / perValue), levels: 0 };
  }
  const parts = node.kind === 'sequence' ? node.items : node.pairs.flatMap(({ key, value }) => [key, value]);
  let values = 1;
  let levelsBelow = 0;
  for (const part of parts) {
    const extent = extentOf(part, known);
    values += extent.values;
    levelsBelow = Math.max(levelsBelow, extent.levels);
  }
  return { values, levels: levelsBelow + 1 };
}

export function extentOfAnchor(target: Node | undefined, known: Map<Node, Extent>): Extent {
  if (!target) return { values: 1, levels: 0 };
  const extent = known.get(target) ?? extentOf(target, known);
  known.set(target, extent);
  return extent;
}

/** The problem of a pod spec, a resource or a receptor configuration that is too large to be checked. */
export function manifestOverflow(root: Node): SyntaxProblem | undefined {
  if (extentOf(root, new Map()).values <= LIMITS.manifestValues) return undefined;
  const limit = LIMITS.manifestValues.toLocaleString('en');
  const message = `This document has more than ${limit} values, counting aliases and long strings by their size.`;
  return { code: 'limit', at: span(root.start, root.start + 1), message };
}
