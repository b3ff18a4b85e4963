// AWX's side of a mesh, after awx/main/tasks/receptor.py of AWX 24.6.1: its own node, and how it sends a job.
import { connect } from 'node:net';
import { parse, stringify } from 'yaml';
import { authority, issue, MESH_CA, signingKeys } from './keys';
import { CA_FILE, ETC, INSTANCES_FILE, PRIVATE_KEY_FILE, SOCKET, type Deployment } from './model';

const POD = 'awx-task-6d9c7b5f48-x2kqz';
const STREAM_WITH_TLS = 2;

function instancesOf({ files }: Deployment) {
  if (!files[INSTANCES_FILE]) return undefined;
  return parse(files[INSTANCES_FILE]).controller_instances.filter(({ node_state }) => node_state !== 'deprovisioning');
}

/** The fields of each entry of this name. */
export const entriesOf = (configuration: string, name: RegExp) =>
  parse(configuration)
    .flatMap((entry) => Object.entries(entry))
    .filter(([key]) => name.test(key))
    .map(([, fields]) => fields);

/** Adds the node that AWX writes for itself, where there are instances as code. */
export function withAwxNode(deployment: Deployment): Deployment {
  const instances = instancesOf(deployment);
  if (!instances) return deployment;
  const peers = instances
    .filter((instance) => instance.peers_from_control_nodes && instance.listener_port)
    .map(({ hostname, listener_port }) => ({
      'tcp-peer': { address: `${hostname}:${listener_port}`, tls: 'tlsclient' },
    }));
  const tls = { cert: `${ETC}/tls/receptor.crt`, key: `${ETC}/tls/receptor.key`, rootcas: `${ETC}/${CA_FILE}` };
  const configuration = [
    { node: { id: POD, firewallrules: [{ action: 'reject', tonode: POD, toservice: 'control' }] } },
    { 'log-level': 'info' },
    // With a peer, "local-only" would change nothing.
    ...(peers.length > 0 ? peers : [{ 'local-only': null }]),
    { 'control-service': { service: 'control', filename: SOCKET } },
    { 'work-signing': { privatekey: `${ETC}/${PRIVATE_KEY_FILE}`, tokenexpiration: '1m' } },
    { 'tls-client': { name: 'tlsclient', ...tls, mintls13: false } },
  ];
  const { cert, key } = issue(POD);
  return {
    ...deployment,
    files: {
      ...deployment.files,
      'awx/receptor.conf': stringify(configuration),
      'awx/tls/receptor.crt': cert,
      [`awx/${CA_FILE}`]: authority(MESH_CA).cert,
    },
    keys: {
      ...deployment.keys,
      'awx/tls/receptor.key': key,
      [`awx/${PRIVATE_KEY_FILE}`]: signingKeys('mesh').privateKey,
    },
    machines: { ...deployment.machines, awx: { address: '192.0.2.2', names: [POD], type: 'control' } },
  };
}

/** The host names of the execution instances. Where no file lists them, each is taken to be registered by its id. */
export function jobTargets(deployment: Deployment): string[] {
  const instances = instancesOf(deployment);
  if (instances) return instances.filter(({ node_type }) => node_type !== 'hop').map(({ hostname }) => hostname);
  return Object.entries(deployment.machines)
    .filter(([, { type }]) => type === 'execution')
    .map(([folder]) => entriesOf(deployment.files[`${folder}/receptor.conf`], /^node$/)[0].id);
}

/** The command that submits a job to the node that sent `advertisement`. */
export function submission(senderConfiguration: string, advertisement) {
  const [tlsClient] = entriesOf(senderConfiguration, /^tls-client$/);
  const signs = entriesOf(senderConfiguration, /^work-signing$/).length > 0;
  return {
    command: 'work',
    subcommand: 'submit',
    node: advertisement.NodeID,
    worktype: 'ansible-runner',
    params: '--private-data-dir=/tmp/awx_1 --delete',
    tlsclient: advertisement.ConnType === STREAM_WITH_TLS ? tlsClient?.name : undefined,
    signwork: String(signs),
  };
}

/** Sends one command to a control socket, and gives the last line of the answer. With no answer in time it gives "". */
export function ask(socket: string, command: object, seconds: number): Promise<string> {
  return new Promise((resolve) => {
    let received = '';
    const connection = connect(socket);
    connection.setTimeout(seconds * 1000, () => connection.destroy());
    connection.on('data', (chunk) => (received += chunk));
    connection.on('error', () => connection.destroy());
    connection.on('close', () => resolve(received.split('\n').findLast((line) => /^(\{|ERROR)/.test(line)) ?? ''));
    connection.end(`${JSON.stringify(command)}\n`);
  });
}
