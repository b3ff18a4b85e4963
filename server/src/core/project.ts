import type { Pairing } from '../protocol';
import type { Exports, Topic } from './exports';
import type { Document } from './format';
import type { Settings } from './settings';
import type { Source } from './source';

export interface DirectoryEntry {
  readonly name: string;
  readonly isDirectory: boolean;
  /** Searches do not descend through links, which may loop. */
  readonly isLink: boolean;
}

/** A computation over the project, cached by key until something that it asked for changes. */
export interface Query<Result> {
  compute(project: Project, key: string): Result;
  /** Keeps the previous result where the new one means the same, so that nothing behind it is rechecked. */
  same?(previous: NoInfer<Result>, next: NoInfer<Result>): boolean;
}

export const defineQuery = <Result>(query: Query<Result>): Query<Result> => query;

/** All that a rule may know beyond its own file. Each question is recorded as a dependency, misses too. */
export interface Project {
  readonly root: string;
  /** Nothing for a file that is missing, unreadable, a private key or outside the project. */
  file(path: string): Source | undefined;
  /** A folder's entries in the order of their names, ignored ones too. Nothing if it is no folder. */
  list(path: string): readonly DirectoryEntry[] | undefined;
  /** The indexed files: those that are not ignored, and those that are open. */
  paths(): readonly string[];
  /** Those of them that some format reads. */
  recognised(): readonly string[];
  /** What a file was recognised as, with the documents embedded in it. */
  documents(path: string): readonly Document[];
  /** What all indexed documents export under a topic. */
  all<T extends Topic>(topic: T): readonly Exports[T][];
  settings(path: string): Settings;
  /** What live servers said, for the folders that the user paired with one. */
  pairings(): readonly Pairing[];
  ask<Result>(query: Query<Result>, key?: string): Result;
}

export function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

export function sameSet<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): boolean {
  return a.size === b.size && [...a].every((item) => b.has(item));
}

/** For small results made of plain data. */
export const sameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The groups of two or more items with one key. Items with no key are left out. */
export function sharing<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[][] {
  const firsts = new Map<unknown, T>();
  const groups = new Map<T, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, item);
    else if (groups.has(first)) groups.get(first)?.push(item);
    else groups.set(first, [first, item]);
  }
  return [...groups.values()];
}

/** `flatMap` for long lists: V8's own takes several times as long. */
export function gather<T, U>(items: Iterable<T>, partsOf: (item: T) => Iterable<U>): U[] {
  const all: U[] = [];
  for (const item of items) for (const part of partsOf(item)) all.push(part);
  return all;
}

const sourcesByKind: Query<readonly Source[]> = {
  compute: (project, kind) =>
    project
      .recognised()
      .flatMap((path) =>
        project.documents(path).flatMap(({ format, source }) => (format.kind === kind ? [source] : [])),
      ),
  same: sameItems,
};

/** Every document of one format, for a format whose rules compare its own files. */
export const sourcesOfKind = (project: Project, kind: string): readonly Source[] => project.ask(sourcesByKind, kind);
