import {
  implied,
  joinHostPort,
  replace,
  yamlString,
  type Edit,
  type Fact,
  type ListenerFacts,
  type PeerFacts,
  type Protocol,
  type TlsFacts,
} from '../../core';
import { entriesOf, get, numberOf } from '../../syntax';
import { parseAddress, type Target } from './addresses';
import { removeEntry, removeField, setField } from './edits';
import { amount, flag, text, texts, type Entry, type Setting } from './entry';
import { entriesNamed, type ReceptorConfig } from './model';

export const all = (...edits: readonly (Edit | undefined)[]): readonly Edit[] | undefined =>
  edits.every((edit) => edit !== undefined) ? edits : undefined;

const yamlText = (value: unknown): string =>
  typeof value === 'string'
    ? yamlString(value)
    : Array.isArray(value)
      ? `[${value.map(yamlText).join(', ')}]`
      : String(value);

/** A field as a fact. An empty string counts as absent. */
export function fieldFact<T>(
  config: ReceptorConfig,
  entry: Entry,
  name: string,
  read: (entry: Entry, name: string) => Setting<T | null>,
): Fact<T> {
  const { value, at, node } = read(entry, name);
  return {
    source: config.source,
    at,
    setting: name,
    written: node !== undefined,
    value: value === '' ? null : value,
    change: (next) =>
      all(next === null ? removeField(config, entry, name) : setField(config, entry, name, yamlText(next))),
  };
}

function strings(entry: Entry, name: string): Setting<readonly string[] | null> {
  const setting = texts(entry, name);
  // A list joined by commas has a finding of its own.
  const isJoined = setting.value?.some(({ value }) => /[\s,]/.test(value));
  return { ...setting, value: isJoined ? undefined : setting.value && setting.value.map(({ value }) => value) };
}

export function tlsFacts(config: ReceptorConfig, entry: Entry): TlsFacts {
  const isServer = entry.name === 'tls-server';
  const authorities = fieldFact(config, entry, isServer ? 'clientcas' : 'rootcas', text);
  const [required, skipped, unnamed] = ['requireclientcert', 'insecureskipverify', 'skipreceptornamescheck'].map(
    (name) => flag(entry, name).value,
  );
  const asks =
    required === true ||
    Boolean(authorities.value) ||
    (required === undefined || authorities.value === undefined ? undefined : false);
  return {
    source: config.source,
    at: entry.at,
    certificate: fieldFact(config, entry, 'cert', text),
    authorities,
    pins: fieldFact(config, entry, isServer ? 'pinnedclientcert' : 'pinnedservercert', strings),
    verifies: isServer ? asks : skipped === undefined ? undefined : !skipped,
    checksOwnId: unnamed === undefined ? undefined : !unnamed,
  };
}

/** A file's TLS entries, and their facts. */
export type TlsTable = ReadonlyMap<Entry, TlsFacts>;

export const tlsNamed = (table: TlsTable, kind: string, name: string | null | undefined): TlsFacts | undefined =>
  [...table].findLast(([entry]) => entry.name === kind && name && text(entry, 'name').value === name)?.[1];

const protocolOf = ({ name }: Entry): Protocol => name.replace(/-.*/, '') as Protocol;

/** Turning TLS on takes the file's first entry of the right kind. */
function tlsSwitch(config: ReceptorConfig, entry: Entry, kind: string): Fact<boolean> {
  const name =
    protocolOf(entry) === 'udp'
      ? implied<string>({ source: config.source, at: entry.at }, 'tls', null)
      : fieldFact(config, entry, 'tls', text);
  const [first] = entriesNamed(config, kind);
  const choice = first && text(first, 'name').value;
  return {
    ...name,
    value: name.value === undefined ? undefined : name.value !== null,
    change: (on) => (!on ? name.change?.(null) : choice ? name.change?.(choice) : undefined),
  };
}

export function listenerFacts(config: ReceptorConfig, entry: Entry, table: TlsTable): ListenerFacts {
  const place = { source: config.source, at: entry.at };
  const costs = get(entry.fields, 'nodecost');
  const amounts = entriesOf(costs).map(
    ({ name, key, value }) => [name, key.type === 'unknown' ? undefined : numberOf(value)] as const,
  );
  const areKnown = costs?.type === 'map' && amounts.every(([, cost]) => cost !== undefined);
  const path = fieldFact(config, entry, 'path', text);
  return {
    ...place,
    protocol: { ...implied(place, entry.name, protocolOf(entry)), written: true },
    port: fieldFact(config, entry, 'port', amount),
    path: path.value?.startsWith('/') ? path : { ...path, value: undefined },
    secure: tlsSwitch(config, entry, 'tls-server'),
    tls: tlsNamed(table, 'tls-server', text(entry, 'tls').value),
    allowedPeers: fieldFact(config, entry, 'allowedpeers', strings),
    cost: fieldFact(config, entry, 'cost', amount),
    bindAddress: fieldFact(config, entry, 'bindaddr', text),
    nodeCosts: implied<ReadonlyMap<string, number>>(
      { ...place, at: text(entry, 'nodecost').at },
      'nodecost',
      areKnown ? new Map(amounts as [string, number][]) : costs ? undefined : null,
    ),
  };
}

export function addressText(protocol: Protocol, { host, port = 0, path, secure }: Target): string {
  return protocol === 'ws'
    ? `${secure ? 'wss' : 'ws'}://${joinHostPort(host, port)}${path === '/' ? '' : path}`
    : joinHostPort(host, port);
}

export function peerFacts(config: ReceptorConfig, entry: Entry, table: TlsTable): PeerFacts {
  const { source } = config;
  const protocol = protocolOf(entry);
  const address = fieldFact(config, entry, 'address', text);
  const parsed = address.value ? parseAddress(entry.name, address.value) : undefined;
  const target = parsed && 'host' in parsed ? parsed : undefined;
  const rewrite = (parts: Partial<Target>, kind = protocol): readonly Edit[] | undefined =>
    target && address.change?.(addressText(kind, { ...target, ...parts }));
  const part = <K extends keyof Target>(name: K): Fact<NonNullable<Target[K]>> => ({
    ...address,
    value: target?.[name] ?? undefined,
    change: (next) => rewrite({ [name]: next }),
  });
  const tls = tlsSwitch(config, entry, 'tls-client');
  const wss: Fact<boolean> = {
    ...part('secure'),
    change: (on) =>
      all(
        ...(rewrite({ secure: on === true }) ?? [undefined]),
        ...(on === tls.value ? [] : (tls.change?.(on) ?? [undefined])),
      ),
  };
  const changeProtocol = (kind: Protocol | null): readonly Edit[] | undefined => {
    const canRename = kind && entry.layout === 'list' && !(kind === 'udp' && tls.value);
    return canRename
      ? all(
          replace(entry.at, `${kind}-peer`),
          ...(rewrite({ path: '/', secure: tls.value === true }, kind) ?? [undefined]),
        )
      : undefined;
  };
  return {
    source,
    at: entry.at,
    protocol: { source, at: entry.at, setting: entry.name, written: true, value: protocol, change: changeProtocol },
    host: part('host'),
    port: part('port'),
    path: part('path'),
    secure: protocol === 'ws' ? wss : tls,
    tls: tlsNamed(table, 'tls-client', text(entry, 'tls').value || (target?.secure ? 'default' : undefined)),
    allowedPeers: fieldFact(config, entry, 'allowedpeers', strings),
    cost: fieldFact(config, entry, 'cost', amount),
    redial:
      entry.layout === 'list'
        ? fieldFact(config, entry, 'redial', flag)
        : implied({ source, at: entry.at }, 'redial', true),
    remove: () => all(removeEntry(config, entry)),
  };
}
