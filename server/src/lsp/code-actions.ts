import { CodeActionKind, type CodeAction, type CodeActionParams } from 'vscode-languageserver/node';
import type { Source } from '../core';
import { fixAllEdit, silencingFixes } from '../features';
import { overlaps, span } from '../syntax';
import { offsetOf, type Diagnostic, type FileFix, type Workspace } from '../workspace';
import { toDiagnostic, toWorkspaceEdit } from './convert';
import type { Projects } from './projects';
import type { Session } from './session';

export const FIX_ALL = 'source.fixAll.meshwright';

export function codeActions(session: Session, { textDocument, range, context }: CodeActionParams): CodeAction[] {
  const { projects, documents } = session;
  const { workspace, path } = projects.locate(textDocument.uri);
  const source = workspace.file(path);
  if (!source) return [];

  // An editor may ask for a wider kind, such as `source` or `source.fixAll`.
  const wantsFixAll = context.only?.some((kind) => `${FIX_ALL}.`.startsWith(`${kind}.`));
  if (wantsFixAll) {
    const actions = fixAllActions(workspace, source, projects);
    // Trying the fixes lays text over the file, which must follow the disk again if no editor holds it.
    if (!documents.has(textDocument.uri)) workspace.setText(path, undefined);
    return actions;
  }

  const wantsQuickFixes = context.only?.includes(CodeActionKind.QuickFix) ?? true;
  if (!wantsQuickFixes) return [];
  const selection = span(offsetOf(source, range.start), offsetOf(source, range.end));
  const diagnostics = workspace.diagnostics(path).filter(({ at }) => overlaps(at, selection));
  return quickFixes(workspace, diagnostics, projects);
}

function fixAllActions(workspace: Workspace, source: Source, projects: Projects): CodeAction[] {
  const edit = fixAllEdit(workspace, source);
  if (!edit) return [];
  return [{ title: 'Fix all safe findings', kind: FIX_ALL, edit: toWorkspaceEdit({ edits: [edit] }, projects) }];
}

function quickFixes(workspace: Workspace, diagnostics: readonly Diagnostic[], projects: Projects): CodeAction[] {
  const action = (diagnostic: Diagnostic, fix: FileFix): CodeAction => ({
    title: fix.title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [toDiagnostic(diagnostic, projects)],
    isPreferred: fix === diagnostic.fixes[0] && (fix.safe || diagnostic.fixes.length === 1),
    edit: toWorkspaceEdit(fix, projects),
  });
  const fixing = diagnostics.flatMap((diagnostic) => diagnostic.fixes.map((fix) => action(diagnostic, fix)));
  const silencing = diagnostics.flatMap((diagnostic) =>
    silencingFixes(workspace, diagnostic).map((fix) => action(diagnostic, fix)),
  );
  // Two findings of one rule offer the same ways to silence it.
  const silencingByTitle = new Map(silencing.map((each) => [each.title, each]));
  return [...fixing, ...silencingByTitle.values()];
}
