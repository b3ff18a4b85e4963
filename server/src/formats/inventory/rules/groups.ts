import { changeTo, defineRule, groupBy, nearMiss, quote, series, type Rule } from '../../../core';
import { hostsOf, type Group } from '../build';
import { CANNOT_READ, type InventoryFile } from '../model';
import { inventoryOf } from '../inventories';
import { membersLike } from '../near-members';
import { linkFaults, undefinedGroup } from './undefined-group';

function cycleProblem(groups: readonly string[]): string {
  const names = series(groups.map(quote), 'and');
  return groups.length > 1 ? `The groups ${names} contain each other` : `The group ${names} contains itself`;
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
      yield { at: fault.at, message: `${cycleProblem(fault.names)}, so ${CANNOT_READ}. Remove one link.` };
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

const isBlank = ({ hosts, children, variables }: Group): boolean => hosts.size + children.size + variables.length === 0;

/** The group with hosts that a blank child's name is a near miss of. */
function meantChild(groups: ReadonlyMap<string, Group>, name: string, parentName: string): Group | undefined {
  const child = groups.get(name);
  if (!child || !isBlank(child)) return undefined;
  const parent = groups.get(parentName);
  // A sibling is in the parent already, so an empty group beside it costs nothing.
  const similar = membersLike(groups, name).flatMap((each) => groups.get(each) ?? []);
  const candidates = similar.filter((other) => other !== parent && !parent?.children.has(other));
  const names = candidates.map((candidate) => candidate.name);
  const meant = groups.get(nearMiss(name, names) ?? '');
  return hostsOf(meant).length > 0 ? meant : undefined;
}

const misspeltChild = defineRule<InventoryFile>({
  id: 'inventory/misspelt-child',
  severity: 'warning',
  reason:
    'In YAML, naming a child creates it. A misspelt one is a new, empty group, and the parent lacks the hosts that were meant.',
  bad: '#- hosts.yml\nworkers:\n  hosts:\n    exec1:\nmesh:\n  children:\n    worker:\n',
  good: '#- hosts.yml\nworkers:\n  hosts:\n    exec1:\nmesh:\n  children:\n    workers:\n',
  *check({ source, syntax, steps, broken }, project) {
    if (syntax !== 'yaml' || broken) return;
    const { groups, files } = inventoryOf(project, source.path).inventory;
    if (files.some((file) => file.syntax === 'opaque')) return;
    const children = steps.filter((step) => step.type === 'child');
    for (const [step, again] of groupBy(children, ({ name }) => name).values()) {
      // Nobody makes the same slip twice, so a group that two parents name is meant.
      if (!step || again) continue;
      const meant = meantChild(groups, step.name, step.parent);
      if (!meant?.place) continue;
      yield {
        at: step.at,
        message: `${quote(step.name)} is a new, empty group, so ${quote(step.parent)} lacks the hosts of ${quote(meant.name)}. Did you mean that one?`,
        related: [{ ...meant.place, message: 'The group with hosts' }],
        fixes: changeTo(step.at, meant.name),
      };
    }
  },
});

export const groupRules: readonly Rule<InventoryFile>[] = [undefinedGroup, groupCycle, badPriority, misspeltChild];
