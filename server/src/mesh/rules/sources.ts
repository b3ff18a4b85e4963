import { groupBy, quote, series } from '../../core';
import type { MeshRule } from '../model';
import { changing, entry, here, nodeFile, see } from './helpers';

const example = (port: number): string =>
  `#- instances.yml\ncontroller_instances:\n  - hostname: hop1\n    listener_port: 27199\n    peers_from_control_nodes: true\n${nodeFile('hop1', entry('tcp-listener', `port: ${port}`))}`;

export const sourcesDisagree: MeshRule = {
  id: 'mesh/sources-disagree',
  severity: 'error',
  reason:
    "AWX changes only its own control nodes' files. If an instance's listener port is not the one in the node's receptor.conf or bundle, nobody can dial it. If it has a peer that the node's file lacks, that link never forms, which is a warning.",
  bad: example(27200),
  good: example(27199),
  *check({ nodes, links, outside }) {
    const merged = nodes.filter(({ sources }) => sources.length > 1);
    if (merged.length === 0) return;
    const linksBy = groupBy(links, ({ dialler }) => dialler);
    const dialsOutside = new Set(outside.map(({ dialler }) => dialler));
    for (const { name, sources } of merged) {
      const instance = sources.find(({ patches }) => patches);
      const own = sources.find(({ kind }) => kind.configuresNode);
      if (!instance || !own) continue;
      const file = own.kind.name;
      // A node with no backend at all has a finding of its own.
      if (own.obstacle?.isCertain && own.listeners.items.length + own.peers.items.length === 0) continue;
      const ports = own.listeners.items.map(({ port }) => port);
      const declared = instance.listeners.items[0]?.port;
      if (
        declared?.value &&
        own.listeners.complete &&
        ports.every(({ value }) => value !== undefined && value !== declared.value)
      ) {
        const actual =
          ports.length > 0
            ? `listens on ${series(
                ports.map(({ value }) => String(value)),
                'and',
              )}`
            : 'has no listener';
        yield {
          ...here(declared),
          message: `AWX has port ${declared.value} for ${quote(name)}, but its ${file} ${actual}, so nobody can dial it. Make them agree, or install a new bundle.`,
          related: see(ports[0] ?? own.id, `The ${file} ${actual}`),
          fixes: ports
            .slice(0, 1)
            .flatMap((port) =>
              changing(port, declared.value ?? null, `Make the node listen on port ${declared.value ?? 0}`),
            ),
        };
      }
      if (!own.peers.complete || dialsOutside.has(own)) continue;
      for (const { to, peer, state } of linksBy.get(instance) ?? []) {
        if (state !== 'working' || linksBy.get(own)?.some((link) => link.to === to)) continue;
        yield {
          ...here(peer.host),
          severity: 'warning',
          message: `The ${file} of ${quote(name)} has no peer for ${quote(to.name)}, so this link never forms. Install a new bundle, or add the peer there.`,
          related: see(own.id, `The ${file}`),
        };
      }
    }
  },
};
