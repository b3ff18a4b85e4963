import { window, type TextDocument, type TextEditor } from 'vscode';

/** An editor that shows a document, which may be one side of a comparison. */
export async function editorOf(document: TextDocument): Promise<TextEditor> {
  const editors = [window.activeTextEditor, ...window.visibleTextEditors];
  return editors.find((editor) => editor?.document === document) ?? window.showTextDocument(document);
}

/**
 * Call this while a save is under way, to have the document stay unsaved. The editor has no way to cancel a save,
 * and shows any that throws as a failure. But it keeps a document unsaved that was edited meanwhile.
 */
export async function touch(document: TextDocument): Promise<void> {
  const editor = await editorOf(document);
  const { selections } = editor;
  const firstLine = document.lineAt(0).rangeIncludingLineBreak;
  // The editor ignores an edit of nothing, so an empty document gets a line break.
  await editor.edit((edit) => edit.replace(firstLine, document.getText(firstLine) || '\n'));
  editor.selections = selections;
}
