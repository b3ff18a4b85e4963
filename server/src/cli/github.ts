import type { Severity } from '../core';
import { jsonPlace, where } from './places';
import { summaryOf, worthShowing, type Report } from './report';
import { printable } from './terminal';

const COMMANDS: Record<Severity, string> = {
  error: 'error',
  warning: 'warning',
  information: 'notice',
  hint: 'notice',
};

/** Unescaped, a line break in a file's name or a message would start a command of its own. */
const escaped = (text: string, signs: RegExp): string => printable(text).replace(signs, encodeURIComponent);

/** Workflow commands, which GitHub Actions turns into annotations on the changed lines. */
export function githubReport(report: Report): string {
  const lines = worthShowing(report).map((diagnostic) => {
    const { file, line, column, endLine, endColumn } = jsonPlace(diagnostic);
    // GitHub takes columns only within one line.
    const columns = line === endLine ? { col: column, endColumn } : {};
    const properties = Object.entries({ file, line, endLine, ...columns, title: diagnostic.rule }).map(
      ([name, value]) => `${name}=${escaped(String(value), /[%\n:,]/g)}`,
    );
    const text = [diagnostic.message, ...diagnostic.related.map((each) => `See ${where(each)}: ${each.message}`)];
    return `::${COMMANDS[diagnostic.severity]} ${properties.join()}::${escaped(text.join('\n'), /[%\n]/g)}`;
  });
  return [...lines, summaryOf(report)].join('\n');
}
