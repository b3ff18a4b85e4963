import { join } from 'pathe';
import { foldersAbove, isEncrypted, type Index, type IndexDefinition, type Project } from '../../core';
import { ansibleSettingsFor } from './configuration/configs';
import { assignmentsByName } from './model';
import { sourcesAt } from './source-files';
import { readVarsFile } from './vars-file';
import { varsPaths } from './vars-lookup';

/** The one key of an encrypted file. No variable has this name. */
const ENCRYPTED = '';

/** Every variable's name is such a word. The index can so be built with no parse, and whoever asks it looks closer. */
const WORD_BEFORE_COLON = /(?<![^\s"'{,])[^\s"'{,:]+(?=["']?\s*:)/g;

function pathsIn(project: Project, folder: string): string[] {
  const { varsExtensions } = ansibleSettingsFor(project, folder);
  return (project.list(folder) ?? []).flatMap(({ name }) => varsPaths(project, folder, name, varsExtensions));
}

const byVariable: IndexDefinition = {
  files: (project, folder) => ['group_vars', 'host_vars'].flatMap((name) => pathsIn(project, join(folder, name))),
  keysOf(project, path) {
    const source = project.file(path);
    if (!source) return [];
    return isEncrypted(source) ? [ENCRYPTED] : (source.text.match(WORD_BEFORE_COLON) ?? []);
  },
};

/** The files in a folder's `group_vars` and `host_vars`, by the variables that they may set. Those that git ignores count too. */
export const varsIndexOf = (project: Project, folder: string): Index => project.index(byVariable, folder);

/** Whether a vars file in or above a file's folder sets a variable. Secrets often lie in one that git ignores. */
export function isSetAround(project: Project, path: string, name: string): boolean {
  const candidates = foldersAbove(path, project.root).flatMap((folder) => varsIndexOf(project, folder).filesWith(name));
  return sourcesAt(project, candidates).some((source) => assignmentsByName(readVarsFile(source)).has(name));
}

/** Whether a vars file in or above a file's folder is encrypted. */
export const isEncryptedAround = (project: Project, path: string): boolean =>
  foldersAbove(path, project.root).some((folder) => varsIndexOf(project, folder).has(ENCRYPTED));
