import { NearNames, type Index, type IndexDefinition, type Project } from '../../core';
import { attempt } from '../attempt';
import { Answer, Cell, type Graph, type Update } from './graph';

interface IndexedFile {
  readonly watcher: Answer<ReadonlySet<string>>;
  keys: ReadonlySet<string>;
}

const NO_KEYS: ReadonlySet<string> = new Set();

let indexesBuilt = 0;

/**
 * Says which files have a key. A reader depends on that one key, and not on the files, so an edit that leaves the key
 * alone never reaches it. For that the index must look at each changed file before any reader is asked.
 */
export class FileIndex implements Index, Update {
  rank = 0;
  private readonly list: Answer<readonly string[]>;
  private listed: readonly string[] = [];
  private readonly files = new Map<string, IndexedFile>();
  private readonly outdated = new Set<string>();
  /** Most keys are in one file, and a set for each would not fit a large inventory into memory. */
  private readonly owners = new Map<string, string | Set<string>>();
  private similarKeys: NearNames | undefined;
  private isUpdating = false;

  private readonly keyCells = new Map<string, Cell>();
  private readonly wordCells = new Map<string, Cell>();
  /** The keys of `wordCells`. */
  private readonly askedWords = new NearNames();
  private readonly anyKey = new Cell();
  /** Until an answer depends on the index, it is updated only when it is read. */
  private hasReaders = false;

  constructor(
    private readonly graph: Graph,
    private readonly project: Project,
    private readonly definition: IndexDefinition,
    private readonly scope: string,
  ) {
    this.list = new Answer({
      compute: () => definition.files(project, scope),
      onOutdated: () => this.scheduleUpdate(),
    });
  }

  has(key: string, path?: string): boolean {
    const owners = this.ownersOf(key);
    if (path === undefined || owners === undefined) return owners !== undefined;
    return typeof owners === 'string' ? owners === path : owners.has(path);
  }

  count(key: string): number {
    const owners = this.ownersOf(key);
    return typeof owners === 'string' ? 1 : (owners?.size ?? 0);
  }

  filesWith(key: string): string[] {
    const owners = this.ownersOf(key) ?? [];
    return typeof owners === 'string' ? [owners] : [...owners].sort();
  }

  keys(): Iterable<string> {
    this.beforeRead(() => this.anyKey);
    return this.owners.keys();
  }

  keysNear(word: string): string[] {
    this.beforeRead(() => {
      this.askedWords.add(word);
      return cellIn(this.wordCells, word);
    });
    this.similarKeys ??= new NearNames(this.owners.keys());
    return this.similarKeys.near(word);
  }

  update(): void {
    if (this.isUpdating) throw new Error('An index asked for its own keys.');
    this.isUpdating = true;
    try {
      const paths = this.graph.peek(this.list);
      if (paths !== this.listed) this.followList(paths);
      for (const path of this.outdated) {
        const file = this.files.get(path);
        if (file) this.setKeys(path, file, this.graph.peek(file.watcher));
        this.outdated.delete(path);
      }
    } finally {
      this.isUpdating = false;
    }
    // The indexes that this one reads were complete before it.
    this.rank ||= ++indexesBuilt;
  }

  /** Whether no answer depends on it. It is true only after a sweep. */
  get isUnused(): boolean {
    return this.keyCells.size + this.wordCells.size + (this.anyKey.readers?.size ?? 0) === 0;
  }

  /** Stops watching the files. The index must not be read again. */
  close(): void {
    this.list.forgetSources();
    for (const { watcher } of this.files.values()) watcher.forgetSources();
  }

  /** Forgets the questions that no answer depends on any more. */
  sweep(): void {
    for (const [key, cell] of this.keyCells) {
      if (!cell.readers?.size) this.keyCells.delete(key);
    }
    for (const [word, cell] of this.wordCells) {
      if (cell.readers?.size) continue;
      this.wordCells.delete(word);
      this.askedWords.delete(word);
    }
  }

  private ownersOf(key: string): string | ReadonlySet<string> | undefined {
    this.beforeRead(() => cellIn(this.keyCells, key));
    return this.owners.get(key);
  }

  private beforeRead(cellOf: () => Cell): void {
    this.graph.catchUp();
    if (!this.hasReaders) this.update();
    if (!this.graph.isRecording) return;
    this.hasReaders = true;
    this.graph.dependOn(cellOf());
  }

  private scheduleUpdate(): void {
    if (this.hasReaders) this.graph.schedule(this);
  }

  private followList(paths: readonly string[]): void {
    this.listed = paths;
    const kept = new Set(paths);
    for (const [path, file] of this.files) {
      if (kept.has(path)) continue;
      this.setKeys(path, file, NO_KEYS);
      file.watcher.forgetSources();
      this.files.delete(path);
    }
    for (const path of paths) {
      if (!this.files.has(path)) this.watch(path);
    }
  }

  private watch(path: string): void {
    const watcher = new Answer({
      compute: () => this.keysOf(path),
      onOutdated: () => {
        this.outdated.add(path);
        this.scheduleUpdate();
      },
    });
    this.files.set(path, { watcher, keys: NO_KEYS });
    this.outdated.add(path);
  }

  private keysOf(path: string): ReadonlySet<string> {
    // The file's own check reads it too, and reports a crash. Here one must not stop the update of all other files.
    const { items } = attempt(this.project, path, 'indexing it', () => [
      ...this.definition.keysOf(this.project, path, this.scope),
    ]);
    return items.length > 0 ? new Set(items) : NO_KEYS;
  }

  private setKeys(path: string, file: IndexedFile, keys: ReadonlySet<string>): void {
    const old = file.keys;
    if (keys === old) return;
    file.keys = keys;
    for (const key of old) {
      if (!keys.has(key)) this.removeOwner(key, path);
    }
    for (const key of keys) {
      if (!old.has(key)) this.addOwner(key, path);
    }
  }

  private addOwner(key: string, path: string): void {
    const owners = this.owners.get(key);
    this.keyCells.get(key)?.markChanged();
    if (owners === undefined) {
      this.owners.set(key, path);
      this.similarKeys?.add(key);
      this.markKeyCameOrWent(key);
    } else if (typeof owners === 'string') {
      this.owners.set(key, new Set([owners, path]));
    } else {
      owners.add(path);
    }
  }

  private removeOwner(key: string, path: string): void {
    const owners = this.owners.get(key);
    this.keyCells.get(key)?.markChanged();
    if (typeof owners === 'object' && owners.size > 1) {
      owners.delete(path);
      return;
    }
    this.owners.delete(key);
    this.similarKeys?.delete(key);
    this.markKeyCameOrWent(key);
  }

  private markKeyCameOrWent(key: string): void {
    this.anyKey.markChanged();
    if (this.wordCells.size === 0) return;
    for (const word of this.askedWords.near(key)) this.wordCells.get(word)?.markChanged();
  }
}

function cellIn(cells: Map<string, Cell>, key: string): Cell {
  const cell = cells.get(key) ?? new Cell();
  cells.set(key, cell);
  return cell;
}
