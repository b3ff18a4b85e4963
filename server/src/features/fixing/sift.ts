import type { Workspace } from '../../workspace';
import type { Candidate } from './candidates';
import { tryFixes, type Passed, type Snapshot } from './trial';

/** Each trial checks the project again, so their number is bounded. Fixes that are untried by then are left. */
export interface Budget {
  trials: number;
}

export const budgetFor = (files: number): Budget => ({ trials: 100 + 4 * files });

/** Up to this many suspects are each given a trial of their own. */
const FEW = 16;

/**
 * The trial of as many of the fixes as pass together. All are tried at once, which is nearly always enough. A group
 * that fails is split, so that a bad fix does not hold back the good ones.
 */
export function sift(
  workspace: Workspace,
  start: Snapshot,
  candidates: readonly Candidate[],
  budget: Budget,
): Passed | undefined {
  let kept: readonly Candidate[] = [];
  let best: Passed | undefined;
  const groups = [candidates];
  while (budget.trials > 0) {
    const group = groups.pop();
    if (!group) break;
    budget.trials--;
    const tried = kept.concat(group);
    const trial = tryFixes(workspace, start, tried);
    if (trial.passed) {
      kept = tried;
      best = trial;
    } else {
      groups.push(...split(group, trial.suspects).reverse());
    }
  }
  return best;
}

/** The parts of a failed group that deserve another trial, the most promising first. */
function split(group: readonly Candidate[], suspects: readonly (readonly Candidate[])[]): Candidate[][] {
  if (group.length === 1) return [];

  const suspected = new Set([...new Set(suspects)].flat());
  const others = group.filter((candidate) => !suspected.has(candidate));
  if (others.length > 0 && others.length < group.length) {
    return [others, group.filter((candidate) => suspected.has(candidate))];
  }

  const members = new Set(group);
  const isOneFixToBlame = (near: readonly Candidate[]): boolean => near.filter((each) => members.has(each)).length < 2;
  const eachHasItsOwnFault = others.length === 0 && suspects.every(isOneFixToBlame);
  if (eachHasItsOwnFault && group.length > FEW) return [];

  // Taking every other fix separates those that share a line.
  return [group.filter((_, index) => index % 2 === 0), group.filter((_, index) => index % 2 === 1)];
}
