import type { Node } from '../syntax';
import { joinHostPort } from './address';
import { namesOf, type SymbolKind } from './exports';
import { mayShareMesh } from './meshes';
import { uniqueBy } from './lists';
import type { ListenerFacts, NodeFacts, Protocol } from './node-facts';
import type { Project } from './project';
import type { Source } from './source';

/** Stands for the word at the cursor, in the copy of a text that completion works on. */
export const CURSOR = 'meshwrightcursor';

/** Where a name is being typed. */
export interface Slot {
  /** The line before the word at the cursor. */
  readonly before: string;
  /** The line after that word. */
  readonly after: string;
  /**
   * The keys that lead here, joined by dots, without list indexes. For a key, they lead to its mapping.
   * In an INI inventory it is the kind of section: `hosts`, `vars` or `children`.
   */
  readonly path: string;
  readonly isKey: boolean;
  /** The tree around it, mended so that it parses, outermost first. */
  readonly chain: readonly Node[];
}

/** A name that the workspace has for a slot. */
export interface Offer {
  readonly label: string;
  readonly detail: string;
  /** It replaces the whole value, not only the word at the cursor. */
  readonly whole?: boolean;
  /** A whole entry: its key, and its fields as YAML text. */
  readonly entry?: { readonly key: string; readonly fields: Readonly<Record<string, string>> };
}

export function* offersOf(names: Iterable<string | undefined>, detail: string): Generator<Offer> {
  for (const label of names) {
    if (label && !label.includes('*')) yield { label, detail };
  }
}

export const namesIn = (project: Project, kind: SymbolKind, detail: string): Iterable<Offer> =>
  offersOf(namesOf(project, kind), detail);

/** The nodes that a file may refer to: those that may be in its mesh, except the file's own node. */
export function nodesNear(project: Project, source: Pick<Source, 'path'>): NodeFacts[] {
  const isOwnNode = (facts: NodeFacts): boolean => facts.kind.isNodeFile === true && facts.source === source;
  return project
    .all('nodes')
    .filter((facts) => facts.id.value && !isOwnNode(facts))
    .filter((facts) => mayShareMesh(project, facts.source.path, source.path));
}

/** A listener, as another machine dials it. */
export interface Endpoint {
  readonly node: NodeFacts;
  readonly listener: ListenerFacts;
  readonly protocol: Protocol;
  readonly address: string;
}

/** Where a node has a file of its own, that says how it listens. An instance in AWX knows no protocol. */
export function endpointsOf(nodes: readonly NodeFacts[]): Endpoint[] {
  const withFiles = new Set(
    nodes.filter(({ kind, listeners }) => kind.isNodeFile && listeners.items.length > 0).map(({ id }) => id.value),
  );
  const trusted = nodes.filter(({ id, patches }) => !patches || !withFiles.has(id.value));
  const all = trusted.flatMap((node) => node.listeners.items.flatMap((listener) => endpointOf(node, listener) ?? []));
  return uniqueBy(all, ({ protocol, address }) => `${protocol} ${address}`);
}

function endpointOf(node: NodeFacts, listener: ListenerFacts): Endpoint | undefined {
  const { port, path, secure, frontedBy } = listener;
  if (!port.value || !node.id.value) return undefined;
  // From outside its cluster, a mesh ingress answers only on the listener that an Ingress or a Route leads to.
  if (node.kind.runsInCluster && !frontedBy) return undefined;
  const protocol = listener.protocol.value ?? 'tcp';
  const hostPort = joinHostPort(frontedBy?.host ?? node.id.value, port.value);
  if (protocol !== 'ws') return { node, listener, protocol, address: hostPort };

  const scheme = secure.value ? 'wss' : 'ws';
  const urlPath = path.value === '/' ? '' : (path.value ?? '');
  return { node, listener, protocol, address: `${scheme}://${hostPort}${urlPath}` };
}

export function addressOffer({ address, protocol, node, listener }: Endpoint): Offer {
  const transport = listener.secure.value ? `${protocol} with TLS` : protocol;
  return { label: address, detail: `${node.type ?? 'node'} ${node.id.value ?? ''}, ${transport}`, whole: true };
}
