import {
  CodeActionKind,
  createConnection,
  DidChangeWatchedFilesNotification,
  MarkupKind,
  TextDocumentSyncKind,
  type InitializeResult,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { complete, hover } from '../features';
import { rangeOf } from '../workspace';
import { codeActions } from './code-actions';
import { toCompletionItem } from './convert';
import { serveRequests } from './requests';
import { Session } from './session';

const connection = createConnection();
const session = new Session(connection);
let folders: string[] = [];

// eslint-disable-next-line @typescript-eslint/no-deprecated -- some editors send only rootUri
connection.onInitialize(({ capabilities, workspaceFolders, rootUri }): InitializeResult => {
  session.capabilities = capabilities;
  folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  return {
    serverInfo: { name: 'meshwright', version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      completionProvider: {},
      hoverProvider: true,
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    },
  };
});

connection.onInitialized(() => {
  const { workspace } = session.capabilities;
  session.setFolders(folders);
  if (workspace?.didChangeWatchedFiles?.dynamicRegistration) {
    void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
  }
  if (!workspace?.workspaceFolders) return;
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    folders = [
      ...folders.filter((folder) => !removed.some(({ uri }) => uri === folder)),
      ...added.map(({ uri }) => uri),
    ];
    session.setFolders(folders);
  });
});

connection.onCompletion((params) => {
  const takesSnippets = session.capabilities.textDocument?.completion?.completionItem?.snippetSupport ?? false;
  return session
    .at(params, ({ workspace, path }, offset) => complete(workspace, path, offset))
    ?.map((each) => toCompletionItem(each, takesSnippets));
});

connection.onHover((params) => {
  const found = session.at(params, ({ workspace, path }, offset) => hover(workspace, path, offset));
  return found && { range: rangeOf(found), contents: { kind: MarkupKind.Markdown, value: found.markdown } };
});

connection.onCodeAction((params) => codeActions(session, params));

serveRequests(session);

connection.listen();
