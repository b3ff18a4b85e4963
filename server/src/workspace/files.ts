import { basename, dirname } from 'pathe';
import { foldersAbove, isPrivateKey, isWithin, sameJson, type DirectoryEntry, type Source } from '../core';
import { byCodePoint, LIMITS } from '../syntax';
import { Cell, type Graph, type Update } from './cache/graph';
import { type Disk, type Unreadable } from './disk';
import { decode } from './encoding';

type Content = Source | Unreadable;
type Listing = readonly DirectoryEntry[] | 'denied' | undefined;

class FileCell extends Cell {
  /** Absent for a file that was only glanced at. */
  content: Content | undefined;
}

class FolderCell extends Cell {
  constructor(public listing: Listing) {
    super();
  }
}

/** The engine's inputs: the disk, with unsaved text laid over it. Reading one makes the reader depend on it. */
export class Files implements Update {
  readonly rank = 0;
  private readonly files = new Map<string, FileCell>();
  private readonly folders = new Map<string, FolderCell>();
  private readonly unsaved = new Map<string, string>();
  private readonly openPaths = new Cell();
  /** Changes are gathered until the next question, so that a thousand events in one folder list it once. */
  private readonly changedOnDisk = new Set<string>();
  private readonly edited = new Set<string>();

  constructor(
    private readonly graph: Graph,
    private readonly disk: Disk,
    private readonly root: string,
  ) {}

  content(path: string): Content {
    const cell = this.readCell(path);
    cell.content ??= this.load(path);
    return cell.content;
  }

  /** A file if it passes the test. One that does not is not kept, and only `firstBytes` of it are read, if given. */
  contentIf(path: string, isWanted: (file: Source) => boolean, firstBytes?: number): Source | undefined {
    const cell = this.readCell(path);
    const isAtHand = cell.content !== undefined || this.unsaved.has(path);
    const bytes = isAtHand ? undefined : this.bytesOf(path, firstBytes);
    const sample = bytes === undefined ? this.content(path) : contentOf(path, bytes);
    if (typeof sample === 'string') {
      cell.content = sample;
      return undefined;
    }
    if (!isWanted(sample)) return undefined;
    const mayBeCut = bytes !== undefined && bytes.length === firstBytes;
    const whole = mayBeCut ? this.load(path) : sample;
    cell.content = whole;
    return typeof whole === 'string' ? undefined : whole;
  }

  list(path: string): Listing {
    this.graph.catchUp();
    const cell = this.folders.get(path) ?? new FolderCell(this.loadListing(path));
    this.folders.set(path, cell);
    this.graph.dependOn(cell);
    return cell.listing;
  }

  /** The files and folders that were asked for so far, and could not be opened. */
  denied(): string[] {
    this.graph.catchUp();
    const paths = new Set<string>();
    for (const [path, { content }] of this.files) {
      if (content === 'denied') paths.add(path);
    }
    for (const [path, { listing }] of this.folders) {
      if (listing === 'denied') paths.add(path);
    }
    // A folder that cannot be opened is listed alone, without the paths that were looked for in it.
    const isInClosedFolder = (path: string): boolean =>
      foldersAbove(path, this.root).some((each) => each !== path && paths.has(each));
    return [...paths].filter((path) => !isInClosedFolder(path)).sort();
  }

  open(): Iterable<string> {
    this.graph.dependOn(this.openPaths);
    return this.unsaved.keys();
  }

  /** Lays text over a file, or takes it away again. */
  setText(path: string, text: string | undefined): void {
    const staysOpen = this.unsaved.has(path) && text !== undefined;
    if (text === undefined) this.unsaved.delete(path);
    else this.unsaved.set(path, text);
    if (staysOpen) {
      this.edited.add(path);
      this.graph.schedule(this);
    } else {
      this.openPaths.markChanged();
      this.changed(path);
    }
  }

  /** Takes note that a file or folder was created, changed or deleted. */
  changed(path: string): void {
    this.changedOnDisk.add(path);
    this.graph.schedule(this);
  }

  update(): void {
    const changed = this.withContents(this.changedOnDisk);

    const above = [...changed].flatMap((path) => foldersAbove(path, this.root));
    for (const path of new Set([...changed, ...above])) this.reloadFolder(path);
    // The folders come first, since one may have become a link that leads out of the project.
    for (const path of changed) this.reloadFile(path);
    for (const path of this.edited) this.takeUnsavedText(path);
    this.changedOnDisk.clear();
    this.edited.clear();
  }

  /** Forgets the files and folders that no answer depends on. */
  sweep(): void {
    for (const cells of [this.files, this.folders]) {
      for (const [path, { readers }] of cells) {
        if (!readers?.size) cells.delete(path);
      }
    }
  }

  /** For when all answers are dropped at once. */
  forgetReaders(): void {
    for (const cell of [...this.files.values(), ...this.folders.values(), this.openPaths]) cell.readers = undefined;
  }

  private readCell(path: string): FileCell {
    this.graph.catchUp();
    const cell = this.files.get(path) ?? new FileCell();
    this.files.set(path, cell);
    this.graph.dependOn(cell);
    return cell;
  }

  /** Watchers report a moved or deleted folder, but not what it held. This adds all that is known below each folder. */
  private withContents(paths: ReadonlySet<string>): ReadonlySet<string> {
    const isFolder = (path: string): boolean =>
      this.folders.get(path)?.listing !== undefined || this.disk.list(path) !== undefined;
    const folders = new Set([...paths].filter(isFolder));
    if (folders.size === 0) return paths;
    const isBelowOne = (path: string): boolean => foldersAbove(path, this.root).some((each) => folders.has(each));
    const known = [...this.files.keys(), ...this.folders.keys()];
    return new Set([...paths, ...known.filter(isBelowOne)]);
  }

  private reloadFile(path: string): void {
    const cell = this.files.get(path);
    if (!cell) return;
    if (cell.content === undefined) cell.markChanged();
    else setContent(cell, this.load(path));
  }

  private takeUnsavedText(path: string): void {
    const cell = this.files.get(path);
    const text = this.unsaved.get(path);
    if (text === undefined || typeof cell?.content !== 'object') this.reloadFile(path);
    else setContent(cell, withText(path, text, cell.content.encoding));
  }

  private reloadFolder(path: string): void {
    const cell = this.folders.get(path);
    if (!cell) return;
    const listing = this.loadListing(path);
    if (sameJson(cell.listing, listing)) return;
    cell.listing = listing;
    cell.markChanged();
  }

  private bytesOf(path: string, firstBytes?: number): Uint8Array | Unreadable {
    if (isPrivateKey(path)) return 'private-key';
    return isWithin(this.root, path) ? this.disk.read(path, firstBytes) : 'outside';
  }

  private load(path: string): Content {
    const stored = contentOf(path, this.bytesOf(path));
    const text = this.unsaved.get(path);
    if (text === undefined || isPrivateKey(path)) return stored;
    // An editor hands over text alone, and will save it in the encoding that the file has now.
    const encoding = typeof stored === 'string' ? 'utf-8' : stored.encoding;
    return withText(path, text, encoding);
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

function contentOf(path: string, bytes: Uint8Array | Unreadable): Content {
  return typeof bytes === 'string' ? bytes : { path, ...decode(bytes) };
}

function withText(path: string, text: string, encoding: Source['encoding']): Content {
  return text.length > LIMITS.fileBytes ? 'too-large' : { path, text, encoding };
}

function setContent(cell: FileCell, content: Content): void {
  if (sameContent(cell.content, content)) return;
  cell.content = content;
  cell.markChanged();
}

function sameContent(a: Content | undefined, b: Content): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  return a.text === b.text && a.encoding === b.encoding;
}
