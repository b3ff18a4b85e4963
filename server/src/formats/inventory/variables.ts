import { cached, gather, uniqueBy, type Project } from '../../core';
import { byCodePoint, entriesOf, mapValue, type Value } from '../../syntax';
import { withAncestors, type Group, type Host, type Inventory } from './build';
import type { Assignment } from './model';
import type { AnsibleSettings, PrecedenceStep } from './configuration/settings';
import { sourcesAt } from './source-files';
import { readVarsFile, type VarsFile } from './vars-file';
import { varsIndexOf } from './vars-index';
import { varsPaths } from './vars-lookup';

/** The folders whose `group_vars` and `host_vars` apply to an inventory. */
export interface VarsFolders {
  /** Those of the inventory's sources, weakest first. */
  readonly sourceFolders: readonly string[];
  readonly playbookFolder: string | undefined;
  /** All of them, each once, weakest first. */
  readonly folders: readonly string[];
}

export function varsFolders(sourceFolders: readonly string[], playbookFolder: string | undefined): VarsFolders {
  const all = playbookFolder === undefined ? sourceFolders : [...sourceFolders, playbookFolder];
  return { sourceFolders, playbookFolder, folders: lastOfEach(all, (folder) => folder) };
}

/** What Ansible loads twice counts where it is loaded last. */
function lastOfEach<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return uniqueBy(items.toReversed(), keyOf).reverse();
}

/** An inventory, with all that decides which variables its hosts get. */
export interface LoadedInventory extends VarsFolders {
  readonly project: Project;
  readonly inventory: Inventory;
  readonly settings: AnsibleSettings;
  /** Groups that a playbook puts a host in. */
  readonly moreGroups?: (host: Host) => readonly Group[];
  /** Where it is given, only the vars files that may set one of these variables are read. */
  readonly onlyVariables?: readonly string[];
}

/** The variables that one file gives one group or host. */
export interface Layer {
  readonly owner: Group | Host;
  readonly assignments: readonly Assignment[];
  /** The inventory's own lines have no vars file. */
  readonly file?: VarsFile;
}

function fileLayers(
  { project, settings, onlyVariables }: LoadedInventory,
  folders: readonly string[],
  kind: 'group_vars' | 'host_vars',
  owners: readonly (Group | Host)[],
): Layer[] {
  const layersOf = (folder: string, owner: Group | Host): Layer[] => {
    const isWanted = (path: string): boolean =>
      onlyVariables?.some((name) => varsIndexOf(project, folder).has(name, path)) ?? true;
    const paths = varsPaths(project, `${folder}/${kind}`, owner.name, settings.varsExtensions).filter(isWanted);
    return sourcesAt(project, paths)
      .map(readVarsFile)
      .map((file) => ({ owner, file, assignments: file.assignments }));
  };
  return gather(folders, (folder) => gather(owners, (owner) => layersOf(folder, owner)));
}

/** What the members of some groups inherit, weakest first, in the order of the `precedence` setting. */
function groupLayers(loaded: LoadedInventory, ranked: readonly Group[]): Layer[] {
  const { inventory, settings, sourceFolders, playbookFolder } = loaded;
  const root = inventory.groups.get('all');
  const all = root ? [root] : [];
  const playbookFolders = playbookFolder === undefined ? [] : [playbookFolder];
  const inline = (owners: readonly Group[]): Layer[] =>
    owners.map((owner) => ({ owner, assignments: owner.variables }));
  const steps: Record<PrecedenceStep, () => Layer[]> = {
    all_inventory: () => inline(all),
    groups_inventory: () => inline(ranked),
    all_plugins_inventory: () => fileLayers(loaded, sourceFolders, 'group_vars', all),
    all_plugins_play: () => fileLayers(loaded, playbookFolders, 'group_vars', all),
    groups_plugins_inventory: () => fileLayers(loaded, sourceFolders, 'group_vars', ranked),
    groups_plugins_play: () => fileLayers(loaded, playbookFolders, 'group_vars', ranked),
  };
  const layers = gather(settings.precedence, (step) => steps[step]());
  return lastOfEach(layers, ({ file, owner }) => file ?? owner);
}

/** A group's depth is the length of the longest path to it from `all`. */
const depthsOf = cached(({ groups }: Inventory): ReadonlyMap<Group, number> => {
  const depths = new Map<Group, number>();
  const ready = [...groups.values()].filter(({ parents }) => parents.size === 0);
  for (const group of ready) {
    const deepest = [...group.parents].reduce((depth, parent) => Math.max(depth, depths.get(parent) ?? 0), -1);
    depths.set(group, deepest + 1);
    for (const child of group.children) {
      const isReady = [...child.parents].every((parent) => depths.has(parent));
      if (isReady) ready.push(child);
    }
  }
  return depths;
});

/** How two groups rank, apart from their names. */
export function compareRank(inventory: Inventory, a: Group, b: Group): number {
  const depths = depthsOf(inventory);
  // A group that a playbook makes lies right below `all`.
  return (depths.get(a) ?? 1) - (depths.get(b) ?? 1) || a.priority - b.priority;
}

/** Some groups with all their ancestors but `all`, weakest first. */
export function rankedGroups(inventory: Inventory, direct: readonly Group[]): Group[] {
  return [...withAncestors(direct)]
    .filter(({ name }) => name !== 'all')
    .sort((a, b) => compareRank(inventory, a, b) || byCodePoint(a.name, b.name));
}

/** Finds the layers that apply to a group or a host, weakest first. */
export interface Layering {
  /** What a member of these groups inherits. */
  readonly ofGroups: (direct: readonly Group[]) => readonly Layer[];
  readonly ofHost: (host: Host) => Layer[];
}

/** It caches the vars files that it reads, so each computation needs its own. */
export function layering(loaded: LoadedInventory): Layering {
  const known = new Map<string, readonly Layer[]>();
  // Most hosts share their list of groups with others, and then not even its key need be made.
  const ofGroups = cached((direct: readonly Group[]): readonly Layer[] => {
    const key = direct.map(({ name }) => name).join(' ');
    const old = known.get(key);
    if (old) return old;
    const layers = groupLayers(loaded, rankedGroups(loaded.inventory, direct));
    known.set(key, layers);
    return layers;
  });
  const hasHostVars = loaded.folders.some((folder) => loaded.project.list(`${folder}/host_vars`));
  const ofHost = (host: Host): Layer[] => {
    const groups = loaded.moreGroups ? host.groups.concat(loaded.moreGroups(host)) : host.groups;
    const fromFiles = hasHostVars ? fileLayers(loaded, loaded.folders, 'host_vars', [host]) : [];
    return ofGroups(groups).concat({ owner: host, assignments: host.variables }, fromFiles);
  };
  return { ofGroups, ofHost };
}

/** An assignment, with the layer that it is in. */
export interface Setting {
  readonly layer: Layer;
  readonly assignment: Assignment;
}

/** Every assignment of one variable in some layers, weakest first. */
export const chainOf = (layers: readonly Layer[], name: string): Setting[] =>
  layers.flatMap((layer) =>
    layer.assignments.filter((each) => each.name === name).map((assignment) => ({ layer, assignment })),
  );

function deepMerge(weak: Value, strong: Value): Value {
  if (weak.type !== 'map' || strong.type !== 'map') return strong;
  const own = entriesOf(strong).map((entry) => {
    const under = weak.entries.get(entry.name);
    return under ? { ...entry, value: deepMerge(under.value, entry.value) } : entry;
  });
  return mapValue([...entriesOf(weak), ...own], strong.node);
}

/** The assignment that wins for each name. */
export function winners({ settings }: LoadedInventory, layers: readonly Layer[]): Map<string, Assignment> {
  const result = new Map<string, Assignment>();
  for (const { assignments } of layers) {
    for (const assignment of assignments) {
      const under = settings.mergesMappings ? result.get(assignment.name) : undefined;
      result.set(
        assignment.name,
        under ? { ...assignment, value: deepMerge(under.value, assignment.value) } : assignment,
      );
    }
  }
  return result;
}
