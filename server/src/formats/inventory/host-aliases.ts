import { cached, gather, groupBy, type Exports, type IndexDefinition, type Project } from '../../core';
import type { Inventory } from './build';
import type { LoadedInventory } from './variables';

const filesByAddress: IndexDefinition = {
  files: (project) => [...project.filesOfKind('inventory'), ...project.filesOfKind('inventory-vars')],
  keysOf: (project, path) => addressesIn(project, path).map(({ address }) => address),
};

function addressesIn(project: Project, path: string): Exports['hostAddresses'][] {
  return project.documents(path).flatMap((document) => [...document.exported('hostAddresses', project)]);
}

/** The starts of a name that end before a dot: "a.b.c" has "a" and "a.b". */
const shortFormsOf = (name: string): string[] => [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index));

const hostsByShortForm = cached(({ hosts }: Inventory) => {
  const forms = gather(hosts.keys(), (host) => shortFormsOf(host).map((form) => ({ form, host })));
  return groupBy(forms, ({ form }) => form);
});

/** The host that a file is named after by its short name or its address. */
export function hostCalled(project: Project, name: string, loaded: readonly LoadedInventory[]): string | undefined {
  const inventories = loaded.map(({ inventory }) => inventory);
  const isHost = (host: string): boolean => inventories.some(({ hosts }) => hosts.has(host));
  const addresses = gather(project.index(filesByAddress).filesWith(name), (path) => addressesIn(project, path));
  const byAddress = addresses.find(({ address, host }) => address === name && isHost(host));
  if (byAddress) return byAddress.host;

  const isCopy = name.endsWith('.old');
  const longer = gather(inventories, (inventory) => hostsByShortForm(inventory).get(name) ?? []);
  const [only, other] = new Set([...longer.map(({ host }) => host), ...shortFormsOf(name).filter(isHost)]);
  return isCopy || other !== undefined ? undefined : only;
}
