import { applyEdits, gather, groupBy } from '../../core';
import { lineEnd, lineStart } from '../../syntax';
import type { Diagnostic, Workspace } from '../../workspace';
import { candidatesAmong, splitOverlapping, type Candidate } from './candidates';
import { countWhile, mapEdits, type EditMap } from './edit-map';
import { objections } from './findings';
import { sideEffects, treesOf, type DocumentTree } from './values';

/** How often a fix may bring another fixable finding to light. Fixes that undo each other would otherwise loop. */
const MAX_STEPS = 10;

/** The project at one moment. */
export interface Snapshot {
  /** The files that may be fixed. */
  readonly files: ReadonlyMap<string, { readonly text: string; readonly trees: readonly DocumentTree[] }>;
  /** The findings of every file, since a fix in one can break another. */
  readonly diagnostics: ReadonlyMap<string, readonly Diagnostic[]>;
}

export interface Passed {
  readonly passed: true;
  readonly result: Snapshot;
  /** The fixes that were tried, and those that they brought to light. */
  readonly applied: readonly Candidate[];
}

interface Failed {
  readonly passed: false;
  /** For each thing that went wrong, the tried fixes nearest to it. They are only the likeliest causes. */
  readonly suspects: readonly (readonly Candidate[])[];
}

export function takeSnapshot(workspace: Workspace, paths: Iterable<string>): Snapshot {
  const stateOf = (path: string) => ({ text: workspace.file(path)?.text ?? '', trees: treesOf(workspace, path) });
  return {
    files: new Map([...paths].map((path) => [path, stateOf(path)])),
    diagnostics: new Map(workspace.recognised().map((path) => [path, workspace.diagnostics(path)])),
  };
}

export function restoreSnapshot(workspace: Workspace, { files }: Snapshot): void {
  for (const [path, { text }] of files) workspace.setText(path, text);
}

/**
 * Applies fixes that do not overlap, and checks again. They pass if their findings are gone, no error or warning has
 * come that safe fixes do not end in turn, and no other value has changed. The workspace is left holding the attempt.
 */
export function tryFixes(workspace: Workspace, start: Snapshot, tried: readonly Candidate[]): Passed | Failed {
  // A follow-up fix is blamed on the tried fixes that brought its finding to light.
  const origins = new Map(tried.map((candidate) => [candidate, [candidate]]));
  const originsOf = (near: readonly Candidate[]): Candidate[] => [
    ...new Set(gather(near, (candidate) => origins.get(candidate) ?? [])),
  ];
  let applied: readonly Candidate[] = [];
  let step: Step = { snapshot: start, fixes: tried, unsettled: new Set(tried.map(({ diagnostic }) => diagnostic)) };

  for (let count = 0; count < MAX_STEPS; count++) {
    const { result, changedValues, newFindings } = takeStep(workspace, step);
    applied = applied.concat(step.fixes);
    if (changedValues.length > 0) return { passed: false, suspects: changedValues.map(originsOf) };
    if (newFindings.size === 0) return { passed: true, result, applied };

    const followUps = candidatesAmong([...newFindings.keys()]).filter(({ path }) => start.files.has(path));
    const fixable = new Set(followUps.map(({ diagnostic }) => diagnostic));
    const lasting = [...newFindings].filter(([diagnostic]) => !fixable.has(diagnostic));
    if (lasting.length > 0) return { passed: false, suspects: lasting.map(([, near]) => originsOf(near)) };

    for (const followUp of followUps) origins.set(followUp, originsOf(newFindings.get(followUp.diagnostic) ?? []));
    step = { snapshot: result, fixes: splitOverlapping(followUps).ready, unsettled: fixable };
  }
  return { passed: false, suspects: step.fixes.map((fix) => originsOf([fix])) };
}

interface Step {
  readonly snapshot: Snapshot;
  readonly fixes: readonly Candidate[];
  /** The findings that must go. */
  readonly unsettled: ReadonlySet<Diagnostic>;
}

/** What a step did. Each fault comes with the step's fixes that are nearest to it. */
interface Outcome {
  readonly result: Snapshot;
  readonly changedValues: readonly (readonly Candidate[])[];
  readonly newFindings: ReadonlyMap<Diagnostic, readonly Candidate[]>;
}

function takeStep(workspace: Workspace, { snapshot, fixes, unsettled }: Step): Outcome {
  const fixesByPath = groupBy(fixes, ({ path }) => path);
  const editsIn = (path: string) => gather(fixesByPath.get(path) ?? [], ({ fix }) => fix.edits);
  for (const [path, { text }] of snapshot.files) workspace.setText(path, applyEdits(text, editsIn(path)));
  const result = takeSnapshot(workspace, snapshot.files.keys());

  const changedValues: (readonly Candidate[])[] = [];
  const newFindings = new Map<Diagnostic, readonly Candidate[]>();
  for (const path of new Set([...fixesByPath.keys(), ...result.diagnostics.keys()])) {
    const before = snapshot.diagnostics.get(path) ?? [];
    const after = result.diagnostics.get(path) ?? [];
    if (after === before) continue;
    const edits = mapEdits(editsIn(path));
    const nearest = nearestFixes(snapshot.files.get(path)?.text ?? '', fixesByPath.get(path) ?? []);

    const known = before.filter((diagnostic) => !unsettled.has(diagnostic));
    const fixed = before.filter((diagnostic) => unsettled.has(diagnostic));
    for (const diagnostic of objections(known, fixed, after, edits)) {
      newFindings.set(diagnostic, nearest(edits.newMark(diagnostic.at.start)));
    }
    if (!fixesByPath.has(path)) continue;
    for (const offset of changedValuesIn(path, snapshot, result, edits)) changedValues.push(nearest(offset));
  }
  return { result, changedValues, newFindings };
}

function changedValuesIn(path: string, before: Snapshot, after: Snapshot, edits: EditMap): number[] {
  return sideEffects(before.files.get(path)?.trees ?? [], after.files.get(path)?.trees ?? [], edits);
}

/** Finds the fixes on the last line that has any, at or above an offset. Above them all, it gives the first. */
function nearestFixes(text: string, fixes: readonly Candidate[]): (offset: number) => readonly Candidate[] {
  const lines: { end: number; start: number; fixes: Candidate[] }[] = [];
  for (const candidate of fixes.toSorted((a, b) => a.diagnostic.at.start - b.diagnostic.at.start)) {
    const { start } = candidate.diagnostic.at;
    const last = lines.at(-1);
    if (last && start <= last.end) last.fixes.push(candidate);
    else lines.push({ start: lineStart(text, start), end: lineEnd(text, start), fixes: [candidate] });
  }
  return (offset) => {
    const above = countWhile(lines, ({ start }) => start <= offset);
    return lines[Math.max(0, above - 1)]?.fixes ?? [];
  };
}
