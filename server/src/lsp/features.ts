import * as lsp from 'vscode-languageserver/node';
import { inFile, type NameKind, type Place, type Source } from '../core';
import {
  complete,
  definitions,
  fileLinks,
  hover,
  lenses,
  outline,
  nodeIdAt,
  prepareRename,
  references,
  refusalForDoubts,
  rename,
  renameNodeAt,
  workspaceSymbols,
  type PlacedOutlineItem,
} from '../features';
import type { Refused } from '../protocol';
import { rangeOf, type Workspace } from '../workspace';
import { codeActions, FIX_ALL } from './code-actions';
import { toCompletionItem, toLocation, toWorkspaceEdit } from './convert';
import type { Projects } from './projects';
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

const SYMBOL_KINDS: Partial<Record<PlacedOutlineItem['kind'] | NameKind, lsp.SymbolKind>> = {
  group: lsp.SymbolKind.Namespace,
  'instance group': lsp.SymbolKind.Namespace,
  member: lsp.SymbolKind.Field,
  host: lsp.SymbolKind.Field,
  node: lsp.SymbolKind.Class,
  variable: lsp.SymbolKind.Variable,
};

const toSymbol = (
  { name, detail, kind, at, whole, children }: PlacedOutlineItem,
  source: Source,
): lsp.DocumentSymbol => ({
  name,
  detail,
  kind: SYMBOL_KINDS[kind] ?? lsp.SymbolKind.Object,
  range: rangeOf({ source, at: whole }),
  selectionRange: rangeOf({ source, at }),
  children: children.map((child) => toSymbol(child, source)),
});

const refuse = ({ refusal }: Refused): lsp.ResponseError =>
  new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, refusal);

const toLocations = (places: readonly Place[] | undefined, projects: Projects): lsp.Location[] =>
  (places ?? []).map((place) => toLocation(place, projects));

/** Answers the protocol's own requests. */
export function serveFeatures(session: Session): void {
  serveEditing(session);
  serveNavigation(session);
  serveRename(session);
  serveSymbols(session);
}

function serveEditing(session: Session): void {
  const { connection } = session;

  connection.onCompletion((params) => {
    const found = session.at(params, ({ workspace, path }, offset) => complete(workspace, path, offset));
    if (!found) return undefined;
    const takesSnippets = session.capabilities.textDocument?.completion?.completionItem?.snippetSupport ?? false;
    const items = found.items.map((each) => toCompletionItem(each, takesSnippets));
    return found.isPartial ? { isIncomplete: true, items } : items;
  });

  connection.onHover((params) => {
    const found = session.at(params, ({ workspace, path }, offset) => hover(workspace, path, offset));
    return found && { range: rangeOf(found), contents: { kind: lsp.MarkupKind.Markdown, value: found.markdown } };
  });

  connection.onCodeAction((params) => codeActions(session, params));
}

function serveNavigation(session: Session): void {
  const { connection, projects } = session;

  connection.onDefinition((params) => {
    const places = session.at(params, ({ workspace, path }, offset) => definitions(workspace, path, offset));
    return toLocations(places, projects);
  });

  connection.onReferences((params) => {
    const { includeDeclaration } = params.context;
    const places = session.at(params, ({ workspace, path }, offset) =>
      references(workspace, path, offset, includeDeclaration),
    );
    return toLocations(places, projects);
  });

  connection.onDocumentLinks(({ textDocument }) => {
    const { workspace, path } = projects.locate(textDocument.uri);
    return fileLinks(workspace, path).map((link) => ({ range: rangeOf(link), target: projects.uriOf(link.target) }));
  });

  connection.onCodeLens(({ textDocument: { uri } }) => {
    const { workspace, path } = projects.locate(uri);
    return lenses(workspace, path).map((lens) => {
      const range = rangeOf(lens);
      const ends = toLocations(lens.ends, projects);
      // A lens with an empty command is shown as text that cannot be clicked.
      const command = ends.length > 0 ? (session.linksCommand ?? '') : '';
      return { range, command: { title: lens.title, command, arguments: [uri, range.start, ends] } };
    });
  });
}

function serveRename(session: Session): void {
  const { connection, projects } = session;
  // A file outside the workspace's folders is read without the rest of its mesh.
  const idAt = (workspace: Workspace, path: string, offset: number): ReturnType<typeof nodeIdAt> =>
    projects.inFolders().includes(workspace) ? nodeIdAt(workspace, { path, offset }) : undefined;

  connection.onPrepareRename((params) =>
    session.at(params, ({ workspace, path }, offset) => {
      // A file that is not ours is left to other servers.
      if (workspace.documents(path).length === 0) return undefined;
      const found = idAt(workspace, path, offset) ?? prepareRename(workspace, path, offset);
      return 'refusal' in found ? refuse(found) : { range: rangeOf(found), placeholder: found.name };
    }),
  );

  connection.onRenameRequest((params) =>
    session.at(params, ({ workspace, path }, offset) => {
      const renamed = idAt(workspace, path, offset)
        ? renameNodeAt(workspace, { path, offset }, params.newName)
        : rename(workspace, path, offset, params.newName);
      if ('refusal' in renamed) return refuse(renamed);
      const editor = session.capabilities.workspace?.workspaceEdit;
      if (renamed.moves.length > 0 && !editor?.resourceOperations?.includes('rename')) {
        return refuse({ refusal: 'Its group_vars or host_vars must move, and this editor cannot rename files.' });
      }
      if ('doubtful' in renamed && renamed.doubtful.length > 0 && !editor?.changeAnnotationSupport) {
        return refuse(refusalForDoubts(workspace, renamed.doubtful));
      }
      if ('notes' in renamed && renamed.notes.length > 0) {
        void connection.window.showInformationMessage(renamed.notes.join('\n\n'));
      }
      return toWorkspaceEdit(renamed, projects);
    }),
  );
}

function serveSymbols({ connection, projects }: Session): void {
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
}
