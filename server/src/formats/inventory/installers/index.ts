import { defineQuery, type Project, type Query } from '../../../core';
import { emptyGroup, hostsOf } from '../build';
import { inventoriesOfFile, inventoryOf } from '../inventories';
import type { LoadedInventory } from '../variables';
import { aapInstallers } from './aap';
import { scopeOf, type Installer } from './installer';
import { InstallerInventory } from './installer-inventory';
import { k3sInstallers } from './k3s';
import { kubespray } from './kubespray';
import { receptorInstaller } from './receptor';

/** The first that matches applies. */
export const INSTALLERS: readonly Installer[] = [...aapInstallers, receptorInstaller, kubespray, ...k3sInstallers];

const installerByPath: Query<Installer | undefined> = defineQuery({
  compute(project, path) {
    const inventory = new InstallerInventory(inventoryOf(project, path));
    return INSTALLERS.find((installer) => installer.recognise(inventory));
  },
});

export const installerOf = (loaded: LoadedInventory): Installer | undefined =>
  loaded.project.ask(installerByPath, scopeOf(loaded));

/** The installers of the inventories that an inventory or vars file is part of. */
export const installersOfFile = (project: Project, path: string): Installer[] =>
  inventoriesOfFile(project, path).flatMap((loaded) => installerOf(loaded) ?? []);

/** The inventory with the groups that its installer adds as it runs. */
export function withImpliedGroups(loaded: LoadedInventory): LoadedInventory {
  const definitions = Object.entries(installerOf(loaded)?.impliedGroups ?? {});
  if (definitions.length === 0) return loaded;
  const { groups } = loaded.inventory;
  const implied = definitions.map(([name, sources]) => ({
    group: groups.get(name) ?? emptyGroup(name, groups.get('all')),
    hosts: new Set(sources.flatMap((source) => hostsOf(groups.get(source)))),
  }));
  return { ...loaded, moreGroups: (host) => implied.filter(({ hosts }) => hosts.has(host)).map(({ group }) => group) };
}
