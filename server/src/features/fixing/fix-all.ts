import { gather, groupBy, isVendored, type Source } from '../../core';
import { span } from '../../syntax';
import type { Diagnostic, FileEdit, Workspace } from '../../workspace';
import { candidatesAmong, splitOverlapping, type Candidate } from './candidates';
import { budgetFor, sift, type Budget } from './sift';
import { restoreSnapshot, takeSnapshot, type Passed, type Snapshot } from './trial';

/** A later round takes the fixes that were in another's way. */
const MAX_ROUNDS = 10;

/** In a longer file, trying the fixes costs too much when its only purpose is to label them as safe. */
const MAX_TEXT_TO_TRY = 1_000_000;

export interface FixedFile {
  readonly original: Source;
  readonly text: string;
  /** How many findings were fixed. */
  readonly applied: number;
}

export const hasSafeFixes = (workspace: Workspace, path: string): boolean =>
  candidatesAmong(workspace.diagnostics(path)).length > 0;

function mayFix(workspace: Workspace, path: string): boolean {
  // Writing the text back would replace the bytes that are not UTF-8.
  return hasSafeFixes(workspace, path) && workspace.file(path)?.encoding !== 'invalid' && !isVendored(workspace, path);
}

/**
 * Applies the safe fixes of some files, as far as they pass their trial, and gives the files that changed.
 * The workspace is left holding their new text, as if it were unsaved.
 */
export function fixAll(workspace: Workspace, paths: readonly string[]): FixedFile[] {
  const fixable = paths.filter((path) => mayFix(workspace, path));
  if (fixable.length === 0) return [];
  const originals = fixable.flatMap((path) => workspace.file(path) ?? []);
  const budget = budgetFor(fixable.length);

  let snapshot = takeSnapshot(workspace, fixable);
  let applied: readonly Candidate[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const [trial] = passingTrials(workspace, snapshot, budget);
    if (!trial) break;
    snapshot = trial.result;
    applied = applied.concat(trial.applied);
  }
  restoreSnapshot(workspace, snapshot);

  const appliedByPath = groupBy(applied, ({ path }) => path);
  return originals.flatMap((original) => {
    const text = snapshot.files.get(original.path)?.text ?? original.text;
    if (text === original.text) return [];
    return [{ original, text, applied: appliedByPath.get(original.path)?.length ?? 0 }];
  });
}

/** Sifts a snapshot's fixes, in groups that do not overlap. */
function* passingTrials(workspace: Workspace, snapshot: Snapshot, budget: Budget): Generator<Passed> {
  const diagnostics = gather(snapshot.files.keys(), (path) => snapshot.diagnostics.get(path) ?? []);
  let untried = candidatesAmong(diagnostics);
  while (untried.length > 0 && budget.trials > 0) {
    const { ready, waiting } = splitOverlapping(untried);
    const trial = sift(workspace, snapshot, ready, budget);
    if (trial) yield trial;
    untried = waiting;
  }
}

/** The workspace's current findings, in which a fix is safe only if `fixAll` would apply it. No text changes. */
export function withTriedFixes(workspace: Workspace, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const candidates = candidatesAmong(diagnostics);
  const paths = [...new Set(candidates.map(({ path }) => path))].filter((path) => mayFix(workspace, path));
  const tooLong = new Set(paths.filter((path) => (workspace.file(path)?.text.length ?? 0) > MAX_TEXT_TO_TRY));
  const pathsToTry = paths.filter((path) => !tooLong.has(path));
  const passing = passingFixes(workspace, pathsToTry);

  const safeFixes = new Set(
    candidates.filter(({ path, fix }) => tooLong.has(path) || passing.has(fix)).map(({ fix }) => fix),
  );
  return diagnostics.map((diagnostic) => {
    const fixes = diagnostic.fixes.map((fix) => ({ ...fix, safe: safeFixes.has(fix) }));
    return { ...diagnostic, fixes };
  });
}

function passingFixes(workspace: Workspace, paths: readonly string[]): Set<Candidate['fix']> {
  if (paths.length === 0) return new Set();
  const snapshot = takeSnapshot(workspace, paths);
  const applied = gather(passingTrials(workspace, snapshot, budgetFor(paths.length)), (trial) => trial.applied);
  restoreSnapshot(workspace, snapshot);
  return new Set(applied.map(({ fix }) => fix));
}

/** Every safe fix of a file as one edit, from the first change to the last. The workspace stays as it was. */
export function fixAllEdit(workspace: Workspace, source: Source): FileEdit | undefined {
  const [fixed] = fixAll(workspace, [source.path]);
  if (!fixed) return undefined;
  workspace.setText(source.path, source.text);

  // The edit covers whole lines, so that it cannot split a CRLF or a surrogate pair.
  const before = source.text.split(/(?<=\n)/);
  const after = fixed.text.split(/(?<=\n)/);
  while (before.length > 0 && before.at(-1) === after.at(-1)) {
    before.pop();
    after.pop();
  }
  const firstChanged = before.findIndex((line, index) => line !== after[index]);
  const start = before.slice(0, firstChanged < 0 ? before.length : firstChanged).join('').length;
  return { source, at: span(start, before.join('').length), text: after.join('').slice(start) };
}
