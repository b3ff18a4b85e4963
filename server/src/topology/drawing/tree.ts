import type { Extent } from './geometry';
import type { Bundle, Group } from './groups';
import type { Branch, Island } from './islands';
import { largest, sum } from './lists';

/** The room between ranks, and between the blocks of one rank. */
export type Gaps = Extent;

/** After its label, a line has this much room to bend towards its block, and for its arrowhead. */
export const APPROACH = 14;
const BARE_LANE = 6;

export interface Sizes {
  readonly ofGroup: (group: Group) => Extent;
  readonly ofLabel: (bundle: Bundle) => Extent;
  readonly gaps: Gaps;
  /** A parent is centred on its children, but no farther than this from their start, so that it stays in view. */
  readonly reach: number;
}

/** Where a branch's block is. Its labels lie between the start of its rank and the block. */
export interface Slot {
  readonly branch: Branch;
  readonly rankStart: number;
  readonly rankEnd: number;
  readonly start: number;
  readonly size: Extent;
  /** The middle of the block, across the direction. */
  readonly middle: number;
}

export interface Tree extends Extent {
  readonly slots: readonly Slot[];
}

/** Each line that arrives at a block has a lane of its own, so that no two labels can meet. */
export function laneOf(bundle: Bundle, sizes: Sizes): Extent {
  if (bundle.label.length === 0) return { along: 0, across: BARE_LANE };
  const label = sizes.ofLabel(bundle);
  return { along: label.along + APPROACH, across: label.across };
}

/** Gives each branch a band of its own, as wide as all that is behind it. Nothing can then overlap. */
export function placeTree({ ranks }: Island, sizes: Sizes): Tree {
  const { gaps, reach } = sizes;
  const branches = ranks.flat();
  const needs = new Map(branches.map((branch) => [branch, needOf(branch, sizes)]));
  const need = (branch: Branch): Extent => needs.get(branch) ?? { along: 0, across: 0 };

  const bands = new Map<Branch, number>();
  const bandOf = (branch: Branch): number => bands.get(branch) ?? 0;
  const spanOf = (some: readonly Branch[]): number => sum(some.map(bandOf)) + (some.length - 1) * gaps.across;
  for (const branch of branches.toReversed()) bands.set(branch, Math.max(need(branch).across, spanOf(branch.children)));

  const bandStarts = new Map<Branch, number>();
  const slots: Slot[] = [];
  // Only a link from the root to itself arrives at the root.
  let rankStart = branches[0]?.inward.length ? gaps.along : 0;
  for (const rank of ranks) {
    const rankEnd = rankStart + largest(rank.map((branch) => need(branch).along));
    for (const branch of rank) {
      const bandStart = bandStarts.get(branch) ?? 0;
      const size = sizes.ofGroup(branch.group);
      const offset = Math.min(bandOf(branch) / 2, Math.max(reach, need(branch).across / 2));
      const start = rankStart + need(branch).along - size.along;
      slots.push({ branch, rankStart, rankEnd, start, size, middle: bandStart + offset });

      let next = bandStart + (bandOf(branch) - spanOf(branch.children)) / 2;
      for (const child of branch.children) {
        bandStarts.set(child, next);
        next += bandOf(child) + gaps.across;
      }
    }
    rankStart = rankEnd + gaps.along;
  }
  return { slots, along: rankStart - gaps.along, across: largest([...bands.values()]) };
}

/** The room for a block and the labels before it. */
function needOf({ group, inward }: Branch, sizes: Sizes): Extent {
  const block = sizes.ofGroup(group);
  const lanes = inward.map((bundle) => laneOf(bundle, sizes));
  const lead = largest(lanes.map(({ along }) => along));
  if (lead === 0) return block;
  return { along: lead + block.along, across: Math.max(block.across, sum(lanes.map(({ across }) => across))) };
}
