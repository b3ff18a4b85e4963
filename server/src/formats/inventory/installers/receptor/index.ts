import { dirname } from 'pathe';
import { sourcesOfKind } from '../../../../core';
import type { Installer } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { BUNDLE_HOST, countLinks, ID_NAMES, OWN_NAMES, receptorNodes } from './nodes';
import { identityRules } from './identity-rules';
import { incompatibleRelease } from './release-rule';
import { settingRules } from './setting-rules';
import { VARIABLES } from './variables';

function recognise(inventory: InstallerInventory): boolean {
  const { project } = inventory;
  const roleVariables = inventory.setAmong(...OWN_NAMES).length;
  const bundleHost = inventory.host(BUNDLE_HOST);
  if (bundleHost) {
    if (roleVariables > 0) return true;
    const beside = project.list(dirname(bundleHost.source.path)) ?? [];
    return beside.some(({ name }) => name === 'install_receptor.yml');
  }

  if (roleVariables === 0) return false;
  if (inventory.hasGroup('automationcontroller', 'automationgateway', 'automationhub')) return false;
  const usesRole = sourcesOfKind(project, 'ansible').some(({ text }) => text.includes('ansible.receptor.setup'));
  // Both AAP and the role's users have a group `execution_nodes`, so with it only a playbook can tell.
  return usesRole || (roleVariables > 1 && !inventory.hasGroup('execution_nodes'));
}

const LINK_NAMES = ['listener', 'local_only', 'protocol', 'port', 'peers', 'tls'].map((name) => `receptor_${name}`);

/** AWX's install bundle, and any other inventory for the `ansible.receptor` collection. */
export const receptorInstaller: Installer = {
  name: 'ansible.receptor',
  recognise,
  groups: {},
  variables: VARIABLES,
  rules: [...settingRules, ...identityRules, incompatibleRelease],
  mesh: {
    nodes: receptorNodes,
    countLinks,
    variables: [...ID_NAMES, ...LINK_NAMES],
    marker: /^[ \t]*(?:remote-execution|receptor_(?:listener|peers|port|protocol))\b/m,
  },
};
