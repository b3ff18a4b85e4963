// This is the smallest possible language server. It answers each opened file with no diagnostics.
import { createConnection, TextDocumentSyncKind } from 'vscode-languageserver/node';

const connection = createConnection();
connection.onInitialize(() => ({ capabilities: { textDocumentSync: TextDocumentSyncKind.Incremental } }));
connection.onDidOpenTextDocument(({ textDocument: { uri } }) => {
  void connection.sendDiagnostics({ uri, diagnostics: [] });
});
connection.listen();
