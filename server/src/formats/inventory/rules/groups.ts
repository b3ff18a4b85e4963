import { basename, dirname } from 'pathe';
import {
  changeTo,
  defineRule,
  didYouMean,
  fix,
  insert,
  nearMiss,
  quote,
  series,
  type Finding,
  type Project,
  type Rule,
} from '../../../core';
import { lineStart } from '../../../syntax';
import { scriptsBeside } from '../blind-spots';
import { hostsOf, type LinkFault } from '../build';
import { IGNORED_BY_DEFAULT } from '../ignored-names';
import { CANNOT_READ, type InventoryFile } from '../model';
import { filesOf, siteOf } from '../sites';
import { sourceFiles } from '../source-files';

const linkFaults = ({ source, broken }: InventoryFile, project: Project): LinkFault[] =>
  broken ? [] : siteOf(project, source.path).inventory.faults.filter((fault) => fault.source === source);

const declares = ({ steps }: InventoryFile, name: string): boolean =>
  steps.some((step) => step.type === 'group' && step.declares && step.name === name);

/** The files that are read before this one, or would be if its folder were given to Ansible. */
function filesBefore({ source }: InventoryFile, project: Project): InventoryFile[] {
  const { files } = siteOf(project, source.path).inventory;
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

const undefinedGroup = defineRule<InventoryFile>({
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
  const { groups, hosts } = siteOf(project, source.path).inventory;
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
  const { advice, fixes } = didYouMean(
    name,
    at,
    [...groups.values()].filter(({ place }) => place).map((group) => group.name),
  );
  return {
    at,
    message: `No group is named ${quote(name)}, so ${CANNOT_READ}. ${advice ?? `Declare it with [${name}].`}`,
    fixes: [...fixes, ...declare],
  };
}

const groupCycle = defineRule<InventoryFile>({
  id: 'inventory/group-cycle',
  severity: 'error',
  reason: 'A group cannot contain itself, directly or through its children, and `all` can be no child.',
  bad: '[europe:children]\nproduction\n\n[production:children]\neurope\n',
  good: '[europe:children]\nproduction\n\n[production]\nhop1\n',
  *check(file, project) {
    for (const fault of linkFaults(file, project)) {
      if (fault.type !== 'cycle') continue;
      const names = series(fault.names.map(quote), 'and');
      const problem =
        fault.names.length > 1 ? `The groups ${names} contain each other` : `The group ${names} contains itself`;
      yield { at: fault.at, message: `${problem}, so ${CANNOT_READ}. Remove one link.` };
    }
  },
});

const badPriority = defineRule<InventoryFile>({
  id: 'inventory/bad-priority',
  severity: 'error',
  reason:
    'In an inventory file `ansible_group_priority` is read at once, and must be a number. A template is not rendered there.',
  bad: '[canary]\nexec1\n\n[canary:vars]\nansible_group_priority=high\n',
  good: '[canary]\nexec1\n\n[canary:vars]\nansible_group_priority=10\n',
  check: (file, project) =>
    linkFaults(file, project)
      .filter(({ type }) => type === 'bad-priority')
      .map(({ at }) => ({ at, message: `"ansible_group_priority" must be a number, or ${CANNOT_READ}.` })),
});

const misspeltChild = defineRule<InventoryFile>({
  id: 'inventory/misspelt-child',
  severity: 'warning',
  reason:
    'In YAML, naming a child creates it. A misspelt one is a new, empty group, and the parent lacks the hosts that were meant.',
  bad: '#- hosts.yml\nworkers:\n  hosts:\n    exec1:\nmesh:\n  children:\n    worker:\n',
  good: '#- hosts.yml\nworkers:\n  hosts:\n    exec1:\nmesh:\n  children:\n    workers:\n',
  *check({ source, syntax, steps, broken }, project) {
    if (syntax !== 'yaml' || broken) return;
    const { groups, files } = siteOf(project, source.path).inventory;
    if (files.some((file) => file.syntax === 'opaque')) return;
    for (const step of steps) {
      const group = step.type === 'child' ? groups.get(step.name) : undefined;
      if (step.type !== 'child' || !group || group.hosts.size + group.children.size + group.variables.length > 0)
        continue;
      // A sibling is in the parent already, so an empty group beside it costs nothing.
      const others = [...groups.values()].filter(
        (other) => other.name !== step.parent && !groups.get(step.parent)?.children.has(other),
      );
      const meant = nearMiss(
        step.name,
        others.map(({ name }) => name),
      );
      const place = groups.get(meant ?? '')?.place;
      if (meant === undefined || !place || hostsOf(groups.get(meant)).length === 0) continue;
      yield {
        at: step.at,
        message: `${quote(step.name)} is a new, empty group, so ${quote(step.parent)} lacks the hosts of ${quote(meant)}. Did you mean that one?`,
        related: [{ ...place, message: 'The group with hosts' }],
        fixes: changeTo(step.at, meant),
      };
    }
  },
});

export const groupRules: readonly Rule<InventoryFile>[] = [undefinedGroup, groupCycle, badPriority, misspeltChild];
