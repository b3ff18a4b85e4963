import { uniqueBy } from '../core';
import { compareMeshes, type MeshDiff } from '../mesh';
import type { FileGap, Workspace } from '../workspace';
import { meshGapsBelow } from './coverage';

export interface Comparison {
  readonly changes: MeshDiff;
  /** The parts that were not examined, and where the change may do more. */
  readonly gaps: readonly FileGap[];
}

const fileIn = ({ root }: Workspace, path: string): string => path.slice(root.length + 1);

/** What a change between two projects does to their meshes, as far as their files were examined. */
export function compareProjects(base: Workspace, head: Workspace): Comparison {
  const textIn = (workspace: Workspace, file: string): string | undefined =>
    workspace.file(`${workspace.root}/${file}`)?.text;
  const isSame = (file: string): boolean => textIn(base, file) === textIn(head, file);
  const ours = [base, head].flatMap((workspace) => workspace.recognised().map((path) => fileIn(workspace, path)));
  const changesAnyOfOurs = !ours.every(isSame);

  const all = [head, base].flatMap((workspace) =>
    meshGapsBelow(workspace, workspace.root).map((gap) => ({
      gap,
      workspace,
      file: fileIn(workspace, gap.source.path),
    })),
  );
  // An unchanged template gives another result with other variables, and what cannot be opened cannot be compared.
  const mattering = all.filter(
    ({ gap, workspace, file }) =>
      !isSame(file) || textIn(workspace, file) === undefined || (gap.cause === 'template' && changesAnyOfOurs),
  );
  const unread = new Set(all.filter(({ workspace }) => workspace === head).map(({ file }) => file));
  return {
    changes: compareMeshes(base, head, (file) => unread.has(file)),
    gaps: uniqueBy(mattering, ({ file }) => file).map(({ gap }) => gap),
  };
}
