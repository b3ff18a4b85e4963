import {
  BREAKS_LINK,
  fix,
  isLoopback,
  joinHostPort,
  quote,
  series,
  SETTINGS_FILE,
  UNKNOWN_EFFECT,
  type Fix,
  type Forward,
  type ListenerFacts,
  type PeerFacts,
  type Project,
} from '../../core';
import { type Dial, type LinkRule, type MeshFinding, type UsersOf } from '../model';
import { dialling, listening, pair } from './examples';
import { changing, here, see } from './helpers';
import { declareForward, FRONT_PORTS } from '../forwards';

/** Names a listener's port, and its protocol too where the peer speaks another. */
function describeListener({ protocol, port }: ListenerFacts, peer: PeerFacts): string {
  const speaksAnother = protocol.value && protocol.value !== peer.protocol.value;
  return speaksAnother ? `${protocol.value} port ${port.value ?? 0}` : `port ${port.value ?? 0}`;
}

function differsOnlyInPort({ protocol, bindAddress }: ListenerFacts, peer: PeerFacts): boolean {
  const speaksAnother = protocol.value && peer.protocol.value && protocol.value !== peer.protocol.value;
  const isOutOfReach = isLoopback(bindAddress.value ?? '') && !isLoopback(peer.host.value ?? '');
  return !speaksAnother && !isOutOfReach;
}

function addListenerFix({ to, target, peer }: Dial): Fix[] {
  const protocol = peer.protocol.value;
  const port = peer.port.value;
  if (!protocol || !port) return [];
  const edits = target.addListener?.(protocol, port);
  if (!edits) return [];
  return fix(
    `Make ${quote(to.name)} listen on port ${port}`,
    false,
    ...edits.map((edit) => ({ source: target.source, ...edit })),
  );
}

function portFixes({ to, peer, listeners }: Dial, usersOf: UsersOf): Fix[] {
  const fixes: Fix[] = [];
  for (const listener of listeners) {
    if (!differsOnlyInPort(listener, peer)) continue;
    const listened = listener.port.value;
    if (listened) fixes.push(...changing(peer.port, listened, `Dial port ${listened}`));

    // Moving a listener would cut off the peers that already use it.
    const canMove = listeners.length === 1 && usersOf(listener).length === 0;
    const dialled = peer.port.value;
    if (canMove && dialled) {
      fixes.push(...changing(listener.port, dialled, `Make ${quote(to.name)} listen on port ${dialled}`));
    }
  }
  return fixes;
}

const portsOf = ({ listeners, peer }: Dial): string =>
  series(
    listeners.map((each) => describeListener(each, peer)),
    'and',
  );

const seeListeners = ({ to, listeners }: Dial): MeshFinding['related'] =>
  listeners.flatMap(({ port }) => see(port, `${quote(to.name)} listens here`));

/** A proxy passes on the protocol that it gets. It may well lead to a listener on loopback. */
export function forwardFixes(dial: Dial, project: Project): Fix[] {
  const fitting = dial.listeners.filter(({ protocol }) => protocol.value === dial.peer.protocol.value);
  return fitting.flatMap((listener) => declareForward(dial, listener, project));
}

function forwardToNowhere(dial: Dial, { from, to }: Forward): MeshFinding {
  const actual = dial.listeners.length > 0 ? `listens on ${portsOf(dial)}` : 'has no listener';
  return {
    ...here(dial.peer.port),
    message: `${SETTINGS_FILE} says that ${joinHostPort(from.host, from.port)} leads to port ${to.port}, but ${quote(dial.to.name)} ${actual}, so this peer cannot connect. Correct the forward or the listener.`,
    related: seeListeners(dial),
  };
}

function probablyProxied(dial: Dial, project: Project): MeshFinding {
  const { to, peer } = dial;
  return {
    ...here(peer.port),
    severity: 'information',
    effect: UNKNOWN_EFFECT,
    message: `${quote(to.name)} listens on ${portsOf(dial)}, not ${peer.port.value ?? 0}, so this link needs a proxy, and is not checked. Declare the proxy under "forwards" in ${SETTINGS_FILE}, and the link is checked through it.`,
    related: seeListeners(dial),
    laterFixes: () => forwardFixes(dial, project),
  };
}

export const noListener: LinkRule = {
  id: 'mesh/no-listener',
  severity: 'error',
  effect: BREAKS_LINK,
  reason:
    'The dialled node has no listener on that port. Both nodes start, and the dialler logs "connection refused" for ever. For a WebSocket peer it is a warning, since a proxy may sit between. Port 80, 443 or 8443 is taken for a proxy, and is only information. `forwards` in `.meshwright.yml` declares any proxy or NAT.',
  bad: pair(listening(), dialling('hop1:27198')),
  good: pair(listening(), dialling()),
  judge(dial, _, usersOf, project) {
    const { to, target, peer, forward, listeners, listener } = dial;
    if (listener) return undefined;
    if (forward) return forwardToNowhere(dial, forward);
    const mayBeProxied = peer.protocol.value === 'ws';
    if (mayBeProxied && listeners.some(({ frontedBy }) => frontedBy?.ownRouting)) return undefined;
    const mayHaveProxy = listeners.length > 0 && !target.kind.runsInCluster && peer.protocol.value !== 'udp';
    if (mayHaveProxy && FRONT_PORTS.includes(peer.port.value ?? 0)) return probablyProxied(dial, project);
    const base = {
      ...here(peer.port.written ? peer.port : peer.host),
      severity: mayBeProxied ? ('warning' as const) : undefined,
      effect: mayBeProxied ? UNKNOWN_EFFECT : BREAKS_LINK,
    };
    const consequence = mayBeProxied
      ? 'this peer cannot connect unless a proxy sits between'
      : 'this peer cannot connect';
    if (listeners.length === 0) {
      // A node with no backend at all has a finding of its own.
      if (target.obstacle?.isCertain && target.peers.items.length === 0) return undefined;
      return {
        ...base,
        message: `${quote(to.name)} has no listener, so ${consequence}. Give it ${target.listenerSetting ?? 'one'}, or let it dial this node instead.`,
        related: see(target.id, `${quote(to.name)} does not listen`),
        fixes: addListenerFix(dial),
      };
    }
    return {
      ...base,
      message: `${quote(to.name)} listens on ${portsOf(dial)}, not ${peer.port.value ?? 0}, so ${consequence}. Change one of the two.`,
      related: seeListeners(dial),
      fixes: portFixes(dial, usersOf),
      laterFixes: () => forwardFixes(dial, project),
    };
  },
};
