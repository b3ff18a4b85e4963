import { columnOf, lineEnd, lineStart } from '../lines';
import { nodesAt, span, type Node } from '../tree';
import type { YamlDocument } from './parse';
import type { SyntaxProblem } from './problems';

/** PyYAML refuses a tab wherever it separates. libyaml and its port go-yaml refuse one only where it indents. */
export type TabRule = 'pyyaml' | 'libyaml';

// eslint-disable-next-line no-control-regex
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;

/** Tabs and control characters that the real reader refuses, although `yaml` takes them. */
export function refusedCharacters(text: string, document: YamlDocument, rule: TabRule): SyntaxProblem[] {
  const own = text.slice(document.start, document.end);
  const problems: SyntaxProblem[] = [];
  const control = CONTROL.exec(own);
  if (control) {
    const start = document.start + control.index;
    const name = `U+${control[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
    const hint = control[0] === '\0' ? ` A line in UTF-16, as PowerShell's ">>" writes it, is full of them.` : '';
    const message = `YAML does not allow the control character ${name}.${hint} Remove it.`;
    problems.push({ code: 'invalid', at: span(start, start + 1), message });
  }
  for (const tabs of own.includes('\t') ? own.matchAll(/\t+/g) : []) {
    const start = document.start + tabs.index;
    if (!isRefused(text, document.root, start, rule)) continue;
    const message = 'YAML does not allow a tab here. Use spaces.';
    problems.push({ code: 'tab', at: span(start, start + tabs[0].length), message });
    // One is enough to void the file, and a file indented with tabs would be underlined on every line.
    break;
  }
  return problems;
}

function isRefused(text: string, root: Node | undefined, offset: number, rule: TabRule): boolean {
  const before = text.slice(lineStart(text, offset), offset);
  const indents = /^(?: *-)* *$/.test(before) && before !== '---';
  if (rule === 'libyaml' && !indents) return false;
  const chain = root ? nodesAt(root, offset).filter(({ start, end }) => start < offset && offset < end) : [];
  const inner = chain.at(-1);
  if (inner?.kind === 'scalar' && inner.style !== 'plain') return false;
  if (rule === 'pyyaml') return !isInComment(text, root, offset);
  if (chain.some((node) => 'flow' in node && node.flow)) return false;
  return !(root && before.trim() === '' && trailsPlainScalar(text, root, offset));
}

function isInComment(text: string, root: Node | undefined, offset: number): boolean {
  const start = lineStart(text, offset);
  return [...text.slice(start, offset).matchAll(/(?<![^\s"'\]}])#/g)].some(({ index }) => {
    const node = root && nodesAt(root, start + index).at(-1);
    return node?.kind !== 'scalar' || node.end === start + index;
  });
}

/** libyaml reads the white space after a plain value as part of it, tabs too, if they lie right of its key. */
function trailsPlainScalar(text: string, root: Node, offset: number): boolean {
  const end = text.slice(0, offset).trimEnd().length;
  const [parent, node] = nodesAt(root, end - 1).slice(-2);
  if (!parent || node?.kind !== 'scalar' || node.style !== 'plain' || node.start === node.end) return false;
  const isValue = node.end > offset || text.slice(node.end, lineEnd(text, node.end)).trim() === '';
  return isValue && columnOf(text, offset) > columnOf(text, parent.start);
}
