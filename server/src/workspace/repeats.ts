import { fileOf, groupBy, type Found, type Project } from '../core';
import { levelOf } from './silencing';

const MOST_LINKED = 5;

/** Folds the hints of one file that share a cause into the first. A rule that the user made louder is left as it is. */
export function withoutRepeats(project: Project, all: readonly Found[]): Found[] {
  const keyOf = (found: Found): Found | string => {
    const { rule, source, finding } = found;
    if (finding.cause === undefined) return found;
    const severity = levelOf(project, fileOf({ source, at: finding.at }), rule) ?? finding.severity ?? rule.severity;
    return severity === 'hint' ? `${rule.id} ${finding.cause}` : found;
  };
  return [...groupBy(all, keyOf).values()].flatMap(folded);
}

function folded(repeats: readonly Found[]): Found[] {
  const [first, ...others] = repeats.toSorted((a, b) => a.finding.at.start - b.finding.at.start);
  if (!first || others.length === 0) return [...repeats];
  const links = others.slice(0, MOST_LINKED).map(({ source, finding: { at, message } }) => ({ source, at, message }));
  const finding = {
    ...first.finding,
    message: `${first.finding.message} This file has ${others.length} more like it.`,
    related: [...(first.finding.related ?? []), ...links],
  };
  return [{ ...first, finding, hasRepeats: true }];
}
