import { implied, type Fact, type TlsFacts, type WorkFacts } from '../../../../core';
import type { Host } from '../../build';
import { setTo, valuePlace } from '../../values';
import { factOf } from '../facts';
import { defineInstallerRule, type InstallerRule } from '../installer';
import { placeOfHost, type InstallerInventory } from '../installer-inventory';
import { containerizedMesh } from './examples';
import { CONTAINERIZED, flavourOf } from './flavour';
import { planOf } from './mesh';

export const SECURITY_VARIABLES: readonly string[] = [
  'receptor_tls',
  'receptor_disable_tls',
  'receptor_disable_signing',
];

/** An unset flag is unknown where an encrypted file may set it. */
function flagFact(inventory: InstallerInventory, host: Host, name: string, fallback: boolean): Fact<boolean> {
  const mayBeHidden = inventory.severityIfHidden !== undefined && !inventory.variable(host, name);
  return factOf(inventory, host, name, mayBeHidden ? undefined : inventory.flag(host, name, fallback));
}

/** Whether the feature that a `receptor_disable_*` flag turns off is on. */
function unlessDisabled(inventory: InstallerInventory, host: Host, name: string): Fact<boolean> {
  const disabled = flagFact(inventory, host, name, false);
  return {
    ...disabled,
    isOptOut: true,
    value: typeof disabled.value === 'boolean' ? !disabled.value : undefined,
    change: (isOn) => disabled.change?.(!isOn),
  };
}

/** A node's own flag decides for its listener and for all its peers. The installer compares no two hosts. */
export function usesTls(inventory: InstallerInventory, host: Host): Fact<boolean> {
  if (flavourOf(inventory) === CONTAINERIZED) return unlessDisabled(inventory, host, 'receptor_disable_tls');
  return flagFact(inventory, host, 'receptor_tls', true);
}

/** One flag makes a controller sign, and makes any node that runs jobs verify. */
export function workOf(inventory: InstallerInventory, host: Host, isHop: boolean): WorkFacts | undefined {
  if (flavourOf(inventory) !== CONTAINERIZED) return undefined;
  const signs = unlessDisabled(inventory, host, 'receptor_disable_signing');
  const unknownTls = implied<TlsFacts>(placeOfHost(host), 'receptor_disable_tls', undefined);
  return { signs, verifies: isHop ? { ...signs, value: null } : signs, sendsWith: unknownTls, serviceTls: unknownTls };
}

export const udpWithTls: InstallerRule = defineInstallerRule({
  id: 'inventory/aap-udp-with-tls',
  severity: 'error',
  reason:
    'The containerized installer accepts `receptor_protocol=udp` with TLS on, and writes `tls` into the listener and into each peer that dials it. UDP has no such field, so those nodes do not start.',
  bad: containerizedMesh('receptor_protocol=udp'),
  good: containerizedMesh('receptor_protocol=udp\nreceptor_disable_tls=true'),
  *check(inventory) {
    const { flavour, dials } = planOf(inventory);
    // A lone controller gets no listener.
    if (flavour !== CONTAINERIZED || dials.size < 2) return;
    for (const [host, targets] of dials) {
      if (inventory.flag(host, 'receptor_disable_tls') !== false) continue;
      const severity = inventory.variable(host, 'receptor_disable_tls') ? undefined : inventory.severityIfHidden;
      for (const listening of [host, ...targets.keys()]) {
        const protocol = inventory.variable(listening, flavour.protocol);
        if (!protocol || inventory.text(listening, flavour.protocol) !== 'udp') continue;
        yield {
          ...valuePlace(protocol),
          severity,
          effect: { kind: severity ? 'unknown' : 'stops-node', subject: host.at },
          message:
            'Receptor has no TLS for "udp", so a node with TLS on will not start if it listens here or dials here. Use "tcp", or set "receptor_disable_tls" for the whole mesh.',
          fixes: setTo(protocol, 'tcp'),
        };
      }
    }
  },
});
