import { kindOf } from '../workspace';
import { fixFiles } from './fix';
import { githubReport } from './output/github';
import { filesOf, isStdin, openTargets, unreadable } from './project';
import { jsonReport, textReport, type Report } from './output/report';
import { sarifReport } from './output/sarif';
import { CannotRun, print, printCommands, printJson, warn } from './terminal';
import { UNREAD_ADVICE, unreadPaths } from './unread';

const FORMATS = {
  text: (report: Report) => print(textReport(report)),
  json: (report: Report) => printJson(jsonReport(report)),
  sarif: (report: Report) => printJson(sarifReport(report)),
  github: (report: Report) => printCommands(githubReport(report)),
} as const;

export interface CheckOptions {
  readonly format: keyof typeof FORMATS;
  readonly fix?: boolean;
}

export async function check(paths: readonly string[], { format, fix }: CheckOptions): Promise<number> {
  if (fix && paths.includes('-')) throw new CannotRun('--fix cannot write to standard input');
  const targets = await openTargets(paths);
  const owners = new Map(targets.flatMap((target) => filesOf(target).map((path) => [path, target.workspace] as const)));
  const files = [...owners].sort(([a], [b]) => (a < b ? -1 : 1));
  const areFixesWritten = fix ? await fixFiles(files) : true;

  const checked = files.map(([path, workspace]) => ({
    path,
    diagnostics: workspace.diagnostics(path),
    kind: kindOf(workspace, path),
  }));
  const report: Report = {
    files: checked.flatMap(({ path, kind }) => (kind === undefined ? [] : [{ path, kind }])),
    diagnostics: checked.flatMap(({ diagnostics }) => diagnostics),
    unread: unreadPaths(targets),
  };
  FORMATS[format](report);

  for (const path of report.unread) warn(`${unreadable(path, 'denied')}. ${UNREAD_ADVICE}`);
  if (report.files.length === 0 && targets.some(({ path }) => isStdin(path)))
    warn('to say what the input is, start it with "# meshwright: kind pod", or receptor, or inventory');
  if (report.unread.length > 0 || !areFixesWritten) return 2;
  return Number(report.diagnostics.some(({ severity }) => severity === 'error'));
}
