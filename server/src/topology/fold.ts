import type { Picture, PictureEdge, PictureNode } from './picture';

/** Up to this many nodes, a picture shows each. */
const READABLE = 30;
const SMALLEST_FOLD = 3;

/**
 * Draws nodes that look alike and have the same links, such as the leaves of a hop, as one.
 * `open` has the keys of nodes that are to stay apart.
 */
export function fold(picture: Picture, open: ReadonlySet<string> = new Set()): Picture {
  const { nodes, edges } = picture;
  if (nodes.length <= READABLE) return picture;
  const links = new Map(nodes.map(({ key }): [string, string[]] => [key, []]));
  for (const { from, to, label, style } of edges) {
    links.get(from)?.push(JSON.stringify(['to', to, label, style]));
    links.get(to)?.push(JSON.stringify(['from', from, label, style]));
  }
  const alike = new Map<string, PictureNode[]>();
  for (const node of nodes.filter(({ key, shape }) => shape !== 'control' && !open.has(key))) {
    const look = JSON.stringify([node.shape, node.subtitle, links.get(node.key)?.sort()]);
    if (!alike.get(look)?.push(node)) alike.set(look, [node]);
  }
  const folds = new Map<string, PictureNode>();
  for (const members of alike.values()) {
    const [first] = members;
    if (!first || members.length < SMALLEST_FOLD) continue;
    const title = `${first.title} and ${members.length - 1} more`;
    const folded = { ...first, key: `fold ${first.key}`, title, members: members.map(({ key }) => key) };
    for (const { key } of members) folds.set(key, folded);
  }
  const joined = new Map<string, PictureEdge>();
  for (const edge of edges) {
    const [from, to] = [folds.get(edge.from)?.key ?? edge.from, folds.get(edge.to)?.key ?? edge.to];
    const key = JSON.stringify([from, to, edge.label, edge.style]);
    joined.set(key, { ...edge, from, to, members: [...(joined.get(key)?.members ?? []), ...edge.members] });
  }
  return { nodes: [...new Set(nodes.map((node) => folds.get(node.key) ?? node))], edges: [...joined.values()] };
}
