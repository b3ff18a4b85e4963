import * as lsp from 'vscode-languageserver/node';
import { inFile, type NameKind, type Source } from '../core';
import {
  complete,
  definitions,
  fileLinks,
  hover,
  lenses,
  outline,
  prepareRename,
  references,
  refusalForDoubts,
  rename,
  workspaceSymbols,
  type Outlined,
} from '../features';
import type { Refused } from '../protocol';
import { rangeOf } from '../workspace';
import { codeActions, FIX_ALL } from './code-actions';
import { toCompletionItem, toLocation, toWorkspaceEdit } from './convert';
import type { Session } from './session';

export const PROVIDERS: lsp.ServerCapabilities = {
  completionProvider: { triggerCharacters: ['[', '='] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: { label: 'Meshwright' },
  workspaceSymbolProvider: true,
  documentLinkProvider: {},
  codeLensProvider: {},
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix, FIX_ALL] },
};

const SYMBOL_KINDS: Partial<Record<Outlined['kind'] | NameKind, lsp.SymbolKind>> = {
  group: lsp.SymbolKind.Namespace,
  'instance group': lsp.SymbolKind.Namespace,
  member: lsp.SymbolKind.Field,
  host: lsp.SymbolKind.Field,
  node: lsp.SymbolKind.Class,
  variable: lsp.SymbolKind.Variable,
};

const toSymbol = ({ name, detail, kind, at, whole, children }: Outlined, source: Source): lsp.DocumentSymbol => ({
  name,
  detail,
  kind: SYMBOL_KINDS[kind] ?? lsp.SymbolKind.Object,
  range: rangeOf({ source, at: whole }),
  selectionRange: rangeOf({ source, at }),
  children: children.map((child) => toSymbol(child, source)),
});

const refuse = ({ refusal }: Refused): lsp.ResponseError =>
  new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, refusal);

/** Answers the protocol's own requests. */
export function serveFeatures(session: Session): void {
  const { connection, projects } = session;
  const locations = (places: readonly Parameters<typeof toLocation>[0][] = []): lsp.Location[] =>
    places.map((place) => toLocation(place, projects));

  connection.onCompletion((params) => {
    const takesSnippets = session.capabilities.textDocument?.completion?.completionItem?.snippetSupport ?? false;
    const found = session.at(params, ({ workspace, path }, offset) => complete(workspace, path, offset));
    const items = found?.items.map((each) => toCompletionItem(each, takesSnippets));
    return items && found?.isPartial ? { isIncomplete: true, items } : items;
  });

  connection.onHover((params) => {
    const found = session.at(params, ({ workspace, path }, offset) => hover(workspace, path, offset));
    return found && { range: rangeOf(found), contents: { kind: lsp.MarkupKind.Markdown, value: found.markdown } };
  });

  connection.onCodeAction((params) => codeActions(session, params));

  connection.onDefinition((params) =>
    locations(session.at(params, ({ workspace, path }, offset) => definitions(workspace, path, offset))),
  );

  connection.onReferences((params) =>
    locations(
      session.at(params, ({ workspace, path }, offset) =>
        references(workspace, path, offset, params.context.includeDeclaration),
      ),
    ),
  );

  connection.onPrepareRename((params) => {
    // A file that is not ours is left to other servers.
    const found = session.at(params, ({ workspace, path }, offset) =>
      workspace.documents(path).length > 0 ? prepareRename(workspace, path, offset) : undefined,
    );
    return found && ('refusal' in found ? refuse(found) : { range: rangeOf(found), placeholder: found.name });
  });

  connection.onRenameRequest((params) =>
    session.at(params, ({ workspace, path }, offset) => {
      const renamed = rename(workspace, path, offset, params.newName);
      if ('refusal' in renamed) return refuse(renamed);
      const editor = session.capabilities.workspace?.workspaceEdit;
      if (renamed.moves.length > 0 && !editor?.resourceOperations?.includes('rename'))
        return refuse({ refusal: 'The group has group_vars, and this editor cannot rename files.' });
      if (renamed.doubtful.length > 0 && !editor?.changeAnnotationSupport)
        return refuse(refusalForDoubts(workspace, renamed.doubtful));
      return toWorkspaceEdit(renamed, projects);
    }),
  );

  connection.onDocumentSymbol(({ textDocument }) => {
    const { workspace, path } = projects.locate(textDocument.uri);
    const source = workspace.file(path);
    return source && outline(workspace, path).map((item) => toSymbol(item, source));
  });

  connection.onWorkspaceSymbol(({ query }) =>
    projects
      .all()
      .flatMap((workspace) => workspaceSymbols(workspace, query))
      .map((each) => ({
        name: each.name,
        containerName: each.kind,
        kind: SYMBOL_KINDS[each.kind] ?? lsp.SymbolKind.Object,
        location: toLocation(inFile(each), projects),
      })),
  );

  connection.onDocumentLinks(({ textDocument }) => {
    const { workspace, path } = projects.locate(textDocument.uri);
    return fileLinks(workspace, path).map((link) => ({ range: rangeOf(link), target: projects.uriOf(link.target) }));
  });

  connection.onCodeLens(({ textDocument: { uri } }) => {
    const { workspace, path } = projects.locate(uri);
    return lenses(workspace, path).map((lens) => {
      const range = rangeOf(lens);
      const command = lens.ends.length > 0 ? (session.linksCommand ?? '') : '';
      return { range, command: { title: lens.title, command, arguments: [uri, range.start, locations(lens.ends)] } };
    });
  });
}
