import { BlockList, isIP } from 'node:net';

/** A CIDR block or a `first-last` range. */
export interface Network {
  readonly text: string;
  /** One of its addresses. */
  readonly member: string;
  readonly prefix: number | undefined;
  holds(address: string): boolean;
}

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** It gives nothing for text that is no block and no range, or for a range that runs backwards. */
export function parseNetwork(text: string): Network | undefined {
  const [, member = '', sign, rest = ''] = /^\s*([^\s/-]+)\s*([/-])\s*(\S+)\s*$/.exec(text) ?? [];
  const block = new BlockList();
  try {
    if (sign === '/') block.addSubnet(member, /^\d+$/.test(rest) ? Number(rest) : -1, familyOf(member));
    else block.addRange(member, rest, familyOf(member));
  } catch {
    return undefined;
  }
  const holds = (address: string): boolean => isIP(address) !== 0 && block.check(address, familyOf(address));
  return { text, member, prefix: sign === '/' ? Number(rest) : undefined, holds };
}
