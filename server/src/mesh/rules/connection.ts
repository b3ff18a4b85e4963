import {
  BREAKS_LINK,
  fix,
  isIpAddress,
  isLoopback,
  quote,
  series,
  UNKNOWN_EFFECT,
  type ListenerFacts,
  type PeerFacts,
} from '../../core';
import type { Dial, LinkRule } from '../model';
import { changing, dialling, here, listening, nodeFile, pair, see, TLS_CLIENT, TLS_SERVER } from './helpers';

const describe = ({ protocol, port }: ListenerFacts, { peer }: Dial): string =>
  `${protocol.value && protocol.value !== peer.protocol.value ? `${protocol.value} ` : ''}port ${port.value ?? 0}`;

/** Whether the port is all that keeps a peer from a listener. */
function takes({ protocol, bindAddress }: ListenerFacts, peer: PeerFacts): boolean {
  const speaksAnother = protocol.value && peer.protocol.value && protocol.value !== peer.protocol.value;
  const isOutOfReach = isLoopback(bindAddress.value ?? '') && !isLoopback(peer.host.value ?? '');
  return !speaksAnother && !isOutOfReach;
}

const noListener: LinkRule = {
  id: 'mesh/no-listener',
  severity: 'error',
  effect: BREAKS_LINK,
  reason:
    'The dialled node has no listener on that port. Both nodes start, and the dialler logs "connection refused" for ever. For a WebSocket peer it is a warning, since a proxy may sit between.',
  bad: pair(listening(), dialling('hop1:27198')),
  good: pair(listening(), dialling()),
  judge(dial, _, usersOf) {
    const { to, target, peer, listeners, listener } = dial;
    if (listener || listeners.some(({ frontedBy }) => frontedBy?.ownRouting && peer.protocol.value === 'ws'))
      return undefined;
    const mayBeProxied = peer.protocol.value === 'ws';
    const base = {
      ...here(peer.port.written ? peer.port : peer.host),
      severity: mayBeProxied ? ('warning' as const) : undefined,
      effect: mayBeProxied ? UNKNOWN_EFFECT : BREAKS_LINK,
    };
    const effect = mayBeProxied ? 'this peer cannot connect unless a proxy sits between' : 'this peer cannot connect';
    const [only] = listeners.length === 1 ? listeners : [];
    if (listeners.length === 0) {
      // A node with no backend at all has a finding of its own.
      if (target.obstacle?.isCertain && target.peers.items.length === 0) return undefined;
      const edits =
        peer.protocol.value && peer.port.value ? target.addListener?.(peer.protocol.value, peer.port.value) : undefined;
      return {
        ...base,
        message: `${quote(to.name)} has no listener, so ${effect}. Give it ${target.listenerSetting ?? 'one'}, or let it dial this node instead.`,
        related: see(target.id, `${quote(to.name)} does not listen`),
        fixes: fix(
          `Make ${quote(to.name)} listen on port ${peer.port.value ?? 0}`,
          false,
          ...(edits?.map((edit) => ({ source: target.source, ...edit })) ?? [undefined]),
        ),
      };
    }
    return {
      ...base,
      message: `${quote(to.name)} listens on ${series(
        listeners.map((each) => describe(each, dial)),
        'and',
      )}, not ${peer.port.value ?? 0}, so ${effect}. Change one of the two.`,
      related: listeners.flatMap(({ port }) => see(port, `${quote(to.name)} listens here`)),
      fixes: [
        ...listeners
          .filter((each) => takes(each, peer))
          .flatMap(({ port }) => (port.value ? changing(peer.port, port.value, `Dial port ${port.value}`) : [])),
        ...(only && takes(only, peer) && usersOf(only).length === 0 && peer.port.value
          ? changing(only.port, peer.port.value, `Make ${quote(to.name)} listen on port ${peer.port.value}`)
          : []),
      ],
    };
  },
};

const wrongProtocol: LinkRule = {
  id: 'mesh/wrong-protocol',
  severity: 'error',
  effect: BREAKS_LINK,
  reason: 'A peer must be of the same kind as the listener: `tcp`, `udp` or `ws`. Often neither end logs the reason.',
  bad: pair(listening('', 'ws'), dialling()),
  good: pair(listening('', 'ws'), dialling('ws://hop1:27199', '', 'ws')),
  judge({ to, peer, listener }) {
    const [dialled, offered] = [peer.protocol.value, listener?.protocol.value];
    if (!listener || !dialled || !offered || dialled === offered) return undefined;
    return {
      ...here(peer.protocol),
      message: `This peer speaks ${dialled}, but ${quote(to.name)} has a ${offered} listener on port ${listener.port.value ?? 0}, so they cannot connect. Use ${offered} here.`,
      related: see(listener.protocol, `${quote(to.name)} listens here`),
      fixes: changing(peer.protocol, offered, `Dial with ${offered}`),
    };
  },
};

const loopbackListener: LinkRule = {
  id: 'mesh/listener-on-loopback',
  severity: 'error',
  effect: BREAKS_LINK,
  reason:
    'A listener that is bound to loopback takes connections only from its own machine, but another node dials it by name.',
  bad: pair(listening('bindaddr: 127.0.0.1'), dialling()),
  good: pair(listening(), dialling()),
  judge({ from, peer, listener }) {
    const address = listener?.bindAddress;
    if (!address?.value || !isLoopback(address.value) || isLoopback(peer.host.value ?? '')) return undefined;
    return {
      ...here(address),
      once: `${address.source.path} ${address.at.start}`,
      message: `This listener takes connections only at ${address.value}, but ${quote(from.name)} dials ${peer.host.value ?? ''}, so it cannot connect. Remove ${quote(address.setting)}.`,
      related: see(peer.host, `${quote(from.name)} dials here`),
      fixes: changing(address, null, 'Listen on every address'),
    };
  },
};

const tlsMismatch: LinkRule = {
  id: 'mesh/tls-mismatch',
  severity: 'error',
  effect: BREAKS_LINK,
  reason: 'Both ends of a link use TLS, or neither. For a WebSocket peer the scheme decides: `wss://` or `ws://`.',
  bad: pair(`${TLS_SERVER}\n${listening('tls: mesh')}`, dialling()),
  good: pair(`${TLS_SERVER}\n${listening('tls: mesh')}`, `${TLS_CLIENT}\n${dialling('hop1:27199', 'tls: mesh')}`),
  judge({ to, peer, listener }) {
    const [dials, listens] = [peer.secure.value, listener?.secure.value];
    if (!listener || typeof dials !== 'boolean' || typeof listens !== 'boolean' || dials === listens) return undefined;
    const isWs = peer.protocol.value === 'ws' && peer.secure.setting === peer.host.setting;
    const advice = isWs
      ? `Use ${listens ? 'wss://' : 'ws://'}`
      : `${listens ? 'Set' : 'Remove'} ${quote(peer.secure.setting)} here`;
    return {
      ...here(peer.secure),
      message: `${quote(to.name)} listens ${listens ? 'with' : 'without'} TLS, but this peer dials ${dials ? 'with' : 'without'} it, so they cannot connect. ${advice}, or change the listener.`,
      related: see(listener.secure, `${quote(to.name)} listens here`),
      fixes: [
        ...changing(peer.secure, listens, `Dial ${listens ? 'with' : 'without'} TLS`),
        ...(dials ? changing(listener.secure, true, `Make ${quote(to.name)} listen with TLS`) : []),
      ],
    };
  },
};

const wrongPath: LinkRule = {
  id: 'mesh/wrong-path',
  severity: 'error',
  effect: BREAKS_LINK,
  reason:
    'A WebSocket peer\'s path must equal the listener\'s, or lie under it if that ends in `/`. Otherwise the dialler logs "bad handshake".',
  bad: pair(listening('path: /mesh', 'ws'), dialling('ws://hop1:27199/receptor', '', 'ws')),
  good: pair(listening('path: /mesh', 'ws'), dialling('ws://hop1:27199/mesh', '', 'ws')),
  judge({ to, peer, listener }) {
    const [dialled, served] = [peer.path.value, listener?.path.value];
    if (!listener || peer.protocol.value !== 'ws' || !dialled || !served) return undefined;
    if (dialled === served || (served.endsWith('/') && dialled.startsWith(served))) return undefined;
    return {
      ...here(peer.path),
      message: `${quote(to.name)} answers at ${quote(served)}, not ${quote(dialled)}, so this peer cannot connect. Change one of the two paths.`,
      related: see(listener.path, `${quote(to.name)} answers here`),
      fixes: changing(peer.path, served, `Dial the path ${served}`),
    };
  },
};

const ingressByAddress: LinkRule = {
  id: 'mesh/ingress-dialled-by-address',
  severity: 'warning',
  effect: BREAKS_LINK,
  reason: 'An ingress routes TLS by the host name that the dialler sends. A peer that dials its IP address sends none.',
  bad: `${ingressExample()}${nodeFile('exec1', TLS_CLIENT.replace('cert: ""\n    key: ""', 'cert: a.crt\n    key: a.key'), dialling('wss://192.0.2.9', 'tls: mesh', 'ws'))}`,
  good: `${ingressExample()}${nodeFile('exec1', TLS_CLIENT.replace('cert: ""\n    key: ""', 'cert: a.crt\n    key: a.key'), dialling('wss://mesh.example.com', 'tls: mesh', 'ws'))}`,
  judge({ to, peer, listener }) {
    const front = listener?.frontedBy;
    if (!front || front.ownRouting || !isIpAddress(peer.host.value ?? '')) return undefined;
    return {
      ...here(peer.host),
      message: `The ingress of ${quote(to.name)} routes by host name, so a peer that dials ${peer.host.value ?? ''} does not get through. Dial ${quote(front.host)}.`,
      related: see(listener, 'The ingress'),
      fixes: changing(peer.host, front.host, `Dial ${front.host}`),
    };
  },
};

function ingressExample(): string {
  return `#- ingress.yml
apiVersion: awx.ansible.com/v1alpha1
kind: AWXMeshIngress
metadata:
  name: inbound
spec:
  deployment_name: awx
  ingress_type: Route
  external_hostname: mesh.example.com
  external_ipaddress: 192.0.2.9
`;
}

/** In the order in which a connection meets them. */
export const connectionRules: readonly LinkRule[] = [
  noListener,
  wrongProtocol,
  loopbackListener,
  tlsMismatch,
  wrongPath,
  ingressByAddress,
];
