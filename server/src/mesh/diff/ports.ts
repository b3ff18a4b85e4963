import { withoutCredentials, type ListenerFacts, type PeerFacts } from '../../core';
import { idOrName, isInCluster, type MeshNode } from '../model';
import type { Version } from './versions';

/** A connection that a firewall must allow. */
export interface Opening {
  readonly from: string;
  readonly host: string;
  readonly port: number;
  readonly protocol: 'tcp' | 'udp';
}

export function portChanges(base: Version, head: Version): { portsToOpen: Opening[]; portsToClose: Opening[] } {
  const open = openingsOf(base);
  const wanted = openingsOf(head);
  // A node whose peers are not all known may still need what it needed before.
  const seesPeers = (id: string): boolean => head.nodes.get(id)?.sources.every(({ peers }) => peers.complete) ?? true;
  return {
    portsToOpen: onlyIn(wanted, open),
    portsToClose: onlyIn(open, wanted).filter(({ from }) => seesPeers(from)),
  };
}

const onlyIn = (some: ReadonlyMap<string, Opening>, others: ReadonlyMap<string, Opening>): Opening[] =>
  [...some].filter(([key]) => !others.has(key)).map(([, opening]) => opening);

function openingsOf({ meshes, idOf }: Version): Map<string, Opening> {
  const openings = meshes.flatMap(({ nodes, links, outside }) => [
    ...links
      .filter((link) => !isInCluster(link))
      .flatMap(({ from, peer, listener }) => dialled(idOf(from), peer, listener)),
    ...outside.flatMap(({ from, peer }) => dialled(idOf(from), peer, undefined)),
    ...nodes.flatMap(dialledByAwx),
  ]);
  return new Map(openings.map((opening) => [JSON.stringify(opening), opening]));
}

function dialled(from: string, peer: PeerFacts, listener: ListenerFacts | undefined): Opening[] {
  const host = peer.host.value;
  const port = peer.port.value ?? listener?.port.value;
  const protocol = (peer.protocol.value ?? listener?.protocol.value) === 'udp' ? 'udp' : 'tcp';
  return host && port ? [{ from, host: withoutCredentials(host), port, protocol }] : [];
}

/** A control node's file may not yet show the peers that AWX will write into it. */
function dialledByAwx(node: MeshNode): Opening[] {
  return node.sources
    .filter(({ kind, dialledByControl }) => dialledByControl && !kind.runsInCluster)
    .flatMap(({ listeners }) => listeners.items)
    .flatMap(({ port }): Opening[] =>
      port.value ? [{ from: 'AWX', host: idOrName(node), port: port.value, protocol: 'tcp' }] : [],
    );
}
