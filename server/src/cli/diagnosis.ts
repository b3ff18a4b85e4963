import type { Cause, Report } from '../protocol';
import { colours, print, printable, printJson } from './terminal';

const PAINT = { fine: colours.green, fault: colours.red, unknown: colours.yellow };

/** Lines that go on below their label. */
const labelled = (label: string, text: string): string =>
  `    ${colours.dim(label.padEnd(9))}${printable(text).replaceAll('\n', `\n${' '.repeat(13)}`)}`;

const causeLines = ({ title, evidence, advice, places, manifest }: Cause): string[] => [
  `  ${colours.bold(printable(title))}`,
  ...evidence.map((text, index) => labelled(index === 0 ? 'Evidence' : '', text)),
  ...advice.map((text, index) => labelled(index === 0 ? 'To do' : '', text)),
  ...places.map(({ file, line, column, message }) => labelled('See', `${file}:${line}:${column}: ${message}`)),
  // Not indented, so that it can be pasted.
  ...(manifest === undefined ? [] : [`\n${printable(manifest)}`]),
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
