import {
  inOtherEnvironments,
  isLoopback,
  joinHostPort,
  sharedLength,
  type NodeFacts,
  type Project,
  type Source,
} from '../../core';

/** What a peer must say to reach one listener of the project. */
export interface KnownListener {
  readonly node: NodeFacts;
  readonly entry: string;
  readonly address: string;
  readonly secure: boolean;
  readonly cost: number;
}

/** The other nodes' listeners, nearest first, and hops before the rest. */
export function knownListeners(project: Project, own: Source): KnownListener[] {
  const rank = ({ source, type }: NodeFacts): number =>
    sharedLength(own.path, source.path) * 2 + Number(type === 'hop');
  const others = project
    .all('nodes')
    .filter(({ source }) => source !== own && !inOtherEnvironments(own.path, source.path));
  const all = others
    .sort((a, b) => rank(b) - rank(a))
    .flatMap((node) =>
      node.listeners.items.flatMap(
        ({ protocol, port, path, secure, cost, bindAddress, frontedBy }): KnownListener[] => {
          const host = frontedBy?.host ?? node.id.value;
          const isInternal = !frontedBy && node.listeners.items.some((other) => other.frontedBy);
          if (!host || !protocol.value || !port.value || isInternal || isLoopback(bindAddress.value ?? '')) return [];
          const url = `${secure.value ? 'wss' : 'ws'}://${joinHostPort(host, port.value)}${path.value === '/' ? '' : (path.value ?? '')}`;
          const address = protocol.value === 'ws' ? url : joinHostPort(host, port.value);
          return [
            { node, entry: `${protocol.value}-peer`, address, secure: secure.value ?? false, cost: cost.value ?? 1 },
          ];
        },
      ),
    );
  return all.filter((listener, index) => all.findIndex(({ address }) => address === listener.address) === index);
}
