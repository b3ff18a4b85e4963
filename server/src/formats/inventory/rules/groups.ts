import { changeTo, defineRule, nearMiss, quote, series, type Rule } from '../../../core';
import { hostsOf } from '../build';
import { CANNOT_READ, type InventoryFile } from '../model';
import { inventoryOf } from '../inventories';
import { linkFaults, undefinedGroup } from './undefined-group';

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
    const { groups, files } = inventoryOf(project, source.path).inventory;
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
