import { workspace, type Disposable, type Memento, type TextDocument, type Uri } from 'vscode';
import { documentAt } from '../../ui';
import { isSameText } from './merge';
import { isEditable } from './uris';

interface Stored {
  readonly version: 1;
  /** By the document's URI. */
  readonly bases: Readonly<Record<string, string | undefined>>;
}

interface Checkpoint {
  readonly text: string;
  readonly base: string | undefined;
}

const KEY = 'podSpecBases';

/**
 * A document's base is the text in AWX that it was made from. If AWX has another by now, someone else has saved.
 * Bases are stored, because the editor brings unsaved text back after a reload without reading it again.
 */
export class Bases {
  /** What the editor has last read from AWX. A read alone moves no base: the editor also reads only to compare. */
  private readonly lastRead = new Map<string, string>();
  /** The texts on either side of a merge or a revert, to which Undo and Redo can lead back. */
  private readonly checkpoints = new Map<string, Checkpoint[]>();

  constructor(private readonly storage: Memento) {}

  register(): Disposable[] {
    return [
      workspace.onDidOpenTextDocument((document) => this.followRead(document)),
      workspace.onDidChangeTextDocument(({ document, reason }) => {
        const isUndoOrRedo = reason !== undefined;
        if (isUndoOrRedo) this.followUndo(document);
        this.followRead(document);
      }),
      workspace.onDidCloseTextDocument(({ uri, isDirty }) => {
        // A change of language also closes a document, but keeps its text.
        if (isEditable(uri) && !isDirty) this.restart(uri, undefined);
      }),
    ];
  }

  of(uri: Uri): string | undefined {
    return this.stored()[uri.toString()];
  }

  noteRead(uri: Uri, text: string): void {
    this.lastRead.set(uri.toString(), text);
    const document = documentAt(uri);
    if (!document) return;
    this.addCheckpoint(uri, document.getText());
    this.followRead(document);
  }

  noteMerge(uri: Uri, { before, after, base }: { before: string; after: string; base: string }): void {
    this.addCheckpoint(uri, before);
    this.lastRead.delete(uri.toString());
    this.store(uri, base);
    this.addCheckpoint(uri, after);
  }

  /** From now on, going back to an older text is the user's own edit. */
  noteSave(uri: Uri, text: string): void {
    this.lastRead.set(uri.toString(), text);
    this.restart(uri, text);
  }

  private followRead(document: TextDocument): void {
    const read = this.lastRead.get(document.uri.toString());
    if (read !== undefined && isSameText(document.getText(), read)) this.store(document.uri, read);
  }

  private followUndo(document: TextDocument): void {
    const checkpoints = this.checkpoints.get(document.uri.toString());
    const reached = checkpoints?.findLast(({ text }) => isSameText(text, document.getText()));
    if (reached) this.store(document.uri, reached.base);
  }

  private addCheckpoint(uri: Uri, text: string): void {
    const others = this.checkpoints.get(uri.toString())?.filter((checkpoint) => checkpoint.text !== text) ?? [];
    this.checkpoints.set(uri.toString(), [...others, { text, base: this.of(uri) }]);
  }

  private restart(uri: Uri, base: string | undefined): void {
    this.checkpoints.delete(uri.toString());
    this.store(uri, base);
  }

  private stored(): Stored['bases'] {
    return this.storage.get<Stored>(KEY)?.bases ?? {};
  }

  private store(uri: Uri, base: string | undefined): void {
    if (base === this.of(uri)) return;
    const bases = { ...this.stored(), [uri.toString()]: base };
    void this.storage.update(KEY, { version: 1, bases } satisfies Stored);
  }
}
