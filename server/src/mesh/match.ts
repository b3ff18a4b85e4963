import { dirname } from 'pathe';
import {
  bestBy,
  groupBy,
  isIpAddress,
  isLoopback,
  sharedLength,
  type Exports,
  type NodeFacts,
  type PeerFacts,
} from '../core';
import type { Locator } from './certificates/locate';
import type { MeshNode } from './model';
import type { Rivals } from './rivals';

export interface Evidence {
  readonly nodes: readonly MeshNode[];
  hostAddresses(): readonly Exports['hostAddresses'][];
  readonly rivals: Rivals;
  readonly locate: Locator;
  readonly mayJoin: (a: NodeFacts, b: NodeFacts) => boolean;
}

type Index = Map<string, MeshNode[]>;

export const firstLabel = (name: string): string => (name.includes('.') ? name.slice(0, name.indexOf('.')) : name);

function add(index: Index, name: string | undefined, node: MeshNode): void {
  if (!name) return;
  const nodes = index.get(name.toLowerCase());
  if (!nodes) index.set(name.toLowerCase(), [node]);
  else if (nodes.at(-1) !== node) nodes.push(node);
}

/** Names other than its ID under which a node is known to be found. */
function aliasesOf(
  facts: NodeFacts,
  hosts: ReadonlyMap<string, readonly Exports['hostAddresses'][]>,
  { rivals, locate }: Evidence,
): string[] {
  const id = facts.id.value ?? '';
  const listed = [id, facts.placeName ?? ''].flatMap((name) => hosts.get(name.toLowerCase()) ?? []);
  const certificates = facts.tls.flatMap(({ certificate }) => locate(facts, certificate)?.leaf ?? []);
  return [
    ...facts.addresses,
    ...listed.filter(({ path }) => !rivals(path, facts.source.path)).map(({ address }) => address),
    ...certificates
      .filter(({ nodeIds }) => nodeIds.includes(id))
      .flatMap(({ names }) => names.filter((name) => !name.includes('*'))),
  ];
}

function otherNames(evidence: Evidence): Record<'byAlias' | 'byOwnName' | 'byFirstLabel' | 'byPort', Index> {
  const hosts = groupBy(evidence.hostAddresses(), ({ host }) => host.toLowerCase());
  const index = (): Index => new Map();
  const names = { byAlias: index(), byOwnName: index(), byFirstLabel: index(), byPort: index() };
  for (const node of evidence.nodes)
    for (const facts of node.sources) {
      for (const alias of [facts.placeName, ...aliasesOf(facts, hosts, evidence)]) add(names.byAlias, alias, node);
      for (const name of [node.id, facts.placeName]) {
        // `hop1/` holding `hop1.example.com` is no evidence for `hop1.example.net`.
        if (name && (name === node.id || !node.id?.toLowerCase().startsWith(`${name.toLowerCase()}.`)))
          add(names.byOwnName, name, node);
        if (name && !isIpAddress(name)) add(names.byFirstLabel, firstLabel(name), node);
      }
      if (facts.kind === 'receptor')
        for (const { port } of facts.listeners.items) add(names.byPort, String(port.value), node);
    }
  return names;
}

/** Finds the node that a peer dials, on evidence only. An equal port alone is none. */
export function createMatcher(
  evidence: Evidence,
): (from: MeshNode, dialler: NodeFacts, peer: PeerFacts) => MeshNode | undefined {
  const byId: Index = new Map();
  for (const node of evidence.nodes) add(byId, node.id, node);
  // Most peers dial an ID, and then no other name is needed.
  let others: ReturnType<typeof otherNames> | undefined;

  function candidates(host: string, from: MeshNode, dialler: NodeFacts, peer: PeerFacts): MeshNode[] {
    const joinable = (nodes: readonly MeshNode[] = []): MeshNode[] =>
      nodes.filter(({ sources }) => sources.every((facts) => evidence.mayJoin(facts, dialler)));
    const named = isLoopback(host) ? [] : joinable(byId.get(host));
    if (named.length > 0) return named;
    const { byAlias, byOwnName, byFirstLabel, byPort } = (others ??= otherNames(evidence));
    const steps = isLoopback(host)
      ? onOneMachine(byPort.get(String(peer.port.value)) ?? [], from, dialler)
      : [
          byAlias.get(host),
          isIpAddress(host)
            ? []
            : (host.includes('.') ? byOwnName : byFirstLabel).get(firstLabel(host))?.filter((node) => node !== from),
        ];
    return steps.map(joinable).find((nodes) => nodes.length > 0) ?? [];
  }

  return (from, dialler, peer) => {
    const host = peer.host.value?.toLowerCase().replace(/\.$/, '');
    if (!host) return undefined;
    const { path } = dialler.source;
    const found = candidates(host, from, dialler, peer);
    if (found.length < 2) return found[0];
    const nearest = bestBy(found, ({ sources }) =>
      Math.max(...sources.map(({ source }) => sharedLength(path, source.path))),
    );
    const [node, tie] = bestBy(nearest, ({ sources }) =>
      Number(sources.some(({ placeName }) => [host, firstLabel(host)].includes(placeName?.toLowerCase() ?? ''))),
    );
    return tie ? undefined : node;
  };
}

/** A loopback address may be a tunnel's, so it is matched by its port alone, and only close by. */
function onOneMachine(listening: readonly MeshNode[], from: MeshNode, { source, home }: NodeFacts): MeshNode[][] {
  return [
    listening.filter((node) => node === from),
    listening.filter(({ sources: [facts] }) => dirname(facts.source.path) === dirname(source.path)),
    listening.filter(({ sources: [facts] }) => dirname(facts.home) === dirname(home)),
  ];
}
