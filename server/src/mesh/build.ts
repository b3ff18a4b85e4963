import { basename } from 'pathe';
import {
  bestBy,
  defineQuery,
  groupBy,
  isLoopback,
  sharedLength,
  SOURCE_KINDS,
  type NodeFacts,
  type PeerFacts,
  type Query,
} from '../core';
import { createLocator, type Locator } from './certificates/locate';
import { componentsOf, neighboursOf } from '../topology';
import { createMatcher } from './match';
import {
  crashIn,
  type Dial,
  type Fault,
  type Link,
  type Mesh,
  type MeshNode,
  type OutsidePeer,
  type UsersOf,
} from './model';
import { createRivals } from './rivals';
import { LINK_RULES } from './rules';
import { lacksOwnId } from './rules/certificates';

export const meshOf: Query<Mesh> = defineQuery({
  compute(project) {
    const facts = project.all('nodes');
    const rivals = createRivals(facts);
    const mayJoin = (a: NodeFacts, b: NodeFacts): boolean =>
      (a.kind !== b.kind || a.scope === undefined || b.scope === undefined || a.scope === b.scope) &&
      !rivals(a.source.path, b.source.path);
    const locate = createLocator(project, facts, rivals);
    const nodes = mergeSources(facts, mayJoin);
    // Asking only at need spares a large inventory from listing its addresses on every edit.
    const match = createMatcher({ nodes, hostAddresses: () => project.all('hostAddresses'), rivals, locate, mayJoin });
    const dials: Dial[] = [];
    const outside: OutsidePeer[] = [];
    for (const from of nodes) {
      for (const dialler of from.sources) {
        for (const peer of dialler.peers.items) {
          const to = match(from, dialler, peer);
          if (to) dials.push(dialOf(from, to, dialler, peer));
          else outside.push({ from, dialler, peer });
        }
      }
    }
    const dialsByListener = groupBy(dials, ({ listener }) => listener);
    const usersOf: UsersOf = (listener) => dialsByListener.get(listener) ?? [];
    const crashes: Fault[] = [];
    const links = dials.map((dial) => judge(dial, locate, usersOf, crashes));
    return {
      nodes,
      links,
      outside,
      groups: componentsOf(neighboursOf(nodes, links)),
      crashes,
      locate,
      rivals,
      mayJoin,
    };
  },
});

/** One node for the sources of different kinds that give one ID. Where that is not clear-cut, they stay apart. */
function mergeSources(all: readonly NodeFacts[], mayJoin: Mesh['mayJoin']): MeshNode[] {
  const merged: [NodeFacts, ...NodeFacts[]][] = [];
  for (const namesakes of groupBy(all, (facts) => facts.id.value || facts).values()) {
    if (namesakes.length === 1) {
      merged.push(namesakes as [NodeFacts]);
      continue;
    }
    const own: typeof merged = [];
    for (const facts of namesakes.sort((a, b) => SOURCE_KINDS.indexOf(a.kind) - SOURCE_KINDS.indexOf(b.kind))) {
      const open = own.filter((sources) =>
        sources.every((other) => other.kind !== facts.kind && mayJoin(other, facts)),
      );
      const [nearest, tie] = bestBy(open, ([first]) => sharedLength(first.source.path, facts.source.path));
      if (nearest && !tie) nearest.push(facts);
      else own.push([facts]);
    }
    merged.push(...own);
  }
  return merged.map((sources) => {
    const [{ id, placeName, source }] = sources;
    const type = (sources.find((facts) => facts.declared && facts.type) ?? sources.find((facts) => facts.type))?.type;
    return { id: id.value ?? undefined, name: id.value ?? placeName ?? basename(source.path), type, sources };
  });
}

function dialOf(from: MeshNode, to: MeshNode, dialler: NodeFacts, peer: PeerFacts): Dial {
  const target = to.sources.find(({ kind, listeners }) => kind === dialler.kind && listeners.complete) ?? to.sources[0];
  const host = peer.host.value?.toLowerCase();
  const isInternal =
    host === to.id?.toLowerCase() && !target.listeners.items.some(({ frontedBy }) => frontedBy?.host === host);
  const fronted = target.listeners.items.filter(({ frontedBy }) => Boolean(frontedBy) !== isInternal);
  const listeners = target.kind === 'ingress' ? fronted : target.listeners.items;
  const onPort = listeners.filter(({ port }) => peer.port.value === null || port.value === peer.port.value);
  const [listener] = bestBy(onPort, ({ protocol, bindAddress }) => {
    const isReached = isLoopback(bindAddress.value ?? '') === isLoopback(host ?? '');
    return Number(protocol.value === peer.protocol.value) * 2 + Number(isReached);
  });
  return { from, to, dialler, target, peer, listeners, listener };
}

function judge(dial: Dial, locate: Locator, usersOf: UsersOf, crashes: Fault[]): Link {
  const { from, to, dialler, target, peer, listeners, listener } = dial;
  const link = (state: Link['state'], fault?: Link['fault']): Link => ({
    from,
    to,
    dialler,
    target,
    peer,
    listeners,
    listener,
    state,
    fault,
  });
  if (!dialler.loads || !target.loads) return link('uncertain');
  // Such a node exits, and has its own finding.
  if (lacksOwnId(dialler, locate) ?? lacksOwnId(target, locate)) return link('broken');
  const isUnseen =
    !listener && (!target.listeners.complete || [peer, ...listeners].some(({ port }) => port.value === undefined));
  for (const rule of isUnseen && from !== to ? [] : LINK_RULES) {
    try {
      const finding = rule.judge(dial, locate, usersOf);
      if (finding) return link(!finding.forms ? 'broken' : listener ? 'working' : 'uncertain', { rule, finding });
    } catch (error) {
      crashes.push(crashIn(rule, dialler, error));
    }
  }
  const isKnown = ({ cost, allowedPeers }: Pick<PeerFacts, 'cost' | 'allowedPeers'>): boolean =>
    cost.value !== undefined && allowedPeers.value !== undefined;
  return link(listener && isKnown(peer) && isKnown(listener) ? 'working' : 'uncertain');
}
