import type { Resolved } from '../resolved';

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

function markers(view: Resolved): { rpm: number; containerized: number } {
  const names = [...view.assignments.keys()];
  const count = (groups: readonly string[], pattern: RegExp): number =>
    groups.filter((name) => view.has(name)).length + names.filter((name) => pattern.test(name)).length;
  return {
    rpm: count(
      ['automationedacontroller', 'automationcatalog'],
      /^pg_(?:host|password|database)$|^automation(?:gateway|hub)_pg_/,
    ),
    containerized: count(['automationeda'], /^postgresql_admin_password$|^(?:controller|gateway|hub|eda)_pg_host$/),
  };
}

/** The installer that the inventory's own markers prove. */
export function markedFlavour(view: Resolved): Flavour | undefined {
  const { rpm, containerized } = markers(view);
  return rpm === containerized ? undefined : rpm > containerized ? RPM : CONTAINERIZED;
}

/** With no marker, the mesh variables tell, if they are all of one kind. */
export function flavourOf(view: Resolved): Flavour | undefined {
  if (!view.has(...AAP_GROUPS)) return undefined;
  const [only, other] = [RPM, CONTAINERIZED].filter(({ type, peers }) => view.sets(type, peers));
  // The receptor collection has a `receptor_peers` too, of mappings.
  const isCollection = view
    .winning('receptor_peers')
    .some(({ value }) => value.type === 'list' && value.items[0]?.type === 'map');
  return markedFlavour(view) ?? (other || isCollection ? undefined : only);
}

export const isMarkedAsBoth = (view: Resolved): boolean =>
  view.has(...AAP_GROUPS) && !markedFlavour(view) && markers(view).rpm > 0;
