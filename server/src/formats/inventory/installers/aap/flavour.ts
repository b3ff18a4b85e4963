import { cached } from '../../../../core';
import type { InstallerInventory } from '../installer-inventory';

/** What the two installers call the same things. */
export const RPM = {
  type: 'node_type',
  peers: 'peers',
  port: 'receptor_listener_port',
  protocol: 'receptor_listener_protocol',
} as const;
export const CONTAINERIZED = {
  type: 'receptor_type',
  peers: 'receptor_peers',
  port: 'receptor_port',
  protocol: 'receptor_protocol',
} as const;
export type Flavour = typeof RPM | typeof CONTAINERIZED;

export const CONTROLLERS = 'automationcontroller';
export const WORKERS = 'execution_nodes';
const AAP_GROUPS: readonly string[] = [
  CONTROLLERS,
  WORKERS,
  'automationgateway',
  'automationhub',
  'automationeda',
  'automationedacontroller',
];

/** Other installers of AWX have `execution_nodes` too, beside a control plane under a name of their own. */
function hasAapGroups(inventory: InstallerInventory): boolean {
  if (inventory.hasGroup(...AAP_GROUPS.filter((name) => name !== WORKERS))) return true;
  const isOtherControlPlane = (name: string): boolean => /(?:^|_)control(?:$|_)/.test(name);
  return inventory.hasGroup(WORKERS) && ![...inventory.groupNames].some(isOtherControlPlane);
}

/** How many groups and variables the inventory has that only one of the two installers knows. */
function markerCounts(inventory: InstallerInventory): { rpm: number; containerized: number } {
  const names = [...inventory.assignments.keys()];
  const count = (groups: readonly string[], variables: RegExp): number =>
    groups.filter((name) => inventory.hasGroup(name)).length + names.filter((name) => variables.test(name)).length;
  return {
    rpm: count(
      ['automationedacontroller', 'automationcatalog'],
      /^pg_(?:host|password|database)$|^automation(?:gateway|hub)_pg_/,
    ),
    containerized: count(['automationeda'], /^postgresql_admin_password$|^(?:controller|gateway|hub|eda)_pg_host$/),
  };
}

/** The installer that the inventory's own markers prove. */
export function markedFlavour(inventory: InstallerInventory): Flavour | undefined {
  const { rpm, containerized } = markerCounts(inventory);
  if (rpm === containerized) return undefined;
  return rpm > containerized ? RPM : CONTAINERIZED;
}

/** Which of the two installers the inventory is for. With no marker, the mesh variables tell if they are of one kind. */
export const flavourOf: (inventory: InstallerInventory) => Flavour | undefined = cached((inventory) => {
  if (!hasAapGroups(inventory)) return undefined;
  const marked = markedFlavour(inventory);
  if (marked) return marked;

  // The receptor collection has a `receptor_peers` too, of mappings.
  const isCollection = inventory
    .winning('receptor_peers')
    .some(({ value }) => value.type === 'list' && value.items[0]?.type === 'map');
  const candidates = [RPM, CONTAINERIZED].filter(({ type, peers }) => inventory.setsAny(type, peers));
  return !isCollection && candidates.length === 1 ? candidates[0] : undefined;
});

export const isMarkedAsBoth = (inventory: InstallerInventory): boolean =>
  hasAapGroups(inventory) && !markedFlavour(inventory) && markerCounts(inventory).rpm > 0;

/** Whether the inventory is for a whole install, and so has more than its mesh to check. */
export const hasMarkers = (inventory: InstallerInventory): boolean =>
  markedFlavour(inventory) !== undefined || isMarkedAsBoth(inventory);
