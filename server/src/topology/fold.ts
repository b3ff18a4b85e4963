import type { Picture, PictureEdge, PictureNode } from './picture';

/** A picture with no more nodes than this is not folded. */
const MAX_UNFOLDED_NODES = 30;
const SMALLEST_FOLD = 3;

/**
 * Draws nodes that look alike and have the same links, such as the leaves of a hop, as one.
 * `open` has the keys of nodes that are to stay apart.
 */
export function fold(picture: Picture, open: ReadonlySet<string> = new Set()): Picture {
  const { nodes, edges } = picture;
  if (nodes.length <= MAX_UNFOLDED_NODES) return picture;

  const folds = new Map<string, PictureNode>();
  for (const members of groupAlike(picture, open)) {
    const [first] = members;
    if (!first || members.length < SMALLEST_FOLD) continue;
    const title = `${first.title} and ${members.length - 1} more`;
    const folded = { ...first, key: `fold ${first.key}`, title, members: members.map(({ key }) => key) };
    for (const { key } of members) folds.set(key, folded);
  }
  const shown = new Set(nodes.map((node) => folds.get(node.key) ?? node));
  return { nodes: [...shown], edges: joinEdges(edges, folds) };
}

function groupAlike({ nodes, edges }: Picture, open: ReadonlySet<string>): Iterable<PictureNode[]> {
  const links = new Map(nodes.map(({ key }): [string, string[]] => [key, []]));
  for (const { from, to, label, style } of edges) {
    links.get(from)?.push(JSON.stringify(['to', to, label, style]));
    links.get(to)?.push(JSON.stringify(['from', from, label, style]));
  }
  const groups = new Map<string, PictureNode[]>();
  for (const node of nodes) {
    if (node.shape === 'control' || open.has(node.key)) continue;
    const appearance = JSON.stringify([node.shape, node.subtitle, links.get(node.key)?.sort()]);
    const group = groups.get(appearance) ?? [];
    group.push(node);
    groups.set(appearance, group);
  }
  return groups.values();
}

/** Moves each edge to the folds of its ends, and merges the edges that then look the same. */
function joinEdges(edges: readonly PictureEdge[], folds: ReadonlyMap<string, PictureNode>): PictureEdge[] {
  const joined = new Map<string, PictureEdge>();
  for (const edge of edges) {
    const from = folds.get(edge.from)?.key ?? edge.from;
    const to = folds.get(edge.to)?.key ?? edge.to;
    const key = JSON.stringify([from, to, edge.label, edge.style]);
    const earlier = joined.get(key)?.members ?? [];
    joined.set(key, { ...edge, from, to, members: [...earlier, ...edge.members] });
  }
  return [...joined.values()];
}
