import type { Extent } from './geometry';
import type { Bundle } from './groups';
import { groupBy, mean, sum } from './lists';
import { APPROACH, laneOf, type Sizes, type Slot } from './tree';

/** The way of a bundle's line, from the end that dials. */
export interface Line {
  readonly bundle: Bundle;
  /** A start, and then two control points and an end for each cubic curve. */
  readonly points: readonly Extent[];
  /** The middle of its label, or where one would be. */
  readonly middle: Extent;
}

/** A line leaves and arrives straight, so that its arrowhead stands square on the block. */
const STUB = 7;
const PORT_SPACING = 9;

/** Where a line meets a block on the side of the root, after it has run along its lane. */
interface Arrival {
  readonly slot: Slot;
  readonly bundle: Bundle;
  readonly lane: number;
  readonly port: number;
}

/** Lines bend only in the gaps between ranks, so none passes through a block. */
export function linesOf(slots: readonly Slot[], sizes: Sizes): Line[] {
  const slotOf = new Map(slots.map((slot) => [slot.branch.group, slot]));
  const farEnd = (bundle: Bundle, near: Slot): Slot =>
    slotOf.get(bundle.from === near.branch.group ? bundle.to : bundle.from) ?? near;
  const arrivals = slots.flatMap((slot) => arrivalsAt(slot, (bundle) => farEnd(bundle, slot).middle, sizes));

  const lines: Line[] = [];
  const fromRankBefore: Arrival[] = [];
  for (const [first, second] of groupBy(arrivals, ({ bundle }) => bundle).values()) {
    if (first && second) lines.push(lineWithinRank(first, second, sizes));
    else if (first) fromRankBefore.push(first);
  }
  for (const [parent, own] of groupBy(fromRankBefore, ({ bundle, slot }) => farEnd(bundle, slot))) {
    for (const line of linesFrom(parent, own)) lines.push(line);
  }
  return lines;
}

function arrivalsAt(slot: Slot, sideOf: (bundle: Bundle) => number, sizes: Sizes): Arrival[] {
  const bundles = slot.branch.inward.toSorted((a, b) => sideOf(a) - sideOf(b));
  const hasLabels = bundles.some(({ label }) => label.length > 0);
  const widths = bundles.map((bundle) => laneOf(bundle, sizes).across);
  let laneStart = slot.middle - sum(widths) / 2;
  return bundles.map((bundle, index) => {
    const width = widths[index] ?? 0;
    const port = portAt(slot, index, bundles.length);
    const lane = hasLabels ? laneStart + width / 2 : port;
    laneStart += width;
    return { slot, bundle, lane, port };
  });
}

function portAt({ middle, size }: Slot, index: number, count: number): number {
  const spacing = Math.min(PORT_SPACING, (size.across * 0.7) / count);
  return middle + (index - (count - 1) / 2) * spacing;
}

/** Lines that look alike share a port. The others keep apart, or one's arrowhead would seem to be another's. */
function linesFrom(parent: Slot, arrivals: readonly Arrival[]): Line[] {
  const dials = ({ bundle }: Arrival): boolean => bundle.from === parent.branch.group;
  const sideOf = (some: readonly Arrival[]): number => mean(some.map(({ lane }) => lane));
  const alike = groupBy(arrivals, (arrival) => `${String(dials(arrival))} ${arrival.bundle.style}`);
  const ports = [...alike.values()].sort((a, b) => sideOf(a) - sideOf(b));
  return ports.flatMap((own, index) =>
    own.map((arrival) => {
      const across = portAt(parent, index, ports.length);
      const departure = [
        { along: parent.start + parent.size.along, across },
        { along: parent.rankEnd + STUB, across },
      ];
      const points = curveThrough([...departure, ...wayIn(arrival)]);
      return { bundle: arrival.bundle, points: dials(arrival) ? points : points.reverse(), middle: middleOf(arrival) };
    }),
  );
}

/** It leaves one block towards the root, turns in the gap, and comes back to the other. */
function lineWithinRank(first: Arrival, second: Arrival, { gaps }: Sizes): Line {
  const firstDials = first.bundle.from === first.slot.branch.group;
  const from = firstDials ? first : second;
  const to = firstDials ? second : first;
  const along = from.slot.rankStart - gaps.along * 0.8;
  const turn = [
    { along, across: from.lane },
    { along, across: to.lane },
  ];
  const points = [...curveThrough(wayIn(from)).reverse(), ...turn, ...curveThrough(wayIn(to))];
  return { bundle: to.bundle, points, middle: middleOf(to) };
}

function wayIn({ slot, lane, port }: Arrival): Extent[] {
  const block = { along: slot.start, across: port };
  const entry = { along: slot.rankStart - STUB, across: lane };
  if (slot.start === slot.rankStart) return [entry, block];
  return [entry, { along: slot.start - APPROACH, across: lane }, { along: slot.start - STUB / 2, across: port }, block];
}

function middleOf({ slot, lane }: Arrival): Extent {
  return { along: (slot.rankStart + slot.start - APPROACH) / 2, across: lane };
}

/** The curve runs in the direction of the drawing at each of the points. */
function curveThrough(points: readonly Extent[]): Extent[] {
  return points.flatMap((point, index) => {
    const previous = points[index - 1];
    if (!previous) return [point];
    const along = (previous.along + point.along) / 2;
    return [{ along, across: previous.across }, { along, across: point.across }, point];
  });
}
