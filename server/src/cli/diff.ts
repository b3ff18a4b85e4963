import { code, joinHostPort } from '../core';
import { compareMeshes, type LinkChange, type MeshDiff, type Opening } from '../mesh';
import { printableData } from './printable';
import { openFolder } from './project';
import { colours, print, printJson } from './terminal';
import { requireAllRead } from './unread';

export interface DiffOptions {
  readonly format: 'text' | 'markdown' | 'json';
}

const NOTHING = 'This change does nothing to the mesh.';

/** The worst first. `name` sets off all that comes from the files. */
function sectionsOf(change: MeshDiff, name: (text: string) => string): [string, string[]][] {
  const link = ({ from, to, problem }: LinkChange): string =>
    `${name(from)} → ${name(to)}${problem ? `: ${name(problem)}` : ''}`;
  const opening = ({ from, host, port, protocol }: Opening): string =>
    `${name(from)} → ${name(joinHostPort(host, port))} (${protocol})`;
  const sections: [string, string[]][] = [
    ['Nodes cut off', change.cutOff.map(name)],
    ['Links broken', change.brokenLinks.map(link)],
    [
      'New single points of failure',
      change.newSinglePointsOfFailure.map(
        ({ id, cutsOff }) => `${name(id)} is the only way to ${cutsOff.map(name).join(', ')}`,
      ),
    ],
    ['Nodes added', change.addedNodes.map(name)],
    ['Nodes removed', change.removedNodes.map(name)],
    ['Links added', change.addedLinks.map(link)],
    ['Links removed', change.removedLinks.map(link)],
    ['Links mended', change.mendedLinks.map(link)],
    ['Ports to open', change.portsToOpen.map(opening)],
    ['Ports no longer needed', change.portsToClose.map(opening)],
    [
      'To roll it out',
      change.rollout.map(({ id, action, reason }) => `${name(id)}: ${action === 'none' ? '' : `${action}. `}${reason}`),
    ],
  ];
  return sections.filter(([, lines]) => lines.length > 0);
}

export function diff(base: string, head: string, { format }: DiffOptions): number {
  const before = openFolder(base);
  const after = openFolder(head);
  const change = compareMeshes(before.workspace, after.workspace);
  requireAllRead([before, after]);
  const shown = printableData(change);
  const sections =
    format === 'markdown'
      ? sectionsOf(shown, code).map(([title, lines]) => [`### ${title}\n`, ...lines.map((line) => `- ${line}`)])
      : sectionsOf(shown, (text) => text).map(([title, lines]) => [
          colours.bold(title),
          ...lines.map((line) => `  ${line}`),
        ]);
  if (format === 'json') printJson(change);
  else print(sections.map((lines) => lines.join('\n')).join('\n\n') || NOTHING);
  return 0;
}
