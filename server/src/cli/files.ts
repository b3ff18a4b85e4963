import { homedir } from 'node:os';
import { dirname, normalize } from 'pathe';
import { isWithin } from '../core';
import type { Files } from '../diagnosis';
import { filesFor, type WorkspaceFiles } from '../features';
import { nodeDisk, Workspace } from '../workspace';
import { cwd, openTargets, type Target } from './project';
import { graphPlace } from './places';
import { CannotRun } from './terminal';

export interface OpenFiles extends WorkspaceFiles {
  readonly targets: readonly Target[];
}

/** The files that some paths mean, which must lie in one project. */
export async function openFiles(paths: readonly string[]): Promise<OpenFiles> {
  const targets = await openTargets(paths);
  const [project, other] = new Set(targets.map((target) => target.workspace));
  if (!project || other) throw new CannotRun('the paths must lie in one project');
  return {
    ...filesFor(
      project,
      targets.map(({ path }) => path),
      graphPlace,
    ),
    project,
    targets,
  };
}

/** The files that a report may point at. A folder as wide as a home is not searched for that. */
export async function filesHere(): Promise<Files> {
  const here = cwd();
  if (!isWithin(here, normalize(homedir())) && dirname(here) !== here) return openFiles([]);
  return filesFor(new Workspace(nodeDisk(here), here, { scan: false }), [here], graphPlace);
}
