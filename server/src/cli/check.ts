import {
  partsOfOutput,
  passedOverBelow,
  wholeFileGap,
  WHY_UNREADABLE,
  type Diagnostic,
  type Workspace,
} from '../workspace';
import { fixFiles } from './fix';
import { githubReport } from './output/github';
import { withProgress } from './progress';
import { filesOf, isStdin, openTargets, shownPath, unreadable, type Target } from './project';
import { jsonReport, textReport, type CheckResult } from './output/report';
import { sarifReport } from './output/sarif';
import { CannotRun, print, printCommands, printError, printJson, warn } from './terminal';
import { UNREAD_ADVICE, unreadPaths } from './unread';
import { isVendored, uniqueBy } from '../core';

const FORMATS = {
  text: (report: CheckResult) => print(textReport(report)),
  json: (report: CheckResult) => printJson(jsonReport(report)),
  sarif: (report: CheckResult) => printJson(sarifReport(report)),
  github: (report: CheckResult) => printCommands(githubReport(report)),
} as const;

export interface CheckOptions {
  readonly format: keyof typeof FORMATS;
  readonly fix?: boolean;
  readonly verbose?: boolean;
}

const INSTALLED = 'It is part of an installed role or collection, which is read only for its names.';

const isInstalled = ({ workspace, path, isFolder }: Target): boolean =>
  isVendored(workspace, isFolder ? `${path}/file` : path);

const inOrder = (files: ReadonlyMap<string, Workspace>): [string, Workspace][] =>
  [...files].sort(([a], [b]) => (a < b ? -1 : 1));

function logCrashes(diagnostics: readonly Diagnostic[]): void {
  for (const { source, stack = [] } of diagnostics.filter((each) => each.stack)) {
    warn(`crashed on ${shownPath(source.path)}`);
    for (const frame of stack) printError(`    ${frame}`);
  }
}

export async function check(paths: readonly string[], { format, fix, verbose = false }: CheckOptions): Promise<number> {
  if (fix && paths.includes('-')) throw new CannotRun('--fix cannot write to standard input');
  const targets = await openTargets(paths);
  const owners = new Map(targets.flatMap((target) => filesOf(target).map((path) => [path, target.workspace] as const)));
  const named = inOrder(owners);
  withProgress('Reading', named, ([path, workspace]) => workspace.read(path));
  const areFixesWritten = fix ? await fixFiles(named) : true;
  // An overlay's fault may lie in its base, and a template's in a variable, so those files are checked with it.
  const parts = named.flatMap(([path, workspace]) =>
    partsOfOutput(workspace, path).map((part) => [part, workspace] as const),
  );
  const files = inOrder(new Map([...parts, ...named]));

  // One file's check can uncover a crash in another, so all are checked before any result is taken.
  withProgress('Checking', files, ([path, workspace]) => workspace.diagnostics(path));
  const coverages = files.map(([path, workspace]) => workspace.coverage(path));
  const unread = unreadPaths(targets);
  const gaps = [
    ...unread.map((path) => wholeFileGap(path, WHY_UNREADABLE.denied, true)),
    ...targets.filter(isInstalled).map(({ path }) => wholeFileGap(path, INSTALLED, false)),
    ...coverages.flatMap((coverage) =>
      coverage.gaps.filter(({ isWholeFile }) => isWholeFile || coverage.kind === undefined),
    ),
    ...targets.flatMap(({ workspace, path, isFolder }) => (isFolder ? passedOverBelow(workspace, path) : [])),
  ];
  const report: CheckResult = {
    files: coverages.filter(({ kind }) => kind !== undefined),
    skipped: uniqueBy(gaps, ({ source }) => source.path),
    diagnostics: files.flatMap(([path, workspace]) => workspace.diagnostics(path)),
    unread,
    verbose,
  };
  FORMATS[format](report);
  logCrashes(report.diagnostics);

  for (const path of report.unread) warn(`${unreadable(path, 'denied')}. ${UNREAD_ADVICE}`);
  if (report.files.length === 0 && targets.some(({ path }) => isStdin(path)))
    warn('to say what the input is, start it with "# meshwright: kind pod", or receptor, or inventory');
  if (report.unread.length > 0 || !areFixesWritten) return 2;
  return Number(report.diagnostics.some(({ severity }) => severity === 'error'));
}
