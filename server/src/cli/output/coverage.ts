import { count, groupBy, series } from '../../core';
import type { Coverage, FileGap } from '../../workspace';
import { jsonPlace } from '../places';
import { printable } from '../printable';
import { shownPath } from '../project';

const CAUSES: Record<FileGap['cause'], string> = {
  template: 'templated',
  encrypted: 'encrypted',
  dynamic: 'dynamic',
  syntax: 'with a syntax error',
  limit: 'past a limit',
  peer: 'with a peer that no file describes',
  crash: 'where Meshwright failed',
  unread: 'for another reason',
};

/** The name is kept as it is, since a backslash in it may be why the file was not read. */
export function pathOfGap({ source: { path } }: FileGap): string {
  const slash = path.lastIndexOf('/');
  const name = path.slice(slash + 1);
  return name.includes('\\') ? `${shownPath(path.slice(0, slash))}/${name}`.replace(/^\.\//, '') : shownPath(path);
}

export function gapLine(gap: FileGap): string {
  const file = pathOfGap(gap);
  const { line } = jsonPlace(gap);
  return printable(`${gap.isWholeFile ? file : `${file}:${line}`}: ${gap.reason}`);
}

/** Says which installer the inventories were taken for, since that decides which rules ran. */
export function installersNote(files: readonly Coverage[]): string {
  const installers = [...new Set(files.flatMap(({ installer }) => installer ?? []))];
  return installers.length > 0 ? ` (for ${series(installers, 'and')})` : '';
}

/** What was checked only in part, and what not at all. Unless it is to be verbose, each takes one line. */
export function coverageLines({
  files,
  skipped,
  verbose,
}: {
  files: readonly Coverage[];
  skipped: readonly FileGap[];
  verbose: boolean;
}): string[] {
  const partial = files.flatMap(({ gaps }) => (verbose ? gaps : gaps.slice(0, 1)));
  return [...section('Checked only in part', partial, verbose), ...section('Not read', skipped, verbose)];
}

function section(title: string, gaps: readonly FileGap[], verbose: boolean): string[] {
  const [first, second] = gaps;
  if (!first) return [];
  if (!second) return [`${title}: ${gapLine(first)}`];
  if (verbose) return [`${title}:`, ...gaps.map((gap) => `  ${gapLine(gap)}`)];
  const causes = [...groupBy(gaps, ({ cause }) => cause)].map(([cause, own]) => `${own.length} ${CAUSES[cause]}`);
  const names = series(
    gaps.map((gap) => printable(pathOfGap(gap))),
    'and',
    2,
  );
  const isExplained = gaps.some(({ cause }) => cause !== 'unread');
  return [
    `${title}: ${count(gaps.length, 'file')}${isExplained ? ` (${causes.join(', ')})` : ''}: ${names}. --verbose says why.`,
  ];
}
