import { groupBy, quote, series, type NodeFacts } from '../../core';
import { type Link, type MeshFinding, type MeshRule } from '../model';
import { entry, nodeFile, TLS_SERVER } from './examples';
import { changing, here, see } from './helpers';
import { forwardFixes, noListener } from './no-listener';
import { FRONT_PORTS } from '../forwards';

const example = (port: number): string =>
  `#- instances.yml\ncontroller_instances:\n  - hostname: hop1\n    listener_port: 27199\n    peers_from_control_nodes: true\n${nodeFile('hop1', TLS_SERVER, entry('tcp-listener', `port: ${port}\ntls: mesh`))}`;

/** Compares the port that AWX has for an instance with the ports in the node's own file. */
function portDisagreement(name: string, instance: NodeFacts, own: NodeFacts): MeshFinding | undefined {
  const declared = instance.listeners.items[0]?.port;
  if (!declared?.value || !own.listeners.complete) return undefined;
  const ports = own.listeners.items.map(({ port }) => port);
  const mayAgree = ports.some(({ value }) => value === undefined || value === declared.value);
  if (mayAgree) return undefined;

  const [first] = ports;
  const file = own.kind.name;
  const numbers = ports.map(({ value }) => String(value));
  const actual = first ? `listens on ${series(numbers, 'and')}` : 'has no listener';
  return {
    ...here(declared),
    replaces: [noListener],
    message: `AWX has port ${declared.value} for ${quote(name)}, but its ${file} ${actual}, so nobody can dial it. Make them agree, or install a new bundle.`,
    related: see(first ?? own.id, `The ${file} ${actual}`),
    fixes: first ? changing(first, declared.value, `Make the node listen on port ${declared.value}`) : [],
  };
}

/** AWX dials the port that it has, which may be that of a proxy. */
function passesProxy({ peer, forward, listeners }: Link): boolean {
  const isFrontPort = listeners.length > 0 && FRONT_PORTS.includes(peer.port.value ?? 0);
  return forward !== undefined || isFrontPort;
}

export const sourcesDisagree: MeshRule = {
  id: 'mesh/sources-disagree',
  severity: 'error',
  reason:
    "AWX changes only its own control nodes' files. If an instance's listener port is not the one in the node's receptor.conf or bundle, nobody can dial it. If it has a peer that the node's file lacks, that link never forms, which is a warning.",
  bad: example(27200),
  good: example(27199),
  *check({ nodes, links, outside }, project) {
    const merged = nodes.filter(({ sources }) => sources.length > 1);
    if (merged.length === 0) return;

    const awxLinkTo = new Map(links.filter(({ from }) => from.isImplied).map((link) => [link.target, link]));
    const linksBy = groupBy(links, ({ dialler }) => dialler);
    const dialsOutside = new Set(outside.map(({ dialler }) => dialler));
    for (const { name, sources } of merged) {
      const instance = sources.find(({ patches }) => patches);
      const own = sources.find(({ kind }) => kind.configuresNode);
      if (!instance || !own) continue;
      const file = own.kind.name;
      // A node with no backend at all has a finding of its own.
      if (own.obstacle?.isCertain && own.listeners.items.length + own.peers.items.length === 0) continue;

      const fromAwx = awxLinkTo.get(own);
      const disagreement = fromAwx && passesProxy(fromAwx) ? undefined : portDisagreement(name, instance, own);
      if (disagreement) yield { ...disagreement, laterFixes: () => (fromAwx ? forwardFixes(fromAwx, project) : []) };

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
