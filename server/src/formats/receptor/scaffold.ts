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
  uniqueBy,
  yamlString,
  type Asking,
  type Edit,
  type Endpoint,
  type NodeFacts,
  type NodeType,
  type Project,
  type Scaffold,
  type Source,
} from '../../core';
import { AUTHORITY_COMMAND, certificateCommands } from './certificate-commands';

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

/** A new node's file, and what else must be known to register the node. */
export interface NewNode extends Scaffold, Links {
  readonly id: string;
}

const TLS = '/etc/receptor/tls';
const PRIVATE_WORK_KEY = '/etc/receptor/work_private_key.pem';
const PUBLIC_WORK_KEY = '/etc/receptor/work_public_key.pem';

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
function canTakePeer({ kind, patches, addPeer, obstacle, peers, listeners }: NodeFacts): boolean {
  // An installer's inventory can name only its own hosts, and the new node is not one of them.
  if (!kind.isNodeFile && !patches) return false;
  const hasNoBackend = peers.items.length + listeners.items.length === 0;
  return addPeer !== undefined && (!obstacle || hasNoBackend);
}

function* askDialler(nodes: readonly NodeFacts[], dials: readonly Endpoint[]): Asking<NodeFacts | undefined> {
  const isDialled = ({ id }: NodeFacts): boolean => dials.some(({ node }) => node.id.value === id.value);
  const nearestFirst = nodes.toSorted((a, b) => a.kind.distance - b.kind.distance);
  const candidates = uniqueBy(nearestFirst, ({ id }) => id.value)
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
  // A control node is no instance as code, so only another node's own file can dial it.
  const diallers = type === 'control' ? nodes.filter(({ kind }) => kind.isNodeFile) : nodes;
  const dialler = yield* askDialler(diallers, dials);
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
  const listensSecurely = dialler?.work ? Boolean(dialler.work.sendsWith.value) : usesTls;
  const servesSecurely = control ? Boolean(control.work?.sendsWith.value?.certificate.value) : usesTls;
  const asksForCertificate = !dialler?.work || Boolean(dialler.work.sendsWith.value?.certificate.value);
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
  const sendsSecurely = type === 'control' && usesTls;
  if (sendsSecurely || dials.some(needsTls)) add('tls-client', { name: 'tls_client', ...keys, rootcas: ca });
  if (port) add('tcp-listener', { port, tls: serverIf(listensSecurely) });
  for (const endpoint of dials) {
    const { cost } = endpoint.listener;
    add(`${endpoint.protocol}-peer`, {
      address: endpoint.address,
      tls: needsTls(endpoint) ? 'tls_client' : undefined,
      cost: cost.written ? (cost.value ?? undefined) : undefined,
    });
  }
  if (type === 'control' && isSigned) add('work-signing', { privatekey: PRIVATE_WORK_KEY, tokenexpiration: '1m' });
  if (type !== 'hop') {
    if (isSigned) add('work-verification', { publickey: PUBLIC_WORK_KEY });
    add('work-command', {
      worktype: type === 'control' ? 'local' : 'ansible-runner',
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

/** A comment that says how to make the certificate and keys that the entries name, if they name any. */
function keysComment(id: string, entries: readonly NewEntry[], nodes: readonly NodeFacts[]): string {
  const has = (...names: string[]): boolean => entries.some(({ name }) => names.includes(name));
  const lines: string[] = [];
  const addCommands = (purpose: string, commands: readonly string[]): void => {
    lines.push(purpose, ...commands.map((command) => `  ${command}`));
  };
  if (has('tls-server', 'tls-client')) {
    if (nodes.length === 0)
      addCommands("Make the mesh's certificate authority, unless it has one:", [AUTHORITY_COMMAND]);
    addCommands("Issue this node's certificate with the mesh's authority:", certificateCommands(id, [id]));
  }
  const hasWorkKeys = nodes.some(({ work }) => work?.signs.value || work?.verifies.value);
  if (has('work-signing') && !hasWorkKeys) {
    addCommands('Make the keys that sign work. Each execution node gets the public one:', [
      `openssl genrsa -out ${basename(PRIVATE_WORK_KEY)} 4096`,
      `openssl rsa -in ${basename(PRIVATE_WORK_KEY)} -pubout -out ${basename(PUBLIC_WORK_KEY)}`,
    ]);
  }
  return lines.length > 0 ? `${lines.map((line) => `# ${line}\n`).join('')}\n` : '';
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
export function* newNode(type: NodeType, project: Project, near: string): Asking<NewNode> {
  const nodes = nodesNear(project, { path: near });
  const withFiles = nodes.filter(({ kind }) => kind.isNodeFile || kind.runsInCluster);
  const isTaken = (id: string): boolean =>
    withFiles.some((node) => answersTo(node, id)) || project.file(pathFor(id, nodes, project)) !== undefined;
  const id = yield* askText('Its host name, which is its node ID and its name in AWX', (text) =>
    isTaken(text) ? `${quote(text)} has a file already.` : judgeHostName(text),
  );
  const others = nodes.filter((node) => node.id.value !== id);
  const links = yield* askLinks(others, type);
  const entries = entriesFor(id, type, links, others);
  return {
    ...links,
    id,
    create: {
      path: pathFor(id, others, project),
      text: keysComment(id, entries, others) + entries.map(entryText).join('\n'),
    },
    edits: editsToOthers(id, links),
  };
}
