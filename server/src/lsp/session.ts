import { TextDocument } from 'vscode-languageserver-textdocument';
import type { ClientCapabilities, Connection, TextDocumentPositionParams } from 'vscode-languageserver/node';
import type { Checked } from '../protocol';
import { offsetOf } from '../workspace';
import { Projects, type Location } from './projects';
import { Publisher } from './publisher';

/** One editor's folders and open documents. */
export class Session {
  readonly projects = new Projects((uri) => this.documents.get(uri)?.languageId);
  readonly documents = new Map<string, TextDocument>();
  readonly publisher: Publisher;
  capabilities: ClientCapabilities = {};
  /** The editor's command that shows some locations, if it has one for our lenses. */
  linksCommand: string | undefined;

  constructor(readonly connection: Connection) {
    this.publisher = new Publisher(connection, this.projects, this.documents, () => {
      void connection.sendNotification('meshwright/checked' satisfies Checked);
      // A lens counts links in other files, so an edit anywhere may change it.
      if (this.capabilities.workspace?.codeLens?.refreshSupport) {
        connection.sendRequest('workspace/codeLens/refresh').catch(() => undefined);
      }
    });
    connection.onDidOpenTextDocument(({ textDocument: { uri, languageId, version, text } }) => {
      this.sync(TextDocument.create(uri, languageId, version, text));
    });
    connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
      const document = this.documents.get(uri);
      if (document) this.sync(TextDocument.update(document, contentChanges, version));
    });
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
      const location = this.projects.locate(uri);
      this.documents.delete(uri);
      location.workspace.setText(location.path, undefined);
      this.projects.release(location);
      this.publisher.refresh();
    });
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

  private sync(document: TextDocument): void {
    this.documents.set(document.uri, document);
    const { workspace, path } = this.projects.locate(document.uri);
    workspace.setText(path, document.getText());
    this.publisher.refresh(document.uri);
  }

  private changed(files: readonly { readonly uri: string }[]): void {
    const relevant = files.filter(({ uri }) => uri.startsWith('file:') && !/\/(?:\.git|node_modules)\//.test(uri));
    for (const { uri } of relevant) this.projects.changed(uri);
    if (relevant.length > 0) this.publisher.refresh();
  }
}
