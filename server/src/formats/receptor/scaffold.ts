import { basename, dirname, join } from 'pathe';
import {
  addressOffer,
  askMany,
  askOne,
  askPort,
  askText,
  endpointsOf,
  isIpAddress,
  judgeHostName,
  nodesNear,
  quote,
  yamlString,
  type Asking,
  type Edit,
  type Endpoint,
  type NodeFacts,
  type Project,
  type Scaffold,
} from '../../core';

type Entry = readonly [name: string, fields: Readonly<Record<string, string | number | boolean | undefined>>];

interface Wiring {
  readonly dials: readonly Endpoint[];
  readonly port: number | undefined;
  /** The node whose file gets a peer for the new one. */
  readonly dialler: NodeFacts | undefined;
}

const TLS = '/etc/receptor/tls';

function* askWiring(nodes: readonly NodeFacts[], type: string): Asking<Wiring> {
  const endpoints = endpointsOf(nodes).filter(({ listener }) => !listener.bindAddress.value?.startsWith('127.'));
  const way =
    endpoints.length === 0
      ? 'listens'
      : yield* askOne(`How does this ${type} node join the mesh?`, [
          { label: 'It dials', description: 'for a node that nothing may connect to', value: 'dials' },
          { label: 'It listens', description: 'another node dials it', value: 'listens' },
          { label: 'Both', value: 'both' },
        ]);
  const dials =
    way === 'listens'
      ? []
      : yield* askMany(
          'Whom does it dial?',
          endpoints.map((value) => ({ label: value.address, description: addressOffer(value).detail, value })),
          (chosen) =>
            chosen.length === 0
              ? 'Choose at least one.'
              : new Set(chosen.map(({ node }) => node.id.value)).size < chosen.length &&
                'Choose one address of each node.',
        );
  if (way === 'dials') return { dials, port: undefined, dialler: undefined };
  const port = yield* askPort('The port that it listens on');
  const candidates = nodes
    .filter(
      ({ addPeer, obstacle, peers, listeners, id }) =>
        addPeer &&
        (!obstacle || peers.items.length + listeners.items.length === 0) &&
        !dials.some(({ node }) => node.id.value === id.value),
    )
    .sort((a, b) => Number(b.type === 'control') - Number(a.type === 'control'));
  const options = [
    ...candidates.map((value) => ({ label: value.id.value ?? '', description: 'its file gets the peer', value })),
    { label: 'AWX, or a node that is not in these files', value: undefined },
  ];
  return {
    dials,
    port,
    dialler: candidates.length > 0 ? yield* askOne<NodeFacts | undefined>('Who dials it?', options) : undefined,
  };
}

/** Beside the other nodes' files, and named as they are. */
function pathFor(id: string, nodes: readonly NodeFacts[], project: Project): string {
  const model = nodes.findLast(({ kind, placeName, source }) => kind.isNodeFile && placeName && !source.embedding);
  const pathOf = (name: string): string =>
    model && !basename(model.source.path).startsWith('receptor')
      ? join(model.home, `${name}.conf`)
      : join(model ? dirname(model.home) : join(project.root, 'nodes'), name, 'receptor.conf');
  const short = isIpAddress(id) ? id : id.replace(/\..*/, '');
  return project.file(pathOf(short)) ? pathOf(id) : pathOf(short);
}

/** TLS and signing are as the rest of the mesh has them, and otherwise as AWX's own bundles do. */
function entriesFor(id: string, type: string, { dials, port, dialler }: Wiring, nodes: readonly NodeFacts[]): Entry[] {
  const withWork = nodes.filter(({ work }) => work);
  const control = withWork.find((node) => node.type === 'control');
  const worker = withWork.find((node) => node.type === 'execution');
  const isSigned = (control ? control.work?.signs.value : worker?.work?.verifies.value) ?? true;
  const usesTls = withWork.length === 0 || withWork.some(({ tls }) => tls.length > 0);
  const listensSecurely = dialler ? Boolean(dialler.work?.sendsWith.value) : usesTls;
  const servesSecurely = control ? Boolean(control.work?.sendsWith.value?.certificate.value) : usesTls;
  const asksForCertificate = !dialler || Boolean(dialler.work?.sendsWith.value?.certificate.value);
  const authority = nodes
    .flatMap(({ kind, tls }) => (kind.isNodeFile ? tls : []))
    .find((each) => each.authorities.value);
  const ca = authority?.authorities.value ?? `${TLS}/ca/mesh-CA.crt`;
  const keys = { cert: `${TLS}/${id}.crt`, key: `${TLS}/${id}.key` };
  const when = (isNeeded: unknown, ...entries: readonly Entry[]): readonly Entry[] => (isNeeded ? entries : []);
  const server = (isSecure: boolean): string | undefined => (isSecure ? 'tls_server' : undefined);
  const clients = asksForCertificate ? { clientcas: ca, requireclientcert: true } : {};
  const runner = { worktype: 'ansible-runner', command: 'ansible-runner', params: 'worker', allowruntimeparams: true };
  return [
    ['node', { id }],
    [
      'control-service',
      { service: 'control', filename: '/var/run/receptor/receptor.sock', tls: server(servesSecurely) },
    ],
    ...when(servesSecurely || (port && listensSecurely), ['tls-server', { name: 'tls_server', ...keys, ...clients }]),
    ...when(
      dials.some(({ listener }) => listener.secure.value ?? usesTls),
      ['tls-client', { name: 'tls_client', ...keys, rootcas: ca }],
    ),
    ...when(port, ['tcp-listener', { port, tls: server(listensSecurely) }]),
    ...dials.map(({ protocol, address, listener: { secure, cost } }): Entry => [
      `${protocol}-peer`,
      {
        address,
        tls: (secure.value ?? usesTls) ? 'tls_client' : undefined,
        cost: cost.written ? (cost.value ?? undefined) : undefined,
      },
    ]),
    ...when(type === 'execution' && isSigned, [
      'work-verification',
      { publickey: '/etc/receptor/work_public_key.pem' },
    ]),
    ...when(type === 'execution', ['work-command', { ...runner, verifysignature: isSigned || undefined }]),
  ];
}

const entryText = ([name, fields]: Entry): string =>
  `- ${name}:\n${Object.entries(fields)
    .flatMap(([field, value]) =>
      value === undefined ? [] : `    ${field}: ${typeof value === 'string' ? yamlString(value) : String(value)}\n`,
    )
    .join('')}`;

/** `near` is a path in the environment that the node is for. */
export function* newNode(type: 'execution' | 'hop', project: Project, near: string): Asking<Scaffold> {
  const nodes = nodesNear(project, { path: near });
  const isTaken = (id: string): boolean =>
    nodes.some(
      ({ kind, id: own, addresses }) =>
        (kind.isNodeFile || kind.runsInCluster) && [own.value?.toLowerCase(), ...addresses].includes(id.toLowerCase()),
    ) || project.file(pathFor(id, nodes, project)) !== undefined;
  const id = yield* askText('Its host name, which is its node ID and its name in AWX', (text) =>
    isTaken(text) ? `${quote(text)} has a file already.` : judgeHostName(text),
  );
  const others = nodes.filter((node) => node.id.value !== id);
  const wiring = yield* askWiring(others, type);
  const { dials, port, dialler } = wiring;
  const inFileOf = ({ source }: Pick<NodeFacts, 'source'>, edits: readonly Edit[] = []): Edit[] =>
    edits.map((edit) => ({ source, ...edit }));
  const admitted = dials.flatMap(({ listener: { allowedPeers } }) =>
    allowedPeers.value ? inFileOf(allowedPeers, allowedPeers.change?.([...allowedPeers.value, id])) : [],
  );
  return {
    create: {
      path: pathFor(id, others, project),
      text: entriesFor(id, type, wiring, others).map(entryText).join('\n'),
    },
    edits: [...admitted, ...(dialler && port ? inFileOf(dialler, dialler.addPeer?.('tcp', id, port)) : [])],
  };
}
