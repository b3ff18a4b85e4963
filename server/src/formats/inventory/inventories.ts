import { basename, dirname, join } from 'pathe';
import { defineQuery, sameItems, sourcesOfKind, type Project, type Query, type Source } from '../../core';
import { readAnsibleCfg, type AnsibleCfg } from './ansible-cfg';
import { buildInventory } from './build';
import type { InventoryFile } from './model';
import { isInventoryTemplate } from './opaque';
import { readInventoryFile } from './read';
import { hasInventoryName } from './recognise';
import { sourceFiles, sourcesAt } from './source-files';
import type { LoadedInventory } from './variables';
import { varsPathOf } from './vars-paths';

/** Where a source's own `group_vars` and `host_vars` are. */
export const folderOfSource = (project: Project, path: string): string => (project.list(path) ? path : dirname(path));

/** The paths that an ansible.cfg names. One that holds the whole project would make every playbook an inventory. */
function sourcesOf({ source, inventories }: AnsibleCfg): string[] {
  const paths = inventories.flatMap(({ path }) => path ?? []);
  return paths.filter((path) => !source.path.startsWith(`${path}/`));
}

const configs: Query<readonly AnsibleCfg[]> = defineQuery({
  compute(project) {
    const paths = project.paths().filter((path) => path.endsWith('/ansible.cfg') && !project.settings(path).ignored);
    return sourcesAt(project, paths).map(readAnsibleCfg);
  },
  same: sameItems,
});

const configuredFiles: Query<readonly string[]> = defineQuery({
  compute(project, path) {
    const source = project.file(path);
    if (!source) return [];
    const config = readAnsibleCfg(source);
    return sourcesOf(config).flatMap((each) => sourceFiles(project, each, config.ignored) ?? []);
  },
  same: sameItems,
});

export const filesNamedBy = (project: Project, config: AnsibleCfg): readonly string[] =>
  project.ask(configuredFiles, config.source.path);

export const filesOf = (project: Project, paths: readonly string[]): InventoryFile[] =>
  sourcesAt(project, paths).map(readInventoryFile);

const hasVars = (project: Project, folder: string): boolean =>
  project.list(folder)?.some(({ name }) => name === 'group_vars' || name === 'host_vars') ?? false;

/** The nearest folder above with vars of its own is taken for the playbook's. */
function playbookFolder(project: Project, folder: string): string | undefined {
  if (folder === project.root || !folder.startsWith(project.root)) return undefined;
  const parent = dirname(folder);
  return hasVars(project, parent) ? parent : playbookFolder(project, parent);
}

/** The folders whose `group_vars` and `host_vars` apply to these sources, weakest first. */
function varsFoldersFor(project: Project, sources: readonly string[]): string[] {
  const folders = new Set(sources.map((path) => folderOfSource(project, path)));
  const [first] = folders;
  const playbook = first === undefined ? undefined : playbookFolder(project, first);
  if (playbook !== undefined) folders.add(playbook);
  return [...folders];
}

/** The key is the path of the ansible.cfg that joins the files, or else that of the one file. */
const inventoryByKey: Query<LoadedInventory> = defineQuery({
  compute(project, key) {
    const config = project
      .ask(configs)
      .findLast(({ source }) => source.path === key || key.startsWith(`${dirname(source.path)}/`));
    const isJoined = config !== undefined && basename(key) === 'ansible.cfg';
    const paths = isJoined ? filesNamedBy(project, config) : [key];
    return {
      project,
      inventory: buildInventory(filesOf(project, paths)),
      folders: varsFoldersFor(project, isJoined ? sourcesOf(config) : [key]),
      mergesMappings: config?.mergesMappings ?? false,
    };
  },
});

/** The inventory that a file is part of. Files form one only where an ansible.cfg joins them. */
export function inventoryOf(project: Project, path: string): LoadedInventory {
  const config = project.ask(configs).findLast((each) => filesNamedBy(project, each).includes(path));
  return project.ask(inventoryByKey, config?.source.path ?? path);
}

/** A template is no inventory until it is rendered, so no vars file applies to it. */
const pathsWithoutTemplates = (sources: readonly Source[]): string[] =>
  sources.filter((source) => !isInventoryTemplate(source)).map(({ path }) => path);

const inventoryPaths: Query<readonly string[]> = defineQuery({
  compute: (project) => pathsWithoutTemplates(sourcesOfKind(project, 'inventory')),
  same: sameItems,
});

export const isInventoryPath = (project: Project, path: string): boolean =>
  project.documents(path).some(({ format }) => format.kind === 'inventory');

/** The inventories that the `group_vars` and `host_vars` in a folder are known to apply to. */
export function inventoriesUsing(project: Project, folder: string): LoadedInventory[] {
  const indexed = project.ask(inventoryPaths).filter((path) => path.startsWith(`${folder}/`));
  // Installers' repositories have git ignore the user's own inventory, so the index may lack it.
  const beside = (project.list(folder) ?? [])
    .filter(({ name }) => hasInventoryName(`/${name}`))
    .map(({ name }) => join(folder, name))
    .filter((path) => isInventoryPath(project, path));
  const paths = [...indexed, ...pathsWithoutTemplates(sourcesAt(project, beside))];
  const inventories = new Set(paths.map((path) => inventoryOf(project, path)));
  return [...inventories].filter(({ folders }) => folders.includes(folder));
}

/** The inventories that an inventory file or a vars file is part of. */
export function inventoriesOfFile(project: Project, path: string): LoadedInventory[] {
  const base = varsPathOf(path)?.base;
  return base === undefined ? [inventoryOf(project, path)] : inventoriesUsing(project, base);
}
