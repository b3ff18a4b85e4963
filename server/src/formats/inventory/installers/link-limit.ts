import type { RuleInfo } from '../../../core';
import { firstContentLine, LIMITS } from '../../../syntax';
import type { Installer, PlacedFinding } from './installer';
import type { InstallerInventory } from './installer-inventory';

/** `toLocaleString` would load 8 MB of locale data into every start. */
const LIMIT = `${LIMITS.meshLinks / 1000},000`;

const example = (peers: string): string =>
  `[automationcontroller]\ncontrol1 peers=hop1\n\n[execution_nodes]\nhop1 node_type=hop\nexec[1:200] peers=${peers}\n`;

export const tooManyLinks: RuleInfo = {
  id: 'limit/links',
  severity: 'warning',
  reason: `The peers of one inventory make more than ${LIMIT} links, so its mesh and its installer's demands are not checked. Most often each node of a group dials that whole group.`,
  bad: example('execution_nodes'),
  good: example('hop1'),
};

export function linkOverflow(inventory: InstallerInventory, { mesh }: Installer): PlacedFinding | undefined {
  const source = inventory.loaded.inventory.files[0]?.source;
  if (!source || !mesh || mesh.countLinks(inventory) <= LIMITS.meshLinks) return undefined;
  const message = `The peers in this inventory make more than ${LIMIT} links, so its mesh is not checked. Have the nodes dial a few hops, and not each other.`;
  return { source, at: firstContentLine(source.text), message };
}
