import { defineRule, groupBy, quote, sameJson, type Finding, type Rule } from '../../../core';
import { toJson } from '../../../syntax';
import type { Group } from '../build';
import { assignmentsByName, type Assignment, type HoldsVariables } from '../model';
import { varsPathOf } from '../vars-paths';
import { inventoriesOfFile } from '../inventories';
import { compareRank, layering, type Layer, type LoadedInventory } from '../variables';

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
    return priorities
      .filter((each) => !steps.some((step) => step.type === 'variable' && step.assignment === each))
      .map(({ at }) => ({
        at,
        message: `"ansible_group_priority" has no effect ${varsPathOf(source.path) ? 'in a vars file' : 'on a host'}. Move it to the group's variables in the inventory file.`,
      }));
  },
});

interface Setting {
  readonly layer: Layer;
  readonly assignment: Assignment;
}

function surprise({ inventory }: LoadedInventory, loser: Setting, winner: Setting): string | undefined {
  const [weak, strong] = [loser.layer.owner as Group, winner.layer.owner as Group];
  const name = quote(loser.assignment.name);
  if (sameJson(toJson(loser.assignment.value), toJson(winner.assignment.value))) return undefined;
  const rank =
    weak === strong ? 1 : strong.name === 'all' ? 1 : weak.name === 'all' ? -1 : compareRank(inventory, weak, strong);
  if (!loser.layer.file && winner.layer.file)
    return rank > 0
      ? `${name} is also set in group_vars for ${quote(strong.name)}, which wins over every group's variables in this file.`
      : undefined;
  return rank === 0 && weak !== strong
    ? `For hosts in both ${quote(weak.name)} and ${quote(strong.name)}, ${name} comes from ${quote(strong.name)}, only because that name sorts later. "ansible_group_priority" can decide it.`
    : undefined;
}

const overridden = defineRule<HoldsVariables>({
  id: 'inventory/overridden',
  severity: 'hint',
  reason:
    'Two orders of precedence surprise people. Between groups of equal rank, the name that sorts last wins. And any `group_vars` file wins over group variables in the inventory file.',
  bad: '[hops]\nhop1\n\n[hops:vars]\nsite=dmz\n#- group_vars/all.yml\nsite: office\n',
  good: '[hops]\nhop1\n#- group_vars/hops.yml\nsite: dmz\n',
  check({ source, assignments }, project) {
    const findings = new Map<Assignment, Finding>();
    for (const loaded of assignments.length > 0 && varsPathOf(source.path)?.kind !== 'host'
      ? inventoriesOfFile(project, source.path)
      : []) {
      const { ofGroups } = layering(loaded);
      const memberships = new Set<readonly Group[]>();
      for (const { groups } of loaded.inventory.hosts.values()) memberships.add(groups);
      for (const layers of new Set([...memberships].map(ofGroups))) {
        const settings = layers.flatMap((layer) => layer.assignments.map((assignment) => ({ layer, assignment })));
        for (const chain of groupBy(settings, ({ assignment }) => assignment.name).values()) {
          const [loser, winner] = chain.slice(-2);
          const message =
            loser?.assignment.source === source && winner && !loaded.mergesMappings && surprise(loaded, loser, winner);
          if (!message) continue;
          const related = [
            { source: winner.assignment.source, at: winner.assignment.at, message: 'The value that wins' },
          ];
          findings.set(loser.assignment, { at: loser.assignment.at, message, related });
        }
      }
    }
    return findings.values();
  },
});

export const precedenceRules: readonly Rule<HoldsVariables>[] = [misplacedPriority, overridden];
