export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Its point is its top left corner. */
export interface Rectangle extends Point, Size {}

/** The way that the mesh grows from its control plane. */
export type Direction = 'right' | 'down';

/** A size or a position, counted along the direction and across it. With it, one placement serves both directions. */
export interface Extent {
  readonly along: number;
  readonly across: number;
}

export function extentOf({ width, height }: Size, direction: Direction): Extent {
  return direction === 'right' ? { along: width, across: height } : { along: height, across: width };
}

export function pointOf({ along, across }: Extent, direction: Direction): Point {
  return direction === 'right' ? { x: along, y: across } : { x: across, y: along };
}

export const centreOf = ({ x, y, width, height }: Rectangle): Point => ({ x: x + width / 2, y: y + height / 2 });

export function around({ x, y }: Point, { width, height }: Size): Rectangle {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function grown({ x, y, width, height }: Rectangle, margin: number): Rectangle {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** The smallest rectangle that holds both. */
export function union(a: Rectangle, b: Rectangle): Rectangle {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  const right = Math.max(a.x + a.width, b.x + b.width);
  const bottom = Math.max(a.y + a.height, b.y + b.height);
  return { x, y, width: right - x, height: bottom - y };
}
