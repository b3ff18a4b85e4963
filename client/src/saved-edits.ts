import { workspace, type Uri } from 'vscode';
import type { WorkspaceEdit } from 'vscode-languageserver-types';
import type { LanguageServer } from './language-server';
import { confirm, documentAt, Refusal } from './ui';

const pathsOf = (uris: readonly Uri[]): string => uris.map((uri) => workspace.asRelativePath(uri)).join(', ');

/**
 * Applies an edit and saves every file of it. The Problems view checks the open text, so it would not warn that only
 * some of the files were saved.
 */
export async function applyAndSave(language: LanguageServer, edit: WorkspaceEdit): Promise<void> {
  const uris = await language.filesOf(edit);
  const hasOwnEdits = (uri: Uri): boolean => documentAt(uri)?.isDirty ?? false;
  const edited = uris.filter(hasOwnEdits);
  if (edited.length > 0) {
    await confirm(
      `Also save your own edits of ${pathsOf(edited)}?`,
      'This change works only if all its files are saved. If you cancel, no file is changed.',
      'Save',
    );
  }
  await language.apply(edit);
  const unsaved: Uri[] = [];
  for (const uri of uris) {
    const document = await workspace.openTextDocument(uri);
    if (document.isDirty && !(await document.save())) unsaved.push(uri);
  }
  if (unsaved.length > 0) {
    throw new Refusal(
      `The editor could not save ${pathsOf(unsaved)}. Until it has, the files on disk do not fit together.`,
    );
  }
}
