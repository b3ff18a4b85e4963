import { lineReference, type Obstacle } from '../core';
import type { Link, MeshNode } from './model';

/** An obstacle's own message may quote a value, so only its place and rule are given. */
export function obstacleReference(root: string, obstacle: Obstacle): string {
  const place = lineReference(root, obstacle);
  if (!obstacle.rule) return `${place} is not fully known`;
  return `${obstacle.rule.id} at ${place}${obstacle.isCertain ? '' : ' is silenced or in doubt'}`;
}

/** Why a node does not start, or may not. */
export function nodeProblem(root: string, { name, obstacle }: MeshNode): string | undefined {
  if (!obstacle) return undefined;
  return `${name} ${obstacle.isCertain ? 'does not start' : 'may not start'}: ${obstacleReference(root, obstacle)}.`;
}

/** Why a listener or a peer carries no link, or may not. */
export function endProblem(
  root: string,
  end: 'peer' | 'listener' | 'CA file',
  obstacle: Obstacle | undefined,
): string | undefined {
  if (!obstacle) return undefined;
  return `The ${end} ${obstacle.isCertain ? 'cannot' : 'may not'} work: ${obstacleReference(root, obstacle)}.`;
}

/** Why a link does not form, or may not. What is certain comes first. */
export function linkProblem(
  root: string,
  { from, to, peer, listener, fault, findings, trustObstacle }: Link,
): string | undefined {
  const obstacles = [
    { obstacle: from.obstacle, text: () => nodeProblem(root, from) },
    { obstacle: to.obstacle, text: () => nodeProblem(root, to) },
    { obstacle: peer.obstacle, text: () => endProblem(root, 'peer', peer.obstacle) },
    { obstacle: listener?.obstacle, text: () => endProblem(root, 'listener', listener?.obstacle) },
    { obstacle: trustObstacle, text: () => endProblem(root, 'CA file', trustObstacle) },
  ];
  const certain = obstacles.find(({ obstacle }) => obstacle?.isCertain);
  if (certain) return certain.text();
  if (fault) return fault.finding.message;
  const [silenced] = findings;
  if (!silenced) return obstacles.find(({ obstacle }) => obstacle)?.text();
  const { rule, source, finding } = silenced;
  return `It may not form: ${obstacleReference(root, { rule, source, at: finding.at, isCertain: false })}.`;
}
