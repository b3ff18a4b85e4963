import { componentsOf, neighboursOf, routesFrom, type Neighbours } from '../algorithms';
import type { Bundle, Group, Grouped } from './groups';
import { groupBy, mean, sum } from './lists';

/** A group's place in the tree of shortest ways from the root of its island. */
export interface Branch {
  readonly group: Group;
  /** How many links away from the root it is. So a link joins two branches of one rank, or of neighbouring ranks. */
  readonly rank: number;
  readonly children: Branch[];
  /** The links that arrive on the side of the root: those from the rank before, and those within its own. */
  readonly inward: Bundle[];
}

/** Groups that links join, whether those work or not. */
export interface Island {
  /** The branches of each rank, in the order in which they are drawn. The first rank holds only the root. */
  readonly ranks: readonly (readonly Branch[])[];
  readonly bundles: readonly Bundle[];
}

/** The island of the control plane comes first. With `faultsFirst`, so do the branches that lead to a fault. */
export function islandsOf({ groups, bundles }: Grouped, faultsFirst = false): Island[] {
  const neighbours = neighboursOf(groups, bundles);
  const bundlesFrom = groupBy(bundles, ({ from }) => from);
  const hasControlPlane = (own: readonly Group[]): number => Number(own.some(({ isControlPlane }) => isControlPlane));
  const hasFault = (own: readonly Group[]): number => Number(faultsFirst && own.some((group) => group.hasFault));
  const components = componentsOf(neighbours).sort(
    (a, b) => hasFault(b) - hasFault(a) || hasControlPlane(b) - hasControlPlane(a) || b.length - a.length,
  );
  return components.map((own) => {
    const ranks = ranksFrom(rootOf(own, neighbours), neighbours, faultsFirst);
    const ownBundles = own.flatMap((group) => bundlesFrom.get(group) ?? []);
    attach(ownBundles, ranks.flat());
    return { ranks, bundles: ownBundles };
  });
}

/** With no control plane in sight, the root is what lies nearest to one, and then what has the most links. */
function rootOf(groups: readonly Group[], neighbours: Neighbours<Group>): Group {
  function nearness({ isControlPlane, sample }: Group): number {
    if (isControlPlane) return 3;
    if (sample.root) return 2;
    return sample.shape === 'execution' ? 0 : 1;
  }
  function linkCount(group: Group): number {
    const linked = (neighbours.get(group) ?? []).map(({ members }) => members.length);
    return sum(linked) + group.sample.behind.length;
  }
  return groups.reduce((best, group) => {
    const lead = nearness(group) - nearness(best) || linkCount(group) - linkCount(best);
    return lead > 0 ? group : best;
  });
}

function ranksFrom(root: Group, neighbours: Neighbours<Group>, faultsFirst: boolean): Branch[][] {
  const urgent = faultsFirst ? leadingToFaults(root, neighbours) : new Set<Group>();
  const seen = new Set([root]);
  const ranks: Branch[][] = [];
  let current: Branch[] = [{ group: root, rank: 0, children: [], inward: [] }];
  while (current.length > 0) {
    ranks.push(current);
    const positions = new Map(current.map(({ group }, index) => [group, index]));
    // A child that has other parents too goes to the side that they are on, so that fewer lines cross.
    const pull = (group: Group): number =>
      mean(neighbours.get(group)?.flatMap((each) => positions.get(each) ?? []) ?? []);
    for (const parent of current) {
      const fresh = [...new Set(neighbours.get(parent.group))].filter((group) => !seen.has(group));
      fresh.sort((a, b) => Number(urgent.has(b)) - Number(urgent.has(a)) || pull(a) - pull(b) || byName(a, b));
      for (const group of fresh) {
        seen.add(group);
        parent.children.push({ group, rank: parent.rank + 1, children: [], inward: [] });
      }
    }
    current = current.flatMap(({ children }) => children);
  }
  return ranks;
}

const byName = (a: Group, b: Group): number => a.sample.order - b.sample.order;

function leadingToFaults(root: Group, neighbours: Neighbours<Group>): Set<Group> {
  const leading = new Set<Group>();
  for (const [group, previous] of [...routesFrom([root], neighbours)].reverse()) {
    if (group.hasFault) leading.add(group);
    if (previous && leading.has(group)) leading.add(previous);
  }
  return leading;
}

function attach(bundles: readonly Bundle[], branches: readonly Branch[]): void {
  const branchOf = new Map(branches.map((branch) => [branch.group, branch]));
  for (const bundle of bundles) {
    const from = branchOf.get(bundle.from);
    const to = branchOf.get(bundle.to);
    if (!from || !to) continue;
    if (from.rank >= to.rank) from.inward.push(bundle);
    if (to.rank >= from.rank) to.inward.push(bundle);
  }
}
