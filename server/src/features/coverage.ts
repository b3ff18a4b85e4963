import { isWithin } from '../core';
import { passedOverBelow, type FileGap, type Workspace } from '../workspace';

/** What was not examined in a file or below a folder, and may hide nodes or links. */
export function meshGapsBelow(workspace: Workspace, path: string): FileGap[] {
  // A crash is known only once the nodes have been asked for.
  workspace.all('nodes');
  const indexed = workspace.paths().filter((each) => isWithin(path, each));
  return [...indexed.flatMap((each) => workspace.meshGaps(each)), ...passedOverBelow(workspace, path)];
}
