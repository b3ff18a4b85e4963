// Working meshes, as data that an edit can change, and the files that they are written to.
import { stringify } from 'yaml';
import { authority, issue, MESH_CA, signingKeys } from './keys';
import type { Random } from './random';

export const ETC = '/etc/receptor';
export const CA_FILE = 'tls/ca/mesh-CA.crt';
export const PUBLIC_KEY_FILE = 'work_public_key.pem';
export const PRIVATE_KEY_FILE = 'work_private_key.pem';
export const SOCKET = '/var/run/receptor/receptor.sock';
export const CONTROL = 'control1';
export const INSTANCES_FILE = 'instances.yml';

/** In "a>b", a dials b. */
const SHAPES = [
  'control1>hop1 exec1>hop1',
  'control1>hop1 exec1>hop1 exec2>hop1',
  'control1>hop1 hop1>exec1 control1>exec2',
  'control1>hop1 hop2>hop1 exec1>hop2 exec2>hop1',
  'control1>exec1 control1>exec2 exec3>exec1',
  'control1>hop1 control1>hop2 exec1>hop1 exec1>hop2',
  'control1>hop1 control1>hop2 hop3>hop1 hop3>hop2 exec1>hop3 exec2>hop3',
];
/** AWX has no listener, so these need a control node's own file. */
const SHAPES_THAT_DIAL_IN = ['hop1>control1 exec1>hop1 exec2>control1'];

const WORKER = { command: 'ansible-runner', params: 'worker', allowruntimeparams: true };

export const hostOf = (name: string) => `${name}.mesh.test`;

export function workingMesh(random: Random) {
  const isUnderAwx = random.chance(0.5);
  const shape = random.pick(isUnderAwx ? SHAPES : [...SHAPES, ...SHAPES_THAT_DIAL_IN]);
  const links = shape.split(' ').map((link) => link.split('>'));
  const names = [...new Set(links.flat())].sort();
  const isPlain = random.chance(0.2);
  const isSigned = isUnderAwx || random.chance(0.85);
  const nodes = names.map((name, index) => newNode(name, index, { isPlain, isSigned }));
  const named = (name: string) => nodes.find((node) => node.name === name);
  const isDialledByAwx = ({ name }) => isUnderAwx && links.some(([from, to]) => from === CONTROL && to === name);

  for (const node of new Set(links.map(([, to]) => named(to)))) {
    const protocol = !isDialledByAwx(node) && random.chance(0.3) ? 'ws' : 'tcp';
    const path = protocol === 'ws' ? random.pick([undefined, '/mesh']) : undefined;
    const hasTls = isDialledByAwx(node) || !isPlain;
    node.listener = { protocol, port: node.port, path, tls: hasTls ? 'tls_server' : undefined };
  }
  for (const [from, to] of links) named(from).peers.push(peerTo(named(to)));

  const hasTwoRoutes = links.length >= names.length;
  if (hasTwoRoutes && random.chance(0.5)) makeStandby(nodes.find((node) => node.type !== 'control' && node.peers[1]));

  if (!isUnderAwx) return { nodes, hasTwoRoutes, instances: undefined };
  const remote = nodes.filter(({ type }) => type !== 'control').sort((a, b) => rankOf(a) - rankOf(b));
  return { nodes: remote, hasTwoRoutes, instances: remote.map((node) => instanceOf(node, isDialledByAwx(node))) };
}

export type Mesh = ReturnType<typeof workingMesh>;

function newNode(name: string, index: number, { isPlain, isSigned }) {
  const type = { cont: 'control', exec: 'execution' }[name.slice(0, 4)] ?? 'hop';
  const host = hostOf(name);
  const { cert, key } = issue(host);
  const pair = { cert: `${ETC}/tls/${host}.crt`, key: `${ETC}/tls/${host}.key` };
  const signs = isSigned && type === 'control';
  const verifies = isSigned && type !== 'hop';
  const worktype = type === 'control' ? 'local' : 'ansible-runner';
  return {
    name,
    type,
    host,
    // The nodes share one interface, so each needs a port of its own.
    port: 27199 + index,
    address: `192.0.2.${10 + index}`,
    node: { id: host },
    logLevel: 'info',
    controlService: { service: 'control', filename: SOCKET, tls: isPlain ? undefined : 'tls_server' },
    tlsServer: { name: 'tls_server', ...pair, clientcas: `${ETC}/${CA_FILE}`, requireclientcert: true },
    tlsClient: { name: 'tls_client', ...pair, rootcas: `${ETC}/${CA_FILE}` },
    listener: undefined,
    peers: [],
    signing: signs ? { privatekey: `${ETC}/${PRIVATE_KEY_FILE}`, tokenexpiration: '1m' } : undefined,
    verification: verifies ? { publickey: `${ETC}/${PUBLIC_KEY_FILE}` } : undefined,
    work: type === 'hop' ? undefined : { worktype, ...WORKER, verifysignature: verifies || undefined },
    otherEntries: [],
    cert,
    key,
    ca: authority(MESH_CA).cert,
    publicKey: verifies ? signingKeys('mesh').publicKey : undefined,
  };
}

/** A peer that fits the listener of `target`. */
export function peerTo(target) {
  const { protocol, port, path, tls } = target.listener;
  const scheme = tls ? 'wss' : 'ws';
  return { target, protocol, scheme, host: target.host, port, path, tls: tls ? 'tls_client' : undefined };
}

/** AWX needs an instance to be declared before those that name it as a peer. */
function rankOf(node): number {
  if (!node.listener) return 100;
  return 1 + Math.max(0, ...node.peers.map(({ target }) => rankOf(target)));
}

function makeStandby(dialler) {
  const peer = dialler.peers[1];
  peer.cost = 5;
  peer.target.listener.nodecost = { [dialler.host]: 5 };
}

const instanceOf = (node, isDialledByAwx: boolean) => ({
  hostname: node.host,
  node_type: node.type,
  listener_port: node.listener?.port,
  peers: node.peers.length > 0 ? node.peers.map(({ host }) => host) : undefined,
  peers_from_control_nodes: isDialledByAwx || undefined,
});

/** What is checked, and what else is needed to run it. Files are in Latin-1, so that one can hold DER. */
export interface Deployment {
  /** The project: a folder for each node, and under AWX the instances as code. */
  readonly files: Record<string, string>;
  /** The private keys, which are on the machines only. */
  readonly keys: Record<string, string>;
  /** By each node's folder: its address, its host names, and what it is for. */
  readonly machines: Record<string, { address: string; names: string[]; type: string }>;
  /** Receptor chooses between equal routes anew at each start, so one start may not show a loss. */
  readonly starts: number;
}

export function deploymentOf({ nodes, instances, hasTwoRoutes }: Mesh): Deployment {
  const files = {};
  const keys = {};
  const machines = {};
  for (const node of nodes) {
    const { name, host, address, type } = node;
    files[`${name}/receptor.conf`] = configurationOf(node);
    files[`${name}/tls/${host}.crt`] = node.cert;
    files[`${name}/${CA_FILE}`] = node.ca;
    if (node.publicKey !== undefined) files[`${name}/${PUBLIC_KEY_FILE}`] = node.publicKey;
    keys[`${name}/tls/${host}.key`] = node.key;
    if (type === 'control') keys[`${name}/${PRIVATE_KEY_FILE}`] = signingKeys('mesh').privateKey;
    machines[name] = { address, names: [host, name], type };
  }
  if (instances) files[INSTANCES_FILE] = stringify({ controller_instances: instances });
  const hasFirewall = nodes.some(({ node }) => node.firewallrules);
  return { files, keys, machines, starts: hasTwoRoutes && hasFirewall ? 5 : 1 };
}

function configurationOf(node) {
  const entries = [
    ['node', node.node],
    ['log-level', node.logLevel],
    ['control-service', node.controlService],
    ['tls-server', node.tlsServer],
    ['tls-client', node.tlsClient],
    ...listenerEntries(node.listener),
    ...node.peers.map(peerEntry),
    ['work-signing', node.signing],
    ['work-verification', node.verification],
    ['work-command', node.work],
    ...node.otherEntries,
  ];
  return entries
    .filter(([, body]) => body !== undefined)
    .map(([name, body]) => stringify([{ [name]: body }], { lineWidth: 0 }))
    .join('\n');
}

function listenerEntries(listener) {
  if (!listener) return [];
  const { protocol, path, ...fields } = listener;
  return [[`${protocol}-listener`, { ...fields, path: protocol === 'ws' ? path : undefined }]];
}

function peerEntry({ protocol, scheme, host, port, path = '', tls, cost, allowedpeers, redial }) {
  const address = protocol === 'ws' ? `${scheme}://${host}:${port}${path}` : `${host}:${port}`;
  return [`${protocol}-peer`, { address, tls, cost, allowedpeers, redial }];
}
