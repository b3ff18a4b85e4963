import { gather } from '../../core';
import type { Diagnostic, FileFix } from '../../workspace';

/** A finding, with the fix that may be applied unasked. */
export interface Candidate {
  readonly path: string;
  readonly diagnostic: Diagnostic;
  readonly fix: FileFix;
}

/** The first safe fix of each finding that only edits the finding's own file. */
export function candidatesAmong(diagnostics: readonly Diagnostic[]): Candidate[] {
  return gather(diagnostics, (diagnostic) => {
    const { path } = diagnostic.source;
    const keepsToFile = ({ rename, create, edits }: FileFix): boolean =>
      !rename && !create && edits.every(({ source }) => source.path === path);
    const fix = diagnostic.fixes.find((each) => each.safe && keepsToFile(each));
    return fix ? [{ path, diagnostic, fix }] : [];
  });
}

/** Divides the fixes into some that can be applied together, and the rest, which overlap those and must wait. */
export function splitOverlapping(candidates: readonly Candidate[]): { ready: Candidate[]; waiting: Candidate[] } {
  const edits = gather(candidates, (candidate) => candidate.fix.edits.map(({ at }) => ({ candidate, at })));
  edits.sort((a, b) => a.at.start - b.at.start);

  const waiting = new Set<Candidate>();
  const lastInFile = new Map<string, (typeof edits)[number]>();
  for (const edit of edits) {
    const { candidate, at } = edit;
    if (waiting.has(candidate)) continue;
    const last = lastInFile.get(candidate.path);
    const collides = last && last.candidate !== candidate && !waiting.has(last.candidate) && at.start <= last.at.end;
    if (collides) waiting.add(candidate);
    else lastInFile.set(candidate.path, edit);
  }
  return {
    ready: candidates.filter((candidate) => !waiting.has(candidate)),
    waiting: candidates.filter((candidate) => waiting.has(candidate)),
  };
}
