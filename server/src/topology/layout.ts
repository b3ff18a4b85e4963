import { graphlib, layout as dagreLayout } from '@dagrejs/dagre';
import { neighboursOf, reachedFrom } from './algorithms';
import type { Picture, PictureEdge, PictureNode } from './picture';

export interface Point {
  readonly x: number;
  readonly y: number;
}

interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** Positions are centres. */
  readonly nodes: readonly (PictureNode & Box)[];
  /** Points run from the dialler to the listener. */
  readonly edges: readonly (PictureEdge & Point & { readonly points: readonly Point[] })[];
}

/** Numbers the nodes outwards from the control nodes. A part without one starts at a root, or else at a hop. */
function outwardOrder({ nodes, edges }: Picture): Map<string, number> {
  const keys = nodes.map(({ key }) => key);
  const neighbours = neighboursOf(keys, edges);
  const starts = [
    nodes.filter(({ shape }) => shape === 'control'),
    nodes.filter(({ root }) => root),
    ...nodes.filter(({ shape }) => shape !== 'execution').map((node) => [node]),
    nodes,
  ];
  const order = new Map<string, number>();
  for (const group of starts) {
    const fresh = group.map(({ key }) => key).filter((key) => !order.has(key));
    for (const key of reachedFrom(fresh, neighbours)) order.set(key, order.size);
  }
  return order;
}

/** dagre aims an edge at the centres of its boxes. This runs it from the middle of one side to the middle of the other. */
function betweenSides(route: readonly Point[], left: Box, right: Box): readonly Point[] {
  const isLoop = left === right;
  if (isLoop) return route;
  const start = { x: left.x + left.width / 2, y: left.y };
  const end = { x: right.x - right.width / 2, y: right.y };
  return [start, ...route.slice(1, -1), end];
}

/** Control nodes go left, and each step away from them one column right, whichever way the link is dialled. */
export function layOut(picture: Picture): Layout {
  const { nodes, edges } = picture;
  const order = outwardOrder(picture);
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', nodesep: 22, ranksep: 90, marginx: 20, marginy: 20 });
  for (const { key, title, subtitle } of nodes) {
    graph.setNode(key, { width: Math.max(title.length * 8.2, subtitle.length * 6.2) + 40, height: 44 });
  }
  // dagre stacks siblings from the bottom up.
  const placed = edges.toReversed().map((edge, index) => {
    const isBackwards = (order.get(edge.from) ?? 0) > (order.get(edge.to) ?? 0);
    const name = { v: isBackwards ? edge.to : edge.from, w: isBackwards ? edge.from : edge.to, name: String(index) };
    // dagre gives no position to a label of no width.
    const width = Math.max(edge.label.length, 1) * 6.6;
    graph.setEdge(name, { width, height: 16, labelpos: 'c' });
    return { edge, name, isBackwards };
  });
  if (nodes.length > 0) dagreLayout(graph);
  const { width = 40, height = 40 } = graph.graph() as Partial<Box>;
  return {
    width,
    height,
    nodes: nodes.map((node) => ({ ...node, ...(graph.node(node.key) as Box) })),
    edges: placed.reverse().map(({ edge, name, isBackwards }) => {
      const { x, y, points: route } = graph.edge(name) as Point & { points: Point[] };
      const left = graph.node(name.v) as Box | undefined;
      const right = graph.node(name.w) as Box | undefined;
      const points = left && right ? betweenSides(route, left, right) : route;
      return { ...edge, x, y, points: isBackwards ? points.toReversed() : points };
    }),
  };
}
