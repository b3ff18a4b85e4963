import { crash, crashFinding, sameItems, type Found, type Project } from '../core';

/** A result, or else what went wrong. One file's crash must not spread, and must not be lost either. */
export interface Attempt<T> {
  readonly items: readonly T[];
  readonly crash?: Found | undefined;
}

/** `what` completes "Meshwright failed while". */
export function attempt<T>(project: Project, path: string, what: string, compute: () => readonly T[]): Attempt<T> {
  try {
    return { items: compute() };
  } catch (error) {
    const source = project.file(path) ?? { path, text: '', encoding: 'utf-8' };
    return { items: [], crash: { rule: crash, source, finding: crashFinding(what, error) } };
  }
}

export const crashesOf = (attempts: readonly Attempt<unknown>[]): Found[] =>
  attempts.flatMap((each) => each.crash ?? []);

export const sameAttempt = <T>(a: Attempt<T>, b: Attempt<T>): boolean =>
  a.crash === b.crash && sameItems(a.items, b.items);
