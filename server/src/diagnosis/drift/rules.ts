import type { Finding, Found, Place, RuleInfo, Severity } from '../../core';

const rule = (name: string, severity: Severity, reason: string): RuleInfo => ({
  id: `live/${name}`,
  severity,
  reason: `${reason} It is reported by \`meshwright drift\`, and in a folder that is paired with a connection.`,
  bad: '',
  good: '',
});

export const DRIFT_RULES: Readonly<
  Record<'peers' | 'port' | 'setting' | 'notInAwx' | 'notInFiles' | 'podSpec' | 'group', RuleInfo>
> = {
  peers: rule(
    'peers-differ',
    'warning',
    "A node's peers are not those that AWX has for it. AWX rewrites only its control nodes' files, so a peer that is added there forms no link until the node gets a new bundle, and a new bundle drops a peer that AWX does not know.",
  ),
  port: rule(
    'listener-differs',
    'warning',
    'A node listens on another port or protocol than AWX has for it, so whoever follows AWX dials in vain.',
  ),
  setting: rule(
    'setting-differs',
    'warning',
    "A node's type, `enabled` or `peers_from_control_nodes` is not as AWX has it.",
  ),
  notInAwx: rule(
    'not-in-awx',
    'warning',
    'The files define a node or an instance group that AWX does not have. AWX sends no work to a node whose ID is not exactly the host name of an instance.',
  ),
  notInFiles: rule(
    'not-in-files',
    'hint',
    'AWX has instances that the files do not define. A folder may hold only part of a mesh, so this is a warning only for the inventory of an installer, which states the whole.',
  ),
  podSpec: rule(
    'pod-spec-differs',
    'warning',
    "A container group's pod spec in AWX differs from the one in the files, by value: layout and comments do not count. The file is the one that the group's entry holds or looks up, or else the one that is named after the group.",
  ),
  group: rule('members-differ', 'warning', 'An instance group has other members in AWX than the files list.'),
};

export const differs = (rule: RuleInfo, { source, at }: Place, message: string, more?: Partial<Finding>): Found => ({
  rule,
  source,
  finding: { at, message, ...more },
});
