import {
  addItem,
  implied,
  joinHostPort,
  SETTINGS_FILE,
  settingsSection,
  yamlString,
  type Fix,
  type Forward,
  type ListenerFacts,
  type PeerFacts,
  type Project,
} from '../core';
import { idOrName, type Dial } from './model';

/** A peer that dials one of these on a node that listens elsewhere is far more often behind a proxy than mistyped. */
export const FRONT_PORTS: readonly number[] = [80, 443, 8443];

/** The declared forward that a peer dials. The settings are those of the file that asks for the peer. */
export function forwardOf({ host, port }: PeerFacts, project: Project): Forward | undefined {
  const { forwards } = project.settings(host.source.path);
  return forwards.findLast(
    ({ from }) => from.port === port.value && from.host.toLowerCase() === host.value?.toLowerCase(),
  );
}

/** The peer as the listener behind a forward sees it. Its address cannot be edited, since no file has it. */
export function peerBehind({ to, endsTls }: Forward, peer: PeerFacts): PeerFacts {
  const { host, port, secure } = peer;
  const behind = { ...peer, host: implied(host, host.setting, to.host), port: implied(port, port.setting, to.port) };
  return endsTls ? { ...behind, secure: implied(secure, secure.setting, false), tls: undefined } : behind;
}

/** A fix that says in the settings that a peer's address leads to a listener. */
export function declareForward({ to, peer }: Dial, listener: ListenerFacts, project: Project): Fix[] {
  if (!peer.host.value || !peer.port.value || !listener.port.value) return [];
  const from = joinHostPort(peer.host.value, peer.port.value);
  const behind = joinHostPort(idOrName(to), listener.port.value);
  const lines = [`from: ${yamlString(from)}`, `to: ${yamlString(behind)}`];
  if (peer.secure.value === true && listener.secure.value === false) lines.push('endsTls: true');

  const { text, node, edited, added } = settingsSection(project, peer.host.source.path, 'forwards');
  const change = node ? edited(addItem(text, node, lines.join('\n'))) : added(`  - ${lines.join('\n    ')}`);
  const title = `Declare in ${SETTINGS_FILE} that a proxy or NAT leads to port ${listener.port.value}`;
  return change ? [{ title, safe: false, ...change }] : [];
}
