import { componentsOf, neighboursOf } from '../../topology';
import { firstLabel, isIpAddress, isLoopback } from '../address';
import { groupBy } from '../lists';
import type { NodeFacts } from '../node-facts';
import type { Side } from './divide';

/** Nodes that lie on no side, and the sides that they serve. */
export interface Attachment {
  readonly nodes: readonly NodeFacts[];
  /** Empty if nothing ties them to any side. */
  readonly sides: ReadonlySet<Side>;
}

/** A node on no side, such as a hop in `shared/`, is part of each mesh with which it has a name in common. */
export function attach(others: readonly NodeFacts[], sides: readonly Side[]): Attachment[] {
  if (others.length === 0) return [];
  const byFullName = sidesByName(sides, fullNamesOf);
  const byShortName = sidesByName(sides, shortNamesOf);
  return clustersOf(others).map((nodes) => {
    const exact = nodes.flatMap(fullNamesOf).flatMap((name) => [...(byFullName.get(name) ?? [])]);
    const loose = nodes.flatMap(shortNamesOf).flatMap((name) => [...(byShortName.get(name) ?? [])]);
    const served = sides.filter((side) => nodes.some((node) => servesEveryScope(node, side)));
    return { nodes, sides: new Set([...(exact.length > 0 ? exact : loose), ...served]) };
  });
}

/** Instances in `group_vars/all` are registered with every AWX that the other groups describe. */
function servesEveryScope({ declared, scope, kind }: NodeFacts, { folders, nodes: [first] }: Side): boolean {
  return declared !== undefined && scope === undefined && folders.length === 0 && first?.kind === kind;
}

/** The names that a node answers to, and those that it dials. */
function fullNamesOf({ id, addresses, peers }: NodeFacts): string[] {
  const names = [id.value, ...addresses, ...peers.items.map(({ host }) => host.value)];
  return names.flatMap((name) => (name && !isLoopback(name) ? [name.toLowerCase()] : []));
}

function shortNamesOf(facts: NodeFacts): string[] {
  const names = [...fullNamesOf(facts), ...(facts.placeName ? [facts.placeName.toLowerCase()] : [])];
  return names.filter((name) => !isIpAddress(name)).map(firstLabel);
}

function sidesByName(sides: readonly Side[], namesOf: (facts: NodeFacts) => string[]): Map<string, Set<Side>> {
  const index = new Map<string, Set<Side>>();
  for (const side of sides) {
    for (const name of side.nodes.flatMap(namesOf)) index.set(name, (index.get(name) ?? new Set<Side>()).add(side));
  }
  return index;
}

/** The sets of nodes that a name ties together. */
function clustersOf(nodes: readonly NodeFacts[]): NodeFacts[][] {
  const uses = nodes.flatMap((node) => fullNamesOf(node).map((name) => ({ node, name })));
  const ties = [...groupBy(uses, ({ name }) => name).values()].flatMap(([first, ...rest]) =>
    first ? rest.map(({ node }) => ({ from: first.node, to: node })) : [],
  );
  return componentsOf(neighboursOf(nodes, ties));
}
