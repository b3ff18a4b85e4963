import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';
import { createProtocolConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { CLI, folderWith } from './folders';
import { parseFixture, relative } from './workspace';

/** What a full editor declares. `hasPreview` is whether it can ask the user to confirm single edits. */
const fullCapabilities = (hasPreview: boolean): object => ({
  workspace: {
    workspaceEdit: { resourceOperations: ['create', 'rename'], ...(hasPreview && { changeAnnotationSupport: {} }) },
  },
  textDocument: {
    completion: { completionItem: { snippetSupport: true, documentationFormat: ['markdown'] } },
    hover: { contentFormat: ['markdown'] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, isPreferredSupport: true },
    rename: { prepareSupport: true },
    publishDiagnostics: { relatedInformation: true, codeDescriptionSupport: true, tagSupport: { valueSet: [1] } },
  },
});

/** `meshwright lsp --stdio` on a folder with a fixture's files. The file with the cursor is open. */
export async function startServer(
  fixture: string,
  defaultPath?: string,
  {
    hasPreview = false,
    capabilities = fullCapabilities(hasPreview),
  }: { hasPreview?: boolean; capabilities?: object } = {},
) {
  const { files, cursor } = parseFixture(fixture, defaultPath);
  const folder = folderWith(files);
  const child = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  onTestFinished(() => {
    connection.dispose();
    child.kill();
  });
  const published = [];
  connection.onNotification('textDocument/publishDiagnostics', (params) => void published.push(params));
  connection.listen();
  const uri = (path: string) => (path.includes(':') ? path : pathToFileURL(join(folder, path)).href);
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  const request = (method: string, params): Promise<any> => connection.sendRequest(method, params);
  const notify = (method: string, params) => connection.sendNotification(method, params);
  const workspaceFolders = [{ uri: uri(''), name: 'test' }];
  const initialized = await request('initialize', { processId: null, workspaceFolders, capabilities });
  await notify('initialized', {});

  const documents = new Map<string, TextDocument>();
  const server = {
    folder,
    files,
    uri,
    request,
    notify,
    published,
    connection,
    offered: initialized.capabilities,
    open(path: string, text = files.get(path), languageId = 'plaintext') {
      documents.set(path, TextDocument.create(uri(path), languageId, 1, text));
      return notify('textDocument/didOpen', { textDocument: { uri: uri(path), languageId, version: 1, text } });
    },
    edit(path: string, text: string) {
      const version = documents.get(path).version + 1;
      TextDocument.update(documents.get(path), [{ text }], version);
      return notify('textDocument/didChange', {
        textDocument: { uri: uri(path), version },
        contentChanges: [{ text }],
      });
    },
    close: (path: string) => notify('textDocument/didClose', { textDocument: { uri: uri(path) } }),
    changedOnDisk: (...paths: string[]) =>
      notify('workspace/didChangeWatchedFiles', { changes: paths.map((path) => ({ uri: uri(path), type: 2 })) }),
    /** Waits until the last word on a file is these rules, and gives it. */
    shows: (path: string, rules: string[]) =>
      vi.waitFor(
        () => {
          const last = published.findLast((each) => each.uri === uri(path));
          expect(last?.diagnostics.map(({ code }) => code)).toEqual(rules);
          return last;
        },
        { timeout: 15_000, interval: 10 },
      ),
    /** A file's text after some LSP edits. */
    apply: (path: string, edits) =>
      TextDocument.applyEdits(documents.get(path) ?? TextDocument.create('', '', 0, files.get(path)), edits),
    /** All files after a workspace edit. */
    applyAll({ changes = {}, documentChanges = [] }) {
      const pathOf = (target: string) => decodeURIComponent(target.slice(uri('').length + 1));
      const result = new Map(files);
      const plain = Object.entries(changes).map(([target, edits]) => ({ textDocument: { uri: target }, edits }));
      for (const { kind, textDocument, edits, oldUri, newUri } of [...plain, ...documentChanges]) {
        const path = textDocument && pathOf(textDocument.uri);
        if (path)
          result.set(path, TextDocument.applyEdits(TextDocument.create('', '', 0, result.get(path) ?? ''), edits));
        for (const [old, text] of kind === 'rename' ? [...result] : [])
          if (`${old}/`.startsWith(`${pathOf(oldUri)}/`) && result.delete(old))
            result.set(old.replace(pathOf(oldUri), pathOf(newUri)), text);
      }
      return result;
    },
    atCursor(method: string, extra = {}) {
      const document = documents.get(relative(cursor.path));
      const position = document.positionAt(cursor.offset);
      return request(`textDocument/${method}`, {
        textDocument: { uri: document.uri },
        position,
        range: { start: position, end: position },
        ...extra,
      });
    },
  };
  if (cursor) await server.open(relative(cursor.path));
  return server;
}
