import { centreOf, grown, union, type Point, type Rectangle, type Size } from './geometry';
import type { Layout } from './layout';

/** A small mesh is enlarged, but no more than this. */
const LARGEST_SCALE = 1.35;

export interface FirstView {
  /** The point of the drawing that is in the middle of the frame. */
  readonly centre: Point;
  /** It is never under 1, so that text can be read. */
  readonly scale: number;
}

export const scaleToFit = (size: Size, frame: Size): number =>
  Math.min(frame.width / size.width, frame.height / size.height);

/** All of a drawing if that can be read. Otherwise it is the part with the faults, or else the part with the root. */
export function firstViewOf(layout: Layout, frame: Size): FirstView {
  const whole = { x: 0, y: 0, width: layout.width, height: layout.height };
  const scale = scaleToFit(layout, frame);
  if (scale >= 1) return { centre: centreOf(whole), scale: Math.min(scale, LARGEST_SCALE) };

  const [first = whole, ...others] = byImportance(layout, frame).map((area) => grown(area, 8));
  const holdIfRoom = (held: Rectangle, area: Rectangle): Rectangle =>
    scaleToFit(union(held, area), frame) >= 1 ? union(held, area) : held;
  const { x, y } = centreOf(others.reduce(holdIfRoom, first));
  return { centre: { x: within(x, whole.width, frame.width), y: within(y, whole.height, frame.height) }, scale: 1 };
}

function byImportance({ wires, blocks }: Layout, frame: Size): Rectangle[] {
  const links: Rectangle[] = wires.filter(({ bundle }) => bundle.isFault);
  const nodes = blocks.flatMap(({ shapes }) => shapes).filter((shape) => shape.type === 'node' && shape.node.troubled);
  const root = blocks.slice(0, 1);
  const faults = [...links, ...nodes];
  const isRoomForAll = faults.length > 0 && scaleToFit(grown(faults.reduce(union), 8), frame) >= 1;
  // Where some must be left out, a broken link and its way from the root tell more than the nodes that it cuts off.
  if (isRoomForAll || links.length === 0) return [...faults, ...root];
  return [...links, ...root, ...nodes];
}

/** Keeps the middle of a frame where the frame shows nothing past the ends of the drawing. */
function within(middle: number, drawing: number, frame: number): number {
  if (drawing <= frame) return drawing / 2;
  return Math.min(Math.max(middle, frame / 2), drawing - frame / 2);
}
