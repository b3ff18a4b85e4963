import { batch, computed, signal, type ReadonlySignal } from '@preact/signals-core';
import {
  DEFAULT_SETTINGS,
  defineQuery,
  gather,
  sameItems,
  type DirectoryEntry,
  type Document,
  type Exports,
  type Project,
  type Query,
  type Settings,
  type Source,
  type Topic,
} from '../core';
import type { Pairing } from '../protocol';
import { diagnosticsOf, report, type Diagnostic } from './diagnostics';
import type { Disk, Unreadable } from './disk';
import { Files } from './files';
import { pastLimit } from './limits';
import { documentsOf, tolerantly } from './recognise';
import { filesBelow } from './scan';
import { settingsOf } from './settings';
import { HUGE } from '../syntax';

export interface WorkspaceOptions {
  /** False for a lone file outside any project: its neighbours can be asked for, but are not searched. */
  readonly scan?: boolean;
  /** What every file is, whatever it holds. */
  readonly kind?: string | undefined;
}

const exportQueries = new Map<Topic, Query<readonly unknown[]>>();

function exportsOfFile(topic: Topic): Query<readonly unknown[]> {
  const query = exportQueries.get(topic) ?? {
    compute: (project, path) =>
      tolerantly(() => gather(project.documents(path), (document) => document.exported(topic, project))),
    same: sameItems,
  };
  exportQueries.set(topic, query);
  return query;
}

const recognisedPaths: Query<readonly string[]> = defineQuery({
  compute: (project) => project.paths().filter((path) => tolerantly(() => project.documents(path)).length > 0),
  same: sameItems,
});

const exportsOfAll: Query<readonly unknown[]> = defineQuery({
  compute: (project, topic) => gather(project.recognised(), (path) => project.ask(exportsOfFile(topic as Topic), path)),
  same: sameItems,
});

/**
 * One project's files and all that follows from them. Every answer is computed on demand and cached with the
 * questions that it asked, so after a change only the answers that depended on it are computed again.
 */
export class Workspace implements Project {
  private readonly files: Files;
  private readonly answers = new Map<Query<unknown>, Map<string, ReadonlySignal<unknown>>>();
  private readonly paired = signal<readonly Pairing[]>([]);
  private readonly fixed: Settings | undefined;
  private readonly index: Query<readonly string[]>;
  private readonly results: Query<readonly Diagnostic[]>;

  constructor(
    disk: Disk,
    readonly root: string,
    { scan = true, kind }: WorkspaceOptions = {},
  ) {
    this.fixed = kind === undefined ? undefined : { ...DEFAULT_SETTINGS, kind };
    this.files = new Files(disk, root);
    this.index = {
      compute: () => [...new Set([...(scan ? this.ask(filesBelow, root) : []), ...this.files.open()])].sort(),
      same: sameItems,
    };
    this.results = { compute: (_, path) => this.limitDiagnostics(path) ?? this.ask(diagnosticsOf, path) };
  }

  /** Unsaved text for a file, or `undefined` to go back to the disk. */
  setText(path: string, text: string | undefined): void {
    // An answer is held until its successor is ready, and two versions of a huge file do not fit in memory.
    if (text !== undefined && text.length > HUGE && text !== this.file(path)?.text) this.answers.clear();
    batch(() => this.files.setText(path, text));
  }

  /** A file or folder was created, changed or deleted on disk. */
  changed(path: string): void {
    batch(() => this.files.changed(path));
  }

  pair(pairings: readonly Pairing[]): void {
    this.paired.value = pairings;
  }

  pairings(): readonly Pairing[] {
    return this.paired.value;
  }

  /** The same array for as long as nothing that the file's rules asked about has changed. */
  diagnostics(path: string): readonly Diagnostic[] {
    return this.ask(this.results, path);
  }

  /** Why `file` gives nothing. */
  whyUnreadable(path: string): Unreadable | undefined {
    const content = this.files.content(path);
    return typeof content === 'string' ? content : undefined;
  }

  /** What the answers so far took for absent, though it could only not be opened. */
  denied(): string[] {
    return this.files.denied();
  }

  file(path: string): Source | undefined {
    const content = this.files.content(path);
    return typeof content === 'string' ? undefined : content;
  }

  list(path: string): readonly DirectoryEntry[] | undefined {
    const listing = this.files.list(path);
    return listing === 'denied' ? undefined : listing;
  }

  paths(): readonly string[] {
    return this.ask(this.index);
  }

  recognised(): readonly string[] {
    return this.ask(recognisedPaths);
  }

  documents(path: string): readonly Document[] {
    return this.ask(documentsOf, path);
  }

  all<T extends Topic>(topic: T): readonly Exports[T][] {
    return this.ask(exportsOfAll, topic) as readonly Exports[T][];
  }

  settings(path: string): Settings {
    return this.fixed ?? this.ask(settingsOf, path);
  }

  ask<Result>(query: Query<Result>, key = ''): Result {
    let byKey = this.answers.get(query);
    if (!byKey) this.answers.set(query, (byKey = new Map<string, ReadonlySignal<unknown>>()));
    let answer = byKey.get(key);
    if (!answer) byKey.set(key, (answer = this.watch(query, key)));
    return answer.value as Result;
  }

  private watch<Result>(query: Query<Result>, key: string): ReadonlySignal<Result> {
    let last: { result: Result } | undefined;
    return computed(() => {
      const result = query.compute(this, key);
      if (!last || !query.same?.(last.result, result)) last = { result };
      return last.result;
    });
  }

  private limitDiagnostics(path: string): Diagnostic[] | undefined {
    const found = pastLimit(this, path, this.whyUnreadable(path));
    return found && report(this, path, [found]);
  }
}
