import { lineEnd, lineStart } from '../lines';
import { nodesAt, type Scalar } from '../tree';
import type { YamlFile } from './parse';

/** The scalar whose own text holds an offset. The rest of the line after a `|` or `>` is not yet its text. */
export function scalarAt({ text, documents }: YamlFile, offset: number): Scalar | undefined {
  const root = documents.findLast(({ start }) => start <= offset)?.root;
  const node = root && nodesAt(root, offset).at(-1);
  if (node?.kind !== 'scalar' || offset >= node.end) return undefined;
  const isBlock = node.style === 'literal' || node.style === 'folded';
  return isBlock && offset <= lineEnd(text, node.start) ? undefined : node;
}

/** Whether an offset lies in a comment. A `#` in a string starts none. */
export function isInYamlComment(yaml: YamlFile, offset: number): boolean {
  const start = lineStart(yaml.text, offset);
  const signs = yaml.text.slice(start, offset + 1).matchAll(/#/g);
  return [...signs].some(({ index }) => !scalarAt(yaml, start + index));
}
