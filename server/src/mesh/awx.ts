import {
  implied,
  plainPeer,
  type NodeFacts,
  type PeerFacts,
  type Place,
  type Protocol,
  type SourceKind,
  type TlsFacts,
} from '../core';
import { span } from '../syntax';

export const AWX_NAME = 'AWX';

const AWX: SourceKind = { name: AWX_NAME, distance: 0, isImplied: true };

/** Instances as code with a type or a link to AWX, a mesh ingress, or an install bundle. */
function showsAwx({ kind, scope, patches, dialledByControl }: NodeFacts): boolean {
  const isInstallBundle = kind.configuresNode === true && !kind.isNodeFile && scope === undefined;
  return dialledByControl === true || patches?.type !== undefined || isInstallBundle;
}

/** A file that receptor cannot read hides its type, and may be a control node's. */
const mayBeControl = ({ type, kind, listeners }: NodeFacts): boolean =>
  type === 'control' || (kind.isNodeFile === true && type === undefined && !listeners.complete);

/**
 * AWX writes its own receptor.conf, so nobody commits one. Where the files show that AWX runs a mesh, these are the
 * facts of that file. Its node ID is the name of its pod, which changes with each rollout, and so is unknown.
 */
export function awxFactsFor(members: readonly NodeFacts[], root: string): NodeFacts | undefined {
  if (!members.some(showsAwx) || members.some(mayBeControl)) return undefined;
  const place: Place = { source: { path: `${root}/<${AWX_NAME}>`, text: '', encoding: 'utf-8' }, at: span(0, 0) };
  const tls: TlsFacts = {
    ...place,
    certificate: implied<string>(place, 'cert', undefined),
    authorities: implied<string>(place, 'rootcas', undefined),
    pins: implied<readonly string[]>(place, 'pinnedservercert', null),
    verifies: true,
    checksOwnId: false,
  };
  const dialled = members.filter(({ dialledByControl }) => dialledByControl);
  return {
    ...place,
    kind: AWX,
    id: implied<string>(place, 'id', undefined),
    hostName: AWX_NAME,
    type: 'control',
    placeName: undefined,
    home: root,
    addresses: [],
    listeners: { items: [], complete: true },
    peers: { items: dialled.map((target) => peerFor(target, tls)), complete: true },
    firewall: { items: [], complete: true },
    tls: [],
    work: {
      signs: implied(place, 'work-signing', true),
      sendsWith: implied(place, 'tls-client', tls),
      verifies: implied<boolean>(place, 'verifysignature', null),
      serviceTls: implied<TlsFacts>(place, 'tls', null),
    },
    dialledByControl: undefined,
  };
}

/** AWX dials an instance's host name and port with TLS, at cost 1. The peer's place is where the files ask for it. */
function peerFor({ id, kind, listeners }: NodeFacts, tls: TlsFacts): PeerFacts {
  const peer = { ...plainPeer(implied(id, id.setting, id.value)), secure: implied(id, 'tls', true), tls };
  const port = listeners.items[0]?.port;
  // Inside its cluster, AWX dials whatever the operator has set up.
  if (kind.runsInCluster || !port) return peer;
  return { ...peer, protocol: implied<Protocol>(id, 'protocol', 'tcp'), port };
}
