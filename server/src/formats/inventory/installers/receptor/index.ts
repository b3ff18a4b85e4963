import { dirname } from 'pathe';
import { sourcesOfKind } from '../../../../core';
import type { Profile } from '../profile';
import type { Resolved } from '../resolved';
import { BUNDLE_HOST, OWN_NAMES, receptorNodes } from './nodes';
import { identityRules } from './identity-rules';
import { settingRules } from './setting-rules';
import { VARIABLES } from './variables';

function recognise(view: Resolved): boolean {
  const { project } = view;
  const bundled = view.site.inventory.hosts.get(BUNDLE_HOST);
  const own = view.setAmong(...OWN_NAMES).length;
  if (bundled)
    return (
      own > 0 || (project.list(dirname(bundled.source.path)) ?? []).some(({ name }) => name === 'install_receptor.yml')
    );
  if (own === 0) return false;
  const usesRole = sourcesOfKind(project, 'ansible').some(({ text }) => text.includes('ansible.receptor.setup'));
  // `execution_nodes` alone is a natural name for the role's hosts too.
  return (
    !view.has('automationcontroller', 'automationgateway', 'automationhub') &&
    (usesRole || (own > 1 && !view.has('execution_nodes')))
  );
}

/** AWX's install bundle, and any other inventory for the `ansible.receptor` collection. */
export const receptorProfile: Profile = {
  name: 'ansible.receptor',
  recognise,
  groups: {},
  variables: VARIABLES,
  rules: [...settingRules, ...identityRules],

  nodes: receptorNodes,
};
