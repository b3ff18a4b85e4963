import { basename, dirname, join } from 'pathe';
import { defineQuery, sameItems, sourcesOfKind, type Project, type Query } from '../../core';
import { readAnsibleCfg, type AnsibleCfg } from './ansible-cfg';
import { buildInventory } from './build';
import type { InventoryFile } from './model';
import { readInventoryFile } from './read';
import { hasInventoryName, varsPathOf } from './recognise';
import { sourceFiles } from './source-files';
import type { LoadedInventory } from './variables';

/** Where a source's own `group_vars` and `host_vars` are. */
export const folderOfSource = (project: Project, path: string): string => (project.list(path) ? path : dirname(path));

/** Its inventory paths. One that holds the whole project would make every playbook an inventory, and is left out. */
const sourcesOf = ({ source, inventories }: AnsibleCfg): string[] =>
  inventories.flatMap(({ path }) => (path === undefined || source.path.startsWith(`${path}/`) ? [] : [path]));

const configs: Query<readonly AnsibleCfg[]> = defineQuery({
  compute: (project) =>
    project.paths().flatMap((path) => {
      const source = path.endsWith('/ansible.cfg') && !project.settings(path).ignored ? project.file(path) : undefined;
      return source ? [readAnsibleCfg(source)] : [];
    }),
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

export function filesOf(project: Project, paths: readonly string[]): InventoryFile[] {
  return paths.flatMap((path) => [project.file(path) ?? []].flat().map(readInventoryFile));
}

const hasVars = (project: Project, folder: string): boolean =>
  project.list(folder)?.some(({ name }) => name === 'group_vars' || name === 'host_vars') ?? false;

/** The nearest folder above with vars of its own is taken for the playbook's. */
function playbookFolder(project: Project, folder: string): string[] {
  if (folder === project.root || !folder.startsWith(project.root)) return [];
  return hasVars(project, dirname(folder)) ? [dirname(folder)] : playbookFolder(project, dirname(folder));
}

/** Keyed by an ansible.cfg for the files that it joins, and otherwise by the one file. */
const siteByKey: Query<LoadedInventory> = defineQuery({
  compute(project, key) {
    const config = project
      .ask(configs)
      .findLast(({ source }) => source.path === key || key.startsWith(`${dirname(source.path)}/`));
    const isJoined = config && basename(key) === 'ansible.cfg';
    const own = (isJoined ? sourcesOf(config) : [key]).map((path) => folderOfSource(project, path));
    return {
      project,
      inventory: buildInventory(filesOf(project, isJoined ? filesNamedBy(project, config) : [key])),
      folders: [...new Set([...own, ...own.slice(0, 1).flatMap((folder) => playbookFolder(project, folder))])],
      mergesMappings: config?.mergesMappings ?? false,
    };
  },
});

/** The inventory that a file is part of. Files form one only where an ansible.cfg joins them. */
export function siteOf(project: Project, path: string): LoadedInventory {
  const config = project.ask(configs).findLast((each) => filesNamedBy(project, each).includes(path));
  return project.ask(siteByKey, config?.source.path ?? path);
}

const inventoryPaths: Query<readonly string[]> = defineQuery({
  compute: (project) => sourcesOfKind(project, 'inventory').map(({ path }) => path),
  same: sameItems,
});

/** The inventories that the `group_vars` and `host_vars` in a folder are known to apply to. */
export function sitesUsing(project: Project, folder: string): LoadedInventory[] {
  const near = project.ask(inventoryPaths).filter((path) => path.startsWith(`${folder}/`));
  // Installers' repositories have git ignore the user's own inventory, so the index may lack it.
  const beside = (project.list(folder) ?? [])
    .map(({ name }) => join(folder, name))
    .filter(
      (path) =>
        hasInventoryName(`/${basename(path)}`) &&
        project.documents(path).some(({ format }) => format.kind === 'inventory'),
    );
  return [...new Set([...near, ...beside].map((path) => siteOf(project, path)))].filter(({ folders }) =>
    folders.includes(folder),
  );
}

/** The inventories that an inventory file or a vars file is part of. */
export function sitesOfFile(project: Project, path: string): LoadedInventory[] {
  const base = varsPathOf(path)?.base;
  return base === undefined ? [siteOf(project, path)] : sitesUsing(project, base);
}
