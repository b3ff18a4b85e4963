import {
  bestBy,
  cached,
  defineQuery,
  folderOf,
  foldersAbove,
  isVendored,
  loadAnsible,
  sameItems,
  type IndexDefinition,
  type Project,
  type Query,
  type Source,
} from '../../core';
import { entriesOf, listOf } from '../../syntax';
import { hasPlainPlay } from './binder/playbook';

const PLAY_KEY = /^(?:hosts|(?:ansible\.builtin\.)?import_playbook)$/;

const isPlaybook = cached((source: Source): boolean => {
  // These two tests spare nearly all other files a parse.
  if (!/\b(?:hosts|import_playbook)["']?\s*:/.test(source.text)) return false;
  if (!/^ {0,4}[-[]/m.test(source.text)) return false;
  if (hasPlainPlay(source)) return true;
  return listOf(loadAnsible(source).value).some((item) => entriesOf(item).some(({ name }) => PLAY_KEY.test(name)));
});

const PLAYBOOK = 'playbook';

/** This is an index, so that an edit to one of thousands of files in a folder reaches nothing that asks about the folder. */
const playbooksOfFolder: IndexDefinition = {
  files(project, folder) {
    const yamlFiles = (project.list(folder) ?? []).filter(({ name }) => /\.ya?ml$/.test(name));
    return yamlFiles.map(({ name }) => `${folder}/${name}`);
  },
  keysOf: (project, path) => (project.fileIf(path, isPlaybook) ? [PLAYBOOK] : []),
};

export const isPlaybookFolder = (project: Project, folder: string): boolean =>
  project.index(playbooksOfFolder, folder).has(PLAYBOOK);

const indexedSubfolders: Query<ReadonlyMap<string, ReadonlySet<string>>> = defineQuery({
  compute(project) {
    const subfolders = new Map<string, Set<string>>();
    for (const own of new Set(project.paths().map((path) => folderOf(path)))) {
      for (const folder of foldersAbove(`${own}/file`, project.root)) {
        const parent = folderOf(folder);
        subfolders.set(parent, (subfolders.get(parent) ?? new Set<string>()).add(folder));
      }
    }
    return subfolders;
  },
});

const isRole = (project: Project, folder: string): boolean =>
  project.list(`${folder}/tasks`)?.some(({ name }) => /^main\.ya?ml$/.test(name)) ?? false;

const uppermostPlaybookFolders: Query<readonly string[]> = defineQuery({
  compute(project, folder): readonly string[] {
    if (isPlaybookFolder(project, folder)) return [folder];
    const subfolders = [...(project.ask(indexedSubfolders).get(folder) ?? [])];
    // The playbooks in a role only test it.
    const own = subfolders.filter((each) => !isRole(project, each) && !isVendored(project, `${each}/file`));
    const found = own.flatMap((each) => project.ask(uppermostPlaybookFolders, each));
    return bestBy(found, (each) => -each.split('/').length);
  },
  same: sameItems,
});

/** Of the folders with playbooks in and below a folder, those that lie least deep. */
export const playbookFoldersIn = (project: Project, folder: string): readonly string[] =>
  project.ask(uppermostPlaybookFolders, folder);

const hasVarsFolders = (project: Project, folder: string): boolean =>
  project.list(folder)?.some(({ name }) => name === 'group_vars' || name === 'host_vars') ?? false;

/** The folders of the playbooks that are run with the inventory in a folder. */
export function nearestPlaybookFolders(project: Project, inventoryFolder: string): readonly string[] {
  for (const folder of foldersAbove(`${inventoryFolder}/file`, project.root)) {
    const found = playbookFoldersIn(project, folder);
    if (found.length > 0) return found;
    // Vars files with no playbook near them serve one that the project lacks, or their whole folder is the source.
    if (folder !== inventoryFolder && hasVarsFolders(project, folder)) return [folder];
  }
  return [];
}

/** The one of those whose vars files apply to every run. Where there are several, each has variables of its own. */
export function playbookFolderFor(project: Project, inventoryFolder: string): string | undefined {
  const [first, second] = nearestPlaybookFolders(project, inventoryFolder);
  return second === undefined ? first : undefined;
}
