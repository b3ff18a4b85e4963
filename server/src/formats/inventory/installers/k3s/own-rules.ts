import { isIpAddress, quote, series, splitHostPort, splitUrl } from '../../../../core';
import { listOf, load, parseYaml, pyYaml, stringOf } from '../../../../syntax';
import type { Host } from '../../build';
import { setTo, valuePlace } from '../../values';
import { parseNetwork } from '../networks';
import { defineInstallerRule, type PlacedFinding, type InstallerRule } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { example, namesDatastore, rolesOf, serversOf } from './shared-rules';

export const k3sIoSettings: InstallerRule = defineInstallerRule({
  id: 'inventory/k3s-io-setting',
  severity: 'error',
  reason:
    'In k3s-io/k3s-ansible, `api_endpoint` is the bare host of a server or a load balancer, and `server_config_yaml` holds a YAML mapping. An external database needs both `use_external_database` and a `datastore-endpoint`.',
  bad: example('').replace('api_endpoint: server1', 'api_endpoint: server1:6443'),
  good: example('api_port: 6443'),
  *check(inventory) {
    const servers = serversOf(inventory);
    const [first] = servers;
    if (first && !inventory.setsAny('api_endpoint') && !inventory.variable(first, 'api_endpoint'))
      yield {
        ...inventory.placeOfGroup('k3s_cluster'),
        severity: inventory.severityIfHidden,
        message: '"api_endpoint" is not set, so the playbook fails. Set it to the first server\'s address.',
      };
    const agents = inventory.hosts(...(rolesOf(inventory)?.slice(1) ?? [])).filter((host) => !servers.includes(host));
    for (const assignment of inventory.winning('api_endpoint')) {
      const text = stringOf(assignment.value) ?? '';
      const split = splitUrl(text) ?? splitHostPort(text);
      const agent = agents.find((host) => inventory.address(host) === text);
      if (typeof split === 'object')
        yield {
          ...valuePlace(assignment),
          message: `"api_endpoint" is a host alone: the playbook adds the scheme and "api_port", so agents cannot join.${split.port && ` Put ${split.port} in "api_port".`}`,
          fixes: split.host.includes(':') ? [] : setTo(assignment, split.host),
        };
      else if (agent && !servers.some((host) => inventory.address(host) === text))
        yield {
          ...valuePlace(assignment),
          severity: 'warning',
          message: `${text} is the agent ${quote(agent.name)}, so no node can join. Use the first server's address.`,
        };
    }
    const [isExternal, isNamed] = [first && inventory.flag(first, 'use_external_database'), namesDatastore(inventory)];
    if (first && servers.length > 1 && isExternal !== undefined && isNamed !== undefined && isExternal !== isNamed)
      yield {
        ...inventory.placeOfVariable(first, 'use_external_database', 'extra_server_args', 'server_config_yaml'),
        severity: inventory.severityIfHidden ?? 'warning',
        message: isExternal
          ? 'No "datastore-endpoint" is given, so the servers share no datastore. Add it to "extra_server_args".'
          : 'With a "datastore-endpoint", set "use_external_database: true", or embedded etcd is asked for as well.',
      };
    for (const assignment of inventory.winning('server_config_yaml', servers)) {
      const { value, broken } = load(parseYaml(stringOf(assignment.value) ?? ''), pyYaml);
      if (broken || (value.type !== 'map' && value.type !== 'null'))
        yield {
          source: assignment.source,
          at: assignment.at,
          message: '"server_config_yaml" must hold a YAML mapping, or the playbook fails. Write "key: value" lines.',
        };
    }
  },
});

const ENDPOINT = 'apiserver_endpoint';
const timExample = (endpoint: string): string =>
  `[master]\n192.0.2.10\n\n[node]\n192.0.2.20\n\n[k3s_cluster:children]\nmaster\nnode\n#- group_vars/all.yml\napiserver_endpoint: ${endpoint}\n`;

/** The variable of the pool that is in use. */
function poolName(inventory: InstallerInventory, host: Host): string | undefined {
  if (inventory.variable(host, 'kube_vip_lb_ip_range')) return 'kube_vip_lb_ip_range';
  return inventory.variable(host, 'cilium_iface') && inventory.flag(host, 'cilium_bgp') !== false
    ? undefined
    : 'metal_lb_ip_range';
}

function* addresses(inventory: InstallerInventory, first: Host): Generator<PlacedFinding> {
  const nodes = new Map(inventory.hosts('k3s_cluster').map((host) => [inventory.address(host) ?? '', host]));
  const literal = [...nodes.keys()].filter(isIpAddress);
  const endpoint = inventory.text(first, ENDPOINT) ?? '';
  const [at, owner] = [inventory.placeOfVariable(first, ENDPOINT), nodes.get(endpoint)];
  const isSample = (text: string): boolean =>
    text.startsWith('192.168.30.') && literal.length > 0 && !literal.some((each) => each.startsWith('192.168.30.'));
  const stale = (what: string): string =>
    `${what} is still in the sample's 192.168.30.0/24, where no node is, so nothing can reach it. Use the nodes' subnet.`;
  if (endpoint && !isIpAddress(endpoint))
    yield {
      ...at,
      severity: 'warning',
      message: `kube-vip needs an IP address, but ${quote(endpoint)} is none. Use a free address.`,
    };
  else if (endpoint && owner)
    yield {
      ...at,
      severity: owner === first && serversOf(inventory).length === 1 ? 'information' : undefined,
      message: `${endpoint} is a node's own address, but kube-vip moves it between the masters, so two machines may claim it. Use a free address.`,
    };
  else if (isSample(endpoint)) yield { ...at, severity: 'warning', message: stale(endpoint) };
  const name = poolName(inventory, first);
  const pool = name === undefined ? undefined : inventory.variable(first, name);
  if (!pool) return;
  const texts = (pool.value.type === 'list' ? listOf(pool.value) : [pool.value]).flatMap(
    (item) => stringOf(item) ?? [],
  );
  for (const text of name === 'metal_lb_ip_range' ? texts : texts.flatMap((each) => each.split(','))) {
    const range = parseNetwork(text);
    const taken = literal.filter((address) => range?.holds(address));
    const place = valuePlace(pool);
    if (!range)
      yield {
        ...place,
        message: `${quote(text)} is neither a rising range "first-last" nor a CIDR block, so no service gets an address from it.`,
      };
    else if (taken.length > 0)
      yield {
        ...place,
        severity: 'warning',
        message: `The pool ${text} holds the node address ${series(taken, 'and', 3)}, which a service can then take. Move the pool.`,
      };
    else if (range.holds(endpoint))
      yield {
        ...at,
        severity: 'warning',
        message: `${endpoint} lies in the pool ${text}, so a service can take the API's address. Move one of the two.`,
        related: [{ ...place, message: 'The pool' }],
      };
    else if (isSample(text) && inventory.text(first, 'metal_lb_mode') !== 'bgp')
      yield { ...place, severity: 'warning', message: stale('The pool') };
  }
}

export const technoTimSettings: InstallerRule = defineInstallerRule({
  id: 'inventory/k3s-vip-setting',
  severity: 'error',
  reason:
    'In techno-tim/k3s-ansible, `apiserver_endpoint` is a free address that kube-vip holds, outside the service pool, and the pool holds no node. BGP needs its three peer settings, and the token must be one word.',
  bad: timExample('192.0.2.20'),
  good: timExample('192.0.2.100'),
  *check(inventory) {
    const servers = serversOf(inventory);
    const [first] = servers;
    if (!first) return;
    yield* addresses(inventory, first);
    const token = inventory.variable(first, 'k3s_token');
    if (token && servers.length > 1 && /[\s'"]/.test(stringOf(token.value) ?? ''))
      yield {
        source: token.source,
        at: token.at,
        message:
          '"k3s_token" holds a space or a quote, so it is split into arguments and the masters cannot join. Use letters and digits.',
      };
    const missing = ['my_asn', 'peer_asn', 'peer_address']
      .map((name) => `metal_lb_bgp_${name}`)
      .filter((name) => !inventory.variable(first, name));
    if (
      poolName(inventory, first) === 'metal_lb_ip_range' &&
      inventory.text(first, 'metal_lb_mode') === 'bgp' &&
      missing.length > 0
    )
      yield {
        ...inventory.placeOfVariable(first, 'metal_lb_mode'),
        severity: inventory.severityIfHidden,
        message: `The mode "bgp" needs ${series(missing.map(quote), 'and')}, or the playbook fails.`,
      };
    if (['calico_iface', 'cilium_iface'].every((name) => inventory.variable(first, name)?.value.node))
      yield {
        ...inventory.placeOfVariable(first, 'calico_iface'),
        severity: 'warning',
        message: '"cilium_iface" is set too, and Cilium wins, so this has no effect. Keep one.',
      };
    for (const { source, at, value } of inventory.assignments.get('extra_server_args') ?? []) {
      const text = [value, ...(inventory.assignments.get('extra_args') ?? []).map((each) => each.value)]
        .map(stringOf)
        .join(' ');
      const lacking = [
        /--tls-san/.test(text) ? [] : '--tls-san',
        /servicelb/.test(text) ? [] : '--disable servicelb',
      ].flat();
      if (lacking.length > 0)
        yield {
          source,
          at,
          severity: 'information',
          message: `The project's sample calls ${series(lacking.map(quote), 'and')} required here.`,
        };
    }
  },
});
