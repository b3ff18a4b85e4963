import { dirname } from 'pathe';
import {
  anchor,
  implied,
  plainListener,
  plainPeer,
  removeItem,
  type Fact,
  type NodeFacts,
  type Place,
  type Project,
  type SourceKind,
} from '../../core';
import { booleanOf, get, listOf, numberOf, stringOf, type Value } from '../../syntax';
import { estateOf, itemsIn, removes } from './estate';
import { declares, ownInstance, type Instance } from './instances';
import type { AwxFile, Item } from './model';

const INSTANCE: SourceKind = {
  name: 'instance',
  distance: 4,
  rollout: {
    action: 'apply',
    reason: 'Apply the change to AWX. A node whose port or peers changed then needs its bundle again.',
  },
};

const DECLARED = {
  refusesTwoWay: 'AWX',
  cutOff: {
    severity: 'warning',
    advice: 'Give it a "listener_port" and "peers_from_control_nodes: true", or add a peer.',
  },
} as const;

const written = <T>(place: Place, setting: string, value: T | undefined): Fact<T> => ({
  ...implied(place, setting, value),
  written: true,
});

/** A number is an address's id in AWX, and anything with a port or a scheme has a finding of its own. */
const hostOf = (peer: Value): string | undefined =>
  /^(?!\d+$)[^\s:/]+$/.test(stringOf(peer) ?? '') ? stringOf(peer) : undefined;

function factsOf(item: Item, instance: Instance, project: Project): NodeFacts {
  const name = get(item.options, 'hostname');
  const place = { source: item.source, at: name?.node ? anchor(name) : item.at };
  const [port, peers, dialled, type, enabled] = [
    'listener_port',
    'peers',
    'peers_from_control_nodes',
    'node_type',
    'enabled',
  ].map((option) => instance.option(option));
  const listeners = port
    ? [{ ...plainListener(port), port: written(port, 'listener_port', numberOf(port.value)) }]
    : [];
  const dials = listOf(peers?.value).map((peer) => {
    const source = peers?.source ?? item.source;
    return {
      ...plainPeer(written({ source, at: anchor(peer) }, 'peers', hostOf(peer))),
      remove() {
        const removal = removeItem(source, peers?.value.node, peer.node);
        return removal && [removal];
      },
    };
  });
  const isDialled = dialled ? booleanOf(dialled.value) : false;
  const typeName = type ? stringOf(type.value) : 'execution';
  return {
    ...place,
    kind: INSTANCE,
    scope: project.ask(estateOf).scopeOf(item),
    declared: DECLARED,
    id: written(place, 'hostname', stringOf(name)),
    type: typeName === 'hop' || typeName === 'execution' ? typeName : undefined,

    placeName: undefined,
    home: dirname(item.source.path),
    addresses: [],
    listeners: { items: listeners, complete: port !== undefined || !instance.mayGetDefaults },
    listenerSetting: 'a "listener_port"',
    peers: { items: dials, complete: peers?.value.type !== 'unknown' && dials.every(({ host }) => host.value) },
    firewall: { items: [], complete: true },
    tls: [],
    work: undefined,
    patches: {
      peers: peers !== undefined,
      type,
      enabled: enabled && written(enabled, 'enabled', booleanOf(enabled.value)),
      dialledByControl: dialled && written(dialled, 'peers_from_control_nodes', isDialled),
    },
    // The flag without a port has a finding of its own.
    dialledByControl: name?.type !== 'string' || (isDialled && !port) ? undefined : isDialled,
  };
}

/** Each declared instance, from the file with the first entry that declares it. */
export function instancesOf({ source }: AwxFile, project: Project): NodeFacts[] {
  const estate = project.ask(estateOf);
  return itemsIn(source, project).flatMap((item) => {
    if (item.subject !== 'instance' || removes(item) || !declares(item)) return [];
    const instance = ownInstance(item, project);
    const first = instance.entries.find(
      (entry) => declares(entry) && (estate.scopeOf(entry) ?? estate.scopeOf(item)) === estate.scopeOf(item),
    );
    const isNameless = get(item.options, 'hostname')?.type !== 'string';
    return first !== item || (isNameless && !instance.option('peers')) ? [] : [factsOf(item, instance, project)];
  });
}
