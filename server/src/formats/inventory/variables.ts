import { extname, join } from 'pathe';
import { cached, defineQuery, gather, type DirectoryEntry, type Project, type Query } from '../../core';
import { byCodePoint, entriesOf, LIMITS, mapValue, type Value } from '../../syntax';
import { withAncestors, type Group, type Host, type Inventory } from './build';
import type { Assignment } from './model';
import { YAML_EXTENSIONS } from './file-types';
import { sourcesAt } from './source-files';
import { readVarsFile, type VarsFile } from './vars-file';

/** An inventory, with the folders whose `group_vars` and `host_vars` apply to it, weakest first. */
export interface LoadedInventory {
  readonly project: Project;
  readonly inventory: Inventory;
  readonly folders: readonly string[];
  /** Ansible runs with `hash_behaviour = merge`. */
  readonly mergesMappings: boolean;
  /** Groups that a playbook puts a host in. */
  readonly moreGroups?: (host: Host) => readonly Group[];
}

/** The variables that one file gives one group or host. */
export interface Layer {
  readonly owner: Group | Host;
  readonly assignments: readonly Assignment[];
  /** The inventory's own lines have no vars file. */
  readonly file?: VarsFile;
}

const entriesByName: Query<ReadonlyMap<string, DirectoryEntry>> = defineQuery({
  compute: (project, folder) => new Map(project.list(folder)?.map((entry) => [entry.name, entry])),
});

/** Of `NAME`, `NAME.yml`, `NAME.yaml` and `NAME.json`, only the first that exists is read. */
export function varsEntry(project: Project, folder: string, name: string): DirectoryEntry | undefined {
  const entries = project.ask(entriesByName, folder);
  if (entries.size === 0) return undefined;
  return YAML_EXTENSIONS.map((extension) => entries.get(name + extension)).find((entry) => entry !== undefined);
}

export function isReadInFolder({ name, isDirectory }: Pick<DirectoryEntry, 'name' | 'isDirectory'>): boolean {
  if (name.startsWith('.') || name.endsWith('~')) return false;
  return isDirectory ? extname(name) === '' : YAML_EXTENSIONS.includes(extname(name));
}

function filesOf(project: Project, folder: string, entry: DirectoryEntry, depth = 0): string[] {
  const path = join(folder, entry.name);
  if (!entry.isDirectory) return [path];
  const entries = depth < LIMITS.linkDepth ? (project.list(path) ?? []) : [];
  return entries.filter(isReadInFolder).flatMap((each) => filesOf(project, path, each, depth + 1));
}

export function varsPaths(project: Project, folder: string, name: string): string[] {
  const entry = varsEntry(project, folder, name);
  return entry ? filesOf(project, folder, entry) : [];
}

function fileLayers(
  { project, folders }: LoadedInventory,
  kind: 'group_vars' | 'host_vars',
  owners: readonly (Group | Host)[],
): Layer[] {
  const layersOf = (folder: string, owner: Group | Host): Layer[] =>
    sourcesAt(project, varsPaths(project, `${folder}/${kind}`, owner.name))
      .map(readVarsFile)
      .map((file) => ({ owner, file, assignments: file.assignments }));
  return gather(folders, (folder) => gather(owners, (owner) => layersOf(folder, owner)));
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
  const root = loaded.inventory.groups.get('all');
  const all = root ? [root] : [];
  // Most hosts share their list of groups with others, and then not even its key need be made.
  const ofGroups = cached((direct: readonly Group[]): readonly Layer[] => {
    const key = direct.map(({ name }) => name).join(' ');
    const old = known.get(key);
    if (old) return old;
    const ranked = rankedGroups(loaded.inventory, direct);
    const layers = [
      ...[...all, ...ranked].map((owner) => ({ owner, assignments: owner.variables })),
      ...fileLayers(loaded, 'group_vars', all),
      ...fileLayers(loaded, 'group_vars', ranked),
    ];
    known.set(key, layers);
    return layers;
  });
  const hasHostVars = loaded.folders.some((folder) => loaded.project.list(`${folder}/host_vars`));
  const ofHost = (host: Host): Layer[] => {
    const groups = loaded.moreGroups ? host.groups.concat(loaded.moreGroups(host)) : host.groups;
    const fromFiles = hasHostVars ? fileLayers(loaded, 'host_vars', [host]) : [];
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
export function winners({ mergesMappings }: LoadedInventory, layers: readonly Layer[]): Map<string, Assignment> {
  const result = new Map<string, Assignment>();
  for (const { assignments } of layers) {
    for (const assignment of assignments) {
      const under = mergesMappings ? result.get(assignment.name) : undefined;
      result.set(
        assignment.name,
        under ? { ...assignment, value: deepMerge(under.value, assignment.value) } : assignment,
      );
    }
  }
  return result;
}
