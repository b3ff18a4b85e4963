import { isIPv4 } from 'node:net';
import { fix, quote } from '../../../../core';
import { stringOf } from '../../../../syntax';
import type { Host } from '../../build';
import { setTo, truthOf, valuePlace } from '../../values';
import { parseNetwork, type Network } from '../networks';
import { defineInstallerRule, type PlacedFinding, type InstallerRule } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { CLUSTER, example, severityIfAssertsOff } from './host-rules';
import { falseString } from '../../rules/values';

const [PODS, SERVICES, PREFIX, PLUGIN] = [
  'kube_pods_subnet',
  'kube_service_addresses',
  'kube_network_node_prefix',
  'kube_network_plugin',
];
const withVariables = (lines: string): string => example(`[all:vars]\n${lines}`);

function* capacity(
  inventory: InstallerInventory,
  host: Host,
  pods: Network | undefined,
  nodes: number,
): Generator<PlacedFinding> {
  const [plugin, prefix, most] = [
    inventory.text(host, PLUGIN, 'calico'),
    inventory.wholeNumber(host, PREFIX, 24),
    inventory.wholeNumber(host, 'kubelet_max_pods', 110),
  ];
  if (plugin === undefined || plugin === 'calico' || prefix === undefined) return;
  const slices =
    pods?.prefix === undefined || !isIPv4(pods.member) ? Infinity : Math.floor(2 ** (prefix - pods.prefix));
  if (slices < nodes)
    yield {
      ...inventory.placeOfVariable(host, PODS, PREFIX, PLUGIN),
      severity: inventory.severityIfHidden,
      message: `The pod range ${pods?.text ?? ''} has ${slices} slices of /${prefix}, but the cluster has ${nodes} nodes, so kubespray stops. Widen the range.`,
    };
  const room = 2 ** (32 - prefix) - 2;
  if (plugin !== 'none' && most !== undefined && most > room)
    yield {
      ...inventory.placeOfVariable(host, 'kubelet_max_pods', PREFIX),
      severity: severityIfAssertsOff(inventory) ?? inventory.severityIfHidden,
      message: `A node's /${prefix} holds ${room} pods, but "kubelet_max_pods" is ${most}, so kubespray stops. Shorten the prefix, or allow fewer pods.`,
    };
}

const networks = defineInstallerRule({
  id: 'inventory/kubespray-network',
  severity: 'error',
  reason:
    'The pod and service ranges must be CIDR blocks that do not overlap. Except with Calico, the pod range must have a slice for each node, and a slice room for `kubelet_max_pods`. A host inside either range is a warning.',
  bad: withVariables('kube_pods_subnet=10.233.0.0/16'),
  good: withVariables('kube_pods_subnet=10.234.0.0/16'),
  *check(inventory) {
    const hosts = inventory.hosts(...CLUSTER);
    const parsed = new Map<string, Network | undefined>();
    const rangeOf = (text = ''): Network | undefined => {
      if (!parsed.has(text)) parsed.set(text, text.includes('/') ? parseNetwork(text) : undefined);
      return parsed.get(text);
    };
    for (const host of hosts.filter((each) => inventory.flag(each, 'ipv4_stack', true))) {
      const texts = [inventory.text(host, PODS, '10.233.64.0/18'), inventory.text(host, SERVICES, '10.233.0.0/18')];
      const [pods, services] = texts.map(rangeOf);
      for (const [index, name] of [PODS, SERVICES].entries()) {
        const text = texts[index];
        if (text !== undefined && !rangeOf(text) && !/\s[#;]/.test(text))
          yield {
            ...inventory.placeOfVariable(host, name),
            message: `${quote(name)} must be a block such as 10.233.0.0/18, not ${quote(text)}, or the install fails.`,
          };
        const address = [inventory.text(host, 'ip'), inventory.address(host)].find((each) =>
          rangeOf(text)?.holds(each ?? ''),
        );
        if (address)
          yield {
            ...inventory.placeOfVariable(host, 'ip', 'ansible_host'),
            severity: inventory.severityIfHidden ?? 'warning',
            message: `${address} lies in ${quote(name)}, ${text ?? ''}, which breaks routing after the install. Move the range.`,
          };
      }
      if (pods && services && (pods.holds(services.member) || services.holds(pods.member)))
        yield {
          ...inventory.placeOfVariable(host, PODS, SERVICES),
          severity: inventory.severityIfHidden,
          message: `The pod range ${pods.text} overlaps the service range ${services.text}, so the cluster cannot route. Separate them.`,
        };
      yield* capacity(inventory, host, pods, hosts.length);
    }
  },
});

function* versionAndSwitches(inventory: InstallerInventory, hosts: readonly Host[]): Generator<PlacedFinding> {
  for (const assignment of inventory.winning('kube_version', hosts)) {
    const [, v, bare = '', minor] = /^(v?)(1\.(\d+)\.\d+)$/.exec(stringOf(assignment.value) ?? '') ?? [];
    const meant = v ? bare : `v${bare}`;
    if (v ? Number(minor) >= 32 : Number(minor) <= 29)
      yield {
        ...valuePlace(assignment),
        message: `The kubespray releases that install this version take it ${v ? 'without' : 'with'} a "v", and otherwise fail while comparing versions. Write ${meant}.`,
        fixes: setTo(assignment, meant, true),
      };
  }
  for (const assignment of ['helm_enabled', 'download_run_once', 'download_always_pull'].flatMap((name) =>
    inventory.winning(name, hosts),
  )) {
    if (assignment.value.type !== 'string') continue;
    const word = truthOf(assignment.value) ? 'True' : 'False';
    const place = valuePlace(assignment);
    yield {
      ...place,
      replaces: [falseString],
      message: `${quote(assignment.name)} is text here, and kubespray stops unless it is a boolean. Write ${word}, with no quotes.`,
      fixes: fix(`Change to ${word}`, false, { at: place.at, text: word }),
    };
  }
}

function* combinations(inventory: InstallerInventory, host: Host): Generator<PlacedFinding> {
  const severity = inventory.severityIfHidden;
  const on = (name: string): boolean => inventory.flag(host, name) === true;
  const off = (name: string): boolean => inventory.flag(host, name) === false;
  const plugin = inventory.text(host, PLUGIN, 'calico');
  const balancer = on('metallb_enabled')
    ? 'metallb_enabled'
    : on('kube_vip_enabled') && on('kube_vip_arp_enabled')
      ? 'kube_vip_arp_enabled'
      : undefined;
  if (
    balancer &&
    inventory.text(host, 'kube_proxy_mode', 'ipvs') === 'ipvs' &&
    off('kube_proxy_strict_arp') &&
    off('kube_proxy_remove')
  ) {
    const strict = inventory.variable(host, 'kube_proxy_strict_arp');
    yield {
      ...inventory.placeOfVariable(host, balancer),
      severity,
      message: `Under "ipvs", ${quote(balancer)} needs "kube_proxy_strict_arp: true", or the install fails late.`,
      fixes: strict ? setTo(strict, 'True') : [],
    };
  }
  if (on('download_localhost') && off('download_run_once'))
    yield {
      ...inventory.placeOfVariable(host, 'download_localhost'),
      severity,
      message: '"download_localhost" needs "download_run_once", or kubespray stops.',
    };
  const runtime = inventory.text(host, 'container_manager', 'containerd');
  if (
    inventory.text(host, 'etcd_deployment_type') === 'docker' &&
    runtime !== undefined &&
    runtime !== 'docker' &&
    inventory.hosts('etcd').includes(host)
  )
    yield {
      ...inventory.placeOfVariable(host, 'etcd_deployment_type'),
      severity,
      message: `The etcd type "docker" needs "container_manager: docker", not ${quote(runtime)}, or kubespray stops. Use "host".`,
    };
  const modes = [
    inventory.text(host, 'calico_ipip_mode', 'Never'),
    inventory.text(host, 'calico_vxlan_mode', 'Always'),
  ];
  if (plugin === 'calico' && modes.every((mode) => mode === 'Always' || mode === 'CrossSubnet'))
    yield {
      ...inventory.placeOfVariable(host, 'calico_ipip_mode'),
      severity: inventory.variable(host, 'calico_vxlan_mode') ? undefined : (severity ?? 'warning'),
      message: 'IP-in-IP and VXLAN exclude each other, so kubespray stops. Set "calico_vxlan_mode: Never".',
    };
  if (plugin === 'cilium' && inventory.text(host, 'kube_owner', 'kube')?.match(/^(?!root$)/))
    yield {
      ...inventory.placeOfVariable(host, 'kube_owner', PLUGIN),
      severity: 'information',
      message: 'With Cilium, kubespray after 2.31.0 demands "kube_owner: root".',
    };
}

const settings = defineInstallerRule({
  id: 'inventory/kubespray-setting',
  severity: 'error',
  reason:
    'Kubespray asserts the form of some variables, and that some go together: the `v` of `kube_version`, real booleans, strict ARP for a load balancer, one Calico encapsulation, a `cluster_id` for route reflectors.',
  bad: withVariables('kube_version=v1.34.1'),
  good: withVariables('kube_version=1.34.1'),
  *check(inventory) {
    const hosts = inventory.hosts(...CLUSTER);
    yield* versionAndSwitches(inventory, hosts);
    for (const host of hosts) yield* combinations(inventory, host);
    for (const host of inventory.hosts('calico_rr')) {
      const id = inventory.text(host, 'cluster_id');
      if (inventory.text(host, PLUGIN, 'calico') !== 'calico' || id === undefined || isIPv4(id)) continue;
      yield {
        ...(id
          ? inventory.placeOfVariable(host, 'cluster_id')
          : { ...inventory.placeOfGroup('calico_rr'), severity: inventory.severityIfHidden }),
        message:
          'Route reflectors need a "cluster_id" in the form of an IPv4 address, such as 1.0.0.1, or kubespray stops.',
      };
    }
  },
});

export const settingRules: readonly InstallerRule[] = [networks, settings];
