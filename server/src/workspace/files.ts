import { signal, type Signal } from '@preact/signals-core';
import { basename, dirname } from 'pathe';
import { foldersAbove, isPrivateKey, isWithin, sameJson, type DirectoryEntry, type Source } from '../core';
import { byCodePoint, LIMITS } from '../syntax';
import { type Disk, type Unreadable } from './disk';
import { decode } from './encoding';

type Content = Source | Unreadable;
type Listing = readonly DirectoryEntry[] | 'denied' | undefined;

/** The engine's inputs: the disk, with unsaved text laid over it. Reading one makes the reader depend on it. */
export class Files {
  private readonly contents = new Map<string, Signal<Content>>();
  private readonly listings = new Map<string, Signal<Listing>>();
  private readonly unsaved = new Map<string, string>();
  private readonly openPaths = signal<readonly string[]>([]);

  constructor(
    private readonly disk: Disk,
    private readonly root: string,
  ) {}

  content(path: string): Content {
    return input(this.contents, path, () => this.load(path)).value;
  }

  list(path: string): Listing {
    return input(this.listings, path, () => this.loadListing(path)).value;
  }

  /** The files and folders that were asked for so far, and could not be opened. */
  denied(): string[] {
    const paths = new Set<string>();
    for (const inputs of [this.contents, this.listings]) {
      for (const [path, answer] of inputs) {
        if (answer.peek() === 'denied') paths.add(path);
      }
    }
    // A folder that cannot be opened is listed alone, without the paths that were looked for in it.
    const isInClosedFolder = (path: string): boolean =>
      foldersAbove(path, this.root).some((each) => each !== path && paths.has(each));
    return [...paths].filter((path) => !isInClosedFolder(path)).sort();
  }

  open(): readonly string[] {
    return this.openPaths.value;
  }

  /** Lays text over a file, or takes it away again. */
  setText(path: string, text: string | undefined): void {
    const wasOpen = this.unsaved.has(path);
    if (text === undefined) this.unsaved.delete(path);
    else this.unsaved.set(path, text);
    const content = this.contents.get(path);
    const previous = content?.peek();
    if (wasOpen && text !== undefined && typeof previous === 'object') {
      update(content, this.withText(path, text, previous.encoding), sameContent);
    } else {
      this.openPaths.value = [...this.unsaved.keys()].sort();
      this.changed(path);
    }
  }

  /** Takes note that a file or folder was created, changed or deleted. */
  changed(path: string): void {
    const wasFolder = this.listings.get(path)?.peek() !== undefined;
    const isFolder = wasFolder || this.disk.list(path) !== undefined;
    // Watchers report a moved or deleted folder, but not what it held.
    const affected = (known: Iterable<string>): string[] =>
      isFolder ? [...known].filter((each) => isWithin(path, each)) : [path];
    for (const file of affected(this.contents.keys())) {
      if (this.contents.has(file)) update(this.contents.get(file), this.load(file), sameContent);
    }
    const folders = [...affected(this.listings.keys()), ...this.ancestorsOf(path)];
    for (const folder of folders) {
      if (this.listings.has(folder)) update(this.listings.get(folder), this.loadListing(folder), sameJson);
    }
  }

  /** The folders above a path, up to the project's root. Each may have gained or lost an entry with the path. */
  private ancestorsOf(path: string): string[] {
    const ancestors: string[] = [];
    let current = path;
    while (current !== this.root && current !== dirname(current)) {
      current = dirname(current);
      ancestors.push(current);
    }
    return ancestors;
  }

  private load(path: string): Content {
    if (isPrivateKey(path)) return 'private-key';
    const bytes = isWithin(this.root, path) ? this.disk.read(path) : 'outside';
    const stored = typeof bytes === 'string' ? bytes : { path, ...decode(bytes) };
    const text = this.unsaved.get(path);
    if (text === undefined) return stored;
    // An editor hands over text alone, and will save it in the encoding that the file has now.
    const encoding = typeof stored === 'string' ? 'utf-8' : stored.encoding;
    return this.withText(path, text, encoding);
  }

  private withText(path: string, text: string, encoding: Source['encoding']): Content {
    return text.length > LIMITS.fileBytes ? 'too-large' : { path, text, encoding };
  }

  private loadListing(path: string): Listing {
    const stored = isWithin(this.root, path) ? this.disk.list(path) : undefined;
    if (stored === 'denied') return stored;
    const unsavedOnly = [...this.unsaved.keys()]
      .filter((file) => dirname(file) === path && !stored?.some(({ name }) => name === basename(file)))
      .map((file) => ({ name: basename(file), isDirectory: false, isLink: false }));
    return stored && [...stored, ...unsavedOnly].sort((a, b) => byCodePoint(a.name, b.name));
  }
}

function input<T>(inputs: Map<string, Signal<T>>, key: string, load: () => T): Signal<T> {
  const found = inputs.get(key) ?? signal(load());
  inputs.set(key, found);
  return found;
}

function update<T>(target: Signal<T> | undefined, next: T, same: (a: T, b: T) => boolean): void {
  if (target && !same(target.peek(), next)) target.value = next;
}

function sameContent(a: Content, b: Content): boolean {
  if (typeof a === 'string' || typeof b === 'string') return a === b;
  return a.text === b.text && a.encoding === b.encoding;
}
