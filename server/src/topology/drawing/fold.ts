import type { Folded, Group } from './groups';
import type { Branch, Island } from './islands';
import { groupBy } from './lists';

/**
 * Folds the sound leaves into the nodes that they are behind. Those may then be leaves themselves, and fold next.
 * `kept` has the keys of nodes that must stay. It gives nothing if no node can be folded.
 */
export function foldLeaves(picture: Folded, islands: readonly Island[], kept: ReadonlySet<string>): Folded | undefined {
  const leaves = islands.flatMap((island) => leavesOf(island));
  const foldable = leaves.filter(({ hasFault }) => !hasFault).flatMap(({ members }) => members);
  const gone = new Map(foldable.filter(({ key }) => !kept.has(key)).map((member) => [member.key, member]));
  if (gone.size === 0) return undefined;

  const ends = picture.edges.flatMap(({ from, to }) => [
    { near: from, far: to },
    { near: to, far: from },
  ]);
  const endsAt = groupBy(ends, ({ near }) => near);
  const staying = picture.nodes.filter(({ key }) => !gone.has(key));
  return {
    nodes: staying.map((node) => {
      const own = (endsAt.get(node.key) ?? []).flatMap(({ far }) => gone.get(far) ?? []);
      const keys = own.flatMap(({ key, behind }) => [key, ...behind]);
      return { ...node, behind: [...new Set([...node.behind, ...keys])] };
    }),
    edges: picture.edges.filter(({ from, to }) => !gone.has(from) && !gone.has(to)),
  };
}

/** The groups whose links all lead towards the root. Those next to the control plane have no hop to fold into. */
function leavesOf({ ranks, bundles }: Island): Group[] {
  const branches = ranks.flat();
  const rankOf = new Map(branches.map(({ group, rank }) => [group, rank]));
  const inner = new Set<Group>();
  for (const { from, to } of bundles) {
    const step = (rankOf.get(to) ?? 0) - (rankOf.get(from) ?? 0);
    if (step >= 0 || to.isControlPlane) inner.add(from);
    if (step <= 0 || from.isControlPlane) inner.add(to);
  }
  const isLeaf = ({ group, rank }: Branch): boolean => rank > 0 && !inner.has(group);
  return branches.filter(isLeaf).map(({ group }) => group);
}
