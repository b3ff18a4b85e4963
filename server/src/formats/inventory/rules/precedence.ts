import { defineRule, quote, sameItems, sameJson, type Finding, type Rule } from '../../../core';
import { toJson } from '../../../syntax';
import type { Group, Inventory } from '../build';
import { contestsLostBy } from '../contests';
import { assignmentsByName, type Assignment, type HoldsVariables } from '../model';
import { varsPathOf } from '../vars-paths';
import { inventoriesOfFile } from '../inventories';
import { PRECEDENCE_STEPS } from '../configuration/settings';
import { compareRank, type LoadedInventory, type Setting } from '../variables';

const misplacedPriority = defineRule<HoldsVariables>({
  id: 'inventory/priority-ignored',
  severity: 'warning',
  reason:
    "`ansible_group_priority` decides the order in which vars files are loaded, so it counts only among a group's variables in the inventory itself.",
  bad: '[hops]\nhop1\n#- group_vars/hops.yml\nansible_group_priority: 10\n',
  good: '[hops]\nhop1\n\n[hops:vars]\nansible_group_priority=10\n',
  check(file, project) {
    const { source } = file;
    const priorities = assignmentsByName(file).get('ansible_group_priority') ?? [];
    if (priorities.length === 0) return [];
    const steps = inventoriesOfFile(project, source.path).flatMap(({ inventory }) =>
      inventory.files.flatMap((file) => file.steps),
    );
    const onGroups = new Set(steps.flatMap((step) => (step.type === 'variable' ? [step.assignment] : [])));
    const where = varsPathOf(source.path) ? 'in a vars file' : 'on a host';
    const message = `"ansible_group_priority" has no effect ${where}. Move it to the group's variables in the inventory file.`;
    return priorities.filter((each) => !onGroups.has(each)).map(({ at }) => ({ at, message }));
  },
});

/** Above zero where a reader would expect the loser's group to win, and zero where the two groups rank alike. */
function expectedOrder(inventory: Inventory, loser: Group, winner: Group): number {
  if (loser === winner || winner.name === 'all') return 1;
  if (loser.name === 'all') return -1;
  return compareRank(inventory, loser, winner);
}

/** The folder that holds a setting's `group_vars`. The inventory's own lines have none. */
const folderOfLayer = ({ layer }: Setting): string | undefined =>
  layer.file && varsPathOf(layer.file.source.path)?.base;

/** The message for a value that loses in a way that surprises people. */
function surpriseMessage(
  { inventory, settings }: LoadedInventory,
  loser: Setting,
  winner: Setting,
): string | undefined {
  if (sameJson(toJson(loser.assignment.value), toJson(winner.assignment.value))) return undefined;
  const weak = loser.layer.owner as Group;
  const strong = winner.layer.owner as Group;
  const name = quote(loser.assignment.name);
  const order = expectedOrder(inventory, weak, strong);

  const losesToVarsFile = !loser.layer.file && winner.layer.file !== undefined;
  // Who sets an order of their own is not surprised by it.
  const hasDefaultOrder = sameItems(settings.precedence, PRECEDENCE_STEPS);
  if (losesToVarsFile && order > 0 && hasDefaultOrder) {
    return `${name} is also set in group_vars for ${quote(strong.name)}, which wins over every group's variables in this file.`;
  }
  const areInOneStep = folderOfLayer(loser) === folderOfLayer(winner);
  if (areInOneStep && order === 0) {
    return `For hosts in both ${quote(weak.name)} and ${quote(strong.name)}, ${name} comes from ${quote(strong.name)}, only because that name sorts later. "ansible_group_priority" can decide it.`;
  }
  return undefined;
}

const overridden = defineRule<HoldsVariables>({
  id: 'inventory/overridden',
  severity: 'hint',
  reason:
    'Two orders of precedence surprise people. Between groups of equal rank, the name that sorts last wins. And any `group_vars` file wins over group variables in the inventory file.',
  bad: '[hops]\nhop1\n\n[hops:vars]\nsite=dmz\n#- group_vars/all.yml\nsite: office\n',
  good: '[hops]\nhop1\n#- group_vars/hops.yml\nsite: dmz\n',
  check(file, project) {
    const { source, assignments } = file;
    if (assignments.length === 0) return [];
    const findings = new Map<Assignment, Finding>();
    for (const loaded of inventoriesOfFile(project, source.path)) {
      if (loaded.settings.mergesMappings) continue;
      for (const { loser, winner } of contestsLostBy(file, loaded)) {
        const message = surpriseMessage(loaded, loser, winner);
        if (!message) continue;
        const related = [
          { source: winner.assignment.source, at: winner.assignment.at, message: 'The value that wins' },
        ];
        const cause = `${loser.layer.owner.name} loses to ${winner.layer.owner.name}`;
        findings.set(loser.assignment, { at: loser.assignment.at, message, related, cause });
      }
    }
    return findings.values();
  },
});

export const precedenceRules: readonly Rule<HoldsVariables>[] = [misplacedPriority, overridden];
