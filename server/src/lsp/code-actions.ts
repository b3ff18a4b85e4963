import { CodeActionKind, type CodeAction, type CodeActionParams } from 'vscode-languageserver/node';
import { fixAllEdit, silencingFixes } from '../features';
import { overlaps, span } from '../syntax';
import { offsetOf, type Diagnostic, type FileFix } from '../workspace';
import { toDiagnostic, toWorkspaceEdit } from './convert';
import type { Session } from './session';

export const FIX_ALL = 'source.fixAll.meshwright';

export function codeActions(
  { projects, documents }: Session,
  { textDocument, range, context }: CodeActionParams,
): CodeAction[] {
  const { workspace, path } = projects.locate(textDocument.uri);
  const source = workspace.file(path);
  if (!source) return [];
  if (context.only?.some((kind) => `${FIX_ALL}.`.startsWith(`${kind}.`))) {
    const edit = fixAllEdit(workspace, source);
    // Trying the fixes lays text over the file, which must follow the disk again if no editor holds it.
    if (!documents.has(textDocument.uri)) workspace.setText(path, undefined);
    return edit
      ? [{ title: 'Fix all safe findings', kind: FIX_ALL, edit: toWorkspaceEdit({ edits: [edit] }, projects) }]
      : [];
  }
  if (context.only?.includes(CodeActionKind.QuickFix) === false) return [];
  const asked = span(offsetOf(source, range.start), offsetOf(source, range.end));
  const diagnostics = workspace.diagnostics(path).filter(({ at }) => overlaps(at, asked));
  const action = (diagnostic: Diagnostic, fix: FileFix): CodeAction => ({
    title: fix.title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [toDiagnostic(diagnostic, projects)],
    isPreferred: fix === diagnostic.fixes[0] && (fix.safe || diagnostic.fixes.length === 1),
    edit: toWorkspaceEdit(fix, projects),
  });
  const silencing = diagnostics.flatMap((diagnostic) =>
    silencingFixes(workspace, diagnostic).map((fix) => action(diagnostic, fix)),
  );
  return [
    ...diagnostics.flatMap((diagnostic) => diagnostic.fixes.map((fix) => action(diagnostic, fix))),
    ...new Map(silencing.map((each) => [each.title, each])).values(),
  ];
}
