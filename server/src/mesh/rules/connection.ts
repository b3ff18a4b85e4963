import { BREAKS_LINK, isIpAddress, isLoopback, placeKey, quote, type ListenerFacts, type PeerFacts } from '../../core';
import { type Dial, type LinkRule, type MeshFinding } from '../model';
import { dialling, listening, nodeFile, pair, TLS_CLIENT, TLS_PEER, tlsListener } from './examples';
import { changing, here, see } from './helpers';
import { noListener } from './no-listener';
import { listenerOfOtherProtocol, listenerWithoutTls } from './awx-links';
import { optedOut } from './opt-out';

const wrongProtocol: LinkRule = {
  id: 'mesh/wrong-protocol',
  severity: 'error',
  effect: BREAKS_LINK,
  reason: 'A peer must be of the same kind as the listener: `tcp`, `udp` or `ws`. Often neither end logs the reason.',
  bad: pair(listening('', 'ws'), dialling()),
  good: pair(listening('', 'ws'), dialling('ws://hop1:27199', '', 'ws')),
  judge(dial) {
    const { from, to, peer, listener } = dial;
    const dialled = peer.protocol.value;
    const offered = listener?.protocol.value;
    if (!listener || !dialled || !offered || dialled === offered) return undefined;
    if (from.isImplied) return listenerOfOtherProtocol(dial, listener);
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
  judge({ from, peer, forward, listener }) {
    // A proxy on the node's own machine can reach it.
    if (forward) return undefined;
    const address = listener?.bindAddress;
    if (!address?.value || !isLoopback(address.value) || isLoopback(peer.host.value ?? '')) return undefined;
    return {
      ...here(address),
      once: placeKey(address),
      message: `This listener takes connections only at ${address.value}, but ${quote(from.name)} dials ${peer.host.value ?? ''}, so it cannot connect. Remove ${quote(address.setting)}.`,
      related: see(peer.host, `${quote(from.name)} dials here`),
      fixes: changing(address, null, 'Listen on every address'),
    };
  },
};

/** A WebSocket peer of a receptor.conf turns TLS on in its address, and has no setting of its own for that. */
const schemeDecidesTls = ({ protocol, secure, host }: PeerFacts): boolean =>
  protocol.value === 'ws' && secure.setting === host.setting;

function peerLacksTlsMessage({ to, peer }: Dial): string {
  const advice = schemeDecidesTls(peer) ? 'Use wss://' : `Set ${quote(peer.secure.setting)} here`;
  return `${quote(to.name)} listens with TLS, but this peer dials without it, so they cannot connect. ${advice}, or change the listener.`;
}

function listenerLacksTlsMessage({ to, peer }: Dial): string {
  const advice = schemeDecidesTls(peer) ? 'Use ws://' : `Remove ${quote(peer.secure.setting)} here`;
  return `${quote(to.name)} listens without TLS, but this peer dials with it, so they cannot connect. ${advice}, or change the listener.`;
}

const tlsAfterProxy = ({ to, peer }: Dial, listener: ListenerFacts): MeshFinding => ({
  ...here(peer.secure),
  message: `This peer's proxy is declared to end TLS, but ${quote(to.name)} listens with TLS behind it, so they cannot connect. Correct "endsTls", or the listener.`,
  related: see(listener.secure, `${quote(to.name)} listens here`),
});

const tlsMismatch: LinkRule = {
  id: 'mesh/tls-mismatch',
  severity: 'error',
  effect: BREAKS_LINK,
  reason: 'Both ends of a link use TLS, or neither. For a WebSocket peer the scheme decides: `wss://` or `ws://`.',
  bad: pair(tlsListener(), dialling()),
  good: pair(tlsListener(), TLS_PEER),
  judge(dial) {
    const { to, peer, listener } = dial;
    const dialsWithTls = peer.secure.value;
    const listensWithTls = listener?.secure.value;
    const areKnown = typeof dialsWithTls === 'boolean' && typeof listensWithTls === 'boolean';
    if (!listener || !areKnown || dialsWithTls === listensWithTls) return undefined;

    if (peer.secure.isOptOut && listener.secure.isOptOut) {
      const dialler = { nodeName: dial.from.name, isOn: peer.secure };
      return optedOut('TLS', 'they cannot connect', [dialler, { nodeName: to.name, isOn: listener.secure }]);
    }
    if (dial.from.isImplied) return listenerWithoutTls(dial, listener);
    if (dial.forward?.endsTls) return tlsAfterProxy(dial, listener);

    const base = { ...here(peer.secure), related: see(listener.secure, `${quote(to.name)} listens here`) };
    if (listensWithTls) {
      return { ...base, message: peerLacksTlsMessage(dial), fixes: changing(peer.secure, true, 'Dial with TLS') };
    }
    return {
      ...base,
      message: listenerLacksTlsMessage(dial),
      fixes: [
        ...changing(peer.secure, false, 'Dial without TLS'),
        ...changing(listener.secure, true, `Make ${quote(to.name)} listen with TLS`),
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
    const dialled = peer.path.value;
    const served = listener?.path.value;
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
  bad: ingressExample('wss://192.0.2.9'),
  good: ingressExample('wss://mesh.example.com'),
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

function ingressExample(address: string): string {
  const client = TLS_CLIENT.replace('cert: ""\n    key: ""', 'cert: a.crt\n    key: a.key');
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
${nodeFile('exec1', client, dialling(address, 'tls: mesh', 'ws'))}`;
}

/** The rules are in the order in which a connection would meet their faults. */
export const connectionRules: readonly LinkRule[] = [
  noListener,
  wrongProtocol,
  loopbackListener,
  tlsMismatch,
  wrongPath,
  ingressByAddress,
];
