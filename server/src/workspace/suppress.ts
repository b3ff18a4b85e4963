import { cached, insert, matchesRule, yamlOf, type Edit, type Source } from '../core';
import { indentAt, lineEnd, lineStart, lineText, nextLineStart, nodesAt } from '../syntax';

const DIRECTIVE = /[#;][ \t]*meshwright:[ \t]*ignore(-file)?(?![\w-])([^\r\n]*)/g;
const COMMENT_LINE = /^[ \t]*[#;]/;

interface Directive {
  /** The starts of its own line, and of the next with content if it stands alone. Absent for the whole file. */
  readonly lines: readonly number[] | undefined;
  /** Empty for every rule. */
  readonly rules: readonly string[];
}

const directivesOf = cached(({ text }: Source): Directive[] =>
  [...text.matchAll(DIRECTIVE)].map((match) => {
    // A reason may follow the ids, after " -- ".
    const rules = (match[2] ?? '').replace(/\s--.*/, '').match(/[\w*/-]+/g) ?? [];
    let line = lineStart(text, match.index);
    while (line < text.length && COMMENT_LINE.test(lineText(text, line))) line = nextLineStart(text, line);
    return { lines: match[1] ? undefined : [lineStart(text, match.index), line], rules };
  }),
);

/** The start of the nearest line that can have a comment above it: inside a YAML string, a comment would be text. */
function commentableLine(file: Source, offset: number): number {
  const { text } = file;
  if (/^\s*(?:[#;].*\s+)*\[[^\s"{]/.test(text)) return lineStart(text, offset);
  const root = yamlOf(file).documents.findLast(({ start }) => start <= offset)?.root;
  const [parent, node] = root ? nodesAt(root, offset).slice(-2) : [];
  const pair = parent?.kind === 'mapping' ? parent.pairs.find(({ value }) => value === node) : undefined;
  const isLong = node?.kind === 'scalar' && node.end > lineEnd(text, node.start);
  return lineStart(text, isLong ? (pair?.key ?? node).start : offset);
}

export function isSuppressed(file: Source, rule: string, offset: number): boolean {
  const matching = directivesOf(file).filter(
    ({ rules }) => rules.length === 0 || rules.some((each) => matchesRule(each, rule)),
  );
  if (matching.some(({ lines }) => !lines || lines.includes(lineStart(file.text, offset)))) return true;
  return matching.length > 0 && matching.some(({ lines }) => lines?.includes(commentableLine(file, offset)));
}

export function suppressLine(file: Source, rule: string, offset: number): Edit {
  const line = commentableLine(file, offset);
  return insert(line, `${indentAt(file.text, line).replaceAll('\t', ' ')}# meshwright: ignore ${rule}\n`);
}

export function suppressFile({ text }: Source, rule: string): Edit {
  // These headers work only on the first line.
  return insert(/^#(?:!|jinja2:)/.test(text) ? nextLineStart(text, 0) : 0, `# meshwright: ignore-file ${rule}\n`);
}
