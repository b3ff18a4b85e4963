import { quote, splitHostPort, splitUrl } from '../../../../core';
import { load, parseYaml, pyYaml, stringOf } from '../../../../syntax';
import { setTo, valuePlace } from '../../values';
import { defineInstallerRule, type InstallerRule, type PlacedFinding } from '../installer';
import type { InstallerInventory } from '../installer-inventory';
import { example, hostsInRole, namesDatastore, serversOf } from './shared-rules';

function* missingEndpoint(inventory: InstallerInventory): Generator<PlacedFinding> {
  const [first] = serversOf(inventory);
  if (!first || inventory.setsAny('api_endpoint') || inventory.variable(first, 'api_endpoint')) return;
  yield {
    ...inventory.placeOfGroup('k3s_cluster'),
    severity: inventory.severityIfHidden,
    message: '"api_endpoint" is not set, so the playbook fails. Set it to the first server\'s address.',
  };
}

function* badEndpoints(inventory: InstallerInventory): Generator<PlacedFinding> {
  for (const assignment of inventory.winning('api_endpoint')) {
    const text = stringOf(assignment.value) ?? '';
    const split = splitUrl(text) ?? splitHostPort(text);
    if (typeof split === 'object') {
      const problem =
        '"api_endpoint" is a host alone: the playbook adds the scheme and "api_port", so agents cannot join.';
      const isIpv6 = split.host.includes(':');
      yield {
        ...valuePlace(assignment),
        message: split.port ? `${problem} Put ${split.port} in "api_port".` : problem,
        fixes: isIpv6 ? [] : setTo(assignment, split.host),
      };
      continue;
    }

    if (serversOf(inventory).some((host) => inventory.address(host) === text)) continue;
    const agent = hostsInRole(inventory, 'workers').find((host) => inventory.address(host) === text);
    if (!agent) continue;
    yield {
      ...valuePlace(assignment),
      severity: 'warning',
      message: `${text} is the agent ${quote(agent.name)}, so no node can join. Use the first server's address.`,
    };
  }
}

/** An external database needs two settings, and one of them alone does harm. */
function* halfExternalDatabase(inventory: InstallerInventory): Generator<PlacedFinding> {
  const [first, second] = serversOf(inventory);
  if (!first || !second) return;
  const isExternal = inventory.flag(first, 'use_external_database');
  const isNamed = namesDatastore(inventory);
  if (isExternal === undefined || isNamed === undefined || isExternal === isNamed) return;
  yield {
    ...inventory.placeOfVariable(first, 'use_external_database', 'extra_server_args', 'server_config_yaml'),
    severity: inventory.severityIfHidden ?? 'warning',
    message: isExternal
      ? 'No "datastore-endpoint" is given, so the servers share no datastore. Add it to "extra_server_args".'
      : 'With a "datastore-endpoint", set "use_external_database: true", or embedded etcd is asked for as well.',
  };
}

function* badServerConfigs(inventory: InstallerInventory): Generator<PlacedFinding> {
  for (const { source, at, value } of inventory.winning('server_config_yaml', serversOf(inventory))) {
    const config = load(parseYaml(stringOf(value) ?? ''), pyYaml);
    const isMappingOrEmpty = config.value.type === 'map' || config.value.type === 'null';
    if (!config.broken && isMappingOrEmpty) continue;
    const message = '"server_config_yaml" must hold a YAML mapping, or the playbook fails. Write "key: value" lines.';
    yield { source, at, message };
  }
}

export const k3sIoSettings: InstallerRule = defineInstallerRule({
  id: 'inventory/k3s-io-setting',
  severity: 'error',
  reason:
    'In k3s-io/k3s-ansible, `api_endpoint` is the bare host of a server or a load balancer, and `server_config_yaml` holds a YAML mapping. An external database needs both `use_external_database` and a `datastore-endpoint`.',
  bad: example('').replace('api_endpoint: server1', 'api_endpoint: server1:6443'),
  good: example('api_port: 6443'),
  *check(inventory) {
    yield* missingEndpoint(inventory);
    yield* badEndpoints(inventory);
    yield* halfExternalDatabase(inventory);
    yield* badServerConfigs(inventory);
  },
});
