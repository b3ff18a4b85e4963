import {
  causing,
  changeTo,
  defineRule,
  fix,
  isIpAddress,
  isPortNumber,
  maskSecrets,
  quote,
  series,
  splitHostPort,
  splitUrl,
  STOPS_NODE,
  yamlString,
  type Fix,
  type Rule,
} from '../../../core';
import type { Span } from '../../../syntax';
import { parseAddress } from '../addresses';
import { removeField, setField, setUnlessTaken } from '../edits';
import { amount, text, texts, type Entry } from '../entry';
import { entriesNamed, type ReceptorConfig } from '../model';
import { LISTENERS, PEERS } from '../table';
import { breaksLinksOf, refusalOf } from '../effects';

/** Like `changeTo`, but it adds quotes where the new address needs them, and keeps any that were there. */
function changeAddress(at: Span, value: string, safe = false): Fix[] {
  const isQuoted = 'style' in at && at.style !== 'plain';
  return fix(`Change to ${quote(value)}`, safe, { at, text: isQuoted ? JSON.stringify(value) : yamlString(value) });
}

/** Of a `ws://` and a `wss://` address, only one suits a peer: the second needs `tls`, and the first ignores it. */
function fittingTls(addresses: readonly string[], entry: Entry): readonly string[] {
  const tls = text(entry, 'tls').value;
  if (addresses.length < 2 || tls === undefined) return addresses;
  return addresses.filter((address) => splitUrl(address)?.scheme === (tls === '' ? 'ws' : 'wss'));
}

const badAddress = defineRule<ReceptorConfig>({
  id: 'receptor/bad-address',
  severity: 'error',
  reason:
    'A TCP or UDP address is `host:port`, with no scheme and no default port. A WebSocket address starts with `ws://` or `wss://`. With some mistakes receptor exits; with others it starts, and dials in vain for ever.',
  bad: '- tcp-peer:\n    address: hop1.example.com\n',
  good: '- tcp-peer:\n    address: hop1.example.com:27199\n',
  *check(config) {
    for (const entry of entriesNamed(config, ...PEERS, 'tcp-client', 'udp-client')) {
      const { value, at } = text(entry, 'address');
      if (value === undefined) continue;
      const parsed = parseAddress(entry.name, value);
      if (!('problem' in parsed)) continue;
      // A UDP address is resolved at the start, where an empty port passes for 0.
      const isFatal = parsed.fatal || (entry.name.startsWith('udp') && !value.endsWith(':'));
      const effect = isFatal ? refusalOf(config, entry) : breaksLinksOf(entry);
      const repairs = fittingTls(parsed.repairs, entry);
      const advice = repairs.length > 0 ? ` Write ${series(repairs.map(quote), 'or')}.` : '';
      yield {
        at,
        ...causing(effect, (outcome) =>
          maskSecrets(`The address ${quote(value)} ${parsed.problem}, so ${outcome}.${advice}`),
        ),
        fixes: repairs.flatMap((repair) => changeAddress(at, repair)),
      };
    }
  },
});

/** Returns what to write in place of a faulty `bindaddr`. The repair is safe if only brackets change. */
function repairBindAddress(value: string, entry: Entry): { meant: string; safe: boolean } | undefined {
  const takesBrackets = entry.name !== 'tcp-server';
  const bare = value.replace(/^\[(.*)\]$/, '$1');
  const isBracketedIpv4 = bare !== value && !bare.includes(':');
  if (takesBrackets && isBracketedIpv4) return undefined;

  const withoutZone = bare.replace(/%.*/, '');
  const schemePortOrPrefixLength = /^\w+:\/\/|:\d+$|\/\d+$/g;
  const host = isIpAddress(withoutZone) ? bare : value.replace(schemePortOrPrefixLength, '');
  const needsBrackets = takesBrackets && host.includes(':') && !host.startsWith('[');
  const meant = needsBrackets ? `[${host}]` : host;
  return meant === value ? undefined : { meant, safe: host === bare };
}

const badBindAddress = defineRule<ReceptorConfig>({
  id: 'receptor/bad-bind-address',
  severity: 'error',
  reason:
    '`bindaddr` is an address or a name, with no port. IPv6 needs brackets, except on a `tcp-server`, which takes none. `tcplisten` is a port, or `host:port`.',
  bad: '- tcp-listener:\n    port: 27199\n    bindaddr: 0.0.0.0:27199\n',
  good: '- tcp-listener:\n    port: 27199\n    bindaddr: 0.0.0.0\n',
  *check(config) {
    for (const entry of entriesNamed(config, ...LISTENERS, 'tcp-server', 'udp-server')) {
      const { value = '', at } = text(entry, 'bindaddr');
      const repair = repairBindAddress(value, entry);
      if (!repair) continue;
      const { meant, safe } = repair;
      yield {
        at,
        ...causing(
          refusalOf(config, entry),
          (outcome) =>
            `${quote(value)} is not an address that ${quote(entry.name)} can listen on, so ${outcome}. Write ${quote(meant)}.`,
        ),
        fixes: changeAddress(at, meant, safe),
      };
    }
    for (const entry of entriesNamed(config, 'control-service')) {
      const { value, at } = text(entry, 'tcplisten');
      if (!value || tcpListenOf(value)) continue;
      yield {
        at,
        ...causing(
          refusalOf(config, entry),
          (outcome) => `"tcplisten" must be a port or host:port, not ${quote(value)}, or ${outcome}.`,
        ),
      };
    }
  },
});

function tcpListenOf(value: string): { host: string; port: string } | undefined {
  const parts = splitHostPort(value.includes(':') ? value : `:${value}`);
  if (typeof parts !== 'object') return undefined;
  const isServiceNameOrEmpty = /^(?:[a-z][a-z\d-]*)?$/i.test(parts.port);
  return isPortNumber(parts.port) || isServiceNameOrEmpty ? parts : undefined;
}

interface Socket {
  readonly entry: Entry;
  readonly udp: boolean;
  readonly host: string | undefined;
  readonly port: number | undefined;
  readonly at: Span;
}

function socketsOf(config: ReceptorConfig): Socket[] {
  return entriesNamed(config, ...LISTENERS, 'tcp-server', 'udp-server', 'control-service').map((entry) => {
    if (entry.name === 'control-service') {
      const { value, at } = text(entry, 'tcplisten');
      const parts = value ? tcpListenOf(value) : undefined;
      return { entry, udp: false, host: parts?.host, port: Number(parts?.port), at };
    }
    const { value: port, at } = amount(entry, 'port');
    const udp = entry.name === 'udp-listener' || (entry.name === 'udp-server' && entry.layout === 'list');
    return { entry, udp, host: text(entry, 'bindaddr').value?.replace(/[[\]]/g, ''), port, at };
  });
}

const isWildcard = (host: string | undefined): boolean => host === '' || host === '0.0.0.0' || host === '::';

const portInUse = defineRule<ReceptorConfig>({
  id: 'receptor/port-in-use',
  severity: 'error',
  reason:
    'Two entries cannot listen on one port of one address, and the default address covers all. A WebSocket listener takes a TCP port. TCP and UDP may share a number.',
  bad: '- tcp-listener:\n    port: 27199\n- ws-listener:\n    port: 27199\n',
  good: '- tcp-listener:\n    port: 27199\n- udp-listener:\n    port: 27199\n',
  *check(config) {
    const sockets = socketsOf(config).filter(({ port }) => port);
    for (const [index, { entry, udp, host, port, at }] of sockets.entries()) {
      const sharesAddress = (other: Socket): boolean =>
        isWildcard(host) || isWildcard(other.host) || (host !== undefined && host === other.host);
      const first = sockets
        .slice(0, index)
        .find((other) => other.udp === udp && other.port === port && sharesAddress(other));
      if (!first) continue;
      yield {
        at,
        ...causing(
          refusalOf(config, entry),
          (outcome) =>
            `The ${first.entry.name} above already takes ${udp ? 'UDP' : 'TCP'} port ${port}, so ${outcome}. Choose another port.`,
        ),
        related: [{ source: config.source, at: first.at, message: 'Taken here' }],
      };
    }
  },
});

const randomPort = defineRule<ReceptorConfig>({
  id: 'receptor/random-port',
  severity: 'warning',
  reason:
    'A listener with port 0 takes another port at each start, so no peer can dial it. In the mapping format, so does one with no `port`.',
  bad: '- tcp-listener:\n    port: 0\n',
  good: '- tcp-listener:\n    port: 27199\n',
  *check(config) {
    for (const entry of entriesNamed(config, ...LISTENERS)) {
      const { value, at, node } = amount(entry, 'port');
      if (value !== 0) continue;
      const cause = node ? 'With port 0' : 'With no "port"';
      yield {
        at,
        message: `${cause} this listener takes a random port at each start, so no peer can dial it. Give it a port.`,
        fixes: fix('Listen on port 27199', false, setUnlessTaken(config, entry, 'port', '27199')),
      };
    }
  },
});

const badPath = defineRule<ReceptorConfig>({
  id: 'receptor/bad-websocket-path',
  severity: 'error',
  reason:
    'A WebSocket listener\'s `path` starts with `/`, or every peer gets "bad handshake". An empty one crashes receptor, and so does leaving it out in the mapping format.',
  bad: '- ws-listener:\n    port: 27199\n    path: mesh\n',
  good: '- ws-listener:\n    port: 27199\n    path: /mesh\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'ws-listener')) {
      const { value, at, node } = text(entry, 'path');
      // The mapping format does not apply the default.
      const isLeftOut = Boolean(value) && !node && entry.layout === 'mapping';
      if (value === '' || isLeftOut) {
        const cause = node ? 'With an empty "path"' : 'With no "path"';
        const message = `${cause} this listener crashes receptor. Set it to "/".`;
        yield {
          at,
          effect: STOPS_NODE,
          message,
          fixes: fix('Set "path" to "/"', true, setField(config, entry, 'path', '/')),
        };
      } else if (value && !value.startsWith('/')) {
        const message = `The path ${quote(value)} does not start with "/", so no peer can connect. Write ${quote(`/${value}`)}.`;
        yield { at, effect: breaksLinksOf(entry), message, fixes: changeTo(at, `/${value}`, true) };
      }
    }
  },
});

const badAllowedPeers = defineRule<ReceptorConfig>({
  id: 'receptor/bad-allowed-peers',
  severity: 'error',
  reason:
    'In the list format a string in `allowedpeers` is one node ID, and is never split at commas. An empty list admits nobody, which is a warning: leave the field out to admit all.',
  bad: '- tcp-listener:\n    port: 27199\n    allowedpeers: exec1,exec2\n',
  good: '- tcp-listener:\n    port: 27199\n    allowedpeers: [exec1, exec2]\n',
  *check(config) {
    for (const entry of entriesNamed(config, ...LISTENERS, ...PEERS)) {
      const { value: ids, at, node } = texts(entry, 'allowedpeers');
      if (ids?.length === 0 && entry.layout === 'list') {
        const message = 'An empty "allowedpeers" refuses every node. Remove it to admit all, or list their IDs.';
        yield {
          at,
          severity: 'warning',
          isForecast: true,
          message,
          fixes: fix('Remove the field', false, removeField(config, entry, 'allowedpeers')),
        };
      }
      for (const id of ids ?? []) {
        const holdsSeveral = /\S(?:\s*,\s*|\s+)\S/.test(id.value);
        if (!holdsSeveral) continue;
        const names = id.value.split(/[\s,]+/).filter(Boolean);
        const list = `[${names.map(yamlString).join(', ')}]`;
        yield {
          at: id.node ?? at,
          effect: { kind: 'unknown', subject: entry.at },
          message: `${quote(id.value)} is read as one node ID, so none of these nodes is allowed. Write a list: ${list}`,
          fixes: fix('Write it as a list', true, id.node === node ? { at, text: list } : undefined),
        };
      }
    }
  },
});

export const addressRules: readonly Rule<ReceptorConfig>[] = [
  badAddress,
  badBindAddress,
  portInUse,
  randomPort,
  badPath,
  badAllowedPeers,
];
