import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { dirname, join, normalize, relative } from 'pathe';
import { isWithin, pathFrom, SETTINGS_FILE, type Source } from '../core';
import {
  allFilesBelow,
  decode,
  filesBelow,
  meansAbsent,
  nodeDisk,
  Workspace,
  type Disk,
  type Unreadable,
} from '../workspace';
import { CannotRun } from './terminal';

export const cwd = (): string => normalize(process.cwd());

export const shownPath = (path: string): string => (path === stdinPath() ? '-' : relative(cwd(), path) || '.');

const stdinPath = (): string => join(cwd(), '<stdin>');

const REASONS: Record<Unreadable, string> = {
  missing: 'no such file or folder',
  denied: 'permission denied',
  'too-large': 'it is over 20 MB',
  'private-key': 'files named like private keys are never opened',
  outside: 'it is a link that leads out of the project',
};

export const unreadable = (path: string, why: Unreadable): string => `cannot read ${shownPath(path)}: ${REASONS[why]}`;

function nearest(folder: string, name: string): string | undefined {
  if (existsSync(join(folder, name))) return folder;
  return dirname(folder) === folder ? undefined : nearest(dirname(folder), name);
}

/** The git root. Outside git, the working directory, unless that is as wide as a home folder. */
function rootOf(folder: string): string {
  const marked = nearest(folder, '.git') ?? nearest(folder, SETTINGS_FILE);
  const isWide = (path: string): boolean => isWithin(path, normalize(homedir())) || dirname(path) === path;
  return [marked, cwd()].find((root) => root !== undefined && isWithin(root, folder) && !isWide(root)) ?? folder;
}

/** One PATH argument, in the project that encloses it. */
export interface Target {
  readonly workspace: Workspace;
  readonly path: string;
  readonly isFolder: boolean;
}

function inspect(argument: string): { path: string; isFolder: boolean } {
  const typed = pathFrom(cwd(), argument);
  try {
    const isFolder = statSync(typed).isDirectory();
    if (isFolder) readdirSync(typed);
    // A link that the user names is followed, wherever it leads.
    const real = normalize(realpathSync(typed));
    return {
      path: isWithin(normalize(realpathSync(rootOf(isFolder ? typed : dirname(typed)))), real) ? typed : real,
      isFolder,
    };
  } catch (error) {
    throw new CannotRun(unreadable(typed, meansAbsent(error) ? 'missing' : 'denied'));
  }
}

export async function openTargets(args: readonly string[]): Promise<Target[]> {
  const input = args.includes('-') ? await buffer(process.stdin) : undefined;
  const workspaces = new Map<string, Workspace>();
  return (args.length > 0 ? args : ['.']).map((argument) => {
    const { path, isFolder } = argument === '-' ? { path: stdinPath(), isFolder: false } : inspect(argument);
    const root = rootOf(isFolder ? path : dirname(path));
    const real = nodeDisk(root);
    const disk: Disk = { ...real, read: (file) => (input && file === stdinPath() ? input : real.read(file)) };
    const workspace = workspaces.get(root) ?? new Workspace(disk, root);
    workspaces.set(root, workspace);
    if (isFolder) {
      // A named folder that git ignores whole is indexed: installers' repositories ignore the user's inventory.
      const isIgnored = path !== root && workspace.ask(filesBelow, path).length === 0;
      for (const file of isIgnored ? workspace.ask(allFilesBelow, path) : [])
        workspace.setText(file, workspace.file(file)?.text);
      return { workspace, path, isFolder };
    }
    const why = workspace.whyUnreadable(path);
    if (why && why !== 'too-large') throw new CannotRun(unreadable(path, why));
    // A file that is named is indexed even if git ignores it.
    workspace.setText(path, workspace.file(path)?.text);
    return { workspace, path, isFolder };
  });
}

/** A folder as a project of its own, whatever encloses it. */
export function openFolder(argument: string): Target {
  const { path, isFolder } = inspect(argument);
  if (!isFolder) throw new CannotRun(`${argument} is not a folder`);
  return { workspace: new Workspace(nodeDisk(path), path), path, isFolder };
}

export function filesOf({ workspace, path, isFolder }: Target): readonly string[] {
  if (!isFolder) return [path];
  return [
    ...new Set([
      ...workspace.ask(filesBelow, path),
      ...workspace.paths().filter((each) => isWithin(path, each) && !isStdin(each)),
    ]),
  ];
}

export const isStdin = (path: string): boolean => path === stdinPath();

/** One file, or standard input, on its own. */
export async function readSource(argument: string): Promise<Source> {
  const path = argument === '-' ? stdinPath() : pathFrom(cwd(), argument);
  const bytes = argument === '-' ? await buffer(process.stdin) : nodeDisk().read(path);
  if (typeof bytes === 'string')
    throw new CannotRun(
      existsSync(path) && bytes === 'missing' ? `${argument} is not a file` : unreadable(path, bytes),
    );
  return { path, ...decode(bytes) };
}
