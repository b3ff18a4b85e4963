import { renameSync, writeFileSync } from 'node:fs';
import { applyEdits, groupBy } from '../../server/src/core';
import { rename } from '../../server/src/features';
import { encode, nodeDisk, Workspace } from '../../server/src/workspace';

/** Plans the rename of a group in a real folder, from its first definition. */
export function planRename(folder: string, name: string, next: string) {
  const workspace = new Workspace(nodeDisk(folder), folder);
  const { source, at } = workspace.all('groups').find((group) => group.name === name);
  return rename(workspace, source.path, at.start + 1, next);
}

/** Does what an editor does with the edits that are ticked, and then with the moves. */
export function applyRename({ edits, moves }, ticked = []) {
  for (const [source, own] of groupBy([...edits, ...ticked], (edit) => edit.source))
    writeFileSync(source.path, encode(applyEdits(source.text, own), source.encoding));
  for (const { from, to } of moves) renameSync(from, to);
}
