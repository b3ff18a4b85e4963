import {
  bestBy,
  effectOf,
  isLoopback,
  obstacleTo,
  worstOf,
  type Forward,
  type ListenerFacts,
  type NodeFacts,
  type Obstacle,
  type PeerFacts,
  type Project,
} from '../core';
import type { Locator } from './certificates/locate';
import type { Match } from './match';
import { crashIn, foundBy, type Dial, type Link, type MeshFound, type MeshNode, type UsersOf } from './model';
import { LINK_RULES } from './rules';
import { dialsItself, misspeltPeer } from './rules/peers';
import { peerBehind } from './forwards';

/** Picks the listener that a peer leads to. */
export function dialOf(
  from: MeshNode,
  dialler: NodeFacts,
  written: PeerFacts,
  { to, meantName }: Match,
  forward: Forward | undefined,
): Dial {
  const peer = forward ? peerBehind(forward, written) : written;
  const target = to.sources.find(({ kind, listeners }) => kind === dialler.kind && listeners.complete) ?? to.sources[0];
  const host = (meantName ?? peer.host.value)?.toLowerCase();
  const listeners = target.kind.runsInCluster ? listenersInCluster(target, host) : target.listeners.items;
  const onPort = listeners.filter(({ port }) => peer.port.value === null || port.value === peer.port.value);
  const [listener] = bestBy(onPort, ({ protocol, bindAddress, obstacle }) => {
    const speaksProtocol = protocol.value === peer.protocol.value;
    const isInReach = isLoopback(bindAddress.value ?? '') === isLoopback(host ?? '');
    return Number(speaksProtocol) * 4 + Number(isInReach) * 2 + Number(!obstacle);
  });
  return { from, to, dialler, target, peer: written, meantName, forward, listeners, listener };
}

/** Its ID leads to the listener inside its cluster, and any other name to the one behind its ingress. */
function listenersInCluster({ id, listeners }: NodeFacts, host: string | undefined): ListenerFacts[] {
  const isIngressHost = listeners.items.some(({ frontedBy }) => frontedBy?.host === host);
  const isInternal = host === id.value?.toLowerCase() && !isIngressHost;
  return listeners.items.filter(({ frontedBy }) => (frontedBy === undefined) === isInternal);
}

export interface Judging {
  readonly project: Project;
  readonly locate: Locator;
  readonly usersOf: UsersOf;
  /** The sources that have a peer which leads to no node of the mesh. */
  readonly leadOutside: ReadonlySet<NodeFacts>;
}

/** A link is judged whether or not its nodes start, so that one fault does not hide another. */
export function judge(dial: Dial, judging: Judging): Link {
  const trustObstacle = trustObstacleOf(dial, judging.project);
  const findings = findingsOn(asListenerSeesIt(dial), judging);
  const last = findings.at(-1);
  const fault = last && !judging.project.isSilenced(last) ? last : undefined;
  const { from, to, dialler, target, peer, meantName, forward, listeners, listener } = dial;
  // Spreading the dial would take a third of the time for a large mesh.
  return {
    from,
    to,
    dialler,
    target,
    peer,
    meantName,
    listeners,
    listener,
    forward,
    findings,
    fault,
    trustObstacle,
    isOnlyRecorded: isOnlyRecorded(dial, judging),
    state: stateOf(dial, findings, fault, trustObstacle),
  };
}

/** The server's certificate must still name the host that the peer dials. */
function asListenerSeesIt(dial: Dial): Dial {
  const { forward, peer } = dial;
  return forward ? { ...dial, peer: { ...peerBehind(forward, peer), host: peer.host } } : dial;
}

function trustObstacleOf({ from, to, peer, listener }: Dial, project: Project): Obstacle | undefined {
  if (from.fileFaults.length + to.fileFaults.length === 0 || !peer.secure.value) return undefined;
  const ends = [
    { node: from, tls: peer.tls },
    { node: to, tls: listener?.tls },
  ];
  return worstOf(ends.map(({ node, tls }) => tls && obstacleTo(tls.at, ['breaks-link'], node.fileFaults, project)));
}

/** A peer of the node's own that leads outside may be the recorded one under another name. */
function isOnlyRecorded({ from, dialler }: Dial, { leadOutside }: Judging): boolean {
  const [own] = from.sources;
  return (
    dialler.patches !== undefined && own.kind.configuresNode === true && own.peers.complete && !leadOutside.has(own)
  );
}

function findingsOn(dial: Dial, { project, locate, usersOf }: Judging): MeshFound[] {
  const findings: MeshFound[] = [];
  // Such a peer has a finding of its own, which says why no link forms.
  if (dial.peer.obstacle?.isCertain) return findings;
  for (const rule of seesTarget(dial) ? LINK_RULES : [dialsItself, misspeltPeer]) {
    try {
      const finding = rule.judge(dial, locate, usersOf, project);
      if (!finding) continue;
      const found = foundBy(rule, finding);
      findings.push(found);
      if (!project.isSilenced(found)) break;
    } catch (error) {
      findings.push(crashIn(rule, dial.dialler, error));
    }
  }
  return findings;
}

/** False where the peer may lead to a listener that the files do not show. */
function seesTarget({ target, peer, listeners, listener }: Dial): boolean {
  if (listener) return true;
  return target.listeners.complete && [peer, ...listeners].every(({ port }) => port.value !== undefined);
}

function stateOf(
  { from, to, peer, listener }: Dial,
  findings: readonly MeshFound[],
  fault: MeshFound | undefined,
  trustObstacle: Obstacle | undefined,
): Link['state'] {
  const obstacle = worstOf([from.obstacle, to.obstacle, peer.obstacle, listener?.obstacle, trustObstacle]);
  if (obstacle?.isCertain || (fault && effectOf(fault)?.kind === 'breaks-link')) return 'broken';
  if (obstacle || findings.length > 0 || !listener) return 'uncertain';
  return isKnown(peer) && isKnown(listener) ? 'working' : 'uncertain';
}

function isKnown({ cost, allowedPeers, secure }: PeerFacts | ListenerFacts): boolean {
  const isTlsHidden = secure.written && secure.value === undefined;
  return !isTlsHidden && cost.value !== undefined && allowedPeers.value !== undefined;
}
