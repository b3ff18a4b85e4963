import {
  groupBy,
  quote,
  series,
  splitHostPort,
  splitUrl,
  type Fix,
  type Found,
  type NodeFacts,
  type PeerFacts,
  type Protocol,
} from '../../core';
import { changing } from '../../mesh';
import type { Address, Instance, LiveLink, LiveSnapshot } from '../../protocol';
import type { Counterparts } from '../files';
import { isControl, liveMeshOf } from '../live-mesh';
import { differs, DRIFT_RULES } from './rules';

export interface Drift extends Found {
  /** For a peer: the instance that it dials. */
  readonly otherEnd?: string;
}

const protocolOf = ({ protocol }: Address): Protocol => (protocol === 'wss' ? 'ws' : (protocol as Protocol));

/** Compares what one source says of a node with its instance. */
export function nodeComparer(
  snapshot: LiveSnapshot,
  { links }: Counterparts,
): (facts: NodeFacts, instance: Instance) => Drift[] {
  const live = liveMeshOf(snapshot);
  const byHost = groupBy(snapshot.addresses, ({ host }) => host.toLowerCase());
  const matched = new Map(links.map(({ peer, to }) => [peer, to.id]));
  const targetOf = (peer: PeerFacts): string | undefined =>
    byHost.get(peer.host.value?.toLowerCase() ?? '')?.[0]?.hostname ??
    [peer.host.value, matched.get(peer)].find((name) => name && live.instance(name)) ??
    undefined;
  const addressOf = ({ to, address }: LiveLink): Address | undefined => {
    const split = splitUrl(address) ?? splitHostPort(address);
    const all = live.addressesOf(to);
    return all.find(({ host }) => typeof split === 'object' && host === split.host) ?? all[0];
  };

  function* peers(facts: NodeFacts, { hostname }: Instance): Generator<Drift> {
    const targets = new Map(facts.peers.items.map((peer) => [peer, targetOf(peer)]));
    // An installer's links may be registered either way round.
    const isLinked = (other: string): boolean =>
      live.dialsOf(hostname).some(({ to }) => to === other) ||
      (facts.kind.installsControlNodes === true && live.diallersOf(hostname).some(({ from }) => from === other));
    for (const [peer, target] of targets) {
      if (target === undefined || target === hostname) continue;
      const ports = live.addressesOf(target).map(({ port }) => port);
      const [port] = ports;
      if (!isLinked(target)) {
        const message = `AWX has no link from ${quote(hostname)} to ${quote(target)}. Add that peer in AWX, or remove it here.`;
        yield {
          ...differs(DRIFT_RULES.peers, peer.host, message, {
            fixes: fixOf('Remove this peer', peer.remove?.(), peer),
          }),
          otherEnd: target,
        };
      } else if (peer.port.value && port !== undefined && !ports.includes(peer.port.value)) {
        const message = `AWX has port ${port} for ${quote(target)}, but this peer dials ${peer.port.value}.`;
        yield {
          ...differs(DRIFT_RULES.port, peer.port, message, { fixes: changing(peer.port, port, `Dial port ${port}`) }),
          otherEnd: target,
        };
      }
    }
    if (!facts.peers.complete || facts.patches?.peers === false || facts.kind.runsInCluster) return;
    for (const link of live.dialsOf(hostname)) {
      const address = addressOf(link);
      // A link that has formed may be dialled under a name that we cannot match.
      const mayBeIt = ([peer, target]: [PeerFacts, string | undefined]): boolean =>
        target === link.to ||
        (target === undefined && link.established && [address?.port, null, undefined].includes(peer.port.value));
      if ([...targets].some(mayBeIt) || isDialledBack(link, facts)) continue;
      const outcome = link.established ? '' : ', so the link has never formed';
      const advice = facts.declared
        ? 'Add it here, or remove it in AWX.'
        : 'Install a new bundle, or add the peer here.';
      const edits = address && facts.addPeer?.(protocolOf(address), address.host, address.port);
      const message = `In AWX ${quote(hostname)} dials ${link.address}, but here it has no such peer${outcome}. ${advice}`;
      const fixes = fixOf(`Add a peer for ${link.address}`, edits, facts);
      yield { ...differs(DRIFT_RULES.peers, facts.id, message, { fixes }), otherEnd: link.to };
    }
  }

  const isDialledBack = ({ from, to }: LiveLink, { kind }: NodeFacts): boolean =>
    kind.installsControlNodes === true && links.some((link) => link.from.id === to && link.to.id === from);

  return (facts, instance) => [
    ...settings(facts, instance, snapshot.complete ? live.addressesOf(instance.hostname) : undefined),
    ...(snapshot.complete
      ? [...listeners(facts, instance, live.addressesOf(instance.hostname)), ...peers(facts, instance)]
      : []),
  ];
}

const fixOf = (title: string, edits: Fix['edits'] | undefined, { source }: Pick<NodeFacts, 'source'>): Fix[] =>
  edits ? [{ title, safe: false, edits: edits.map((edit) => ({ source, ...edit })) }] : [];

function* settings(facts: NodeFacts, instance: Instance, addresses: readonly Address[] | undefined): Generator<Drift> {
  const { type, patches } = facts;
  const name = quote(instance.hostname);
  if (type && (!patches || patches.type) && type !== (isControl(instance) ? 'control' : instance.type)) {
    const message = `AWX has ${name} as a node of type ${instance.type}, but here it is of type ${type}. AWX cannot change a type: correct the file, or remove the instance and add it again.`;
    yield differs(DRIFT_RULES.setting, patches?.type ?? facts.id, message);
  }
  const flags = [
    [patches?.enabled, instance.enabled],
    [patches?.dialledByControl, addresses?.some(({ dialledByControl }) => dialledByControl)],
  ] as const;
  for (const [fact, actual] of flags)
    if (typeof fact?.value === 'boolean' && actual === !fact.value)
      yield differs(DRIFT_RULES.setting, fact, `In AWX ${name} has "${fact.setting}: ${String(actual)}".`);
}

function* listeners(facts: NodeFacts, instance: Instance, addresses: readonly Address[]): Generator<Drift> {
  const { items, complete } = facts.listeners;
  const name = quote(instance.hostname);
  if (!complete || items.some(({ port }) => port.value === undefined) || (facts.patches && items.length === 0)) return;
  const [first] = items;
  // A receptor.conf may listen for nodes that AWX does not know of, and an installer gives every node a default port.
  if (first && addresses.length === 0 && !facts.kind.installsControlNodes && !isControl(instance)) {
    const message = `AWX has no listener port for ${name}, so it never has this one dialled, and a new bundle drops it.`;
    yield differs(DRIFT_RULES.port, first.port, message);
  }
  for (const address of facts.kind.installsControlNodes === true && !first ? [] : addresses) {
    const [{ port }, protocol] = [address, protocolOf(address)];
    const onPort = items.filter((listener) => listener.port.value === port);
    const [same] = onPort;
    if (!same) {
      const actual = first
        ? `listens on ${series(
            items.map((each) => String(each.port.value)),
            'and',
          )}`
        : 'has no listener';
      const fixes = first
        ? changing(first.port, port, `Listen on port ${port}`)
        : fixOf(`Listen on port ${port}`, facts.addListener?.(protocol, port), facts);
      const message = `AWX has listener port ${port} for ${name}, but here it ${actual}.`;
      yield differs(DRIFT_RULES.port, first?.port ?? facts.id, message, { fixes });
    } else if (onPort.every(({ protocol: { value } }) => value && value !== protocol)) {
      const message = `AWX has protocol ${address.protocol} for ${name}, but here it is ${same.protocol.value ?? ''}.`;
      yield differs(DRIFT_RULES.port, same.protocol, message);
    } else if (same.frontedBy && same.frontedBy.host !== address.host.toLowerCase()) {
      yield differs(DRIFT_RULES.port, same, `AWX has the address ${address.host} for ${name}.`);
    }
  }
}
