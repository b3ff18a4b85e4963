import { cached, count, fix, groupBy, isIpAddress, quote, series, type Severity } from '../../../../core';
import { stringOf } from '../../../../syntax';
import { defineInstallerRule, type PlacedFinding, type InstallerRule } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { groupAdvice, sameMachine } from '../../rules/hosts';

export const CONTROL_PLANE: readonly string[] = ['kube_control_plane', 'kube-master'];
export const WORKERS: readonly string[] = ['kube_node', 'kube-node'];
export const CLUSTER: readonly string[] = [
  ...CONTROL_PLANE,
  ...WORKERS,
  'calico_rr',
  'calico-rr',
  'k8s_cluster',
  'k8s-cluster',
];

export const example = (more: string, etcd = 'node1'): string =>
  `[kube_control_plane]\nnode1\n\n[etcd]\n${etcd}\n${more && `\n${more}\n`}`;

/** The severity of a finding that only an assert of kubespray's makes fatal. */
export const severityIfAssertsOff: (inventory: InstallerInventory) => Severity | undefined = cached((inventory) =>
  inventory.hosts('all').some((host) => inventory.flag(host, 'ignore_assert_errors')) ? 'information' : undefined,
);

const groups = defineInstallerRule({
  id: 'inventory/kubespray-groups',
  severity: 'error',
  reason:
    'Kubespray needs a control plane host, and an odd number of etcd members. For an even number it says only "Assertion failed".',
  bad: example('', 'node1\nnode2'),
  good: example(''),
  *check(inventory) {
    const planes = inventory.hosts(...CONTROL_PLANE);
    const [first] = planes;
    const severity = severityIfAssertsOff(inventory);
    if (!first) {
      if (inventory.hosts(...CLUSTER, 'etcd').length > 0)
        yield {
          ...inventory.placeOfGroup(...CONTROL_PLANE, ...WORKERS),
          severity,
          message: 'No host is in [kube_control_plane], so kubespray stops. Add one.',
        };
      return;
    }
    const type = inventory.text(first, 'etcd_deployment_type', 'host');
    const members = inventory.hasGroup('etcd') ? inventory.hosts('etcd') : planes;
    if (!inventory.hasGroup('etcd') && type !== 'kubeadm') {
      if (type !== undefined && inventory.flag(first, 'etcd_kubeadm_enabled') === false)
        yield {
          ...inventory.placeOfGroup(...CONTROL_PLANE),
          severity: severity ?? inventory.severityIfHidden,
          message: 'There is no [etcd] group, so kubespray stops. Add one, or set "etcd_deployment_type: kubeadm".',
        };
    } else if (members.length % 2 === 0) {
      const through = inventory.hasGroup('etcd')
        ? [...(inventory.group('etcd')?.children ?? [])].map(({ name }) => name)
        : CONTROL_PLANE.slice(0, 1);
      const which =
        members.length > 0
          ? ` (${series(
              members.map(({ name }) => name),
              'and',
            )}${through.length > 0 ? `, counting ${series(through.map(quote), 'and')}` : ''})`
          : '';
      yield {
        ...inventory.placeOfGroup('etcd', ...CONTROL_PLANE),
        severity: inventory.hosts('broken_etcd').length > 0 ? 'information' : severity,
        message: `etcd has ${count(members.length, 'host')}${which}, but needs an odd number, so kubespray stops with "Assertion failed". Use 1, 3 or 5.`,
      };
    }
    if (inventory.hosts('bastion').length > 0 && !inventory.host('bastion'))
      yield {
        ...inventory.placeOfGroup('bastion'),
        severity: 'information',
        message: 'Kubespray sets up its SSH proxy only for a host that is named "bastion".',
      };
  },
});

export const RENAMED: Readonly<Record<string, string>> = {
  'kube-master': 'kube_control_plane',
  'kube-node': 'kube_node',
  'k8s-cluster': 'k8s_cluster',
  'calico-rr': 'calico_rr',
};

/** A cluster that takes in an empty group under its old name misses the hosts that are under the new one. */
function* leftOutOfCluster(inventory: InstallerInventory, old: string, name: string): Generator<PlacedFinding> {
  const parents = [...(inventory.group(old)?.parents ?? [])];
  const cluster = parents.find((parent) => parent.name === 'k8s_cluster' || parent.name === 'k8s-cluster');
  if (!cluster || inventory.hosts(old).length > 0) return;
  const members = new Set(inventory.hosts(cluster.name));
  if (inventory.hosts(name).every((host) => members.has(host))) return;
  yield {
    ...inventory.placeOfGroup(old),
    // From 2.27 kubespray fills the cluster's group itself.
    severity: 'information',
    replaces: [groupAdvice],
    message: `[${cluster.name}] takes in the empty ${quote(old)}, but not ${quote(name)}, so kubespray before 2.27 leaves those hosts out of the cluster. Name ${quote(name)} there.`,
  };
}

const oldNames = defineInstallerRule({
  id: 'inventory/kubespray-old-group',
  severity: 'warning',
  reason:
    'The group names with a hyphen worked up to kubespray 2.26. Later releases skip their hosts. Where neither another group name nor `kube_version` shows a later release, it is information.',
  bad: example('[kube-node]\nnode2'),
  good: example('[kube_node]\nnode2'),
  *check(inventory) {
    const isRecent =
      inventory.hasGroup(...Object.values(RENAMED)) ||
      inventory.winning('kube_version').some(({ value }) => /^v?1\.(?:3[1-9]|[4-9]\d)\./.test(stringOf(value) ?? ''));
    for (const [old, name] of Object.entries(RENAMED)) {
      yield* leftOutOfCluster(inventory, old, name);
      const covered = new Set(inventory.hosts(name));
      if (inventory.hosts(old).every((host) => covered.has(host))) continue;
      const edits = inventory.loaded.inventory.files.flatMap(({ source, steps }) =>
        steps.flatMap((step) =>
          (step.type === 'group' || step.type === 'child') && step.name === old
            ? [{ source, at: step.at, text: name }]
            : [],
        ),
      );
      yield {
        ...inventory.placeOfGroup(old),
        severity: isRecent ? undefined : 'information',
        replaces: [groupAdvice],
        message: `From 2.27 kubespray knows ${quote(old)} only as ${quote(name)}, and skips these hosts. Rename the group.`,
        fixes: inventory.hasGroup(name)
          ? []
          : fix(
              `Rename to ${name}`,
              false,
              ...new Map(edits.map((edit) => [`${edit.source.path} ${edit.at.start}`, edit])).values(),
            ),
      };
    }
  },
});

const NODE_NAME = /^[a-z\d](?:[-a-z\d]*[a-z\d])?(?:\.[a-z\d](?:[-a-z\d]*[a-z\d])?)*$/;

const hosts = defineInstallerRule({
  id: 'inventory/kubespray-host',
  severity: 'error',
  reason:
    "A host's inventory name becomes its node name, so it may hold only lower-case letters, digits, `-` and `.`. Each host needs an `ip` and an `etcd_member_name` of its own.",
  bad: example('[kube_node]\nworker_1'),
  good: example('[kube_node]\nworker-1'),
  *check(inventory) {
    const all = inventory.hosts(...CLUSTER, 'etcd');
    for (const host of all) {
      const { name, source, at } = host;
      if (!NODE_NAME.test(name) && !/[=\s:]/.test(name))
        yield {
          source,
          at,
          severity: severityIfAssertsOff(inventory),
          message: `${quote(name)} is no valid node name, so kubespray stops. Use lower-case letters, digits and "-", and keep the address in "ansible_host".`,
        };
      const ip = inventory.text(host, 'ip');
      if (ip && !isIpAddress(ip))
        yield {
          ...inventory.placeOfVariable(host, 'ip'),
          message: `"ip" must be an address, not ${quote(ip)}, or kubespray stops.`,
        };
    }
    for (const [name, members, effect] of [
      ['ip', all, 'kubespray stops'],
      ['etcd_member_name', inventory.hosts('etcd'), 'etcd cannot form'],
    ] as const) {
      for (const [value, [first, second]] of groupBy(members, (host) => inventory.text(host, name))) {
        if (!value || !first || !second) continue;
        yield {
          ...inventory.placeOfVariable(second, name),
          replaces: [sameMachine],
          message: `${quote(first.name)} and ${quote(second.name)} both have the ${name} ${quote(value)}, so ${effect}. Correct one of the two.`,
          related: [{ ...inventory.placeOfVariable(first, name), message: 'The other one' }],
        };
      }
    }
  },
});

export const hostRules: readonly InstallerRule[] = [groups, oldNames, hosts];
