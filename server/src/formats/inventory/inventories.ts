import { basename, dirname, join } from 'pathe';
import {
  defineQuery,
  groupBy,
  liesAmongTemplates,
  sameItems,
  sameJson,
  sourcesOfKind,
  uniqueBy,
  type Project,
  type Query,
  type Source,
} from '../../core';
import { buildInventory } from './build';
import type { InventoryFile } from './model';
import { isInventoryTemplate } from './opaque';
import { playbookFolderFor } from './playbook-folders';
import { asTemplate, readInventoryFile } from './read';
import { hasInventoryName } from './recognise';
import type { AnsibleCfg } from './configuration/ansible-cfg';
import {
  ansibleSettingsFor,
  CONFIG_NAME,
  configAt,
  configNaming,
  filesNamedBy,
  sourcesOf,
} from './configuration/configs';
import { inventoryUnder } from './configuration/reading';
import type { AnsibleSettings } from './configuration/settings';
import { sourcesAt } from './source-files';
import { varsFolders, type LoadedInventory, type VarsFolders } from './variables';
import { varsPathOf } from './vars-paths';

/** Where a source's own `group_vars` and `host_vars` are. */
export const folderOfSource = (project: Project, path: string): string => (project.list(path) ? path : dirname(path));

/** An inventory file as Ansible reads it under the project's ansible.cfg. */
export function asConfigured(file: InventoryFile, project: Project): InventoryFile {
  if (isTemplate(project, file.source)) return asTemplate(file.source);
  return inventoryUnder(ansibleSettingsFor(project, file.source.path), file);
}

/** Among templates a tag in a value is for the program that renders the file, unless ansible.cfg names that file. */
function isTemplate(project: Project, source: Source): boolean {
  if (isInventoryTemplate(source)) return true;
  const mayBeRendered = liesAmongTemplates(source.path, project.root) && /\{\{|\$\{|<%/.test(source.text);
  return mayBeRendered && configNaming(project, source.path) === undefined;
}

export const filesOf = (project: Project, paths: readonly string[]): InventoryFile[] =>
  sourcesAt(project, paths).map((source) => asConfigured(readInventoryFile(source), project));

/** The key of an inventory is the path of the ansible.cfg that joins its files, or else that of its one file. */
const keyOf = (project: Project, path: string): string => configNaming(project, path) ?? path;

const configWithKey = (project: Project, key: string): AnsibleCfg | undefined =>
  basename(key) === CONFIG_NAME ? configAt(project, key) : undefined;

const varsFoldersByKey: Query<VarsFolders> = defineQuery({
  compute(project, key) {
    const config = configWithKey(project, key);
    const sources = config ? sourcesOf(config) : [key];
    const sourceFolders = sources.map((path) => folderOfSource(project, path));
    const [first] = sourceFolders;
    return varsFolders(sourceFolders, first && playbookFolderFor(project, first));
  },
  same: sameJson,
});

/** The folders whose `group_vars` and `host_vars` apply to the inventory that a file is part of. */
export const varsFoldersOfInventory = (project: Project, path: string): readonly string[] =>
  project.ask(varsFoldersByKey, keyOf(project, path)).folders;

const inventoryByKey: Query<LoadedInventory> = defineQuery({
  compute(project, key) {
    const config = configWithKey(project, key);
    const paths = config ? filesNamedBy(project, config) : [key];
    return {
      project,
      inventory: buildInventory(filesOf(project, paths)),
      ...project.ask(varsFoldersByKey, key),
      settings: ansibleSettingsFor(project, key),
    };
  },
});

/** The inventory that a file is part of. Files form one only where an ansible.cfg joins them. */
export const inventoryOf = (project: Project, path: string): LoadedInventory =>
  project.ask(inventoryByKey, keyOf(project, path));

/** A template is no inventory until it is rendered, so no vars file applies to it. */
const pathsWithoutTemplates = (project: Project, sources: readonly Source[]): string[] =>
  sources.filter((source) => !isTemplate(project, source)).map(({ path }) => path);

const inventoryPaths: Query<readonly string[]> = defineQuery({
  compute: (project) => pathsWithoutTemplates(project, sourcesOfKind(project, 'inventory')),
  same: sameItems,
});

export const isInventoryPath = (project: Project, path: string): boolean =>
  project.documents(path).some(({ format }) => format.kind === 'inventory');

/** One path for each inventory of the index, by each folder whose vars files apply to it. */
const pathsByVarsFolder: Query<ReadonlyMap<string, readonly string[]>> = defineQuery({
  compute(project) {
    const paths = uniqueBy(project.ask(inventoryPaths), (path) => keyOf(project, path));
    const uses = paths.flatMap((path) => varsFoldersOfInventory(project, path).map((folder) => ({ folder, path })));
    const byFolder = groupBy(uses, ({ folder }) => folder);
    return new Map([...byFolder].map(([folder, own]) => [folder, own.map(({ path }) => path)]));
  },
});

const pathsUsing: Query<readonly string[]> = defineQuery({
  compute(project, folder) {
    // Installers' repositories have git ignore the user's own inventory, so the index may lack it.
    const beside = (project.list(folder) ?? [])
      .filter(({ name }) => hasInventoryName(`/${name}`))
      .map(({ name }) => join(folder, name))
      .filter((path) => isInventoryPath(project, path));
    const indexed = project.ask(pathsByVarsFolder).get(folder) ?? [];
    const paths = [...indexed, ...pathsWithoutTemplates(project, sourcesAt(project, beside))];
    const using = paths.filter((path) => varsFoldersOfInventory(project, path).includes(folder));
    return uniqueBy(using, (path) => keyOf(project, path));
  },
  same: sameItems,
});

/** The inventories that the `group_vars` and `host_vars` in a folder are known to apply to. */
export const inventoriesUsing = (project: Project, folder: string): LoadedInventory[] =>
  project.ask(pathsUsing, folder).map((path) => inventoryOf(project, path));

/** The settings under which the `group_vars` and `host_vars` in a folder are loaded. */
export function varsSettingsIn(project: Project, folder: string): AnsibleSettings {
  const [inventory] = project.ask(pathsUsing, folder);
  return ansibleSettingsFor(project, inventory ?? join(folder, 'group_vars'));
}

const inventoriesByFile: Query<readonly LoadedInventory[]> = defineQuery({
  compute(project, path) {
    const base = varsPathOf(path)?.base;
    return base === undefined ? [inventoryOf(project, path)] : inventoriesUsing(project, base);
  },
  same: sameItems,
});

/** The inventories that an inventory file or a vars file is part of. */
export const inventoriesOfFile = (project: Project, path: string): readonly LoadedInventory[] =>
  project.ask(inventoriesByFile, path);
