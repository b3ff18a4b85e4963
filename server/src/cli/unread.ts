import { isWithin } from '../core';
import { varsFoldersOf } from '../formats/inventory/command';
import { kindOf, type Workspace } from '../workspace';
import { filesOf, unreadable, type Target } from './project';
import { CannotRun, warn } from './terminal';

/**
 * The files and folders that belong to the targets and could not be opened. Ask once the result is computed, since
 * files are opened on demand. Those elsewhere in the project, such as another team's, only get a warning.
 */
export function unreadPaths(targets: readonly Target[]): string[] {
  const workspaces = new Set(targets.map(({ workspace }) => workspace));
  const denied = new Set([...workspaces].flatMap(deniedIn));
  if (denied.size === 0) return [];

  const extent = targets.flatMap(extentOf);
  const unread: string[] = [];
  for (const path of denied) {
    if (extent.some((part) => isWithin(part, path))) unread.push(path);
    else warn(`${unreadable(path, 'denied')}. It is outside the named paths, and is left out`);
  }
  return unread;
}

/** For a command whose answer would be false if a part were missing: an unread node is not a removed one. */
export function requireAllRead(targets: readonly Target[]): void {
  const [first, ...others] = unreadPaths(targets);
  if (first === undefined) return;
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  throw new CannotRun(`${unreadable(first, 'denied')}${more}. ${UNREAD_ADVICE}`);
}

export const UNREAD_ADVICE = 'Make it readable, or list it under "ignore" in .meshwright.yml';

function deniedIn(workspace: Workspace): string[] {
  // A pattern that ends in a slash matches only a path that does, and what is closed may be a folder.
  const isIgnored = (path: string): boolean =>
    workspace.settings(path).ignored || workspace.settings(`${path}/`).ignored;
  return workspace.denied().filter((path) => !isIgnored(path));
}

/** An inventory's variables are a part of it, wherever they lie. */
function extentOf(target: Target): string[] {
  const { workspace, path } = target;
  const inventories = filesOf(target).filter((file) => kindOf(workspace, file) === 'inventory');
  return [path, ...inventories.flatMap((file) => varsFoldersOf(workspace, file))];
}
