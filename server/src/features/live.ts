import type { Place } from '../core';
import type { GraphPlace } from '../protocol';
import type { Workspace } from '../workspace';
import { type WorkspaceFiles } from './graph';

/** A workspace as a diagnosis sees it. */
export const filesFor = (
  workspace: Workspace,
  folders: readonly string[],
  locate: (place: Place) => GraphPlace,
  mesh?: string,
): WorkspaceFiles => ({
  project: workspace,
  mesh,
  folders,
  locate,
  errorsIn: (path) => workspace.diagnostics(path).filter(({ severity }) => severity === 'error'),
});
