import { yamlOf, type Place } from '../../core';
import type { Workspace } from '../../workspace';

/**
 * Where each file that bears on a mesh stops parsing. Broken YAML may no longer be recognised as ours, so `wereOurs`
 * has the paths of the files that described nodes a moment ago.
 */
export function unparsedPlaces(workspace: Workspace, wereOurs: ReadonlySet<string>): Place[] {
  return workspace.paths().flatMap((path) => {
    const gap = syntaxGapIn(workspace, path);
    if (gap) return [gap];
    const isLost = wereOurs.has(path) && workspace.documents(path).length === 0;
    return isLost ? firstYamlProblem(workspace, path) : [];
  });
}

export function syntaxGapIn(workspace: Workspace, path: string): Place | undefined {
  return workspace.meshGaps(path).find(({ cause }) => cause === 'syntax');
}

function firstYamlProblem(workspace: Workspace, path: string): Place[] {
  const source = workspace.file(path);
  if (!source) return [];
  const problems = yamlOf(source).documents.flatMap((document) => document.problems);
  return problems.slice(0, 1).map(({ at }) => ({ source, at }));
}
