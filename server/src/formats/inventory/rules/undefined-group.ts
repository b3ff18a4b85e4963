import { basename, dirname } from 'pathe';
import {
  changeTo,
  defineRule,
  didYouMean,
  fix,
  insert,
  nearMiss,
  quote,
  type Finding,
  type Project,
  type Rule,
} from '../../../core';
import { lineStart } from '../../../syntax';
import { scriptsBeside } from '../blind-spots';
import type { Group, LinkFault } from '../build';
import { IGNORED_BY_DEFAULT } from '../ignored-names';
import { CANNOT_READ, type InventoryFile } from '../model';
import { installerOf } from '../installers';
import { filesOf, inventoryOf } from '../inventories';
import { sourceFiles } from '../source-files';
import type { LoadedInventory } from '../variables';

export const linkFaults = ({ source, broken }: InventoryFile, project: Project): LinkFault[] =>
  broken ? [] : inventoryOf(project, source.path).inventory.faults.filter((fault) => fault.source === source);

const declares = ({ steps }: InventoryFile, name: string): boolean =>
  steps.some((step) => step.type === 'group' && step.declares && step.name === name);

/** The files that are read before this one, or would be if its folder were given to Ansible. */
function filesBefore({ source }: InventoryFile, project: Project): InventoryFile[] {
  const { files } = inventoryOf(project, source.path).inventory;
  if (files.length > 1)
    return files.slice(
      0,
      files.findIndex((file) => file.source === source),
    );
  const inFolder = sourceFiles(project, dirname(source.path), IGNORED_BY_DEFAULT, Infinity) ?? [];
  const siblings = inFolder.filter((path) => path < source.path);
  const scripts = scriptsBeside(project, source.path);
  return filesOf(
    project,
    siblings.filter(
      (path) => scripts.includes(path) || project.documents(path).some(({ format }) => format.kind === 'inventory'),
    ),
  );
}

export const undefinedGroup: Rule<InventoryFile> = defineRule({
  id: 'inventory/undefined-group',
  severity: 'error',
  reason:
    'In an INI file, a child or a `:vars` section needs a `[group]` or `[group:children]` header, in the same file or in one that is read earlier. A directory is read in the order of its file names. After a dynamic source nothing is reported.',
  bad: '[hops]\nhop1\n\n[mesh:children]\nhop\n',
  good: '[hops]\nhop1\n\n[mesh:children]\nhops\n',
  *check(file, project) {
    const faults = linkFaults(file, project).filter((fault) => 'name' in fault);
    const before = faults.length > 0 && file.syntax === 'ini' ? filesBefore(file, project) : undefined;
    if (!before || before.some(({ syntax, broken }) => syntax === 'opaque' || broken)) return;
    for (const fault of faults)
      if (!before.some((other) => declares(other, fault.name))) yield explainUndefined(file, fault, project);
  },
});

function explainUndefined(
  { source, steps }: InventoryFile,
  { name, at, type }: Extract<LinkFault, { name: string }>,
  project: Project,
): Finding {
  const loaded = inventoryOf(project, source.path);
  const { groups, hosts } = loaded.inventory;
  const header = steps.filter((step) => step.type === 'group').findLast((step) => step.at.start <= at.start)?.at ?? at;
  const declare = fix(
    `Declare the group ${quote(name)}`,
    false,
    insert(lineStart(source.text, header.start), `[${name}]\n\n`),
  );
  const later = groups.get(name)?.place;
  if (later) {
    return {
      at,
      message: `The group ${quote(name)} is declared only in ${basename(later.source.path)}, which is read later, so ${CANNOT_READ}. Rename the files to change their order, or add an empty [${name}] here.`,
      related: [{ ...later, message: 'Declared here' }],
      fixes: declare,
    };
  }
  if (type === 'undefined-child' && hosts.has(name)) {
    return {
      at,
      message: `${quote(name)} is a host, and ":children" takes only groups, so ${CANNOT_READ}. List it under the group's own header.`,
    };
  }

  const problem = `No group is named ${quote(name)}, so ${CANNOT_READ}.`;
  const link = steps.find((step) => step.type === 'child' && step.at.start === at.start);
  const parent = link?.type === 'child' ? groups.get(link.parent) : undefined;
  const candidates = possibleChildren(groups, parent);
  const other = otherName(loaded, name);
  if (other !== undefined) {
    // To declare the group would end the error, and leave the hosts out for good.
    const renaming = `${problem} The installer renamed this group, and here it is called ${quote(other)}.`;
    if (!candidates.includes(other)) return { at, message: `${renaming} Remove this line.` };
    return { at, message: `${renaming} Write that name.`, fixes: changeTo(at, other) };
  }
  const { advice, fixes } = didYouMean(name, at, candidates);
  // To declare a misspelt name would hide the slip.
  const isSlip = nearMiss(name, candidates) !== undefined;
  return {
    at,
    message: `${problem} ${advice ?? `Declare it with [${name}].`}`,
    fixes: isSlip ? fixes : [...fixes, ...declare],
  };
}

/** The declared groups that `parent` does not have yet, and that would not make a circle. */
function possibleChildren(groups: ReadonlyMap<string, Group>, parent: Group | undefined): string[] {
  const above = new Set(parent ? [parent] : []);
  for (const group of above) for (const each of group.parents) above.add(each);
  const isPossible = (group: Group): boolean => !above.has(group) && !parent?.children.has(group);
  return [...groups.values()].filter((group) => group.place && isPossible(group)).map(({ name }) => name);
}

/** The old or the new name of a group that the installer renamed, if the inventory declares that one. */
function otherName(loaded: LoadedInventory, name: string): string | undefined {
  const renamings = Object.entries(installerOf(loaded)?.renamedGroups ?? {});
  const other = renamings.find((names) => names.includes(name))?.find((each) => each !== name);
  return other !== undefined && loaded.inventory.groups.get(other)?.place ? other : undefined;
}
