import stringWidth from 'string-width';
import { count, maskSecrets, type Place, type Severity } from '../core';
import { lineAt, slice, span } from '../syntax';
import { rangeOf, type Diagnostic } from '../workspace';
import { jsonPlace, where } from './places';
import { shownPath } from './project';
import { colours, printable } from './terminal';

export interface Report {
  readonly files: readonly { readonly path: string; readonly kind: string }[];
  readonly diagnostics: readonly Diagnostic[];
}

const PAINT: Record<Severity, (text: string) => string> = {
  error: colours.red,
  warning: colours.yellow,
  information: colours.blue,
  hint: colours.cyan,
};
const MAX_EXCERPT = 160;
const MAX_LINE = 4000;

export const jsonDiagnostic = (diagnostic: Diagnostic): object => ({
  ...jsonPlace(diagnostic),
  severity: diagnostic.severity,
  rule: diagnostic.rule,
  message: diagnostic.message,
  related: diagnostic.related.map((each) => ({ ...jsonPlace(each), message: each.message })),
  fixes: diagnostic.fixes.map(({ title, safe }) => ({ title, safe })),
});

export const jsonReport = ({ files, diagnostics }: Report): object => ({
  files: files.map(({ path, kind }) => ({ path: shownPath(path), kind })),
  diagnostics: diagnostics.map(jsonDiagnostic),
});

/** The line with its fault underlined. Logs are kept, so secrets on it are hidden. */
function excerpt(place: Place, paint: (text: string) => string): string[] {
  const { source, at } = place;
  const near = Math.max(0, at.start - MAX_LINE - 1);
  const found = lineAt(source.text.slice(near, at.start + MAX_LINE + 1), at.start - near);
  const line = span(near + found.start, near + found.end);
  // Hiding secrets takes the whole line, and too long on a file that is one line.
  if (line.end - line.start > MAX_LINE) return [];
  const above =
    source.text
      .slice(Math.max(0, line.start - 200), line.start)
      .trimEnd()
      .split('\n')
      .at(-1) ?? '';
  // In a pod's `env`, the name is on the line above the value.
  const name = /\bname:\s*["']?([\w.-]+)/.exec(above)?.[1];
  const text = printable(maskSecrets(slice(source.text, line), name));
  const [start, end] = [at.start - line.start, Math.min(at.end, line.end) - line.start];
  const from = text.length > MAX_EXCERPT ? Math.max(0, start - MAX_EXCERPT / 4) : 0;
  const to = from + MAX_EXCERPT;
  const number = String(rangeOf(place).start.line + 1);
  const marks =
    ' '.repeat(stringWidth(text.slice(from, start))) +
    paint('^'.repeat(Math.max(1, stringWidth(text.slice(start, Math.min(end, to))))));
  return [
    `${colours.dim(`  ${number} |`)} ${text.slice(from, to)}`,
    `${colours.dim(`  ${' '.repeat(number.length)} |`)} ${marks}`,
  ];
}

export function textDiagnostic(diagnostic: Diagnostic): string {
  const { severity, rule, message, related, fixes } = diagnostic;
  const paint = PAINT[severity];
  return [
    `${colours.bold(where(diagnostic))}: ${paint(colours.bold(severity))}: ${printable(message)} ${colours.dim(`[${rule}]`)}`,
    ...excerpt(diagnostic, paint),
    ...related.map((each) => `  ${colours.dim('see')} ${where(each)}: ${printable(each.message)}`),
    ...fixes
      .slice(0, 3)
      .map(({ title, safe }) => `  ${colours.dim('fix')} ${printable(title)}${safe ? colours.dim(' (--fix)') : ''}`),
  ].join('\n');
}

/** What an editor only dims is not worth a paragraph. */
export const worthShowing = ({ diagnostics }: Report): Diagnostic[] =>
  diagnostics.filter(({ severity, unnecessary }) => !(unnecessary && severity === 'hint'));

export function summaryOf(report: Report): string {
  const { files } = report;
  const diagnostics = worthShowing(report);
  const amount = (severity: Severity): number => diagnostics.filter((each) => each.severity === severity).length;
  const notes = amount('information') + amount('hint');
  const totals = `${count(amount('error'), 'error')}, ${count(amount('warning'), 'warning')}${notes > 0 ? `, ${count(notes, 'note')}` : ''}`;
  return files.length + diagnostics.length === 0
    ? 'Found no receptor configuration, pod spec or inventory.'
    : `Checked ${count(files.length, 'file')}: ${totals}.`;
}

export const textReport = (report: Report): string =>
  [...worthShowing(report).map(textDiagnostic), summaryOf(report)].join('\n\n');
