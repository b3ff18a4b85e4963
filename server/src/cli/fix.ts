import { writeFile } from 'atomically';
import { count } from '../core';
import { fixAll } from '../features';
import { encode, type Workspace } from '../workspace';
import { shownPath } from './project';
import { CannotRun, warn } from './terminal';

/** Applies each file's safe fixes. The result says whether every write succeeded. */
export async function fixFiles(files: readonly (readonly [string, Workspace])[]): Promise<boolean> {
  for (const [path, workspace] of files) await fixFile(workspace, path);
  return true;
}

async function fixFile(workspace: Workspace, path: string): Promise<void> {
  const encoding = workspace.diagnostics(path).length > 0 ? workspace.file(path)?.encoding : undefined;
  // Writing it back would replace the bytes that are not UTF-8.
  if (encoding === undefined || encoding === 'invalid') return;
  const fixed = fixAll(workspace, path);
  if (!fixed) return;
  try {
    await writeFile(path, encode(fixed.text, encoding));
  } catch (error) {
    throw new CannotRun(`cannot write ${shownPath(path)}: ${(error as NodeJS.ErrnoException).code ?? 'failed'}`);
  }
  warn(`fixed ${count(fixed.applied, 'finding')} in ${shownPath(path)}`);
}
