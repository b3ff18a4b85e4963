import { workspace, type Uri } from 'vscode';
import type { WorkspaceEdit } from 'vscode-languageserver-types';
import type { LanguageServer } from './language-server';
import { confirm, documentAt, Refusal } from './ui';

const pathsOf = (uris: readonly Uri[]): string => uris.map((uri) => workspace.asRelativePath(uri)).join(', ');

/** Saves every file of an edit. Problems goes by the open text, so it would not show that only some are on disk. */
export async function applyAndSave(language: LanguageServer, edit: WorkspaceEdit): Promise<void> {
  const uris = await language.filesOf(edit);
  const hasOwnEdits = (uri: Uri): boolean => documentAt(uri)?.isDirty ?? false;
  const edited = uris.filter(hasOwnEdits);
  if (edited.length > 0)
    await confirm(
      `Also save your own edits of ${pathsOf(edited)}?`,
      'This change works only if all its files are saved. If you cancel, no file is changed.',
      'Save',
    );
  await language.apply(edit);
  const unsaved: Uri[] = [];
  for (const uri of uris) {
    const document = await workspace.openTextDocument(uri);
    if (document.isDirty && !(await document.save())) unsaved.push(uri);
  }
  if (unsaved.length > 0)
    throw new Refusal(
      `The editor could not save ${pathsOf(unsaved)}. Until it has, the files on disk do not fit together.`,
    );
}
