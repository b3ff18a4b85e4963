import { basename, dirname } from 'pathe';
import { groupBy, pathFrom, quote } from '../../../../core';
import type { Host } from '../../build';
import type { InstallerRule, PlacedFinding } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { BUNDLE_HOST, bundleName, ID_NAMES, idOf, nodeHosts } from './nodes';
import { bundle, UPLOADS } from './setting-rules';

/** The finding for a bundle whose node gets another ID than its folder's name says that its certificate has. */
function idMismatch(inventory: InstallerInventory, host: Host, id: string): PlacedFinding | undefined {
  const name = bundleName(host);
  const isPlaceholder = id.includes('<');
  if (!name || name === id || isPlaceholder || !inventory.flag(host, 'receptor_tls')) return undefined;

  // Where the certificate is in the project, the mesh's rules read the name from it.
  const certificate = inventory.text(host, 'custom_tls_certfile');
  if (certificate && inventory.project.paths().includes(pathFrom(dirname(host.source.path), certificate))) {
    return undefined;
  }

  const isIdGiven = inventory.variable(host, 'routable_hostname') !== undefined;
  const mayBeShortenedFolder = id.startsWith(`${name}.`) || (isIdGiven && id.includes(name));
  return {
    ...inventory.placeOfVariable(host, ...ID_NAMES),
    severity: mayBeShortenedFolder ? 'hint' : inventory.severityIfHidden,
    message: `The node gets the ID ${quote(id)}, but this bundle's certificate is for ${quote(name)}, so receptor will not start. Set "routable_hostname: ${name}".`,
  };
}

const nodeId: InstallerRule = {
  id: 'inventory/receptor-node-id',
  severity: 'warning',
  reason:
    "The node's ID follows `ansible_host`, but a bundle's certificate is for the instance's name alone. Changing the address to an IP therefore stops receptor, unless `routable_hostname` keeps the name. Two hosts with one ID are an error.",
  bad: bundle('receptor_tls: true', '192.0.2.21'),
  good: bundle('receptor_tls: true\nroutable_hostname: exec1.example.com', '192.0.2.21'),
  *check(inventory) {
    for (const [id, [first, ...others]] of groupBy(nodeHosts(inventory), (host) => idOf(inventory, host))) {
      if (!id || !first) continue;
      for (const host of others) {
        yield {
          ...inventory.placeOfVariable(host, ...ID_NAMES),
          severity: 'error',
          message: `${quote(first.name)} and ${quote(host.name)} both get the node ID ${quote(id)}, so only one can join the mesh. Give each its own "receptor_host_identifier".`,
        };
      }
      const mismatch = idMismatch(inventory, first, id);
      if (mismatch) yield mismatch;
    }
  },
};

const missingUpload: InstallerRule = {
  id: 'inventory/receptor-file-missing',
  severity: 'information',
  reason:
    "The playbook uploads a bundle's keys and certificates from its `receptor/` folder, which is often kept out of git.",
  bad: bundle('receptor_verify: true\ncustom_worksign_public_keyfile: receptor/work_public_key.pem'),
  good: bundle('receptor_verify: true'),
  *check(inventory) {
    const host = inventory.host(BUNDLE_HOST);
    if (!host) return;
    for (const name of [...UPLOADS, 'custom_worksign_public_keyfile']) {
      const written = inventory.text(host, name);
      if (!written || /^[/~]/.test(written)) continue;
      const path = pathFrom(dirname(host.source.path), written);
      const exists = inventory.project.list(dirname(path))?.some((entry) => entry.name === basename(path));
      if (exists) continue;
      yield {
        ...inventory.placeOfVariable(host, name),
        message: `${quote(written)} is not here. The playbook needs it when it runs.`,
      };
    }
  },
};

export const identityRules: readonly InstallerRule[] = [nodeId, missingUpload];
