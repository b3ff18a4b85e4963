import {
  DiagnosticTag,
  InsertTextMode,
  MarkupKind,
  SymbolKind,
  type ClientCapabilities,
  type ResourceOperationKind,
} from 'vscode-languageserver/node';

/** What an editor has declared that it understands. It is sent nothing else. */
export interface Client {
  readonly snippets: boolean;
  /** It can leave the indents of a completion as they are. */
  readonly unadjustedIndents: boolean;
  readonly markdownInCompletion: boolean;
  readonly markdownInHover: boolean;
  readonly nestedSymbols: boolean;
  readonly outlineLabel: boolean;
  readonly outlineKinds: readonly SymbolKind[];
  readonly workspaceSymbolKinds: readonly SymbolKind[];
  readonly codeActionLiterals: boolean;
  readonly preferredActions: boolean;
  /** The server may ask it to apply an edit. */
  readonly appliesEdits: boolean;
  readonly fileOperations: readonly ResourceOperationKind[];
  /** It can ask the user to confirm single edits. */
  readonly annotatedEdits: boolean;
  readonly prepareRename: boolean;
  readonly relatedInformation: boolean;
  readonly ruleLinks: boolean;
  readonly dimming: boolean;
  readonly inlayHintRefresh: boolean;
  readonly watchesFiles: boolean;
  readonly workspaceFolders: boolean;
}

/** An editor that lists no kinds of symbol knows those of the protocol's first version, which end at `Array`. */
const FIRST_SYMBOL_KINDS = Object.values(SymbolKind).filter((kind) => kind <= SymbolKind.Array);

export function clientOf({ textDocument = {}, workspace = {} }: ClientCapabilities): Client {
  const { completion, hover, documentSymbol, codeAction, rename, publishDiagnostics } = textDocument;
  const item = completion?.completionItem;
  const edits = workspace.workspaceEdit;
  const fileOperations = edits?.resourceOperations ?? [];
  // File operations travel only in `documentChanges`, so an editor that declares them takes that too. Neovim does so.
  const takesDocumentChanges = edits?.documentChanges === true || fileOperations.length > 0;
  return {
    snippets: item?.snippetSupport ?? false,
    unadjustedIndents: item?.insertTextModeSupport?.valueSet.includes(InsertTextMode.asIs) ?? false,
    markdownInCompletion: item?.documentationFormat?.includes(MarkupKind.Markdown) ?? false,
    markdownInHover: hover?.contentFormat?.includes(MarkupKind.Markdown) ?? false,
    nestedSymbols: documentSymbol?.hierarchicalDocumentSymbolSupport ?? false,
    outlineLabel: documentSymbol?.labelSupport ?? false,
    outlineKinds: documentSymbol?.symbolKind?.valueSet ?? FIRST_SYMBOL_KINDS,
    workspaceSymbolKinds: workspace.symbol?.symbolKind?.valueSet ?? FIRST_SYMBOL_KINDS,
    codeActionLiterals: codeAction?.codeActionLiteralSupport !== undefined,
    preferredActions: codeAction?.isPreferredSupport ?? false,
    appliesEdits: workspace.applyEdit ?? false,
    fileOperations,
    annotatedEdits: takesDocumentChanges && edits?.changeAnnotationSupport !== undefined,
    prepareRename: rename?.prepareSupport ?? false,
    relatedInformation: publishDiagnostics?.relatedInformation ?? false,
    ruleLinks: publishDiagnostics?.codeDescriptionSupport ?? false,
    dimming: publishDiagnostics?.tagSupport?.valueSet.includes(DiagnosticTag.Unnecessary) ?? false,
    inlayHintRefresh: workspace.inlayHint?.refreshSupport ?? false,
    watchesFiles: workspace.didChangeWatchedFiles?.dynamicRegistration ?? false,
    workspaceFolders: workspace.workspaceFolders ?? false,
  };
}
