import { dirname } from 'pathe';
import {
  bestBy,
  firstLabel,
  groupBy,
  isIpAddress,
  isLoopback,
  mayShareMesh,
  sharedLength,
  type NodeFacts,
  type PeerFacts,
  type Project,
} from '../core';
import type { Locator } from './certificates/locate';
import { namesOfNode, type MeshNode } from './model';
import { createSlipFinder } from './slips';

export interface Match {
  readonly to: MeshNode;
  /** The name that was meant, where the peer's host is a slip for it. */
  readonly meantName?: string;
}

export interface Matcher {
  /** The node that a peer dials, on evidence only. An equal port alone is none. */
  find(from: MeshNode, dialler: NodeFacts, peer: PeerFacts): MeshNode | undefined;
  /** The node that a peer was surely meant to dial, where it dials none. */
  findSlip(from: MeshNode, peer: PeerFacts): Match | undefined;
}

type Index = Map<string, MeshNode[]>;

interface OtherNames {
  readonly byAlias: Index;
  readonly byOwnName: Index;
  readonly byFirstLabel: Index;
  readonly byPort: Index;
}

function add(index: Index, name: string | undefined, node: MeshNode): void {
  if (!name) return;
  const nodes = index.get(name.toLowerCase());
  if (!nodes) index.set(name.toLowerCase(), [node]);
  else if (nodes.at(-1) !== node) nodes.push(node);
}

const hostOf = ({ host }: PeerFacts): string | undefined => host.value?.toLowerCase().replace(/\.$/, '');

export function createMatcher(nodes: readonly MeshNode[], locate: Locator, project: Project): Matcher {
  const byId: Index = new Map();
  for (const node of nodes) add(byId, node.id, node);
  // Most peers dial an ID. Then a large inventory is spared listing its addresses on every edit.
  let others: OtherNames | undefined;
  let slips: Slips | undefined;

  function candidates(host: string, from: MeshNode, dialler: NodeFacts, peer: PeerFacts): readonly MeshNode[] {
    const named = isLoopback(host) ? undefined : byId.get(host);
    if (named) return named;
    others ??= otherNamesOf(nodes, locate, project);
    if (isLoopback(host)) return onOneMachine(others.byPort.get(String(peer.port.value)) ?? [], from, dialler);
    const aliased = others.byAlias.get(host);
    if (aliased || isIpAddress(host)) return aliased ?? [];
    const index = host.includes('.') ? others.byOwnName : others.byFirstLabel;
    return (index.get(firstLabel(host)) ?? []).filter((node) => node !== from);
  }

  return {
    find(from, dialler, peer) {
      const host = hostOf(peer);
      if (!host) return undefined;
      const found = candidates(host, from, dialler, peer);
      return found.length < 2 ? found[0] : nearestOf(found, host, dialler);
    },
    findSlip(from, peer) {
      const host = hostOf(peer);
      if (!host || isIpAddress(host) || isLoopback(host)) return undefined;
      slips ??= slipsAmong(nodes);
      return slips(host, from);
    },
  };
}

type Slips = (host: string, from: MeshNode) => Match | undefined;

function slipsAmong(nodes: readonly MeshNode[]): Slips {
  const byName: Index = new Map();
  for (const node of nodes) for (const name of namesOfNode(node)) add(byName, name, node);
  const meantBy = createSlipFinder([...byName.keys()]);
  return (host, from) => {
    const meantName = byName.has(host) ? undefined : meantBy(host);
    const [to, namesake] = byName.get(meantName ?? '') ?? [];
    // Whoever dials both names knows that they are two nodes.
    const dialsBoth = from.sources.some(({ peers }) => peers.items.some((peer) => hostOf(peer) === meantName));
    return to && !namesake && to !== from && !dialsBoth ? { to, meantName } : undefined;
  };
}

/** Of several nodes with one name, the one whose file is closest, and then the one whose file bears the name. */
function nearestOf(found: readonly MeshNode[], host: string, { source }: NodeFacts): MeshNode | undefined {
  const closeness = ({ sources }: MeshNode): number =>
    Math.max(...sources.map((facts) => sharedLength(source.path, facts.source.path)));
  const bearsName = ({ sources }: MeshNode): boolean =>
    sources.some(({ placeName = '' }) => [host, firstLabel(host)].includes(placeName.toLowerCase()));
  const [node, tie] = bestBy(bestBy(found, closeness), (each) => Number(bearsName(each)));
  return tie ? undefined : node;
}

function otherNamesOf(nodes: readonly MeshNode[], locate: Locator, project: Project): OtherNames {
  const inInventories = groupBy(project.all('hostAddresses'), ({ host }) => host.toLowerCase());
  const addressesOf = ({ id, placeName, source }: NodeFacts): string[] =>
    [id.value ?? '', placeName ?? '']
      .flatMap((name) => inInventories.get(name.toLowerCase()) ?? [])
      .filter(({ path }) => mayShareMesh(project, path, source.path))
      .map(({ address }) => address);
  const names: OtherNames = { byAlias: new Map(), byOwnName: new Map(), byFirstLabel: new Map(), byPort: new Map() };
  for (const node of nodes) {
    for (const facts of node.sources) {
      const aliases = [facts.placeName, ...facts.addresses, ...addressesOf(facts), ...certifiedNames(facts, locate)];
      for (const alias of aliases) add(names.byAlias, alias, node);
      addOwnNames(names, node, facts);
      if (!facts.kind.isNodeFile) continue;
      for (const { port } of facts.listeners.items) add(names.byPort, String(port.value), node);
    }
  }
  return names;
}

function addOwnNames({ byOwnName, byFirstLabel }: OtherNames, node: MeshNode, { placeName }: NodeFacts): void {
  for (const name of [node.id, placeName]) {
    if (!name) continue;
    // `hop1/` holding `hop1.example.com` is no evidence for `hop1.example.net`.
    const isShortForId = node.id?.toLowerCase().startsWith(`${name.toLowerCase()}.`);
    if (!isShortForId) add(byOwnName, name, node);
    if (!isIpAddress(name)) add(byFirstLabel, firstLabel(name), node);
  }
}

/** The host names in the certificates that carry the node's ID. */
function certifiedNames(facts: NodeFacts, locate: Locator): string[] {
  return facts.tls
    .flatMap(({ certificate }) => locate(facts, certificate)?.leaf ?? [])
    .filter(({ nodeIds }) => nodeIds.includes(facts.id.value ?? ''))
    .flatMap(({ names }) => names.filter((name) => !name.includes('*')));
}

/** A loopback address may be a tunnel's, so it is matched by its port alone, and only close by. */
function onOneMachine(listening: readonly MeshNode[], from: MeshNode, { source, home }: NodeFacts): MeshNode[] {
  const fromNearToFar = [
    listening.filter((node) => node === from),
    listening.filter(({ sources: [facts] }) => dirname(facts.source.path) === dirname(source.path)),
    listening.filter(({ sources: [facts] }) => dirname(facts.home) === dirname(home)),
  ];
  return fromNearToFar.find((nodes) => nodes.length > 0) ?? [];
}
