import { code, joinHostPort } from '../core';
import { compareProjects } from '../features';
import type { LinkChange, MeshDiff, NodeProblem, Opening, Rollout } from '../mesh';
import { gapLine } from './output/coverage';
import { graphPlace } from './places';
import { printableData } from './printable';
import { openFolder } from './project';
import { colours, print, printJson } from './terminal';
import { requireAllRead } from './unread';

export interface DiffOptions {
  readonly format: 'text' | 'markdown' | 'json';
}

type Section = readonly [title: string, lines: readonly string[]];

const NOTHING = 'This change does nothing to the mesh.';
const NOTHING_SEEN = 'No change to the mesh shows in what was examined.';

/** The worst first. `setOff` marks all text that comes from the files. */
function sectionsOf(changes: MeshDiff, setOff: (text: string) => string): Section[] {
  const labels = new Map(Object.entries(changes.labels));
  const node = (id: string): string => setOff(labels.get(id) ?? id);
  const problem = (each: NodeProblem): string => `${node(each.id)}: ${setOff(each.problem)}`;
  const link = ({ from, to, problem: why }: LinkChange): string =>
    `${node(from)} → ${node(to)}${why ? `: ${setOff(why)}` : ''}`;
  const opening = ({ from, host, port, protocol }: Opening): string =>
    `${node(from)} → ${setOff(joinHostPort(host, port))} (${protocol})`;
  const step = ({ id, action, reason }: Rollout): string =>
    `${node(id)}: ${action === 'none' ? '' : `${action}. `}${reason}`;
  const singlePoints = changes.newSinglePointsOfFailure.map(
    ({ id, cutsOff }) => `${node(id)} is the only way to ${cutsOff.map(node).join(', ')}`,
  );
  const sections: Section[] = [
    ['Nodes that will not start', changes.stoppedNodes.map(problem)],
    ['Nodes cut off', changes.cutOff.map(node)],
    ['Nodes whose jobs a firewall rule now stops', changes.blocked.map(node)],
    ['Links broken', changes.brokenLinks.map(link)],
    ['Nodes that may not start', changes.doubtfulNodes.map(problem)],
    ['Nodes that may be cut off', changes.atRisk.map(node)],
    ['Links that may not form', changes.doubtfulLinks.map(link)],
    ['New single points of failure', singlePoints],
    ['Nodes added', changes.addedNodes.map(node)],
    ['Nodes removed', changes.removedNodes.map(node)],
    ['Links added', changes.addedLinks.map(link)],
    ['Links removed', changes.removedLinks.map(link)],
    ['Links mended', changes.mendedLinks.map(link)],
    ['Ports to open', changes.portsToOpen.map(opening)],
    ['Ports no longer needed', changes.portsToClose.map(opening)],
    ['To roll it out', changes.rollout.map(step)],
  ];
  return sections.filter(([, lines]) => lines.length > 0);
}

const asMarkdown = ([title, lines]: Section): string =>
  [`### ${title}\n`, ...lines.map((line) => `- ${line}`)].join('\n');

const asText = ([title, lines]: Section): string =>
  [colours.bold(title), ...lines.map((line) => `  ${line}`)].join('\n');

export function diff(base: string, head: string, { format }: DiffOptions): number {
  const before = openFolder(base);
  const after = openFolder(head);
  const { changes, gaps } = compareProjects(before.workspace, after.workspace);
  requireAllRead([before, after]);
  if (format === 'json') {
    printJson({ ...changes, gaps: gaps.map((gap) => ({ ...graphPlace(gap), reason: gap.reason })) });
    return 0;
  }

  const setOff = format === 'markdown' ? code : (text: string): string => text;
  const render = format === 'markdown' ? asMarkdown : asText;
  const paragraphs = sectionsOf(printableData(changes), setOff).map(render);
  if (paragraphs.length === 0) paragraphs.push(gaps.length === 0 ? NOTHING : NOTHING_SEEN);
  if (gaps.length > 0) paragraphs.push(render(['Not examined', gaps.map(gapLine).map(setOff)]));
  print(paragraphs.join('\n\n'));
  return 0;
}
