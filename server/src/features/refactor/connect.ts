import { isLoopback, quote, type ListenerFacts, type NodeFacts } from '../../core';
import { idOrName, type Link, type Mesh, type MeshNode } from '../../mesh';
import { linksFrom, linksTo } from '../mesh-places';
import type { Draft } from './draft';
import { isAwx, Refusal } from './model';
import { meshAfter, nodeNamed } from './verify';

const DEFAULT_PORT = 27199;

/** Two nodes by their names, since each step of a draft makes the nodes anew. */
export interface NewLink {
  readonly from: string;
  readonly to: string;
}

/** Makes one node dial another, in each source that states its peers. It refuses unless the link then forms. */
export function connect(draft: Draft, mesh: Mesh, ends: NewLink): void {
  const current = (): { mesh: Mesh; from: MeshNode; to: MeshNode } => {
    const now = meshAfter(draft.workspace, mesh);
    return { mesh: now, from: nodeNamed(now, ends.from), to: nodeNamed(now, ends.to) };
  };
  const newLinks = (): Link[] => {
    const now = current();
    return linksFrom(now.mesh, now.from).filter(({ to }) => to === now.to);
  };

  const start = current();
  if (isAwx(start.from)) dialFromAwx(draft, start.to);
  else addPeers(draft, start.mesh, start.from, start.to);
  for (const adjust of [matchTls, matchPath, matchCost, admitDialler]) {
    const [link] = newLinks();
    if (link?.listener && !isAwx(link.from)) adjust(draft, link, link.listener);
  }

  const links = newLinks();
  const forms = links.length > 0 && links.every(({ state, fault }) => state !== 'broken' && !fault);
  if (!forms) throw new Refusal(links.find(({ fault }) => fault)?.fault?.finding.message ?? 'The link would not form.');
}

/** Whether a link is worth trying. An installer gives a listener to whichever node is dialled. */
export function mayDial(from: MeshNode, to: MeshNode): boolean {
  if (isAwx(to)) return false;
  if (isAwx(from)) return to.sources.some(({ dialFromControl }) => dialFromControl);
  const listens = listenerOf(to) !== undefined || to.sources[0].kind.installsControlNodes === true;
  return listens && from.sources[0].addPeer !== undefined;
}

function listenerOf({ sources: [{ listeners, kind }] }: MeshNode): ListenerFacts | undefined {
  const usable = listeners.items.filter(({ port, obstacle }) => port.value && !obstacle);
  if (kind.runsInCluster) return usable.find(({ frontedBy }) => frontedBy);
  // A listener on loopback serves the nodes of its own machine.
  return usable.find(({ bindAddress }) => !isLoopback(bindAddress.value ?? '')) ?? usable[0];
}

function dialFromAwx(draft: Draft, to: MeshNode): void {
  const instance = to.sources.find(({ dialFromControl }) => dialFromControl) ?? to.sources[0];
  draft.applyAt(instance, instance.dialFromControl?.(), 'Meshwright cannot make AWX dial this node.');
}

function addPeers(draft: Draft, mesh: Mesh, from: MeshNode, to: MeshNode): void {
  const listener = listenerOf(to);
  // An address that works for another node is in the listener's certificate, and may be a proxy's.
  const model = linksTo(mesh, to).find(
    (link) => link.listener === listener && link.state === 'working' && link.peer.port.value && !isAwx(link.from),
  );
  const host = model?.peer.host.value ?? listener?.frontedBy?.host ?? idOrName(to);
  const port = model?.peer.port.value ?? listener?.port.value ?? DEFAULT_PORT;
  const protocol = listener?.protocol.value ?? 'tcp';

  const edits = from.sources.flatMap((facts) => {
    const name = facts.declared ? declaredName(facts, to) : host;
    if (name === undefined) return [];
    const added = facts.addPeer?.(protocol, name, port);
    if (!added) throw new Refusal(`Meshwright cannot add a peer to the ${facts.kind.name} of ${quote(from.name)}.`);
    return added.map((edit) => ({ source: facts.source, ...edit }));
  });
  draft.apply(edits);
}

/** What a source that states its mesh calls a node. It can name only the nodes that it, or AWX, knows. */
function declaredName(dialler: NodeFacts, to: MeshNode): string | undefined {
  const known = to.sources.find(({ kind }) => kind === dialler.kind || kind.registersItself);
  if (!known) return undefined;
  if (known.kind === dialler.kind) return known.hostName ?? idOrName(to);
  return listenerOf(to)?.frontedBy?.host ?? idOrName(to);
}

/** Only a node's own file sets TLS for one peer. Elsewhere the setting holds for all the node's links. */
function matchTls(draft: Draft, { dialler, peer }: Link, { secure }: ListenerFacts): void {
  if (dialler.kind.isNodeFile && typeof secure.value === 'boolean') draft.set(peer.secure, secure.value);
}

function matchPath(draft: Draft, { peer }: Link, { protocol, path }: ListenerFacts): void {
  if (protocol.value === 'ws' && path.value && peer.path.change) draft.set(peer.path, path.value);
}

function matchCost(draft: Draft, { from, peer }: Link, { cost, nodeCosts }: ListenerFacts): void {
  const expected = nodeCosts.value?.get(idOrName(from)) ?? cost.value;
  if (!expected || expected === peer.cost.value) return;
  if (peer.cost.change) draft.set(peer.cost, expected);
  else draft.set(nodeCosts, new Map(nodeCosts.value).set(idOrName(from), peer.cost.value ?? 1));
}

function admitDialler(draft: Draft, { from }: Link, { allowedPeers }: ListenerFacts): void {
  const allowed = allowedPeers.value;
  if (allowed === null || allowed?.includes(idOrName(from))) return;
  draft.set(allowedPeers, [...(allowed ?? []), idOrName(from)]);
}
