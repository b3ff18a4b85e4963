import { basename, dirname, relative } from 'pathe';
import {
  applyEdits,
  groupBy,
  isVendored,
  isWithin,
  quote,
  templatedYamlOf,
  uniqueBy,
  type DirectoryEntry,
  type Edit,
  type Fact,
  type Move,
  type Place,
  type Project,
  type Source,
} from '../../core';
import { lineStart, slice, span, walk } from '../../syntax';
import { toFileEdit, Workspace, type Disk, type FileEdit } from '../../workspace';
import { Refusal, refusalAt } from './model';

/**
 * A copy of a project, on which a refactoring works step by step. Each step reads the facts that the one before it
 * left, and the result can be checked before any of it reaches the user's files.
 */
export class Draft {
  readonly workspace: Workspace;
  readonly moves: Move[] = [];
  /** The edited files, by the paths that they have before the moves. */
  private texts = new Map<string, string>();

  /** The `hidden` files count as missing. */
  constructor(
    private readonly original: Project,
    private readonly hidden: ReadonlySet<string> = new Set(),
  ) {
    const disk: Disk = { read: (path) => this.read(path), list: (path) => this.list(path) };
    this.workspace = new Workspace(disk, original.root);
    // An ignored file is indexed while it is open, and a scan of the copy would not find it.
    const scanned = new Set(this.workspace.paths());
    for (const path of original.paths()) {
      if (!scanned.has(path) && !hidden.has(path)) this.workspace.setText(path, original.file(path)?.text);
    }
  }

  /** Applies edits to the texts as they are now. Equal edits count once, since several hosts may share a variable. */
  apply(edits: readonly (Edit & Place)[]): void {
    const inFiles = edits.map((edit) => this.inFile(edit));
    const distinct = uniqueBy(inFiles, ({ source, at, text }) => `${source.path} ${at.start} ${at.end} ${text}`);
    for (const [path, own] of groupBy(distinct, ({ source }) => source.path)) this.edit(path, own);
  }

  /** Applies what a source gave for a change at `place`, or refuses with `why` if it gave nothing. */
  applyAt(place: Place, edits: readonly Edit[] | undefined, why: string): void {
    this.apply(this.demand(place, edits, why));
  }

  /** The edits that give a setting another value. They are not applied yet. */
  editsToSet<T>(fact: Fact<T>, value: T): (Edit & Place)[] {
    const setting = quote(fact.setting);
    if (fact.value === undefined) {
      throw refusalAt(this.original, fact, `${setting} is a template or cannot be read. Change it by hand.`);
    }
    const why = fact.written
      ? `${setting} is written in a form that Meshwright cannot change. Change it by hand.`
      : `${setting} is not written, and Meshwright cannot add it there.`;
    return this.demand(fact, fact.change?.(value), why);
  }

  set<T>(fact: Fact<T>, value: T): void {
    if (fact.value !== value) this.apply(this.editsToSet(fact, value));
  }

  /** Renames a file or folder within its folder. No edit may follow. */
  move(move: Move): void {
    this.moves.push(move);
    for (const path of this.workspace.paths()) {
      if (isWithin(move.from, path)) this.workspace.setText(path, undefined);
    }
    this.workspace.changed(move.from);
    this.workspace.changed(move.to);
  }

  /** Gives a function that takes back all edits made from now on. */
  checkpoint(): () => void {
    const saved = new Map(this.texts);
    return () => {
      const edited = [...this.texts].filter(([path, text]) => saved.get(path) !== text);
      this.texts = new Map(saved);
      for (const [path] of edited) this.publish(path);
    };
  }

  /** All steps so far, as edits of the original files. */
  edits(): FileEdit[] {
    return [...this.texts].flatMap(([path, text]) => {
      const source = this.original.file(path);
      return source && source.text !== text ? [difference(source, text)] : [];
    });
  }

  private demand(place: Place, edits: readonly Edit[] | undefined, why: string): (Edit & Place)[] {
    if (!edits) throw refusalAt(this.original, place, why);
    return edits.map((edit) => ({ ...edit, source: edit.source ?? place.source }));
  }

  private inFile(edit: Edit & Place): FileEdit {
    const inFile = toFileEdit(edit, edit.source);
    if (inFile) return inFile;
    throw refusalAt(this.original, edit, 'the string that holds this document cannot take the change.');
  }

  private edit(path: string, edits: readonly FileEdit[]): void {
    const sorted = edits.toSorted((a, b) => a.at.start - b.at.start);
    const [first] = sorted;
    if (!first) return;
    this.refuseIfUntouchable(path);
    const clash = sorted.find((edit, index) => edit.at.start < (sorted[index - 1]?.at.end ?? 0));
    if (clash) throw refusalAt(this.original, clash, 'two changes are needed in the same text. Make them by hand.');

    const lossy = sorted.find(({ source, at, text }) => hashesIn(slice(source.text, at)) > hashesIn(text));
    if (lossy)
      throw refusalAt(this.original, lossy, 'the change would take a comment with it. Move the comment first.');

    const before = this.aliasedTexts(path).map(({ source, at }) => slice(source.text, at));
    this.texts.set(path, applyEdits(first.source.text, sorted));
    this.publish(path);
    const changed = this.aliasedTexts(path).find(({ source, at }) => !before.includes(slice(source.text, at)));
    if (changed) {
      const why = 'the value is shared through a YAML anchor, so the change would reach other places too.';
      throw refusalAt(this.original, changed, `${why} Write it out first.`);
    }
  }

  private refuseIfUntouchable(path: string): void {
    const file = relative(this.original.root, path);
    if (isVendored(this.original, path)) throw new Refusal(`${file} was installed from elsewhere, and is not changed.`);
    if (this.original.file(path)?.encoding === 'invalid') {
      throw new Refusal(`${file} is not valid UTF-8, so saving it would change other characters too.`);
    }
  }

  /** What the aliases of a file stand for. An alias that has lost its anchor stands for itself. */
  private aliasedTexts(path: string): Place[] {
    const places: Place[] = [];
    for (const { source, isIni } of this.workspace.documents(path)) {
      if (isIni || !source.text.includes('*')) continue;
      for (const { root } of templatedYamlOf(source).documents) {
        if (!root) continue;
        walk(root, (node) => {
          if (node.kind === 'alias') places.push({ source, at: node.target ?? node });
        });
      }
    }
    return places;
  }

  private publish(path: string): void {
    this.workspace.setText(path, this.texts.get(path) ?? this.original.file(path)?.text);
  }

  /** Where a path of the copy is in the original. It is nowhere if it was moved away. */
  private originalPath(path: string): string | undefined {
    const arrival = this.moves.find(({ to }) => isWithin(to, path));
    if (arrival) return arrival.from + path.slice(arrival.to.length);
    return this.moves.some(({ from }) => isWithin(from, path)) ? undefined : path;
  }

  private read(path: string): Uint8Array | 'missing' {
    const origin = this.originalPath(path);
    if (origin === undefined || this.hidden.has(origin)) return 'missing';
    const text = this.texts.get(origin) ?? this.original.file(origin)?.text;
    return text === undefined ? 'missing' : Buffer.from(text);
  }

  private list(path: string): DirectoryEntry[] | undefined {
    const origin = this.originalPath(path);
    if (origin === undefined) return undefined;
    return this.original.list(origin)?.map((entry) => {
      const move = this.moves.find(({ from }) => dirname(from) === origin && basename(from) === entry.name);
      return move ? { ...entry, name: basename(move.to) } : entry;
    });
  }
}

const hashesIn = (text: string): number => text.split('#').length - 1;

/** One edit from a file's text to `text`. It takes whole lines, so that it never splits a line break or a character. */
function difference(source: Source, text: string): FileEdit {
  const old = source.text;
  const shorter = Math.min(old.length, text.length);
  let same = 0;
  while (same < shorter && old[same] === text[same]) same++;
  const start = lineStart(old, same);

  let kept = 0;
  while (kept < shorter - start && old[old.length - kept - 1] === text[text.length - kept - 1]) kept++;
  while (kept > 0 && old[old.length - kept - 1] !== '\n') kept--;
  return { source, at: span(start, old.length - kept), text: text.slice(start, text.length - kept) };
}
