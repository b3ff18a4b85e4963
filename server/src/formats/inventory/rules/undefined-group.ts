import { basename, dirname } from 'pathe';
import {
  cached,
  changeTo,
  defineRule,
  definitionsOf,
  didYouMean,
  fix,
  insert,
  isWithin,
  nearMiss,
  quote,
  type Finding,
  type Fix,
  type Project,
  type Rule,
} from '../../../core';
import { lineStart, type Span } from '../../../syntax';
import { scriptsBeside } from '../blind-spots';
import { withAncestors, type Group, type LinkFault } from '../build';
import { CANNOT_READ, type InventoryFile } from '../model';
import { installerOf } from '../installers';
import { filesOf, inventoryOf, isInventoryPath } from '../inventories';
import { configNaming } from '../configuration/configs';
import { validGroupName } from '../configuration/reading';
import { membersLike } from '../near-members';
import { sourceFiles } from '../source-files';
import type { LoadedInventory } from '../variables';

export function linkFaults({ source, broken }: InventoryFile, project: Project): LinkFault[] {
  if (broken) return [];
  return inventoryOf(project, source.path).inventory.faults.filter((fault) => fault.source === source);
}

const declares = ({ steps }: InventoryFile, name: string): boolean =>
  steps.some((step) => step.type === 'group' && step.declares && step.name === name);

/** The files that are read before this one, or would be if its folder were given to Ansible. */
function filesBefore({ source }: InventoryFile, project: Project): InventoryFile[] {
  const { inventory, settings } = inventoryOf(project, source.path);
  const { files } = inventory;
  if (files.length > 1) {
    const index = files.findIndex((file) => file.source === source);
    return files.slice(0, index);
  }
  const inFolder = sourceFiles(project, dirname(source.path), settings.ignored, { isFlat: true }) ?? [];
  const scripts = scriptsBeside(project, source.path);
  const earlier = inFolder
    .filter((path) => path < source.path)
    .filter((path) => scripts.includes(path) || isInventoryPath(project, path));
  return filesOf(project, earlier).filter(({ opaqueKind }) => opaqueKind !== 'template');
}

export const undefinedGroup: Rule<InventoryFile> = defineRule({
  id: 'inventory/undefined-group',
  severity: 'error',
  reason:
    'In an INI file, a child or a `:vars` section needs a `[group]` or `[group:children]` header, in the same file or in one that is read earlier. A directory is read in the order of its file names. After a dynamic source nothing is reported. A file with no hosts, whose groups another folder declares, gets a hint.',
  bad: '[hops]\nhop1\n\n[mesh:children]\nhop\n',
  good: '[hops]\nhop1\n\n[mesh:children]\nhops\n',
  *check(file, project) {
    const faults = linkFaults(file, project).filter((fault) => 'name' in fault);
    if (faults.length === 0 || file.syntax !== 'ini') return;
    const before = filesBefore(file, project);
    // A file that we cannot read may declare any group.
    if (before.some(({ syntax, broken }) => syntax === 'opaque' || broken)) return;
    const undefinedNames = faults.filter(({ name }) => !before.some((other) => declares(other, name)));
    const [first] = undefinedNames;
    if (first && isOverlay(file, undefinedNames, project)) {
      const message = `${quote(first.name)} is declared only in another folder. Ansible can read this file only after an inventory that has its groups.`;
      yield { at: first.at, severity: 'hint', message };
      return;
    }
    for (const fault of undefinedNames) yield explainUndefined(file, fault, project);
  },
});

/** A file with no hosts, whose missing groups all lie in other folders, is given to Ansible together with those. */
function isOverlay({ source, steps }: InventoryFile, faults: readonly UndefinedName[], project: Project): boolean {
  if (configNaming(project, source.path) !== undefined || steps.some(({ type }) => type === 'hosts')) return false;
  const folder = dirname(source.path);
  return faults.every(({ name }) => {
    const paths = definitionsOf(project, 'groups', name).map((definition) => definition.source.path);
    const declaring = paths.filter((path) => isInventoryPath(project, path));
    return declaring.length > 0 && !declaring.some((path) => isWithin(folder, path));
  });
}

type UndefinedName = Extract<LinkFault, { name: string }>;

/** For each header and each child, by its offset: the header of the section that it is in. */
const headersOf = cached(({ steps }: InventoryFile) => {
  const headers = new Map<number, { readonly name: string; readonly at: Span }>();
  let header: { readonly name: string; readonly at: Span } | undefined;
  for (const step of steps) {
    if (step.type === 'group') header = step;
    if (header && (step.type === 'group' || step.type === 'child')) headers.set(step.at.start, header);
  }
  return headers;
});

/** The fix that adds an empty section for the group, above the section that uses it. */
function declareFix(file: InventoryFile, { name, at }: UndefinedName): Fix[] {
  const { source } = file;
  const header = headersOf(file).get(at.start)?.at ?? at;
  return fix(`Declare the group ${quote(name)}`, false, insert(lineStart(source.text, header.start), `[${name}]\n\n`));
}

function explainUndefined(file: InventoryFile, fault: UndefinedName, project: Project): Finding {
  const { name, at, type } = fault;
  const loaded = inventoryOf(project, file.source.path);
  const later = loaded.inventory.groups.get(name)?.place;
  if (later) {
    return {
      at,
      message: `The group ${quote(name)} is declared only in ${basename(later.source.path)}, which is read later, so ${CANNOT_READ}. Rename the files to change their order, or add an empty [${name}] here.`,
      related: [{ ...later, message: 'Declared here' }],
      fixes: declareFix(file, fault),
    };
  }
  const valid = validGroupName(name);
  if (loaded.settings.makesGroupNamesValid && loaded.inventory.groups.get(valid)?.place) {
    return {
      at,
      message: `"force_valid_group_names" changes ${quote(name)} to ${quote(valid)} in a header, but not here, so ${CANNOT_READ}. Write ${valid}.`,
      fixes: changeTo(at, valid),
    };
  }
  if (type === 'undefined-child' && loaded.inventory.hosts.has(name)) {
    return {
      at,
      message: `${quote(name)} is a host, and ":children" takes only groups, so ${CANNOT_READ}. List it under the group's own header.`,
    };
  }
  return explainUnknownName(file, fault, loaded);
}

function explainUnknownName(file: InventoryFile, fault: UndefinedName, loaded: LoadedInventory): Finding {
  const { name, at } = fault;
  const { groups } = loaded.inventory;
  const problem = `No group is named ${quote(name)}, so ${CANNOT_READ}.`;
  const parentName = fault.type === 'undefined-child' ? headersOf(file).get(at.start)?.name : undefined;
  const parent = parentName === undefined ? undefined : groups.get(parentName);

  const other = otherName(loaded, name);
  if (other !== undefined) {
    // To declare the group would end the error, and leave the hosts out for good.
    const renaming = `${problem} The installer renamed this group, and here it is called ${quote(other)}.`;
    if (possibleChildren([other], groups, parent).length === 0) return { at, message: `${renaming} Remove this line.` };
    return { at, message: `${renaming} Write that name.`, fixes: changeTo(at, other) };
  }
  const candidates = possibleChildren(membersLike(groups, name), groups, parent);
  const { advice, fixes } = didYouMean(name, at, candidates);
  // To declare a misspelt name would hide the slip.
  const isSlip = nearMiss(name, candidates) !== undefined;
  return {
    at,
    message: `${problem} ${advice ?? `Declare it with [${name}].`}`,
    fixes: isSlip ? fixes : [...fixes, ...declareFix(file, fault)],
  };
}

/** Those of some names that are declared groups, that `parent` does not have yet, and that would not make a circle. */
function possibleChildren(
  names: readonly string[],
  groups: ReadonlyMap<string, Group>,
  parent: Group | undefined,
): string[] {
  const above = withAncestors(parent ? [parent] : []);
  const isPossible = (group: Group): boolean => !above.has(group) && !parent?.children.has(group);
  return names
    .flatMap((name) => groups.get(name) ?? [])
    .filter((group) => group.place && isPossible(group))
    .map(({ name }) => name);
}

/** The old or the new name of a group that the installer renamed, if the inventory declares that one. */
function otherName(loaded: LoadedInventory, name: string): string | undefined {
  const renamings = Object.entries(installerOf(loaded)?.renamedGroups ?? {});
  const other = renamings.find((names) => names.includes(name))?.find((each) => each !== name);
  return other !== undefined && loaded.inventory.groups.get(other)?.place ? other : undefined;
}
