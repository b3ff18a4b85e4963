import type { Schema } from '../../../../core';
import { flag, list, oneOf, port, text, usually, type Installer } from '../installer';
import { ADDRESS_NAMES } from '../installer-inventory';
import { CONTAINERIZED, flavourOf, isMarkedAsBoth, RPM } from './flavour';
import { installRules } from './install-rules';
import { aapGroups, aapNodes } from './nodes';
import { countLinks } from './mesh';
import { meshRules } from './mesh-rules';
import { badPeer } from './peer-rule';
import { SECURITY_VARIABLES, udpWithTls } from './security';

const GROUPS = {
  automationcontroller: 'The control plane. Each controller dials every later one.',
  execution_nodes: 'Execution and hop nodes. None of them may be a controller too.',
  automationgateway: 'The platform gateway, from 2.5.',
  automationhub: 'The private automation hub.',
  database: 'The one host on which the installer sets up PostgreSQL. Leave it empty for an external database.',
  redis: 'The Redis cluster, from 2.5: six hosts or more, unless `redis_mode` is `standalone`.',
};

const TYPE: Schema = {
  ...text(
    'On a controller `hybrid` (the default), or `control`, which runs no jobs. On an execution node `execution` (the default), or `hop`, which only relays.',
  ),
  examples: ['control', 'hybrid', 'execution', 'hop'],
};

const component = (prefix: string, name: string): Record<string, Schema> => ({
  [`${prefix}admin_password`]: text(`The password of ${name}'s administrator.`),
  [`${prefix}pg_host`]: text(`The host of ${name}'s database.`),
  [`${prefix}pg_port`]: { description: `The port of ${name}'s database.`, default: 5432 },
  [`${prefix}pg_password`]: text(`The password for ${name}'s database.`),
});

const SHARED = {
  routable_hostname: text("The node's ID, and the name that its peers dial. Unset, it is the host's address."),
  receptor_log_level: usually('How much receptor logs.', 'info error warning debug'),
  redis_mode: usually('`cluster` needs six hosts in `redis`.', 'cluster standalone'),
  registry_username: text('The login for the image registry. A bundle install needs none.'),
  registry_password: text('The password for the image registry.'),
  bundle_install: flag('Installs offline, from the setup bundle.', false),
};

const common: Pick<Installer, 'rules' | 'mesh'> = {
  rules: [badPeer, udpWithTls, ...meshRules, ...installRules],
  mesh: {
    nodes: aapNodes,
    countLinks,
    instanceGroups: aapGroups,
    variables: [
      ...Object.values(RPM),
      ...Object.values(CONTAINERIZED),
      ...ADDRESS_NAMES,
      ...SECURITY_VARIABLES,
      'routable_hostname',
      'receptor_listener',
      'node_state',
    ],
    marker: /^[ \t]*\[?(?:automationcontroller|execution_nodes)\b/m,
  },
};

export const aapInstallers: readonly Installer[] = [
  {
    ...common,
    name: 'the containerized AAP installer',
    recognise: (inventory) => flavourOf(inventory) === CONTAINERIZED,
    groups: { ...GROUPS, automationeda: 'Event-Driven Ansible.' },
    variables: {
      ...SHARED,
      receptor_type: TYPE,
      receptor_peers: list(
        'The inventory names of the hosts that this node dials; on a host line `\'["a","b"]\'`. Unset, a controller dials each execution or hop node that no such node names.',
      ),
      receptor_port: port('Where this node listens.', 27199),
      receptor_protocol: oneOf('How others dial this node.', 'tcp udp'),
      receptor_disable_tls: flag('Turns TLS off on mesh links.', false),
      receptor_disable_signing: flag('Turns work signing off.', false),
      receptor_mintls13: flag('Demands TLS 1.3.', false),
      postgresql_admin_password: text("The database superuser's password. `[database]` needs it."),
      bundle_dir: text('The folder of the setup bundle.'),
      ...component('controller_', 'the controller'),
      ...component('gateway_', 'the gateway'),
      ...component('hub_', 'the hub'),
      ...component('eda_', 'Event-Driven Ansible'),
    },
  },
  {
    ...common,
    name: 'the AAP RPM installer',
    recognise: (inventory) => flavourOf(inventory) === RPM,
    groups: { ...GROUPS, automationedacontroller: 'Event-Driven Ansible, on a host of its own.' },
    variables: {
      ...SHARED,
      node_type: TYPE,
      peers: text(
        'The hosts and groups that this node dials, by inventory name, with commas between. Controllers dial no execution node unless this says so.',
      ),
      receptor_listener: flag('Forces the listener on or off. Unset, a node listens only if another dials it.'),
      receptor_listener_port: port('Where this node listens.', 27199),
      receptor_listener_protocol: usually('How others dial this node.', 'tcp'),
      node_state: usually('`deprovision` removes the node and its links.', 'active deprovision iso_migrate'),
      receptor_tls: flag('TLS on mesh links.', true),
      receptor_datadir: text("Receptor's working data.", '/tmp/receptor'),
      ...component('', 'the controller'),
      ...component('automationgateway_', 'the gateway'),
      ...component('automationhub_', 'the hub'),
      ...component('automationedacontroller_', 'Event-Driven Ansible'),
    },
  },
  {
    ...common,
    name: 'the AAP installer',
    recognise: isMarkedAsBoth,
    limitation: 'It has the variables of both AAP installers, so its mesh is not checked.',
    groups: GROUPS,
    variables: SHARED,
  },
];
