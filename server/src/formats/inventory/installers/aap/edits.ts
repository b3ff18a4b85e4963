import { yamlString, type Edit, type Place } from '../../../../core';
import type { Host } from '../../build';
import { addHostVariable, addName, removeHost, removeName } from '../edits';
import { factOf } from '../facts';
import type { InstallerInventory } from '../installer-inventory';
import { RPM, type Flavour } from './flavour';
import { peerNames } from './mesh';

type Edits = readonly Edit[] | undefined;

/** `name` is the inventory's name for the host that is dialled. */
export function addPeer(inventory: InstallerInventory, flavour: Flavour, host: Host, name: string): Edits {
  if (!inventory.host(name)) return undefined;
  const peers = inventory.variable(host, flavour.peers);
  if (!peers) {
    if (flavour === RPM) return addHostVariable(inventory, host, flavour.peers, yamlString(name), name);
    return addHostVariable(inventory, host, flavour.peers, `[${yamlString(name)}]`, `'["${name}"]'`);
  }
  if (peers.value.type === 'unknown') return undefined;
  const last = peerNames(peers).at(-1);
  return addName(peers, last?.isExact ? last.at : undefined, name);
}

export function removePeer(inventory: InstallerInventory, flavour: Flavour, host: Host, { at }: Place): Edits {
  const peers = inventory.variable(host, flavour.peers);
  return peers && removeName(peers, at);
}

/** The RPM installer removes a node that is marked, and the containerized one a node that is no longer listed. */
export function retire(inventory: InstallerInventory, flavour: Flavour, host: Host): Edits {
  if (flavour !== RPM) return removeHost(inventory, host);
  if (!inventory.variable(host, 'node_state')) return addHostVariable(inventory, host, 'node_state', 'deprovision');
  const isOwn = host.variables.some(({ name }) => name === 'node_state');
  return isOwn ? factOf<string>(inventory, host, 'node_state', undefined).change?.('deprovision') : undefined;
}
