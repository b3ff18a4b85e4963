import type { Span } from '../syntax';
import type { Effect } from './effect';
import type { Project } from './project';
import { effectOf, type Found, type RuleInfo } from './rule';
import type { Place } from './source';

/** What keeps a node from starting, or a listener or peer from carrying a link. */
export interface Obstacle extends Place {
  /** The rule that reports it. A part that could not be examined has none. */
  readonly rule?: RuleInfo;
  /** False where the files cannot tell, or where the finding is silenced: that makes it unknown, never harmless. */
  readonly isCertain: boolean;
}

export function obstacleOf(found: Found, project: Project): Obstacle {
  const { source, finding, rule } = found;
  const isCertain = effectOf(found)?.kind !== 'unknown' && !project.isSilenced(found);
  return { source, at: finding.at, rule, isCertain };
}

/** A certain obstacle says more than any doubt. */
export const worstOf = (obstacles: readonly (Obstacle | undefined)[]): Obstacle | undefined =>
  obstacles.find((obstacle) => obstacle?.isCertain) ?? obstacles.find((obstacle) => obstacle !== undefined);

/** The worst of the findings that have one of these effects on a subject. No subject stands for the whole document. */
export function obstacleTo(
  subject: Span | undefined,
  kinds: readonly Effect['kind'][],
  findings: readonly Found[],
  project: Project,
): Obstacle | undefined {
  const harmful = findings.filter((found) => {
    const effect = effectOf(found);
    return effect !== undefined && effect.subject === subject && kinds.includes(effect.kind);
  });
  return worstOf(harmful.map((found) => obstacleOf(found, project)));
}
