import { quote, sameJson, sourcesOfKind, uniqueBy, type Project } from '../../../core';
import { byCodePoint, toJson } from '../../../syntax';
import { hostsOf, type Group, type Host } from '../build';
import { varsPathOf } from '../vars-paths';
import { inventoryOf } from '../inventories';
import { chainOf, compareRank, layering, rankedGroups, type Layer, type LoadedInventory } from '../variables';

/** Of two groups of equal rank, the one whose name sorts last wins. So a new name alone can change a host's values. */
export function precedenceRefusal(project: Project, name: string, next: string): string | undefined {
  const inventories = new Set(sourcesOfKind(project, 'inventory').map(({ path }) => inventoryOf(project, path)));
  for (const loaded of inventories) {
    const refusal = refusalIn(loaded, name, next);
    if (refusal) return refusal;
  }
  return undefined;
}

function refusalIn(loaded: LoadedInventory, name: string, next: string): string | undefined {
  const group = loaded.inventory.groups.get(name);
  if (!group) return undefined;
  const changesPlaces = (other: Group): boolean => {
    if (other === group || compareRank(loaded.inventory, other, group) !== 0) return false;
    const sortsFirstNow = byCodePoint(other.name, name) < 0;
    const sortsFirstAfter = byCodePoint(other.name, next) < 0;
    return sortsFirstNow !== sortsFirstAfter;
  };
  const { ofHost } = layering(loaded);
  for (const host of hostsOf(group)) {
    const passed = rankedGroups(loaded.inventory, host.groups).filter(changesPlaces);
    if (passed.length === 0) continue;
    const layers = ofHost(host);
    for (const other of passed) {
      const variable = contestedVariable(layers, group, other);
      if (variable !== undefined) return explain(host, variable, other, name, next);
    }
  }
  return undefined;
}

/** A variable that one of the two groups wins, and that the other would win if they changed places. */
function contestedVariable(layers: readonly Layer[], one: Group, other: Group): string | undefined {
  const isContestant = ({ owner }: Layer): boolean => owner === one || owner === other;
  // Groups are ranked among the inventory's own lines, and again in each group_vars folder.
  const tierOf = ({ file }: Layer): string | undefined => file && varsPathOf(file.source.path)?.base;
  const assignments = layers.filter(({ owner }) => owner === one).flatMap((layer) => layer.assignments);
  return uniqueBy(assignments, ({ name }) => name).find(({ name }) => {
    const chain = chainOf(layers, name);
    const winner = chain.at(-1);
    if (!winner || !isContestant(winner.layer)) return false;
    const loser = chain.findLast(
      ({ layer }) =>
        isContestant(layer) && layer.owner !== winner.layer.owner && tierOf(layer) === tierOf(winner.layer),
    );
    return loser !== undefined && !sameJson(toJson(loser.assignment.value), toJson(winner.assignment.value));
  })?.name;
}

function explain(host: Host, variable: string, other: Group, name: string, next: string): string {
  const side = byCodePoint(other.name, name) < 0 ? 'after' : 'before';
  return [
    `Both this group and ${quote(other.name)} set ${quote(variable)} for ${quote(host.name)}, and the name that sorts last wins.`,
    `With ${quote(next)} the host would get the other value.`,
    `Choose a name that sorts ${side} ${quote(other.name)}, or set ansible_group_priority first.`,
  ].join(' ');
}
