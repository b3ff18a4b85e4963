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
  type Source,
} from '../../core';

type Fields = Readonly<Record<string, string | number | boolean | undefined>>;

/** A field whose value is `undefined` is left out. */
interface NewEntry {
  readonly name: string;
  readonly fields: Fields;
}

interface Links {
  readonly dials: readonly Endpoint[];
  readonly port: number | undefined;
  /** The node whose file gets a peer for the new one. */
  readonly dialler: NodeFacts | undefined;
}

const TLS = '/etc/receptor/tls';

function* askDirection(endpoints: readonly Endpoint[], type: string): Asking<string> {
  if (endpoints.length === 0) return 'listens';
  return yield* askOne(`How does this ${type} node join the mesh?`, [
    { label: 'It dials', description: 'for a node that nothing may connect to', value: 'dials' },
    { label: 'It listens', description: 'another node dials it', value: 'listens' },
    { label: 'Both', value: 'both' },
  ]);
}

function judgeDials(chosen: readonly Endpoint[]): string | undefined {
  if (chosen.length === 0) return 'Choose at least one.';
  const ids = new Set(chosen.map(({ node }) => node.id.value));
  if (ids.size < chosen.length) return 'Choose one address of each node.';
  return undefined;
}

function askDials(endpoints: readonly Endpoint[]): Asking<Endpoint[]> {
  const options = endpoints.map((value) => ({ label: value.address, description: addressOffer(value).detail, value }));
  return askMany('Whom does it dial?', options, judgeDials);
}

/** A node that does not start for want of a backend qualifies, since the new peer gives it one. */
function canTakePeer({ addPeer, obstacle, peers, listeners }: NodeFacts): boolean {
  const hasNoBackend = peers.items.length + listeners.items.length === 0;
  return addPeer !== undefined && (!obstacle || hasNoBackend);
}

function* askDialler(nodes: readonly NodeFacts[], dials: readonly Endpoint[]): Asking<NodeFacts | undefined> {
  const isDialled = ({ id }: NodeFacts): boolean => dials.some(({ node }) => node.id.value === id.value);
  const candidates = nodes
    .filter((node) => canTakePeer(node) && !isDialled(node))
    .sort((a, b) => Number(b.type === 'control') - Number(a.type === 'control'));
  if (candidates.length === 0) return undefined;
  return yield* askOne<NodeFacts | undefined>('Who dials it?', [
    ...candidates.map((value) => ({ label: value.id.value ?? '', description: 'its file gets the peer', value })),
    { label: 'AWX, or a node that is not in these files', value: undefined },
  ]);
}

function* askLinks(nodes: readonly NodeFacts[], type: string): Asking<Links> {
  const endpoints = endpointsOf(nodes).filter(({ listener }) => !listener.bindAddress.value?.startsWith('127.'));
  const direction = yield* askDirection(endpoints, type);
  const dials = direction === 'listens' ? [] : yield* askDials(endpoints);
  if (direction === 'dials') return { dials, port: undefined, dialler: undefined };
  const port = yield* askPort('The port that it listens on');
  const dialler = yield* askDialler(nodes, dials);
  return { dials, port, dialler };
}

/** The new file goes beside the other nodes' files, and is named as they are. */
function pathFor(id: string, nodes: readonly NodeFacts[], project: Project): string {
  const model = nodes.findLast(({ kind, placeName, source }) => kind.isNodeFile && placeName && !source.embedding);
  const pathOf = (name: string): string => {
    if (!model) return join(project.root, 'nodes', name, 'receptor.conf');
    const hasOwnFolder = basename(model.source.path).startsWith('receptor');
    return hasOwnFolder ? join(dirname(model.home), name, 'receptor.conf') : join(model.home, `${name}.conf`);
  };
  const short = isIpAddress(id) ? id : id.replace(/\..*/, '');
  return project.file(pathOf(short)) ? pathOf(id) : pathOf(short);
}

interface Security {
  readonly isSigned: boolean;
  readonly usesTls: boolean;
  readonly listensSecurely: boolean;
  readonly servesSecurely: boolean;
  readonly asksForCertificate: boolean;
  readonly ca: string;
}

/** TLS and signing are as the rest of the mesh has them, and otherwise as AWX's own bundles do. */
function securityFor(nodes: readonly NodeFacts[], dialler: NodeFacts | undefined): Security {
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
  return { isSigned, usesTls, listensSecurely, servesSecurely, asksForCertificate, ca };
}

function entriesFor(
  id: string,
  type: string,
  { dials, port, dialler }: Links,
  nodes: readonly NodeFacts[],
): NewEntry[] {
  const { isSigned, usesTls, listensSecurely, servesSecurely, asksForCertificate, ca } = securityFor(nodes, dialler);
  const keys = { cert: `${TLS}/${id}.crt`, key: `${TLS}/${id}.key` };
  const serverIf = (isSecure: boolean): string | undefined => (isSecure ? 'tls_server' : undefined);
  const needsTls = ({ listener }: Endpoint): boolean => listener.secure.value ?? usesTls;
  const entries: NewEntry[] = [];
  const add = (name: string, fields: Fields): void => {
    entries.push({ name, fields });
  };

  add('node', { id });
  add('control-service', {
    service: 'control',
    filename: '/var/run/receptor/receptor.sock',
    tls: serverIf(servesSecurely),
  });
  if (servesSecurely || (port && listensSecurely)) {
    const clients = asksForCertificate ? { clientcas: ca, requireclientcert: true } : {};
    add('tls-server', { name: 'tls_server', ...keys, ...clients });
  }
  if (dials.some(needsTls)) add('tls-client', { name: 'tls_client', ...keys, rootcas: ca });
  if (port) add('tcp-listener', { port, tls: serverIf(listensSecurely) });
  for (const endpoint of dials) {
    const { cost } = endpoint.listener;
    add(`${endpoint.protocol}-peer`, {
      address: endpoint.address,
      tls: needsTls(endpoint) ? 'tls_client' : undefined,
      cost: cost.written ? (cost.value ?? undefined) : undefined,
    });
  }
  if (type === 'execution') {
    if (isSigned) add('work-verification', { publickey: '/etc/receptor/work_public_key.pem' });
    add('work-command', {
      worktype: 'ansible-runner',
      command: 'ansible-runner',
      params: 'worker',
      allowruntimeparams: true,
      verifysignature: isSigned ? true : undefined,
    });
  }
  return entries;
}

function entryText({ name, fields }: NewEntry): string {
  let text = `- ${name}:\n`;
  for (const [field, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const written = typeof value === 'string' ? yamlString(value) : String(value);
    text += `    ${field}: ${written}\n`;
  }
  return text;
}

function answersTo(node: NodeFacts, name: string): boolean {
  return [node.id.value?.toLowerCase(), ...node.addresses].includes(name.toLowerCase());
}

const inSource = (source: Source, edits: readonly Edit[] = []): Edit[] => edits.map((edit) => ({ source, ...edit }));

/** The other nodes' files must admit the new node, and one of them may have to dial it. */
function editsToOthers(id: string, { dials, port, dialler }: Links): Edit[] {
  const edits: Edit[] = [];
  for (const { listener } of dials) {
    const { source, value: allowed, change } = listener.allowedPeers;
    if (allowed) edits.push(...inSource(source, change?.([...allowed, id])));
  }
  if (dialler && port) edits.push(...inSource(dialler.source, dialler.addPeer?.('tcp', id, port)));
  return edits;
}

/** `near` is a path in the environment that the node is for. */
export function* newNode(type: 'execution' | 'hop', project: Project, near: string): Asking<Scaffold> {
  const nodes = nodesNear(project, { path: near });
  const withFiles = nodes.filter(({ kind }) => kind.isNodeFile || kind.runsInCluster);
  const isTaken = (id: string): boolean =>
    withFiles.some((node) => answersTo(node, id)) || project.file(pathFor(id, nodes, project)) !== undefined;
  const id = yield* askText('Its host name, which is its node ID and its name in AWX', (text) =>
    isTaken(text) ? `${quote(text)} has a file already.` : judgeHostName(text),
  );
  const others = nodes.filter((node) => node.id.value !== id);
  const links = yield* askLinks(others, type);
  return {
    create: {
      path: pathFor(id, others, project),
      text: entriesFor(id, type, links, others).map(entryText).join('\n'),
    },
    edits: editsToOthers(id, links),
  };
}
