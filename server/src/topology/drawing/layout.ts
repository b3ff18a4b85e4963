import { withoutDomain } from '../domain';
import type { Picture } from '../picture';
import { arrange, blocksOf, wiresOf, type Arrangement, type Content, type Style, type Wire } from './arrangement';
import { partsOf, type Block } from './blocks';
import { scaleToFit } from './first-view';
import { foldLeaves } from './fold';
import type { Direction, Size } from './geometry';
import { grouped, type Folded } from './groups';
import { islandsOf } from './islands';
import { largest, sortedByName } from './lists';
import { estimateWidth, sizeOfLines, type Measure } from './text';
import type { Gaps } from './tree';
import { commonOf, shortened, type Common } from './wording';

export interface Layout extends Size {
  readonly direction: Direction;
  readonly blocks: readonly Block[];
  readonly wires: readonly Wire[];
  readonly common: Common;
}

/** The panel that a drawing is for, and what its user has asked to see. */
export interface View {
  readonly frame: Size;
  readonly measure: Measure;
  /** The keys of the nodes that the user has unfolded. Their boxes show every member. */
  readonly opened: ReadonlySet<string>;
  /** The keys of the nodes that were selected or found. They are drawn in the place of others. */
  readonly wanted: ReadonlySet<string>;
}

const LONGEST_NAME = 26;
const PAGE: Size = { width: 1400, height: 1000 };
const NONE: ReadonlySet<string> = new Set();
const ROW_LIMITS = [32, 24, 20, 16, 12, 10, 8, 6, 5, 4, 3, 2, 1];

/** From tight to roomy. */
const GAPS: Record<Direction, readonly Gaps[]> = {
  right: [
    { along: 34, across: 8 },
    { along: 48, across: 14 },
    { along: 72, across: 24 },
  ],
  down: [
    { along: 30, across: 10 },
    { along: 44, across: 16 },
    { along: 60, across: 24 },
  ],
};

/** Every node under its whole name, in about the shape of a page. */
export function layOutAll(picture: Picture): Layout {
  const common = commonOf(picture);
  const view = { frame: PAGE, measure: estimateWidth, opened: NONE, wanted: NONE };
  const content = contentOf(unfolded(picture, common, Infinity), common, view);
  // Islands and grids take the width that they are given, so a large mesh needs a large page.
  const growth = Math.max(1, Math.sqrt(picture.nodes.length / 300));
  const frame = { width: PAGE.width * growth, height: PAGE.height * growth };
  const roomy = stylesFor(frame, [Infinity]).filter(({ direction, gaps }) => gaps === GAPS[direction].at(-1));
  const arrangements = roomy.map((style) => arrange(content, style, { ...frame, height: Infinity }));
  return finish(
    best(arrangements, (each) => [scaleToFit(each, frame), -each.width * each.height]),
    common,
    NONE,
  );
}

/**
 * Draws as many nodes by name as fit into a frame at full size, in whichever direction suits it. A node at fault is
 * never folded, so a drawing may be larger than its frame all the same. Its faults then come first.
 */
export function layOutToFit(picture: Picture, view: View): Layout {
  const { frame, wanted } = view;
  const common = commonOf(picture);
  const stages = foldingStages(unfolded(picture, common, LONGEST_NAME), common, view);
  const fitting: Arrangement[] = [];
  for (const stage of stages) {
    const hasNothingToGain = fitting.some(({ shown }) => shown >= stage.nodes.length);
    if (hasNothingToGain) break;
    const content = contentOf(stage, common, view);
    if (!mayFit(content, frame)) continue;
    fitting.push(...arrangementsOf(content, frame).filter((each) => scaleToFit(each, frame) >= 1));
  }
  if (fitting.length > 0)
    return finish(
      best(fitting, (each) => meritsOf(each, frame)),
      common,
      wanted,
    );

  const smallest = stages.slice(-1).map((stage) => contentOf(stage, common, view, true));
  const overflowing = smallest.flatMap((content) => arrangementsOf(content, frame));
  return finish(
    best(overflowing, (each) => [-overflowOf(each, frame), each.shown]),
    common,
    wanted,
  );
}

/** Of two that fit, the better one names more nodes, or else has more room between them, or else fills the frame. */
function meritsOf(arrangement: Arrangement, frame: Size): number[] {
  const { shown, style, width, height } = arrangement;
  return [shown, GAPS[style.direction].indexOf(style.gaps), scaleToFit(arrangement, frame), -width * height];
}

/** To pan sideways is worse than to pan down. */
function overflowOf({ width, height }: Size, frame: Size): number {
  return Math.max(1, width / frame.width) ** 3 * Math.max(1, height / frame.height);
}

/** The arrangement with the highest first merit. Each later merit breaks a tie. */
function best(arrangements: readonly Arrangement[], merits: (arrangement: Arrangement) => number[]): Arrangement {
  return arrangements.reduce((leader, rival) => {
    const toBeat = merits(leader);
    const leads = merits(rival).map((merit, index) => merit - (toBeat[index] ?? 0));
    return (leads.find((lead) => lead !== 0) ?? 0) > 0 ? rival : leader;
  });
}

function unfolded({ nodes, edges }: Picture, { domain }: Common, longestName: number): Folded {
  const members = sortedByName(nodes, ({ title }) => title).map((node, order) => {
    const label = shortened(withoutDomain(node.title, domain), longestName);
    return { ...node, label, order, behind: [] };
  });
  return { nodes: members, edges };
}

/** A very long chain folds by one node at each stage, and is not worth following to its end. */
const MOST_STAGES = 40;

/** The picture with ever more of its leaves folded into their hops. */
function foldingStages(whole: Folded, common: Common, { opened, wanted }: View): Folded[] {
  const kept = new Set([...opened, ...wanted]);
  const stages: Folded[] = [];
  let stage: Folded | undefined = whole;
  while (stage && stages.length < MOST_STAGES) {
    stages.push(stage);
    stage = foldLeaves(stage, islandsOf(grouped(stage, common)), kept);
  }
  return stages;
}

function contentOf(picture: Folded, common: Common, view: View, faultsFirst = false): Content {
  const { groups, bundles } = grouped(picture, common);
  const labelled = bundles.filter(({ label }) => label.length > 0);
  const labels = labelled.map((bundle) => {
    const { width, height } = sizeOfLines(bundle.label, bundle.isFault ? 'strong' : 'small', view.measure);
    return [bundle, { width: width + 6, height: height + 2 }] as const;
  });
  return {
    islands: islandsOf({ groups, bundles }, faultsFirst),
    parts: new Map(groups.map((group) => [group, partsOf(group, view.opened, view.measure)])),
    labels: new Map(labels),
  };
}

/** No block, with the room around it, takes fewer square pixels than this. */
const SMALLEST_BLOCK = 3000;

const mayFit = ({ parts }: Content, { width, height }: Size): boolean => parts.size * SMALLEST_BLOCK <= width * height;

function arrangementsOf(content: Content, frame: Size): Arrangement[] {
  const foldable = [...content.parts.values()].filter(({ mayFold }) => mayFold);
  const mostMembers = largest(foldable.map(({ group }) => group.members.length));
  const rowLimits = mayFit(content, frame) ? [Infinity, ...ROW_LIMITS.filter((rows) => rows < mostMembers)] : [2];
  return stylesFor(frame, rowLimits).map((style) => arrange(content, style, frame));
}

function stylesFor(frame: Size, rowLimits: readonly number[]): Style[] {
  const widths = [0];
  for (let width = frame.width - 30; width > 120; width *= 0.85) widths.push(width);
  const limits = widths.flatMap((width) => rowLimits.map((rows) => ({ width, rows })));
  const directions: Direction[] = frame.width >= frame.height ? ['right', 'down'] : ['down', 'right'];
  return directions.flatMap((direction) =>
    GAPS[direction].flatMap((gaps) => limits.map((limit) => ({ direction, gaps, limit }))),
  );
}

function finish(arrangement: Arrangement, common: Common, wanted: ReadonlySet<string>): Layout {
  const { width, height, style } = arrangement;
  const blocks = blocksOf(arrangement, wanted);
  return { width, height, direction: style.direction, blocks, wires: wiresOf(arrangement), common };
}
