import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { distPath, groupBy, type Move, type Place } from '../core';
import type { Completion } from '../features';
import { rangeOf, type Diagnostic, type FileFix } from '../workspace';
import type { Projects } from './projects';

const SEVERITIES = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  information: lsp.DiagnosticSeverity.Information,
  hint: lsp.DiagnosticSeverity.Hint,
};

const COMPLETION_KINDS = {
  key: lsp.CompletionItemKind.Property,
  value: lsp.CompletionItemKind.Value,
  name: lsp.CompletionItemKind.Reference,
  entry: lsp.CompletionItemKind.Snippet,
};

const pages = new Map<string, string>();

function pageOf(rule: string): string {
  const href = pages.get(rule) ?? URI.file(distPath(`rules/${rule}.md`)).toString();
  pages.set(rule, href);
  return href;
}

export const toLocation = (place: Place, projects: Projects): lsp.Location => ({
  uri: projects.uriOf(place.source.path),
  range: rangeOf(place),
});

export function toDiagnostic(diagnostic: Diagnostic, projects: Projects): lsp.Diagnostic {
  const { rule, severity, message, related, unnecessary } = diagnostic;
  return {
    range: rangeOf(diagnostic),
    severity: SEVERITIES[severity],
    source: 'meshwright',
    code: rule,
    codeDescription: { href: pageOf(rule) },
    message,
    ...(unnecessary && { tags: [lsp.DiagnosticTag.Unnecessary] }),
    ...(related.length > 0 && {
      relatedInformation: related.map((each) => ({ location: toLocation(each, projects), message: each.message })),
    }),
  };
}

export function toWorkspaceEdit(
  {
    edits,
    rename,
    create,
    moves = rename ? [rename] : [],
  }: Omit<FileFix, 'title' | 'safe'> & { readonly moves?: readonly Move[] },
  projects: Projects,
): lsp.WorkspaceEdit {
  const byFile = [...groupBy(edits, ({ source }) => projects.uriOf(source.path))];
  const changes = byFile.map(
    ([uri, own]) => [uri, own.map((edit) => lsp.TextEdit.replace(rangeOf(edit), edit.text))] as const,
  );
  if (moves.length === 0 && !create) return { changes: Object.fromEntries(changes) };
  const change = (uri: string, own: lsp.TextEdit[]): lsp.TextDocumentEdit =>
    lsp.TextDocumentEdit.create({ uri, version: null }, own);
  const created = create && projects.uriOf(create.path);
  return {
    documentChanges: [
      ...changes.map(([uri, own]) => change(uri, own)),
      ...(created
        ? [
            lsp.CreateFile.create(created),
            change(created, [lsp.TextEdit.insert({ line: 0, character: 0 }, create.text)]),
          ]
        : []),
      ...moves.map(({ from, to }) => lsp.RenameFile.create(projects.uriOf(from), projects.uriOf(to))),
    ],
  };
}

const withoutStops = (snippet: string): string => snippet.replace(/\\(.)|\$\d+|\$\{\d+:((?:\\.|[^}])*)\}/g, '$1$2');

export function toCompletionItem(completion: Completion, takesSnippets: boolean): lsp.CompletionItem {
  const { label, kind, detail, documentation, snippet, rank } = completion;
  return {
    label,
    detail,
    kind: COMPLETION_KINDS[kind],
    sortText: `${rank}${label}`,
    insertTextMode: lsp.InsertTextMode.asIs,
    insertTextFormat: takesSnippets ? lsp.InsertTextFormat.Snippet : lsp.InsertTextFormat.PlainText,
    textEdit: lsp.TextEdit.replace(rangeOf(completion), takesSnippets ? snippet : withoutStops(snippet)),
    ...(documentation && { documentation: { kind: lsp.MarkupKind.Markdown, value: documentation } }),
  };
}
