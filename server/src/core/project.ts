import type { Pairing } from '../protocol';
import type { Exports, Names, SymbolKind, Topic } from './exports';
import type { Document } from './format';
import { sameItems } from './lists';
import { renderingOf } from './rendering';
import type { Settings } from './settings';
import type { Source } from './source';
import { type Found } from './rule';

export interface DirectoryEntry {
  readonly name: string;
  readonly isDirectory: boolean;
  /** Searches do not descend through links, which may loop. */
  readonly isLink: boolean;
  /** A link's target as it is written, with `/`. */
  readonly linksTo?: string;
}

/** A computation over the project, cached by key until something that it asked for changes. */
export interface Query<Result> {
  compute(project: Project, key: string): Result;
  /** Keeps the previous result where the new one means the same, so that nothing behind it is rechecked. */
  same?(previous: NoInfer<Result>, next: NoInfer<Result>): boolean;
  /** Called when something that the answer for a key rests on has changed. */
  onOutdated?(key: string): void;
}

export const defineQuery = <Result>(query: Query<Result>): Query<Result> => query;

/** Gives each of some files its keys. There is one index for each scope that is asked for. */
export interface IndexDefinition {
  files(project: Project, scope: string): readonly string[];
  keysOf(project: Project, path: string, scope: string): Iterable<string>;
}

/** Which files have a key. Whoever asks is rechecked only when that changes, however often the files do. */
export interface Index {
  /** Whether any file has the key, or the one at `path`. */
  has(key: string, path?: string): boolean;
  /** How many files have it. */
  count(key: string): number;
  filesWith(key: string): string[];
  keys(): Iterable<string>;
  /** The keys that may be a typing slip away from a word. */
  keysNear(word: string): string[];
}

/** All that a rule may know beyond its own file. Each question is recorded as a dependency, misses too. */
export interface Project {
  readonly root: string;
  /** Nothing for a file that is missing, unreadable, a private key or outside the project. */
  file(path: string): Source | undefined;
  /** A file if it passes a test, which sees only its `firstBytes` where those are given. No other is kept in memory. */
  fileIf(path: string, isWanted: (file: Source) => boolean, firstBytes?: number): Source | undefined;
  /** A folder's entries in the order of their names, ignored ones too. Nothing if it is no folder. */
  list(path: string): readonly DirectoryEntry[] | undefined;
  /** The indexed files: those that are not ignored, and those that are open. */
  paths(): readonly string[];
  /** The same, with those that git ignores. It costs a walk through every folder. */
  pathsWithIgnored(): readonly string[];
  /** Whether git ignores a file, which need not exist. */
  isIgnoredByGit(path: string): boolean;
  /** Those of the indexed files that hold a document of one format. */
  filesOfKind(kind: string): readonly string[];
  /** What a file was recognised as, with the documents embedded in it. */
  documents(path: string): readonly Document[];
  /** The documents that a tool makes of a file: a template's results, or the resources of an overlay. */
  rendered(path: string): readonly Document[];
  /** The indexed files that a tool may make documents of. */
  renderedPaths(): readonly string[];
  /** Whether a file counts only as a tool renders it. */
  isConsumed(path: string): boolean;
  /** What a document's own rules find, silenced or not. Node facts are built on this, so no rule may ask for it. */
  findings(source: Source, kind: string): readonly Found[];
  /** Whether a comment or a setting silences a finding. */
  isSilenced(found: Found): boolean;
  /** What all indexed documents export under a topic. */
  all<T extends Topic>(topic: T): readonly Exports[T][];
  /** The names of one kind that the indexed documents define. */
  names(kind: SymbolKind): Names;
  settings(path: string): Settings;
  /** What live servers said, for the folders that the user paired with one. */
  pairings(): readonly Pairing[];
  ask<Result>(query: Query<Result>, key?: string): Result;
  index(definition: IndexDefinition, scope?: string): Index;
}

const sourcesByKind: Query<readonly Source[]> = {
  compute: (project, kind) =>
    project
      .filesOfKind(kind)
      .flatMap((path) =>
        project.documents(path).flatMap(({ format, source }) => (format.kind === kind ? [source] : [])),
      ),
  same: sameItems,
};

/** Every document of one format, as it is written. */
export const sourcesOfKind = (project: Project, kind: string): readonly Source[] => project.ask(sourcesByKind, kind);

const deployedByKind: Query<readonly Source[]> = {
  compute(project, kind) {
    const written = sourcesOfKind(project, kind).filter(({ path }) => !project.isConsumed(path));
    const rendered = project
      .renderedPaths()
      .flatMap((path) => project.rendered(path))
      .filter(({ format, source }) => format.kind === kind && !renderingOf(source)?.arms);
    return [...written, ...rendered.map(({ source }) => source)];
  },
  same: sameItems,
};

/** Every document of one format, as the real program gets it. It is for a format whose rules compare its own files. */
export const deployedSources = (project: Project, kind: string): readonly Source[] => project.ask(deployedByKind, kind);
