import { basename, dirname } from 'pathe';
import {
  anchor,
  cached,
  effectOf,
  groupBy,
  implied,
  obstacleTo,
  plainListener,
  plainPeer,
  replace,
  splitHostPort,
  splitUrl,
  type Fact,
  type Found,
  type NodeFacts,
  type PeerFacts,
  type Source,
  type SourceKind,
  type TlsFacts,
} from '../../../../core';
import { entriesOf, get, listOf, type Span, type Value } from '../../../../syntax';
import type { Host } from '../../build';
import { truthOf } from '../../values';
import { factOf, protocolOf } from '../facts';
import { scopeOf } from '../installer';
import { scalarText, type InstallerInventory } from '../installer-inventory';
import { VARIABLES } from './variables';

export const OWN_NAMES: readonly string[] = Object.keys(VARIABLES).filter((name) => name.startsWith('receptor_'));
export const ID_NAMES: readonly string[] = [
  'receptor_host_identifier',
  'routable_hostname',
  'ansible_host',
  'ansible_ssh_host',
];
export const BUNDLE_HOST = 'remote-execution';

const BUNDLE: SourceKind = {
  name: 'bundle',
  distance: 2,
  configuresNode: true,
  rollout: { action: 'install', reason: 'Run its playbook again, which restarts receptor.' },
};

/** The hosts that the role is evidently meant for. */
export const nodeHosts: (inventory: InstallerInventory) => Host[] = cached((inventory) => {
  const names = inventory.setAmong(...OWN_NAMES);
  return inventory
    .hosts('all')
    .filter((host) => host.name === BUNDLE_HOST || names.some((name) => inventory.variable(host, name)));
});

/** The instance that AWX made the bundle for, by the name of its folder. */
export const bundleName = (host: Host): string | undefined =>
  host.name === BUNDLE_HOST ? /^(.+)_install_bundle$/.exec(basename(dirname(host.source.path)))?.[1] : undefined;

export function idOf(inventory: InstallerInventory, host: Host): string | undefined {
  const [name] = ID_NAMES.filter((each) => inventory.variable(host, each));
  const id = name ? inventory.text(host, name) : host.name;
  return id === 'localhost' && name !== ID_NAMES[0] ? 'localhost.localdomain' : id;
}

/** The address that the role writes for a peer. */
export function addressOf(peer: Value): string | undefined {
  const [address, port] = [scalarText(get(peer, 'address') ?? get(peer, 'host')), get(peer, 'port')];
  if (!port) return get(peer, 'address') && address;
  return address === undefined || scalarText(port) === undefined ? undefined : `${address}:${scalarText(port) ?? ''}`;
}

function peerOf(source: Source, peer: Value, secure: Fact<boolean>, tls: TlsFacts | undefined): PeerFacts {
  const written = <T extends string | number | boolean>(
    key: string,
    value: T | undefined,
    spell: (next: T) => string = String,
  ): Fact<T> => {
    const node = get(peer, key)?.node;
    const change = (next: T | null): ReturnType<NonNullable<Fact<T>['change']>> =>
      // In INI all the parts of a value share one node.
      node && node !== peer.node && next !== null ? [{ ...replace(node, spell(next)), source }] : undefined;
    return { ...implied({ source, at: anchor(get(peer, key) ?? peer) }, key, value), written: true, change };
  };
  const [address = '', protocol] = [addressOf(peer), protocolOf(scalarText(get(peer, 'protocol')))];
  const url = protocol === 'ws' ? splitUrl(address) : undefined;
  const split = protocol && protocol !== 'ws' ? splitHostPort(address) : url;
  const { host, port = '' } = typeof split === 'object' ? split : {};
  const number = /^\d+$/.test(port) ? Number(port) : url && port === '' ? (url.scheme === 'wss' ? 443 : 80) : undefined;
  const hostKey = get(peer, 'address') ? 'address' : 'host';
  return {
    ...plainPeer({ ...written(hostKey, host), change: () => undefined }),
    protocol: { ...written('protocol', protocol), change: () => undefined },
    port: get(peer, 'port')
      ? written('port', number)
      : written('address', number, (next) => address.replace(/(:\d+)?(?=\/|$)(?<!:\/|:)/, `:${next}`)),
    path: implied({ source, at: anchor(peer) }, 'address', url && (url.path || '/')),
    secure: url ? { ...written('address', url.scheme === 'wss'), change: () => undefined } : secure,
    tls,
  };
}

function factsOf(
  inventory: InstallerInventory,
  host: Host,
  findingsOn: (subject: Span | undefined) => readonly Found[],
): NodeFacts {
  const place = { source: host.source, at: host.at };
  // An encrypted file may set what the others leave out.
  const isHidden = (name: string): boolean =>
    inventory.severityIfHidden !== undefined && !inventory.variable(host, name);
  const flag = (name: string, fallback = false): Fact<boolean> => {
    const value = isHidden(name) ? undefined : inventory.flag(host, name, fallback);
    // What the text "false" means depends on the collection's version.
    return factOf(
      inventory,
      host,
      name,
      value === false && inventory.variable(host, name)?.value.type === 'string' ? undefined : value,
    );
  };
  const file = (name: string): Fact<string> =>
    factOf(inventory, host, name, inventory.variable(host, name) && inventory.text(host, name));
  const secure = flag('receptor_tls');
  const tls: TlsFacts | undefined = secure.value
    ? {
        ...inventory.placeOfVariable(host, 'receptor_tls'),
        certificate: file('custom_tls_certfile'),
        authorities: file('custom_ca_certfile'),
        pins: implied<readonly string[]>(place, 'pins', null),
        verifies: true,
        checksOwnId: true,
      }
    : undefined;
  const [isLocal, isOn] = [flag('receptor_local_only').value, flag('receptor_listener', true).value];
  const listens = isLocal === undefined ? undefined : !isLocal && isOn;
  const listener = {
    ...plainListener(place),
    protocol: factOf(
      inventory,
      host,
      'receptor_protocol',
      isHidden('receptor_protocol') ? undefined : protocolOf(inventory.text(host, 'receptor_protocol', 'tcp')),
    ),
    port: factOf(
      inventory,
      host,
      'receptor_port',
      isHidden('receptor_port') ? undefined : inventory.wholeNumber(host, 'receptor_port', 27199),
    ),
    path: implied(place, 'path', '/'),
    secure,
    tls,
  };
  const peers = inventory.variable(host, 'receptor_peers');
  const dials = peers
    ? listOf(peers.value).map((peer) => ({
        ...peerOf(peers.source, peer, secure, tls),
        obstacle: obstacleTo(peer.node, ['breaks-link'], findingsOn(peer.node), inventory.project),
      }))
    : [];
  const commands = inventory.variable(host, 'receptor_work_commands');
  const runner = get(commands?.value, 'ansible-runner');
  const verifies = get(runner, 'verifysignature');
  const hasWork = [commands, inventory.variable(host, 'receptor_kubernetes_commands')].some(
    (each) => each && (each.value.type !== 'map' || entriesOf(each.value).length > 0),
  );
  const withTls = { ...implied(secure, 'receptor_tls', secure.value === false ? null : tls), written: secure.written };
  return {
    ...place,
    kind: BUNDLE,
    // Each bundle is one node of a larger mesh.
    scope: host.name === BUNDLE_HOST ? undefined : scopeOf(inventory.loaded),
    id: implied(inventory.placeOfVariable(host, ...ID_NAMES), 'routable_hostname', idOf(inventory, host)),
    idAdvice: 'Set "routable_hostname" to the name in the certificate.',
    type: runner ? 'execution' : hasWork ? undefined : 'hop',
    hostName: host.name === BUNDLE_HOST ? undefined : host.name,
    obstacle: obstacleTo(host.at, ['stops-node', 'unknown'], findingsOn(host.at), inventory.project),
    placeName: bundleName(host),
    home: dirname(host.source.path),
    addresses: [inventory.address(host) ?? [], host.name === BUNDLE_HOST ? [] : host.name].flat(),
    listeners: { items: listens ? [listener] : [], complete: listens !== undefined },
    listenerSetting: '"receptor_listener: true"',
    peers: {
      items: dials,
      complete:
        !isHidden('receptor_peers') &&
        peers?.value.type !== 'unknown' &&
        dials.every((peer) => peer.host.value ?? peer.obstacle),
    },
    firewall: { items: [], complete: true },
    tls: tls ? [tls] : [],
    work: {
      signs: flag('receptor_sign'),
      sendsWith: withTls,
      verifies: implied(
        commands && runner ? { source: commands.source, at: anchor(verifies ?? runner) } : place,
        'verifysignature',
        verifies ? truthOf(verifies) : runner?.type === 'map' ? false : hasWork ? undefined : null,
      ),
      serviceTls: withTls,
    },
    dialledByControl: undefined,
  };
}

export function receptorNodes(inventory: InstallerInventory, findings: readonly Found[]): NodeFacts[] {
  const bySubject = groupBy(findings, (found) => effectOf(found)?.subject);
  return nodeHosts(inventory).map((host) => factsOf(inventory, host, (subject) => bySubject.get(subject) ?? []));
}
