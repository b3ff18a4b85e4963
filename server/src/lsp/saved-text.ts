import { decode, nodeDisk } from '../workspace';
import type { Location } from './projects';

/** An editor gives all lines of a document the same ending, whatever the file has. */
const withPlainLineEnds = (text: string): string => text.replaceAll('\r\n', '\n');

/**
 * Compares an open document with its file. An editor keeps a tab open when its file is moved or deleted, and the
 * protocol does not say whether that tab has edits of the user's.
 */
export class SavedText {
  /** What the file held when it was last seen. */
  private saved: string | undefined;
  private isFileGone = false;
  private hasEdits = true;

  /** The document is only a copy of a file that is gone, so it is no part of the project. */
  get isLeftOver(): boolean {
    return this.isFileGone && !this.hasEdits;
  }

  /** Takes note of the document's new text. */
  edited(text: string): void {
    this.hasEdits = withPlainLineEnds(text) !== this.saved;
  }

  /** Reads the file again. `text` is what the document holds. */
  read({ workspace, path }: Location, text: string): void {
    const bytes = nodeDisk(workspace.root).read(path);
    this.isFileGone = bytes === 'missing';
    if (typeof bytes === 'string') return;
    this.saved = withPlainLineEnds(decode(bytes).text);
    // A document that lags behind its file has gained no edits by that.
    if (this.hasEdits) this.edited(text);
  }
}
