import { isIpAddress, isPortNumber, joinHostPort, quote, splitHostPort, splitUrl } from '../../core';

export interface Target {
  readonly host: string;
  /** Unknown for a service name such as `:http`. */
  readonly port: number | undefined;
  /** WebSocket only. */
  readonly path: string;
  readonly secure: boolean;
}

export interface AddressProblem {
  /** A clause that follows the address. */
  readonly problem: string;
  /** False where receptor starts, and dials in vain for ever. */
  readonly fatal: boolean;
  readonly repairs: readonly string[];
}

const DEFAULT_PORT = 27199;

function withBrackets(address: string): string[] {
  const [, host = '', port = ''] = /^(.*):(\d{4,5})$/.exec(address) ?? [];
  if (isIpAddress(host)) return [joinHostPort(host, port)];
  if (isIpAddress(address)) return [joinHostPort(address, DEFAULT_PORT)];
  return [];
}

function webSocketSchemesFor(scheme: string | undefined): string[] {
  if (scheme === 'https') return ['wss'];
  if (scheme === 'http') return ['ws'];
  return ['wss', 'ws'];
}

/** Reads `host:port`, as TCP and UDP entries take it. */
function parseHostPort(address: string): Target | AddressProblem {
  const url = splitUrl(address);
  if (url) {
    const repairs = [joinHostPort(url.host, url.port || DEFAULT_PORT)];
    return { problem: 'has a scheme, but must be host:port', fatal: url.port !== '', repairs };
  }
  const parts = splitHostPort(address);
  if (parts === 'no-port') {
    return {
      problem: 'has no port, and there is no default',
      fatal: true,
      repairs: address ? [`${address}:${DEFAULT_PORT}`] : [],
    };
  }
  if (parts === 'too-many-colons') {
    const repairs = withBrackets(address);
    return { problem: 'has too many colons: write host:port, with an IPv6 address in brackets', fatal: true, repairs };
  }
  const { host, port } = parts;
  if (address.includes('@')) return { problem: 'holds a user name, but must be host:port', fatal: false, repairs: [] };
  const isName = /^[a-z][a-z\d-]*$/i.test(port);
  if (!isName && !isPortNumber(port)) return { problem: `has ${quote(port)} for a port`, fatal: false, repairs: [] };
  return { host, port: isName ? undefined : Number(port), path: '', secure: false };
}

function parseWebSocketUrl(address: string): Target | AddressProblem {
  const url = splitUrl(address);
  if (!url || (url.scheme !== 'ws' && url.scheme !== 'wss')) {
    const rest = address.replace(/^[^/]*\/\//, '');
    const repairs = rest ? webSocketSchemesFor(url?.scheme).map((scheme) => `${scheme}://${rest}`) : [];
    // Go cannot parse a URL whose first segment has a colon and is no scheme.
    const fatal = !url && /^[^a-z][^/]*:/i.test(address);
    return { problem: 'does not start with ws:// or wss://', fatal, repairs };
  }
  if (url.user) return { problem: 'holds a user name, which a WebSocket URL may not', fatal: false, repairs: [] };
  if (/\s/.test(url.host)) return { problem: 'has a space in its host', fatal: true, repairs: [] };
  if (url.port && !isPortNumber(url.port)) {
    return { problem: `has ${quote(url.port)} for a port`, fatal: !/^\d+$/.test(url.port), repairs: [] };
  }
  const secure = url.scheme === 'wss';
  const defaultPort = secure ? 443 : 80;
  return { host: url.host, port: Number(url.port || defaultPort), path: url.path || '/', secure };
}

export const parseAddress = (entryName: string, address: string): Target | AddressProblem =>
  entryName === 'ws-peer' ? parseWebSocketUrl(address) : parseHostPort(address);
