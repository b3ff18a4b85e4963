import { cached, gather, groupBy, type Source } from '../../core';
import { hostsOf, type Group, type Inventory } from './build';
import type { HoldsVariables } from './model';
import { layering, type LoadedInventory, type Setting } from './variables';
import { varsIndexOf } from './vars-index';
import { ownerOf } from './vars-paths';

/** The two strongest settings of one group variable, for some host. */
export interface Contest {
  readonly loser: Setting;
  readonly winner: Setting;
}

/** The variables that the inventory's own lines give to groups. */
const inlineSettingsOf = cached(({ groups }: Inventory) => {
  const all = gather(groups.values(), (group) => group.variables.map((assignment) => ({ group, assignment })));
  return {
    byName: groupBy(all, ({ assignment }) => assignment.name),
    bySource: groupBy(all, ({ assignment }) => assignment.source),
  };
});

function mayBeSetTwice({ project, inventory, folders }: LoadedInventory, name: string): boolean {
  const inline = inlineSettingsOf(inventory).byName.get(name)?.length ?? 0;
  return folders.reduce((sum, folder) => sum + varsIndexOf(project, folder).count(name), inline) > 1;
}

/** The groups to which a file gives variables. */
function groupsSetBy(inventory: Inventory, source: Source): Group[] {
  const owner = ownerOf(source.path);
  if (!owner)
    return [
      ...new Set(
        inlineSettingsOf(inventory)
          .bySource.get(source)
          ?.map(({ group }) => group),
      ),
    ];
  const group = owner.kind === 'group' ? inventory.groups.get(owner.name) : undefined;
  return group ? [group] : [];
}

/**
 * The contests that a file's group variables lose, once for each combination of groups that a host has.
 * It reads only the files that set the same names, so that an edit to any other does not have this one rechecked.
 */
export function* contestsLostBy({ source, assignments }: HoldsVariables, loaded: LoadedInventory): Generator<Contest> {
  const groups = groupsSetBy(loaded.inventory, source);
  if (groups.length === 0) return;
  const names = [...new Set(assignments.map(({ name }) => name))].filter((name) => mayBeSetTwice(loaded, name));
  if (names.length === 0) return;

  const { ofGroups } = layering({ ...loaded, onlyVariables: names });
  const memberships = new Set(gather(groups, hostsOf).map((host) => host.groups));
  for (const layers of new Set([...memberships].map(ofGroups))) {
    const settings = layers.flatMap((layer) => layer.assignments.map((assignment) => ({ layer, assignment })));
    for (const chain of groupBy(settings, ({ assignment }) => assignment.name).values()) {
      const [loser, winner] = chain.slice(-2);
      if (loser?.assignment.source === source && winner) yield { loser, winner };
    }
  }
}
