import type { Cause, Report } from '../protocol';
import { printable } from './printable';
import { colours, print, printJson } from './terminal';

const PAINT = { fine: colours.green, fault: colours.red, unknown: colours.yellow };

/** A text such as a traceback goes on below its label, behind a bar, so that none of its lines can pose as ours. */
function labelled(label: string, text: string): string {
  const lines = text.split('\n').map(printable);
  return `    ${colours.dim(label.padEnd(9))}${lines.join(`\n${' '.repeat(11)}${colours.dim('|')} `)}`;
}

const causeLines = ({ title, evidence, advice, places, manifest }: Cause): string[] => [
  `  ${colours.bold(printable(title))}`,
  ...evidence.map((text, index) => labelled(index === 0 ? 'Evidence' : '', text)),
  ...advice.map((text, index) => labelled(index === 0 ? 'To do' : '', text)),
  ...places.map(({ file, line, column, message }) =>
    labelled('See', printable(`${file}:${line}:${column}: ${message}`)),
  ),
  // Not indented, so that it can be pasted.
  ...(manifest === undefined ? [] : [`\n${manifest}`]),
];

export function reportsText(reports: readonly Report[]): string {
  const texts = reports.map(({ subject, verdict, summary, causes, notes }) =>
    [
      `${colours.bold(printable(subject))}: ${PAINT[verdict](printable(summary))}`,
      ...causes.flatMap(causeLines),
      ...notes.map((note) => `  ${colours.dim(printable(note))}`),
    ].join('\n'),
  );
  return texts.join(reports.some(({ causes }) => causes.length > 0) ? '\n\n' : '\n');
}

export const exitCodeOf = (reports: readonly Report[]): number =>
  Number(reports.some(({ verdict }) => verdict === 'fault'));

/** Gives the exit code. */
export function printReports(reports: readonly Report[], format: 'text' | 'json'): number {
  if (format === 'json') printJson({ reports });
  else print(reportsText(reports));
  return exitCodeOf(reports);
}
