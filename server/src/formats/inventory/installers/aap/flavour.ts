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

function markers(inventory: InstallerInventory): { rpm: number; containerized: number } {
  const names = [...inventory.assignments.keys()];
  const count = (groups: readonly string[], pattern: RegExp): number =>
    groups.filter((name) => inventory.hasGroup(name)).length + names.filter((name) => pattern.test(name)).length;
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
  const { rpm, containerized } = markers(inventory);
  return rpm === containerized ? undefined : rpm > containerized ? RPM : CONTAINERIZED;
}

/** With no marker, the mesh variables tell, if they are all of one kind. */
export function flavourOf(inventory: InstallerInventory): Flavour | undefined {
  if (!inventory.hasGroup(...AAP_GROUPS)) return undefined;
  const [only, other] = [RPM, CONTAINERIZED].filter(({ type, peers }) => inventory.setsAny(type, peers));
  // The receptor collection has a `receptor_peers` too, of mappings.
  const isCollection = inventory
    .winning('receptor_peers')
    .some(({ value }) => value.type === 'list' && value.items[0]?.type === 'map');
  return markedFlavour(inventory) ?? (other || isCollection ? undefined : only);
}

export const isMarkedAsBoth = (inventory: InstallerInventory): boolean =>
  inventory.hasGroup(...AAP_GROUPS) && !markedFlavour(inventory) && markers(inventory).rpm > 0;
