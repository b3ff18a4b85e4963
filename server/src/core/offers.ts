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
  /** The line, before and after the word at the cursor. */
  readonly before: string;
  readonly after: string;
  /** The way to it, with a dot between steps, and without list indexes. For a key, to its mapping. Empty in INI. */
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
  for (const label of names) if (label && !label.includes('*')) yield { label, detail };
}

export const namesIn = (project: Project, kind: SymbolKind, detail: string): Iterable<Offer> =>
  offersOf(namesOf(project, kind), detail);

/** The other nodes that a file may mean. */
export const nodesNear = (project: Project, source: Pick<Source, 'path'>): NodeFacts[] =>
  project
    .all('nodes')
    .filter((facts) => facts.id.value && !(facts.kind.isNodeFile && facts.source === source))
    .filter((facts) => mayShareMesh(project, facts.source.path, source.path));

/** A listener, as another machine dials it. */
export interface Endpoint {
  readonly node: NodeFacts;
  readonly listener: ListenerFacts;
  readonly protocol: Protocol;
  readonly address: string;
}

export function endpointsOf(nodes: readonly NodeFacts[]): Endpoint[] {
  const all = nodes.flatMap((node) =>
    node.listeners.items.flatMap((listener): Endpoint[] => {
      const { port, path, secure, frontedBy } = listener;
      const protocol = listener.protocol.value ?? 'tcp';
      // A mesh ingress's other listener answers only inside its cluster.
      if (!port.value || !node.id.value || (node.kind.runsInCluster && !frontedBy)) return [];
      const target = joinHostPort(frontedBy?.host ?? node.id.value, port.value);
      const url = `${secure.value ? 'wss' : 'ws'}://${target}${path.value === '/' ? '' : (path.value ?? '')}`;
      return [{ node, listener, protocol, address: protocol === 'ws' ? url : target }];
    }),
  );
  return uniqueBy(all, ({ protocol, address }) => `${protocol} ${address}`);
}

export const addressOffer = ({ address, protocol, node, listener }: Endpoint): Offer => ({
  label: address,
  detail: `${node.type ?? 'node'} ${node.id.value ?? ''}, ${protocol}${listener.secure.value ? ' with TLS' : ''}`,
  whole: true,
});
