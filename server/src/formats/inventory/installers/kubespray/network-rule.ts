import { isIPv4 } from 'node:net';
import { quote } from '../../../../core';
import type { Host } from '../../build';
import { holdsComment, setTo } from '../../values';
import { defineInstallerRule, type InstallerRule, type PlacedFinding } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { parseNetwork, withoutHostBits, type Network } from '../networks';
import { CLUSTER, example, severityIfAssertsOff } from './host-rules';

const PODS = 'kube_pods_subnet';
const SERVICES = 'kube_service_addresses';
const PREFIX = 'kube_network_node_prefix';
export const PLUGIN = 'kube_network_plugin';

/** The pod range or the service range of one host. */
interface Range {
  readonly variable: string;
  readonly text: string | undefined;
  /** It is missing where the text is unknown, or is no CIDR block. */
  readonly network: Network | undefined;
}

/** Nearly all hosts have the same ranges, so the function that this returns parses each text once. */
function rangeReader(inventory: InstallerInventory): (host: Host, variable: string, fallback: string) => Range {
  const parsed = new Map<string, Network | undefined>();
  return (host, variable, fallback) => {
    const text = inventory.text(host, variable, fallback);
    if (!text?.includes('/')) return { variable, text, network: undefined };
    if (!parsed.has(text)) parsed.set(text, parseNetwork(text));
    return { variable, text, network: parsed.get(text) };
  };
}

function* rangeFaults(
  inventory: InstallerInventory,
  host: Host,
  { variable, text, network }: Range,
): Generator<PlacedFinding> {
  if (text === undefined) return;
  if (!network) {
    if (holdsComment(text)) return;
    const example = variable.endsWith('_ipv6') ? 'fd85:ee78::1000/116' : '10.233.0.0/18';
    yield {
      ...inventory.placeOfVariable(host, variable),
      message: `${quote(variable)} must be a block such as ${example}, not ${quote(text)}, or the install fails.`,
    };
    return;
  }
  const first = withoutHostBits(network);
  if (first) {
    const assignment = inventory.variable(host, variable);
    yield {
      ...inventory.placeOfVariable(host, variable),
      message: `${text} is an address inside a block, and not the block itself, so kubespray stops. Write ${first}.`,
      fixes: assignment ? setTo(assignment, first) : [],
    };
    return;
  }
  const inside = [inventory.text(host, 'ip'), inventory.address(host)].find((address) => network.holds(address ?? ''));
  if (!inside) return;
  yield {
    ...inventory.placeOfVariable(host, 'ip', 'ansible_host'),
    severity: inventory.severityIfHidden ?? 'warning',
    message: `${inside} lies in ${quote(variable)}, ${text}, which breaks routing after the install. Move the range.`,
  };
}

function* overlap(
  inventory: InstallerInventory,
  host: Host,
  pods: Network,
  services: Network,
): Generator<PlacedFinding> {
  if (!pods.holds(services.member) && !services.holds(pods.member)) return;
  yield {
    ...inventory.placeOfVariable(host, PODS, SERVICES),
    severity: inventory.severityIfHidden,
    message: `The pod range ${pods.text} overlaps the service range ${services.text}, so the cluster cannot route. Separate them.`,
  };
}

/** Except with Calico, each node gets one slice of the pod range, which must hold all its pods. */
function* capacityFaults(
  inventory: InstallerInventory,
  host: Host,
  pods: Network | undefined,
  nodes: number,
): Generator<PlacedFinding> {
  const plugin = inventory.text(host, PLUGIN, 'calico');
  if (plugin === undefined || plugin === 'calico') return;
  const prefix = inventory.wholeNumber(host, PREFIX, 24);
  if (prefix === undefined) return;

  if (pods?.prefix !== undefined && isIPv4(pods.member)) {
    const slices = Math.floor(2 ** (prefix - pods.prefix));
    if (slices < nodes) {
      yield {
        ...inventory.placeOfVariable(host, PODS, PREFIX, PLUGIN),
        severity: inventory.severityIfHidden,
        message: `The pod range ${pods.text} has ${slices} slices of /${prefix}, but the cluster has ${nodes} nodes, so kubespray stops. Widen the range.`,
      };
    }
  }

  const room = 2 ** (32 - prefix) - 2;
  const maxPods = inventory.wholeNumber(host, 'kubelet_max_pods', 110);
  if (plugin === 'none' || maxPods === undefined || maxPods <= room) return;
  yield {
    ...inventory.placeOfVariable(host, 'kubelet_max_pods', PREFIX),
    severity: severityIfAssertsOff(inventory) ?? inventory.severityIfHidden,
    message: `A node's /${prefix} holds ${room} pods, but "kubelet_max_pods" is ${maxPods}, so kubespray stops. Shorten the prefix, or allow fewer pods.`,
  };
}

/** `ipv6_stack` defaults to the switch that it replaced. */
function usesIpv6(inventory: InstallerInventory, host: Host): boolean {
  const byOldName = inventory.flag(host, 'enable_dual_stack_networks', false);
  return inventory.flag(host, 'ipv6_stack', byOldName === true) === true;
}

export const networks: InstallerRule = defineInstallerRule({
  id: 'inventory/kubespray-network',
  severity: 'error',
  reason:
    'The pod and service ranges must be CIDR blocks that start at their first address, and do not overlap. Except with Calico, the pod range must have a slice for each node, and a slice room for `kubelet_max_pods`. A host inside either range is a warning.',
  bad: example('[all:vars]\nkube_pods_subnet=10.233.0.0/16'),
  good: example('[all:vars]\nkube_pods_subnet=10.234.0.0/16'),
  *check(inventory) {
    const hosts = inventory.hosts(...CLUSTER);
    const rangeOf = rangeReader(inventory);
    for (const host of hosts) {
      if (usesIpv6(inventory, host)) {
        yield* rangeFaults(inventory, host, rangeOf(host, `${PODS}_ipv6`, 'fd85:ee78:d8a6:8607::1:0000/112'));
        yield* rangeFaults(inventory, host, rangeOf(host, `${SERVICES}_ipv6`, 'fd85:ee78:d8a6:8607::1000/116'));
      }
      if (!inventory.flag(host, 'ipv4_stack', true)) continue;
      const pods = rangeOf(host, PODS, '10.233.64.0/18');
      const services = rangeOf(host, SERVICES, '10.233.0.0/18');
      yield* rangeFaults(inventory, host, pods);
      yield* rangeFaults(inventory, host, services);
      if (pods.network && services.network) yield* overlap(inventory, host, pods.network, services.network);
      yield* capacityFaults(inventory, host, pods.network, hosts.length);
    }
  },
});
