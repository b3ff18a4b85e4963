import { issue } from './keys';
import { CONTROL, hostOf } from './model';
import { executionNodes, nodes, nodesWith, type Edit } from './places';

const remoteServices = (mesh) => nodesWith('controlService')(mesh).filter(({ node }) => node.type !== 'control');
const relays = (mesh) => nodes(mesh).filter(({ node }) => node.type === 'hop');
const aTarget = ({ mesh, random }) => random.pick(executionNodes(mesh)).node.host;

/** Under AWX only a pattern can name the sender. */
const senderOf = (mesh) => (mesh.instances ? '/awx-task-.*/' : hostOf(CONTROL));

const FIREWALLS = {
  'drops all to an execution node': (place) => [{ action: 'drop', tonode: aTarget(place) }],
  'rejects all from an execution node': (place) => [{ action: 'reject', fromnode: aTarget(place) }],
  'rejects the control service': () => [{ action: 'reject', toservice: 'control' }],
  'rejects its own control service': ({ node }) => [{ action: 'reject', tonode: node.host, toservice: 'control' }],
  'drops by a pattern': () => [{ action: 'drop', tonode: '/exec.*/' }],
  'drops all from the sender': ({ mesh }) => [{ action: 'drop', fromnode: senderOf(mesh) }],
  'accepts only from the sender': ({ mesh }) => [{ action: 'accept', fromnode: senderOf(mesh) }, { action: 'drop' }],
  'accepts only from and to the sender': ({ mesh }) => [
    { action: 'accept', fromnode: senderOf(mesh) },
    { action: 'accept', tonode: senderOf(mesh) },
    { action: 'drop' },
  ],
  'accepts only from and to the control service': () => [
    { action: 'accept', toservice: 'control' },
    { action: 'accept', fromservice: 'control' },
    { action: 'reject' },
  ],
  'drops another service': () => [{ action: 'drop', toservice: 'ssh' }],
  'drops a node that is gone': () => [{ action: 'drop', fromnode: hostOf('old1') }],
};

const firewallChanges = Object.fromEntries(
  Object.entries(FIREWALLS).map(([name, rulesFor]) => [
    name,
    (place) => (place.node.node.firewallrules = rulesFor(place)),
  ]),
);

export const nodeEdits: Edit[] = [
  {
    field: 'id',
    places: nodes,
    changes: {
      'the short name': ({ node }) => (node.node.id = node.name),
      'in capitals': ({ node }) => (node.node.id = node.host.toUpperCase()),
      "another node's": ({ node, other }) => (node.node.id = other.host),
      'the short name, with a new certificate': ({ node }) => {
        node.node.id = node.name;
        Object.assign(node, issue(node.name, { names: [node.host] }));
      },
    },
  },
  { field: 'firewall', places: nodes, changes: firewallChanges },
  { field: 'firewall', places: relays, changes: firewallChanges },
  {
    field: 'control service',
    places: remoteServices,
    changes: {
      renamed: ({ node }) => (node.controlService.service = 'ctl'),
      removed: ({ node }) => (node.controlService = undefined),
      'tls toggled': ({ node }) => (node.controlService.tls = node.controlService.tls ? undefined : 'tls_server'),
      'the default name': ({ node }) => delete node.controlService.service,
    },
  },
  {
    field: 'work type',
    places: executionNodes,
    changes: {
      misspelt: ({ node }) => (node.work.worktype = 'ansible_runner'),
      'another name': ({ node }) => (node.work.worktype = 'runner'),
      'a second one': ({ node }) => (node.otherEntries = [['work-command', { worktype: 'uptime', command: 'uptime' }]]),
    },
  },
  {
    field: 'command',
    places: executionNodes,
    changes: {
      misspelt: ({ node }) => (node.work.command = 'ansible-runer'),
      'a full path': ({ node }) => (node.work.command = '/usr/local/bin/ansible-runner'),
      'no params': ({ node }) => delete node.work.params,
    },
  },
  {
    field: 'allowruntimeparams',
    places: nodesWith('work'),
    changes: {
      removed: ({ node }) => delete node.work.allowruntimeparams,
      false: ({ node }) => (node.work.allowruntimeparams = false),
    },
  },
  {
    field: 'verifysignature',
    places: executionNodes,
    changes: {
      toggled: ({ node }) => (node.work.verifysignature = !node.work.verifysignature),
      'no work-verification': ({ node }) => (node.verification = undefined),
      'removed with work-verification': ({ node }) => {
        delete node.work.verifysignature;
        node.verification = undefined;
      },
    },
  },
  {
    field: 'signing',
    places: nodesWith('signing'),
    changes: {
      removed: ({ node }) => (node.signing = undefined),
      'a longer token': ({ node }) => (node.signing.tokenexpiration = '30m'),
    },
  },
  {
    field: 'housekeeping',
    places: nodes,
    changes: {
      'log level': ({ node }) => (node.logLevel = 'debug'),
      'data folder': ({ node }) => (node.node.datadir = '/var/run/receptor/data'),
      'idle time-out': ({ node }) => (node.node.maxidleconnectiontimeout = '60s'),
    },
  },
];
