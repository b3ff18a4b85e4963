import {
  cached,
  count,
  fix,
  groupBy,
  isIpAddress,
  quote,
  series,
  uniqueBy,
  type Fix,
  type Severity,
} from '../../../../core';
import { stringOf } from '../../../../syntax';
import type { Host } from '../../build';
import { groupAdvice, sameMachine } from '../../rules/hosts';
import { defineInstallerRule, type PlacedFinding, type InstallerRule } from '../installer';
import { placeOfHost, type InstallerInventory } from '../installer-inventory';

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

export function example(moreSections: string, etcd = 'node1'): string {
  const base = `[kube_control_plane]\nnode1\n\n[etcd]\n${etcd}\n`;
  return moreSections ? `${base}\n${moreSections}\n` : base;
}

/** The severity of a finding that only an assert of kubespray's makes fatal. */
export const severityIfAssertsOff: (inventory: InstallerInventory) => Severity | undefined = cached((inventory) =>
  inventory.hosts('all').some((host) => inventory.flag(host, 'ignore_assert_errors')) ? 'information' : undefined,
);

function* missingControlPlane(inventory: InstallerInventory): Generator<PlacedFinding> {
  if (inventory.hosts(...CLUSTER, 'etcd').length === 0) return;
  yield {
    ...inventory.placeOfGroup(...CONTROL_PLANE, ...WORKERS),
    severity: severityIfAssertsOff(inventory),
    message: 'No host is in [kube_control_plane], so kubespray stops. Add one.',
  };
}

/** `first` is the first host of the control plane, whose variables stand for the cluster's. */
function* etcdFaults(inventory: InstallerInventory, first: Host): Generator<PlacedFinding> {
  const group = inventory.group('etcd');
  if (group) {
    const children = [...group.children].map(({ name }) => name);
    yield* evenEtcd(inventory, inventory.hosts('etcd'), children);
    return;
  }
  const type = inventory.text(first, 'etcd_deployment_type', 'host');
  if (type === 'kubeadm') {
    yield* evenEtcd(inventory, inventory.hosts(...CONTROL_PLANE), ['kube_control_plane']);
  } else if (type !== undefined && inventory.flag(first, 'etcd_kubeadm_enabled') === false) {
    yield {
      ...inventory.placeOfGroup(...CONTROL_PLANE),
      severity: severityIfAssertsOff(inventory) ?? inventory.severityIfHidden,
      message: 'There is no [etcd] group, so kubespray stops. Add one, or set "etcd_deployment_type: kubeadm".',
    };
  }
}

function* evenEtcd(
  inventory: InstallerInventory,
  members: readonly Host[],
  fromGroups: readonly string[],
): Generator<PlacedFinding> {
  if (members.length % 2 !== 0) return;
  const isBeingRepaired = inventory.hosts('broken_etcd').length > 0;
  yield {
    ...inventory.placeOfGroup('etcd', ...CONTROL_PLANE),
    severity: isBeingRepaired ? 'information' : severityIfAssertsOff(inventory),
    message: `etcd has ${membersText(members, fromGroups)}, but needs an odd number, so kubespray stops with "Assertion failed". Use 1, 3 or 5.`,
  };
}

function membersText(members: readonly Host[], fromGroups: readonly string[]): string {
  const total = count(members.length, 'host');
  if (members.length === 0) return total;
  const names = members.map(({ name }) => name);
  if (fromGroups.length === 0) return `${total} (${series(names, 'and')})`;
  return `${total} (${series(names, 'and')}, counting ${series(fromGroups.map(quote), 'and')})`;
}

function* misnamedBastion(inventory: InstallerInventory): Generator<PlacedFinding> {
  if (inventory.hosts('bastion').length === 0 || inventory.host('bastion')) return;
  yield {
    ...inventory.placeOfGroup('bastion'),
    severity: 'information',
    message: 'Kubespray sets up its SSH proxy only for a host that is named "bastion".',
  };
}

const groups = defineInstallerRule({
  id: 'inventory/kubespray-groups',
  severity: 'error',
  reason:
    'Kubespray needs a control plane host, and an odd number of etcd members. For an even number it says only "Assertion failed".',
  bad: example('', 'node1\nnode2'),
  good: example(''),
  *check(inventory) {
    const [first] = inventory.hosts(...CONTROL_PLANE);
    if (!first) {
      yield* missingControlPlane(inventory);
      return;
    }
    yield* etcdFaults(inventory, first);
    yield* misnamedBastion(inventory);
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

/** The fix that renames a group in the inventory's own files. It is not offered where it would merge two groups. */
function renameFix(inventory: InstallerInventory, old: string, name: string): Fix[] {
  if (inventory.hasGroup(name)) return [];
  const edits = inventory.loaded.inventory.files.flatMap(({ source, steps }) =>
    steps
      .filter((step) => step.type === 'group' || step.type === 'child')
      .filter((step) => step.name === old)
      .map(({ at }) => ({ source, at, text: name })),
  );
  // In YAML one key both declares a child and links it.
  return fix(`Rename to ${name}`, false, ...uniqueBy(edits, ({ source, at }) => `${source.path} ${at.start}`));
}

/** Whether a new group name, or Kubernetes 1.31 or later, shows that kubespray is at least 2.27. */
function isRecentRelease(inventory: InstallerInventory): boolean {
  if (inventory.hasGroup(...Object.values(RENAMED))) return true;
  return inventory
    .winning('kube_version')
    .some(({ value }) => /^v?1\.(?:3[1-9]|[4-9]\d)\./.test(stringOf(value) ?? ''));
}

const oldNames = defineInstallerRule({
  id: 'inventory/kubespray-old-group',
  severity: 'warning',
  reason:
    'The group names with a hyphen worked up to kubespray 2.26. Later releases skip their hosts. Where neither another group name nor `kube_version` shows a later release, it is information.',
  bad: example('[kube-node]\nnode2'),
  good: example('[kube_node]\nnode2'),
  *check(inventory) {
    for (const [old, name] of Object.entries(RENAMED)) {
      yield* leftOutOfCluster(inventory, old, name);
      const underNewName = new Set(inventory.hosts(name));
      if (inventory.hosts(old).every((host) => underNewName.has(host))) continue;
      yield {
        ...inventory.placeOfGroup(old),
        severity: isRecentRelease(inventory) ? undefined : 'information',
        replaces: [groupAdvice],
        message: `From 2.27 kubespray knows ${quote(old)} only as ${quote(name)}, and skips these hosts. Rename the group.`,
        fixes: renameFix(inventory, old, name),
      };
    }
  },
});

const NODE_NAME = /^[a-z\d](?:[-a-z\d]*[a-z\d])?(?:\.[a-z\d](?:[-a-z\d]*[a-z\d])?)*$/;

function* hostFaults(inventory: InstallerInventory, host: Host): Generator<PlacedFinding> {
  // A name with one of these signs has a finding of its own.
  const isBogus = /[=\s:]/.test(host.name);
  if (!NODE_NAME.test(host.name) && !isBogus) {
    yield {
      ...placeOfHost(host),
      severity: severityIfAssertsOff(inventory),
      message: `${quote(host.name)} is no valid node name, so kubespray stops. Use lower-case letters, digits and "-", and keep the address in "ansible_host".`,
    };
  }
  const ip = inventory.text(host, 'ip');
  if (ip && !isIpAddress(ip)) {
    const message = `"ip" must be an address, not ${quote(ip)}, or kubespray stops.`;
    yield { ...inventory.placeOfVariable(host, 'ip'), message };
  }
}

function* sharedValues(
  inventory: InstallerInventory,
  members: readonly Host[],
  name: string,
  effect: string,
): Generator<PlacedFinding> {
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

const hosts = defineInstallerRule({
  id: 'inventory/kubespray-host',
  severity: 'error',
  reason:
    "A host's inventory name becomes its node name, so it may hold only lower-case letters, digits, `-` and `.`. Each host needs an `ip` and an `etcd_member_name` of its own.",
  bad: example('[kube_node]\nworker_1'),
  good: example('[kube_node]\nworker-1'),
  *check(inventory) {
    const all = inventory.hosts(...CLUSTER, 'etcd');
    for (const host of all) yield* hostFaults(inventory, host);
    yield* sharedValues(inventory, all, 'ip', 'kubespray stops');
    yield* sharedValues(inventory, inventory.hosts('etcd'), 'etcd_member_name', 'etcd cannot form');
  },
});

export const hostRules: readonly InstallerRule[] = [groups, oldNames, hosts];
