import {
  fileOf,
  inFile,
  insert,
  matchesRule,
  type Edit,
  type Found,
  type Project,
  type RuleInfo,
  type Severity,
  type Source,
} from '../../core';
import { indentAt, lineStart, nextLineStart } from '../../syntax';
import { commentableLine, directivesOf, type Directive } from './directives';

/** The severity that the settings give a rule in a file, if they give one. */
export const levelOf = (project: Project, path: string, rule: RuleInfo): Severity | 'off' | undefined =>
  project.settings(path).rules.findLast(([pattern]) => matchesRule(pattern, rule.id))?.[1];

/** The comments that silence a finding. */
export function silencersOf(project: Project, { rule, source, finding }: Found): Directive[] {
  const { source: file, at } = inFile({ source, at: finding.at });
  const forRule = project
    .ask(directivesOf, file.path)
    .filter(({ patterns }) => patterns.length === 0 || patterns.some(({ text }) => matchesRule(text, rule.id)));
  if (forRule.length === 0) return [];
  const ownLine = lineStart(file.text, at.start);
  const lineOfKey = commentableLine(project, file, at.start);
  return forRule.filter(({ lines }) => !lines || lines.includes(ownLine) || lines.includes(lineOfKey));
}

export function isSilenced(project: Project, found: Found): boolean {
  const path = fileOf({ source: found.source, at: found.finding.at });
  return levelOf(project, path, found.rule) === 'off' || silencersOf(project, found).length > 0;
}

export function suppressLine(project: Project, file: Source, rule: string, offset: number): Edit {
  const line = commentableLine(project, file, offset);
  return insert(line, `${indentAt(file.text, line).replaceAll('\t', ' ')}# meshwright: ignore ${rule}\n`);
}

export function suppressFile({ text }: Source, rule: string): Edit {
  // These headers work only on the first line.
  return insert(/^#(?:!|jinja2:)/.test(text) ? nextLineStart(text, 0) : 0, `# meshwright: ignore-file ${rule}\n`);
}
