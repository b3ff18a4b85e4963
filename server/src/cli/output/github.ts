import type { Severity } from '../../core';
import type { Diagnostic } from '../../workspace';
import { jsonPlace, where } from '../places';
import { printable } from '../printable';
import { unreadable } from '../project';
import { summaryOf, worthShowing, type CheckResult } from './report';

const COMMANDS: Record<Severity, string> = {
  error: 'error',
  warning: 'warning',
  information: 'notice',
  hint: 'notice',
};

/** Unescaped, a line break in a file's name would start a command of its own. */
const escapedProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** The runner prints a message with its line breaks, so only our own are kept. */
const escapedMessage = (lines: readonly string[]): string =>
  lines.map(printable).join('\n').replace(/[%\n]/g, encodeURIComponent);

function annotation(diagnostic: Diagnostic): string {
  const { file, line, column, endLine, endColumn } = jsonPlace(diagnostic);
  // GitHub takes columns only within one line.
  const columns = line === endLine ? { col: column, endColumn } : {};
  const properties = Object.entries({ file, line, endLine, ...columns, title: diagnostic.rule }).map(
    ([name, value]) => `${name}=${escapedProperty(String(value))}`,
  );
  const text = [diagnostic.message, ...diagnostic.related.map((each) => `See ${where(each)}: ${each.message}`)];
  return `::${COMMANDS[diagnostic.severity]} ${properties.join()}::${escapedMessage(text)}`;
}

/** Workflow commands, which GitHub Actions turns into annotations on the changed lines. */
export function githubReport(report: CheckResult): string {
  const lines = worthShowing(report).map(annotation);
  const unread = report.unread.map((path) => `::error::${escapedMessage([unreadable(path, 'denied')])}`);
  return [...lines, ...unread, summaryOf(report)].join('\n');
}
