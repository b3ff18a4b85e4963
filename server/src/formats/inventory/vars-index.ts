import { join } from 'pathe';
import { foldersAbove, type Index, type IndexDefinition, type Project } from '../../core';
import { ansibleSettingsFor } from './configuration/configs';
import { readVarsFile } from './vars-file';
import { varsPaths } from './vars-lookup';

/** The one key of an encrypted file. No variable has this name. */
const ENCRYPTED = '';

function pathsIn(project: Project, folder: string): string[] {
  const { varsExtensions } = ansibleSettingsFor(project, folder);
  return (project.list(folder) ?? []).flatMap(({ name }) => varsPaths(project, folder, name, varsExtensions));
}

const byVariable: IndexDefinition = {
  files: (project, folder) => ['group_vars', 'host_vars'].flatMap((name) => pathsIn(project, join(folder, name))),
  keysOf(project, path) {
    const source = project.file(path);
    if (!source) return [];
    const { encrypted, assignments } = readVarsFile(source);
    return encrypted ? [ENCRYPTED] : assignments.map(({ name }) => name);
  },
};

/** The files in a folder's `group_vars` and `host_vars`, by the variables that they set. Those that git ignores count too. */
export const varsIndexOf = (project: Project, folder: string): Index => project.index(byVariable, folder);

/** Whether a vars file in or above a file's folder sets a variable. Secrets often lie in one that git ignores. */
export function isSetAround(project: Project, path: string, name: string): boolean {
  return foldersAbove(path, project.root).some((folder) => varsIndexOf(project, folder).has(name));
}

/** Whether a vars file in or above a file's folder is encrypted. */
export const isEncryptedAround = (project: Project, path: string): boolean => isSetAround(project, path, ENCRYPTED);
