import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Connection, TextDocumentPositionParams } from 'vscode-languageserver/node';
import { isWithin } from '../core';
import type { Checked } from '../protocol';
import { offsetOf } from '../workspace';
import { clientOf, type Client } from './client';
import { pathOfUri, Projects, type Location } from './projects';
import { Publisher } from './publisher';
import { SavedText } from './saved-text';

/** One editor's folders and open documents. */
export class Session {
  readonly projects = new Projects((uri) => this.documents.get(uri)?.languageId);
  readonly documents = new Map<string, TextDocument>();
  /** By URI, for the open documents that are files. */
  private readonly savedTexts = new Map<string, SavedText>();
  readonly publisher: Publisher;
  client: Client = clientOf({});
  /** The editor's command that shows some locations, if it has one for our inlay hints. */
  linksCommand: string | undefined;

  constructor(readonly connection: Connection) {
    this.publisher = new Publisher(this, () => {
      void connection.sendNotification('meshwright/checked' satisfies Checked);
      // A hint counts links in other files, so an edit anywhere may change it.
      if (this.client.inlayHintRefresh) connection.languages.inlayHint.refresh().catch(() => undefined);
    });
    connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
      this.open(TextDocument.create(uri, languageId, version, text));
    });
    connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
      const document = this.documents.get(uri);
      if (!document) return;
      const edited = TextDocument.update(document, contentChanges, version);
      this.savedTexts.get(uri)?.edited(edited.getText());
      this.sync(edited);
    });
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => this.close(uri));
    // A save can change the encoding, and not every editor watches files.
    connection.onDidSaveTextDocument(({ textDocument }) => this.changed([textDocument]));
    connection.onDidChangeWatchedFiles(({ changes }) => this.changed(changes));
  }

  setFolders(uris: readonly string[]): void {
    this.projects.setFolders(uris);
    for (const document of this.documents.values()) this.sync(document);
    this.publisher.refresh();
  }

  /** Runs a feature at a position. Gives nothing where the file cannot be read. */
  at<T>(
    { textDocument, position }: TextDocumentPositionParams,
    feature: (location: Location, offset: number) => T,
  ): T | undefined {
    const location = this.projects.locate(textDocument.uri);
    const source = location.workspace.file(location.path);
    return source && feature(location, offsetOf(source, position));
  }

  private open(document: TextDocument): void {
    const { uri } = document;
    if (uri.startsWith('file:')) {
      const saved = new SavedText();
      saved.read(this.projects.locate(uri), document.getText());
      this.savedTexts.set(uri, saved);
    }
    this.sync(document);
  }

  private close(uri: string): void {
    const location = this.projects.locate(uri);
    this.documents.delete(uri);
    this.savedTexts.delete(uri);
    location.workspace.setText(location.path, undefined);
    this.projects.release(location);
    this.publisher.refresh();
  }

  private sync(document: TextDocument): void {
    const { uri } = document;
    this.documents.set(uri, document);
    const { workspace, path } = this.projects.locate(uri);
    const isLeftOver = this.savedTexts.get(uri)?.isLeftOver ?? false;
    workspace.setText(path, isLeftOver ? undefined : document.getText());
    this.publisher.refresh(uri);
  }

  private changed(files: readonly { readonly uri: string }[]): void {
    const relevant = files.filter(({ uri }) => uri.startsWith('file:') && !/\/(?:\.git|node_modules)\//.test(uri));
    if (relevant.length === 0) return;
    for (const { uri } of relevant) this.projects.changed(uri);
    this.compareWithFiles(relevant.map(({ uri }) => pathOfUri(uri)));
    this.publisher.refresh();
  }

  /** Finds the open documents whose files have gone or come back. Each path is that of a file or of a folder. */
  private compareWithFiles(changedPaths: readonly string[]): void {
    for (const [uri, document] of this.documents) {
      const saved = this.savedTexts.get(uri);
      const location = this.projects.locate(uri);
      if (!saved || !changedPaths.some((path) => isWithin(path, location.path))) continue;
      const wasLeftOver = saved.isLeftOver;
      saved.read(location, document.getText());
      if (saved.isLeftOver !== wasLeftOver) this.sync(document);
    }
  }
}
