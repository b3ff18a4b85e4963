import {
  addPair,
  anchor,
  changeTo,
  fix,
  quote,
  splitHostPort,
  splitUrl,
  typeName,
  type Fix,
  type Source,
} from '../../../../core';
import { get, type Value } from '../../../../syntax';
import type { Assignment } from '../../model';
import { protocolOf } from '../facts';
import type { PlacedFinding } from '../installer';
import { scalarText } from '../installer-inventory';
import { addressOf, withoutLogin } from './peers';

interface PeerFault {
  /** The part of the peer that is at fault. Without it the whole peer is. */
  readonly part?: Value | undefined;
  readonly message: string;
  readonly fixes?: Fix[];
}

/** The first fault of one item of `receptor_peers`. */
export function peerFinding({ source, line }: Assignment, peer: Value, hasTls: boolean): PlacedFinding | undefined {
  if (peer.type === 'unknown') return undefined;
  const placed = ({ part, message, fixes = [] }: PeerFault): PlacedFinding => ({
    source,
    at: anchor(part ?? peer),
    message,
    // In INI all the parts of a value share one node, so no part can be changed alone.
    fixes: line ? [] : fixes,
  });

  const fatal = shapeFault(source, peer) ?? protocolFault(peer, hasTls);
  if (fatal) return placed(fatal);
  const badAddress = addressFault(peer);
  return badAddress && { ...placed(badAddress), effect: { kind: 'breaks-link', subject: peer.node } };
}

function shapeFault({ text }: Source, peer: Value): PeerFault | undefined {
  if (peer.type !== 'map') {
    return {
      message: `A peer is a mapping with "address" and "protocol", but this is ${typeName(peer)}, so the playbook fails.`,
    };
  }
  if (!get(peer, 'protocol')) {
    const likely = splitUrl(addressOf(peer) ?? '')?.scheme.startsWith('ws') ? 'ws' : 'tcp';
    return {
      message: 'This peer has no "protocol", and there is no default, so the playbook fails. Add it.',
      fixes: fix(`Add "protocol: ${likely}"`, false, addPair(text, peer.node, 'protocol', likely)),
    };
  }
  if (get(peer, 'address')) return undefined;
  if (!get(peer, 'host')) return { message: 'This peer has no "address", so the playbook fails. Add it.' };
  if (get(peer, 'port')) return undefined;
  return {
    part: get(peer, 'host'),
    message: 'A peer with "host" needs "port" too, or the playbook fails. Add it.',
    fixes: fix('Add "port: 27199"', false, addPair(text, peer.node, 'port', '27199')),
  };
}

function protocolFault(peer: Value, hasTls: boolean): PeerFault | undefined {
  const part = get(peer, 'protocol');
  const protocol = scalarText(part);
  if (!part || protocol === undefined) return undefined;
  if (protocol === 'udp' && hasTls) {
    return {
      part,
      message:
        'With "receptor_tls" the role gives this peer "tls", which UDP refuses, so receptor will not start. Use "tcp".',
      fixes: changeTo(anchor(part), 'tcp'),
    };
  }
  if (protocolOf(protocol)) return undefined;

  const message = `"protocol" must be "tcp", "udp" or "ws", not ${quote(protocol)}, or receptor will not start.`;
  if (protocol !== 'wss') return { part, message };
  return { part, message: `${message} For TLS use "ws" with a wss:// address.`, fixes: changeTo(anchor(part), 'ws') };
}

const ADDRESS_PROBLEMS = {
  scheme: 'a scheme',
  'no-port': 'no port',
  'too-many-colons': 'two ports, or an IPv6 address without brackets',
};

/** Receptor starts with such an address, but the peer never connects. */
function addressFault(peer: Value): PeerFault | undefined {
  const address = addressOf(peer);
  const protocol = scalarText(get(peer, 'protocol'));
  if (address === undefined || protocol === undefined) return undefined;

  const part = get(peer, 'address') ?? get(peer, 'host');
  const isUrl = splitUrl(address) !== undefined;
  if (protocol === 'ws') {
    return isUrl ? undefined : { part, message: 'A "ws" peer needs a ws:// or wss:// address, or it never connects.' };
  }
  const split = isUrl ? 'scheme' : splitHostPort(address);
  if (typeof split === 'object') return undefined;
  return {
    part,
    message: `The role writes the address ${quote(withoutLogin(address))}, which has ${ADDRESS_PROBLEMS[split]}, so this peer never connects. Give a host, and its port once.`,
  };
}
