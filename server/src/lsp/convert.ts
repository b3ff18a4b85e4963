import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { distPath, groupBy, type Place } from '../core';
import type { Completion, DoubtfulEdit, Renamed } from '../features';
import { rangeOf, type Diagnostic, type FileEdit, type FileFix } from '../workspace';
import type { Client } from './client';
import { toMarkup } from './markup';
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

export function toDiagnostic(diagnostic: Diagnostic, projects: Projects, client: Client): lsp.Diagnostic {
  const { rule, severity, message, related, unnecessary } = diagnostic;
  const converted: lsp.Diagnostic = {
    range: rangeOf(diagnostic),
    severity: SEVERITIES[severity],
    source: 'meshwright',
    code: rule,
    message,
  };
  if (client.ruleLinks) converted.codeDescription = { href: pageOf(rule) };
  if (client.dimming && unnecessary) converted.tags = [lsp.DiagnosticTag.Unnecessary];
  if (client.relatedInformation && related.length > 0) {
    converted.relatedInformation = related.map((each) => ({
      location: toLocation(each, projects),
      message: each.message,
    }));
  }
  return converted;
}

type Changes = Pick<FileFix, 'edits' | 'rename' | 'create'> & Partial<Pick<Renamed, 'moves' | 'doubtful'>>;

/** A doubtful edit's reason is also the id of its annotation, so that an editor lists those of one reason together. */
function toTextEdit(edit: FileEdit | DoubtfulEdit): lsp.TextEdit {
  if ('reason' in edit) return lsp.AnnotatedTextEdit.replace(rangeOf(edit), edit.text, edit.reason);
  return lsp.TextEdit.replace(rangeOf(edit), edit.text);
}

export function toWorkspaceEdit(changes: Changes, projects: Projects): lsp.WorkspaceEdit {
  const { edits, rename, create, doubtful = [] } = changes;
  const moves = changes.moves ?? (rename ? [rename] : []);
  const byFile = groupBy([...edits, ...doubtful], ({ source }) => projects.uriOf(source.path));
  const textEdits = [...byFile].map(([uri, own]) => [uri, own.map(toTextEdit)] as const);
  // Every editor understands `changes`, so `documentChanges` is used only where it is needed.
  const isTextOnly = moves.length === 0 && !create && doubtful.length === 0;
  if (isTextOnly) return { changes: Object.fromEntries(textEdits) };

  const change = (uri: string, own: lsp.TextEdit[]): lsp.TextDocumentEdit =>
    lsp.TextDocumentEdit.create({ uri, version: null }, own);
  const documentChanges: lsp.WorkspaceEdit['documentChanges'] = textEdits.map(([uri, own]) => change(uri, own));
  if (create) {
    const uri = projects.uriOf(create.path);
    const content = lsp.TextEdit.insert({ line: 0, character: 0 }, create.text);
    documentChanges.push(lsp.CreateFile.create(uri), change(uri, [content]));
  }
  for (const { from, to } of moves) {
    documentChanges.push(lsp.RenameFile.create(projects.uriOf(from), projects.uriOf(to)));
  }
  if (doubtful.length === 0) return { documentChanges };
  const annotations = doubtful.map(({ reason }) => [reason, lsp.ChangeAnnotation.create(reason, true)] as const);
  return { documentChanges, changeAnnotations: Object.fromEntries(annotations) };
}

/** A snippet as plain text: escapes are resolved, and each tab stop gives way to its placeholder. */
const asPlainText = (snippet: string): string => snippet.replace(/\\(.)|\$\d+|\$\{\d+:((?:\\.|[^}])*)\}/g, '$1$2');

export function toCompletionItem(completion: Completion, client: Client): lsp.CompletionItem {
  const { label, kind, detail, documentation, snippet, rank } = completion;
  const item: lsp.CompletionItem = {
    label,
    detail,
    kind: COMPLETION_KINDS[kind],
    sortText: `${rank}${label}`,
    insertTextFormat: client.snippets ? lsp.InsertTextFormat.Snippet : lsp.InsertTextFormat.PlainText,
    textEdit: lsp.TextEdit.replace(rangeOf(completion), client.snippets ? snippet : asPlainText(snippet)),
  };
  if (client.unadjustedIndents) item.insertTextMode = lsp.InsertTextMode.asIs;
  if (documentation) {
    const markup = toMarkup(documentation, client.markdownInCompletion);
    // The oldest editors take only a string here.
    item.documentation = client.markdownInCompletion ? markup : markup.value;
  }
  return item;
}
