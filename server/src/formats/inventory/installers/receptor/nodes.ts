import { basename, dirname } from 'pathe';
import {
  anchor,
  cached,
  effectOf,
  groupBy,
  implied,
  obstacleTo,
  plainListener,
  removeListItem,
  type Fact,
  type Found,
  type NodeFacts,
  type SourceKind,
  type TlsFacts,
} from '../../../../core';
import { get, listOf, type Span } from '../../../../syntax';
import type { Host } from '../../build';
import { truthOf } from '../../values';
import { inSource } from '../edits';
import { factOf, portFact, protocolOf } from '../facts';
import { scopeOf } from '../installer';
import { placeOfHost, type InstallerInventory } from '../installer-inventory';
import { addPeer, peerFacts } from './peers';
import { VARIABLES } from './variables';

export const OWN_NAMES: readonly string[] = Object.keys(VARIABLES).filter((name) => name.startsWith('receptor_'));
/** The variables that give a node its ID, the strongest first. */
export const ID_NAMES: readonly string[] = [
  'receptor_host_identifier',
  'routable_hostname',
  'ansible_host',
  'ansible_ssh_host',
];
export const WORK_NAMES: readonly string[] = ['receptor_work_commands', 'receptor_kubernetes_commands'];
/** The name of the one host in the inventory of AWX's install bundle. */
export const BUNDLE_HOST = 'remote-execution';

const BUNDLE: SourceKind = {
  name: 'bundle',
  distance: 2,
  configuresNode: true,
  rollout: { action: 'install', reason: 'Run its playbook again, which restarts receptor.' },
};

/** The hosts that the role is evidently meant for. */
export const nodeHosts: (inventory: InstallerInventory) => Host[] = cached((inventory) => {
  const names = inventory.setAmong(...OWN_NAMES);
  return inventory
    .hosts('all')
    .filter((host) => host.name === BUNDLE_HOST || names.some((name) => inventory.variable(host, name)));
});

export function countLinks(inventory: InstallerInventory): number {
  const peersOfHost = (host: Host): number => listOf(inventory.variable(host, 'receptor_peers')?.value).length;
  return nodeHosts(inventory).reduce((sum, host) => sum + peersOfHost(host), 0);
}

/** The instance that AWX made the bundle for, by the name of its folder. */
export function bundleName(host: Host): string | undefined {
  if (host.name !== BUNDLE_HOST) return undefined;
  return /^(.+)_install_bundle$/.exec(basename(dirname(host.source.path)))?.[1];
}

export function idOf(inventory: InstallerInventory, host: Host): string | undefined {
  const variable = ID_NAMES.find((name) => inventory.variable(host, name));
  const id = variable ? inventory.text(host, variable) : host.name;
  // Receptor refuses the ID "localhost", so the role replaces it unless the ID is given outright.
  return id === 'localhost' && variable !== 'receptor_host_identifier' ? 'localhost.localdomain' : id;
}

/** One host of an inventory. */
interface RoleHost {
  readonly inventory: InstallerInventory;
  readonly host: Host;
}

/** The findings whose effect falls on a host or a peer. */
type FindingsOn = (subject: Span | undefined) => readonly Found[];

/** An encrypted file may set what the other files leave out. */
const mayBeHidden = ({ inventory, host }: RoleHost, name: string): boolean =>
  inventory.severityIfHidden !== undefined && !inventory.variable(host, name);

function variableFact<T extends string | number | boolean>(
  node: RoleHost,
  name: string,
  value: T | undefined,
): Fact<T> {
  return factOf(node.inventory, node.host, name, mayBeHidden(node, name) ? undefined : value);
}

function flagFact(node: RoleHost, name: string, fallback = false): Fact<boolean> {
  const { inventory, host } = node;
  const value = inventory.flag(host, name, fallback);
  // What the text "false" means depends on the collection's version.
  const isFalseText = value === false && inventory.variable(host, name)?.value.type === 'string';
  return variableFact(node, name, isFalseText ? undefined : value);
}

const fileFact = ({ inventory, host }: RoleHost, name: string): Fact<string> =>
  factOf(inventory, host, name, inventory.variable(host, name) ? inventory.text(host, name) : undefined);

function tlsOf(node: RoleHost): TlsFacts {
  const { inventory, host } = node;
  return {
    ...inventory.placeOfVariable(host, 'receptor_tls'),
    certificate: fileFact(node, 'custom_tls_certfile'),
    key: fileFact(node, 'custom_tls_keyfile'),
    authorities: fileFact(node, 'custom_ca_certfile'),
    pins: implied<readonly string[]>(placeOfHost(host), 'pins', null),
    verifies: true,
    checksOwnId: true,
  };
}

/** `receptor_tls`, and the settings that it brings where it is on. */
interface Security {
  readonly secure: Fact<boolean>;
  readonly tls: TlsFacts | undefined;
}

function listenersOf(node: RoleHost, { secure, tls }: Security): NodeFacts['listeners'] {
  const { inventory, host } = node;
  const isLocalOnly = flagFact(node, 'receptor_local_only').value;
  if (isLocalOnly !== false) return { items: [], complete: isLocalOnly !== undefined };
  const listens = flagFact(node, 'receptor_listener', true).value;
  if (!listens) return { items: [], complete: listens !== undefined };

  const place = placeOfHost(host);
  const port = inventory.wholeNumber(host, 'receptor_port', 27199);
  const listener = {
    ...plainListener(place),
    protocol: variableFact(node, 'receptor_protocol', protocolOf(inventory.text(host, 'receptor_protocol', 'tcp'))),
    port: portFact(inventory, host, 'receptor_port', mayBeHidden(node, 'receptor_port') ? undefined : port),
    path: implied(place, 'path', '/'),
    secure,
    tls,
  };
  return { items: [listener], complete: true };
}

function peersOf(node: RoleHost, { secure, tls }: Security, findingsOn: FindingsOn): NodeFacts['peers'] {
  const { inventory, host } = node;
  const peers = inventory.variable(host, 'receptor_peers');
  if (!peers) return { items: [], complete: !mayBeHidden(node, 'receptor_peers') };
  const items = listOf(peers.value).map((peer) => ({
    ...peerFacts(peers.source, peer, secure, tls),
    obstacle: obstacleTo(peer.node, ['breaks-link'], findingsOn(peer.node), inventory.project),
    remove: () => inSource(peers.source, removeListItem(peers.source, peers.value.node, peer.node)),
  }));
  return { items, complete: peers.value.type !== 'unknown' && items.every((peer) => peer.host.value ?? peer.obstacle) };
}

/** Whether the node has any work type, or a value that may hold one. */
function mayHaveWork({ inventory, host }: RoleHost): boolean {
  return WORK_NAMES.some((name) => {
    const value = inventory.variable(host, name)?.value;
    return value !== undefined && (value.type !== 'map' || value.entries.size > 0);
  });
}

function typeOf(node: RoleHost): NodeFacts['type'] {
  const commands = node.inventory.variable(node.host, 'receptor_work_commands');
  if (get(commands?.value, 'ansible-runner')) return 'execution';
  return mayHaveWork(node) ? undefined : 'hop';
}

/** Whether AWX's work type verifies signatures. It is absent on a node with no work at all. */
function verifiesFact(node: RoleHost): Fact<boolean> {
  const commands = node.inventory.variable(node.host, 'receptor_work_commands');
  const runner = get(commands?.value, 'ansible-runner');
  if (!commands || !runner) {
    return implied<boolean>(placeOfHost(node.host), 'verifysignature', mayHaveWork(node) ? undefined : null);
  }
  const setting = get(runner, 'verifysignature');
  const place = { source: commands.source, at: anchor(setting ?? runner) };
  if (setting) return implied(place, 'verifysignature', truthOf(setting));
  return implied<boolean>(place, 'verifysignature', runner.type === 'map' ? false : undefined);
}

function workOf(node: RoleHost, { secure, tls }: Security): NodeFacts['work'] {
  const withTls = { ...implied(secure, 'receptor_tls', secure.value === false ? null : tls), written: secure.written };
  return {
    signs: flagFact(node, 'receptor_sign'),
    sendsWith: withTls,
    verifies: verifiesFact(node),
    serviceTls: withTls,
    publicKey: fileFact(node, 'custom_worksign_public_keyfile'),
  };
}

function factsOf(node: RoleHost, findingsOn: FindingsOn): NodeFacts {
  const { inventory, host } = node;
  const secure = flagFact(node, 'receptor_tls');
  const security = { secure, tls: secure.value ? tlsOf(node) : undefined };
  // Every bundle gives its host the same name, and is one node of a larger mesh.
  const isBundle = host.name === BUNDLE_HOST;
  const hostName = isBundle ? undefined : host.name;
  return {
    ...placeOfHost(host),
    kind: BUNDLE,
    scope: isBundle ? undefined : scopeOf(inventory.loaded),
    id: implied(inventory.placeOfVariable(host, ...ID_NAMES), 'routable_hostname', idOf(inventory, host)),
    idAdvice: 'Set "routable_hostname" to the name in the certificate.',
    type: typeOf(node),
    hostName,
    obstacle: obstacleTo(host.at, ['stops-node', 'unknown'], findingsOn(host.at), inventory.project),
    placeName: bundleName(host),
    home: dirname(host.source.path),
    addresses: [inventory.address(host), hostName].filter((address) => address !== undefined),
    listeners: listenersOf(node, security),
    listenerSetting: '"receptor_listener: true"',
    peers: peersOf(node, security, findingsOn),
    firewall: { items: [], complete: true },
    tls: security.tls ? [security.tls] : [],
    work: workOf(node, security),
    dialledByControl: undefined,
    addPeer: (protocol, target, port) =>
      addPeer(inventory, host, { protocol, host: target, port, isSecure: secure.value }),
  };
}

export function receptorNodes(inventory: InstallerInventory, findings: readonly Found[]): NodeFacts[] {
  const bySubject = groupBy(findings, (found) => effectOf(found)?.subject);
  const findingsOn: FindingsOn = (subject) => bySubject.get(subject) ?? [];
  return nodeHosts(inventory).map((host) => factsOf({ inventory, host }, findingsOn));
}
