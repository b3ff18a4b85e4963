import { dirname } from 'pathe';
import {
  cached,
  implied,
  obstacleTo,
  plainListener,
  plainPeer,
  type Declared,
  type Found,
  type GroupFacts,
  type NodeFacts,
  type Place,
  type SourceKind,
} from '../../../../core';
import { listOf, span, stringOf } from '../../../../syntax';
import type { Host } from '../../build';
import type { Assignment } from '../../model';
import { valuePlace } from '../../values';
import { factOf, protocolOf } from '../facts';
import { scopeOf } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { CONTROLLERS, flavourOf, RPM, WORKERS, type Flavour } from './flavour';

export interface PeerName extends Place {
  readonly name: string;
  /** Its place is the name's own text. */
  readonly isExact: boolean;
}

/** The mesh as the installer works it out. */
export interface Plan {
  readonly flavour: Flavour | undefined;
  /** Without those that are being removed. */
  readonly controllers: readonly Host[];
  readonly workers: readonly Host[];
  /** Whom each node dials, and the text that says so, if any does. */
  readonly dials: ReadonlyMap<Host, ReadonlyMap<Host, Place | undefined>>;
  /** Nodes with a peer that is unknown or faulty. */
  readonly unsure: ReadonlySet<Host>;
  /** The names that a node dials, and that are no host or group at all. */
  readonly deadEnds: ReadonlyMap<Host, readonly PeerName[]>;
}

export const isRemoved = (inventory: InstallerInventory, host: Host): boolean =>
  flavourIn(inventory) === RPM && inventory.text(host, 'node_state') === 'deprovision';
export const flavourIn: (inventory: InstallerInventory) => Flavour | undefined = cached(flavourOf);

export const peerNames: (assignment: Assignment) => readonly PeerName[] = cached((assignment) => {
  const { source, value } = assignment;
  const texts = (value.type === 'list' ? value.items : [value]).flatMap((item) => stringOf(item) ?? []);
  const names = value.type === 'list' ? texts : texts.flatMap((each) => each.split(','));
  const written = value.node ? source.text.slice(value.node.start, value.node.end) : '';
  const starts = new Map([...written.matchAll(/[^\s,'"[\]]+/g)].map(({ 0: word, index }) => [word, index]));
  return names
    .map((name) => name.trim())
    .filter(Boolean)
    .map((name) => {
      const index = starts.get(name);
      const start = (value.node?.start ?? 0) + (index ?? 0);
      return index === undefined
        ? { ...valuePlace(assignment), name, isExact: false }
        : { source, at: span(start, start + name.length), name, isExact: true };
    });
});

export const planOf: (inventory: InstallerInventory) => Plan = cached((inventory) => {
  const flavour = flavourIn(inventory);
  const controllers = inventory.hosts(CONTROLLERS).filter((host) => !isRemoved(inventory, host));
  const workers = inventory.hosts(WORKERS).filter((host) => !isRemoved(inventory, host) && !controllers.includes(host));
  const dials = new Map([...controllers, ...workers].map((host) => [host, new Map<Host, Place | undefined>()]));
  const unsure = new Set<Host>();
  const deadEnds = new Map<Host, PeerName[]>();
  for (const [host, targets] of dials) {
    if (controllers.includes(host))
      for (const later of controllers.slice(controllers.indexOf(host) + 1)) targets.set(later, undefined);
    const assignment = flavour && inventory.variable(host, flavour.peers);
    const { value } = assignment ?? {};
    const isPlain =
      value?.type === 'list'
        ? listOf(value).every(({ type }) => type === 'string')
        : value?.type === 'null' || stringOf(value) === '' || (flavour === RPM && value?.type === 'string');
    if (!flavour || (assignment && !isPlain)) unsure.add(host);
    for (const peer of assignment && isPlain ? peerNames(assignment) : []) {
      const isGroup = flavour === RPM && inventory.hasGroup(peer.name);
      const named = isGroup ? inventory.hosts(peer.name).filter((each) => each !== host) : [inventory.host(peer.name)];
      for (const target of named) {
        if (target && target !== host && dials.has(target)) targets.set(target, peer);
        else if (!target) deadEnds.set(host, [...(deadEnds.get(host) ?? []), peer]);
        else if (!isRemoved(inventory, target)) unsure.add(host);
      }
    }
  }
  if (flavour && flavour !== RPM) {
    const named = new Set(workers.flatMap((host) => [...(dials.get(host)?.keys() ?? [])]));
    for (const controller of controllers.filter((host) => !inventory.variable(host, flavour.peers)))
      for (const worker of workers.filter((host) => !named.has(host))) dials.get(controller)?.set(worker, undefined);
  }
  return { flavour, controllers, workers, dials, unsure, deadEnds };
});

const given = (text: string | undefined): string | undefined => (text === '' ? undefined : text);

const idOf = (inventory: InstallerInventory, host: Host): string =>
  given(inventory.text(host, 'routable_hostname')) ?? given(inventory.address(host)) ?? host.name;

export const GROUP_PREFIX = 'instance_group_';

export const aapGroups = (inventory: InstallerInventory): GroupFacts[] =>
  inventory.groupNames
    .filter((name) => name.startsWith(GROUP_PREFIX))
    .map((name) => ({
      ...inventory.placeOfGroup(name),
      name: name.slice(GROUP_PREFIX.length),
      members: inventory.hosts(name).map((host) => idOf(inventory, host)),
      podSpec: undefined,
      scope: scopeOf(inventory.loaded),
    }));

const INSTALLER: SourceKind = {
  name: 'installer inventory',
  distance: 3,
  installsControlNodes: true,
  registersItself: true,
  rollout: { action: 'install', reason: 'Run the installer again.' },
};

export function aapNodes(inventory: InstallerInventory, findings: readonly Found[]): NodeFacts[] {
  const { flavour, controllers, dials, unsure, deadEnds } = planOf(inventory);
  if (!flavour) return [];

  const dialled = new Set([...dials.values()].flatMap((targets) => [...targets.keys()]));
  const declared: Declared = {
    refusesTwoWay: flavour === RPM ? 'the installer' : undefined,
    cutOff: {
      severity: inventory.severityIfHidden ?? 'error',
      advice: `Name it in another node's "${flavour.peers}", or name a node in its own.`,
    },
  };
  // The other installer's variable has a finding of its own, which says why the links are missing.
  const isMixedUp = inventory.setsAny(flavour === RPM ? 'receptor_peers' : 'peers');
  return [...dials].map(([host, targets]): NodeFacts => {
    const place = { source: host.source, at: host.at };
    const isController = controllers.includes(host);
    const type = inventory.text(host, flavour.type, isController ? 'hybrid' : 'execution');
    const listens = flavour === RPM ? inventory.flag(host, 'receptor_listener', dialled.has(host)) : dials.size > 1;
    const protocol = inventory.text(host, flavour.protocol, 'tcp');
    const listener = {
      ...plainListener(place),
      port: factOf(inventory, host, flavour.port, inventory.wholeNumber(host, flavour.port, 27199)),
      protocol: factOf(inventory, host, flavour.protocol, protocolOf(protocol)),
    };
    const peers = [...targets].map(([target, said]) =>
      plainPeer({ ...implied(said ?? place, flavour.peers, idOf(inventory, target)), written: said !== undefined }),
    );
    const deadPeers = (deadEnds.get(host) ?? []).map((peer) => ({
      ...plainPeer({ ...implied(peer, flavour.peers, peer.name), written: true }),
      obstacle: obstacleTo(peer.at, ['breaks-link'], findings, inventory.project),
    }));
    const seesPeers = !unsure.has(host) && !isMixedUp && deadPeers.every(({ obstacle }) => obstacle?.isCertain);
    return {
      ...place,
      kind: INSTALLER,
      hostName: host.name,
      scope: scopeOf(inventory.loaded),
      declared,
      id: implied(place, 'routable_hostname', idOf(inventory, host)),
      type: isController ? 'control' : type === 'hop' || type === 'execution' ? type : undefined,
      runsJobs: isController && type !== undefined ? type === 'hybrid' : undefined,

      placeName: undefined,
      home: dirname(host.source.path),
      addresses: [host.name],
      listeners: { items: listens ? [listener] : [], complete: listens !== undefined },
      listenerSetting: '"receptor_listener=true"',
      peers: { items: [...peers, ...deadPeers.filter(({ obstacle }) => obstacle)], complete: seesPeers },
      firewall: { items: [], complete: true },
      tls: [],
      work: undefined,
      dialledByControl: controllers.length > 0 ? false : undefined,
    };
  });
}
