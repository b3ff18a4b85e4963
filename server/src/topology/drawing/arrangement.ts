import { blockAt, gridOf, type Block, type BoxLimit, type Grid, type Parts } from './blocks';
import { around, extentOf, pointOf, type Direction, type Extent, type Point, type Size } from './geometry';
import type { Bundle, Group } from './groups';
import type { Island } from './islands';
import { linesOf } from './lines';
import { largest, sum } from './lists';
import { placeTree, type Gaps, type Sizes, type Tree } from './tree';

const MARGIN = 10;
const ISLAND_GAP = 20;

/** What is to be drawn, with its texts measured. */
export interface Content {
  readonly islands: readonly Island[];
  readonly parts: ReadonlyMap<Group, Parts>;
  readonly labels: ReadonlyMap<Bundle, Size>;
}

/** One way to draw it. */
export interface Style {
  readonly direction: Direction;
  readonly gaps: Gaps;
  readonly limit: BoxLimit;
}

/** Content that is placed far enough to know its size. That is cheap, so many can be compared. */
export interface Arrangement extends Size {
  readonly content: Content;
  readonly style: Style;
  readonly sizes: Sizes;
  readonly grids: ReadonlyMap<Group, Grid>;
  readonly trees: readonly { readonly tree: Tree; readonly corner: Point }[];
  /** How many nodes are drawn by name. */
  readonly shown: number;
}

/** A bundle as it is drawn. Its rectangle is its label's. */
export interface Wire extends Point, Size {
  readonly type: 'wire';
  readonly bundle: Bundle;
  /** A start, and then two control points and an end for each cubic curve. */
  readonly points: readonly Point[];
}

const NOTHING: Size = { width: 0, height: 0 };

export function arrange(content: Content, style: Style, frame: Size): Arrangement {
  const { direction, gaps, limit } = style;
  const grids = new Map([...content.parts].map(([group, parts]) => [group, gridOf(parts, limit)]));
  const sizes: Sizes = {
    ofGroup: (group) => extentOf(grids.get(group) ?? NOTHING, direction),
    ofLabel: (bundle) => extentOf(content.labels.get(bundle) ?? NOTHING, direction),
    gaps,
    reach: extentOf(frame, direction).across / 2,
  };
  const trees = content.islands.map((island) => placeTree(island, sizes));
  const shown = sum([...grids.values()].map((grid) => grid.shown));
  return { content, style, sizes, grids, shown, ...inRows(trees, direction, frame) };
}

/** Sets islands as words are set in lines. */
function inRows(all: readonly Tree[], direction: Direction, frame: Size): Pick<Arrangement, 'trees' | keyof Size> {
  const rights: number[] = [];
  let x = MARGIN;
  let y = MARGIN;
  let bottom = MARGIN;
  const trees = all.map((tree) => {
    const { x: width, y: height } = pointOf(tree, direction);
    if (x > MARGIN && x + width + MARGIN > frame.width) {
      x = MARGIN;
      y = bottom + ISLAND_GAP;
    }
    const corner = { x, y };
    rights.push(x + width);
    bottom = Math.max(bottom, y + height);
    x += width + ISLAND_GAP;
    return { tree, corner };
  });
  return { trees, width: largest(rights) + MARGIN, height: bottom + MARGIN };
}

function positionIn(corner: Point, extent: Extent, direction: Direction): Point {
  const { x, y } = pointOf(extent, direction);
  return { x: corner.x + x, y: corner.y + y };
}

export function blocksOf({ content, style, grids, trees }: Arrangement, wanted: ReadonlySet<string>): Block[] {
  return trees.flatMap(({ tree, corner }) =>
    tree.slots.flatMap(({ branch, start, middle, size }) => {
      const parts = content.parts.get(branch.group);
      const grid = grids.get(branch.group);
      const position = positionIn(corner, { along: start, across: middle - size.across / 2 }, style.direction);
      return parts && grid ? [blockAt(position, parts, grid, wanted)] : [];
    }),
  );
}

export function wiresOf({ content, style, sizes, trees }: Arrangement): Wire[] {
  return trees.flatMap(({ tree, corner }) =>
    linesOf(tree.slots, sizes).map(({ bundle, points, middle }): Wire => {
      const place = (extent: Extent): Point => positionIn(corner, extent, style.direction);
      const label = around(place(middle), content.labels.get(bundle) ?? NOTHING);
      return { type: 'wire', bundle, points: points.map(place), ...label };
    }),
  );
}
