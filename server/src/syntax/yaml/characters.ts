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
  // Only the first tab is reported, since a file that is indented with tabs would be underlined on every line.
  const problems = [firstControlCharacter(own, document.start), firstRefusedTab(text, own, document, rule)];
  return problems.filter((problem) => problem !== undefined);
}

function firstControlCharacter(documentText: string, documentStart: number): SyntaxProblem | undefined {
  const control = CONTROL.exec(documentText);
  if (!control) return undefined;
  const start = documentStart + control.index;
  return { code: 'invalid', at: span(start, start + 1), message: controlCharacterMessage(control[0]) };
}

function controlCharacterMessage(character: string): string {
  const name = `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  const fault = `YAML does not allow the control character ${name}.`;
  if (character !== '\0') return `${fault} Remove it.`;
  return `${fault} A line in UTF-16, as PowerShell's ">>" writes it, is full of them. Remove it.`;
}

function firstRefusedTab(
  text: string,
  documentText: string,
  document: YamlDocument,
  rule: TabRule,
): SyntaxProblem | undefined {
  if (!documentText.includes('\t')) return undefined;
  for (const tabs of documentText.matchAll(/\t+/g)) {
    const start = document.start + tabs.index;
    if (!isTabRefused(text, document.root, start, rule)) continue;
    const message = 'YAML does not allow a tab here. Use spaces.';
    return { code: 'tab', at: span(start, start + tabs[0].length), message };
  }
  return undefined;
}

function isTabRefused(text: string, root: Node | undefined, offset: number, rule: TabRule): boolean {
  const before = text.slice(lineStart(text, offset), offset);
  const isIndentation = /^(?: *-)* *$/.test(before) && before !== '---';
  if (rule === 'libyaml' && !isIndentation) return false;
  const enclosing = root ? nodesAt(root, offset).filter(({ start, end }) => start < offset && offset < end) : [];
  const innermost = enclosing.at(-1);
  if (innermost?.kind === 'scalar' && innermost.style !== 'plain') return false;
  if (rule === 'pyyaml') return !isInComment(text, root, offset);
  if (enclosing.some((node) => 'flow' in node && node.flow)) return false;
  const isPartOfValue = root !== undefined && before.trim() === '' && trailsPlainScalar(text, root, offset);
  return !isPartOfValue;
}

function isInComment(text: string, root: Node | undefined, offset: number): boolean {
  const start = lineStart(text, offset);
  const hashes = [...text.slice(start, offset).matchAll(/(?<![^\s"'\]}])#/g)];
  return hashes.some(({ index }) => {
    const node = root && nodesAt(root, start + index).at(-1);
    const isInScalar = node?.kind === 'scalar' && node.end !== start + index;
    return !isInScalar;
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
