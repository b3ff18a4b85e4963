import { flag, list, mapping, oneOf, port, text, type Installer } from '../installer';
import { k3sIoSettings } from './k3s-io-rule';
import { cluster, commentInArguments, isTechnoTim, version } from './shared-rules';
import { technoTimSettings } from './techno-tim-rule';

const SERVERS = 'The servers. The first starts the cluster; an odd number is best.';
const CLUSTER = 'The parent of the servers and the workers.';
const OLD_GROUPS = { master: SERVERS, node: 'The workers.', k3s_cluster: CLUSTER };

const SHARED = {
  k3s_version: text('The release tag, such as `v1.31.12+k3s1`.'),
  extra_server_args: text("More arguments for the servers' k3s."),
  extra_agent_args: text("More arguments for the workers' k3s."),
  systemd_dir: text('Where the unit goes.', '/etc/systemd/system'),
};

export const k3sInstallers: readonly Installer[] = [
  {
    name: 'k3s-ansible',
    recognise: isTechnoTim,
    groups: OLD_GROUPS,
    variables: {
      ...SHARED,
      apiserver_endpoint: text('An unused IP address, which kube-vip holds for the API.'),
      k3s_token: text('The secret with which masters join.'),
      flannel_iface: text("Flannel's network interface."),
      calico_iface: text('Selects Calico, on this interface.'),
      cilium_iface: text('Selects Cilium, on this interface. It wins over `calico_iface`.'),
      k3s_node_ip: text("The node's address."),
      extra_args: text('Arguments that servers and workers share.'),
      k3s_master_taint: flag('Keeps pods off the masters.'),
      metal_lb_ip_range: text(
        'The addresses for services: `first-last`, a CIDR block, or a list of them.',
        '192.168.30.80-192.168.30.90',
      ),
      metal_lb_type: oneOf("MetalLB's build.", 'native frr'),
      metal_lb_mode: oneOf('How MetalLB announces addresses.', 'layer2 bgp'),
      kube_vip_lb_ip_range: text('A pool for kube-vip. It turns MetalLB off.'),
      cilium_mode: oneOf('How Cilium routes.', 'native routed'),
      cluster_cidr: text('The range of pods.', '10.52.0.0/16'),
      proxmox_lxc_configure: flag('Prepares Proxmox containers. It needs `proxmox_lxc_ct_ids`.', false),
      custom_registries: flag('Writes `custom_registries_yaml` to the nodes.', false),
    },
    rules: [commentInArguments, version, cluster, technoTimSettings],
  },
  {
    name: 'k3s-ansible',
    recognise: (inventory) =>
      inventory.hasGroup('server') &&
      inventory.hasGroup('k3s_cluster') &&
      inventory.setsAny('k3s_version', 'api_endpoint') &&
      !inventory.setsAny('k3s_control_node', 'k3s_release_version'),
    groups: { server: SERVERS, agent: 'The workers.', k3s_cluster: CLUSTER },
    variables: {
      ...SHARED,
      token: text('The secret with which nodes join. Unset, the first server makes one.'),
      api_endpoint: text('Where nodes join: the first server or a load balancer, with no scheme or port.'),
      api_port: port("The API's port.", 6443),
      use_external_database: flag('Runs no embedded etcd. It needs a `datastore-endpoint`.', false),
      server_config_yaml: text("The text of the servers' config.yaml."),
      agent_config_yaml: text("The text of the workers' config.yaml."),
      registries_config_yaml: text('The text of registries.yaml.'),
      extra_manifests: list('Manifests to apply.'),
      extra_service_envs: list("The service's environment."),
      extra_install_envs: mapping("The installer's environment."),
      airgap_dir: text('A folder with the files for an offline install.'),
      kubeconfig: text('Where the kubeconfig goes.', '~/.kube/config.new'),
      cluster_context: text("The kubeconfig's context.", 'k3s-ansible'),
      user_kubectl: flag('Sets up kubectl for the user.', true),
      manage_firewall: flag('Opens the ports that k3s needs.', true),
    },
    rules: [commentInArguments, version, cluster, k3sIoSettings],
  },
  // The layout of k3s-io/k3s-ansible before 2023.
  {
    name: 'k3s-ansible',
    recognise: (inventory) =>
      inventory.hasGroup('master') && inventory.hasGroup('k3s_cluster') && inventory.setsAny('master_ip'),
    groups: OLD_GROUPS,
    variables: { ...SHARED, master_ip: text('The address at which workers join.') },
    rules: [commentInArguments, version],
  },
];
