import type { Place } from '../core';
import type { Files } from '../diagnosis';
import type { GraphPlace } from '../protocol';
import type { Workspace } from '../workspace';

/** A workspace as a diagnosis sees it. */
export const filesFor = (
  workspace: Workspace,
  folders: readonly string[],
  locate: (place: Place) => GraphPlace,
): Files => ({
  project: workspace,
  folders,
  locate,
  errorsIn: (path) => workspace.diagnostics(path).filter(({ severity }) => severity === 'error'),
});
