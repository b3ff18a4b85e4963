import { isIP } from 'node:net';

export interface HostPort {
  readonly host: string;
  readonly port: string;
}

/** Splits an address as Go's `net.SplitHostPort` does. */
export function splitHostPort(address: string): HostPort | 'no-port' | 'too-many-colons' {
  const match = /^\[([^[\]]*)\]:([^:[\]]*)$/.exec(address) ?? /^([^:[\]]*):([^:[\]]*)$/.exec(address);
  if (match) return { host: match[1] ?? '', port: match[2] ?? '' };
  const isBracketedHost = /^\[[^[\]]*\]$/.test(address);
  return isBracketedHost || !address.includes(':') ? 'no-port' : 'too-many-colons';
}

export function joinHostPort(host: string, port: string | number): string {
  const isIpv6 = host.includes(':');
  return isIpv6 ? `[${host}]:${port}` : `${host}:${port}`;
}

/** The groups are the scheme, the user, the host, the port and the path. */
const URL_PARTS = /^([a-z][a-z\d+.-]*):\/\/(?:([^/?#]*)@)?(\[[^\]]*\]|[^/?#]*?)(?::([^:/?#]*))?(?=[/?#]|$)([^?#]*)/i;

/** The parts of a URL as written. The standard `URL` class would change the host's case and drop a default port. */
export function splitUrl(url: string): (HostPort & { scheme: string; user: string; path: string }) | undefined {
  const match = URL_PARTS.exec(url);
  if (!match) return undefined;
  const [, scheme = '', user = '', host = '', port = '', path = ''] = match;
  return { scheme: scheme.toLowerCase(), user, host: host.replace(/^\[|\]$/g, ''), port, path };
}

export const isIpAddress = (host: string): boolean => isIP(host) !== 0;

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d+){3}|\[?::1\]?)$/i.test(host);

export const isPortNumber = (port: string): boolean => /^\d+$/.test(port) && Number(port) <= 65535;

/** The `hop1` of `hop1.example.com`. */
export const firstLabel = (name: string): string => (name.includes('.') ? name.slice(0, name.indexOf('.')) : name);
