// The walkthrough and its example mesh. The user works on a copy of that, so that their fixes do not change the extension.
import { existsSync } from 'node:fs';
import {
  commands,
  FileType,
  Range,
  Uri,
  workspace,
  WorkspaceEdit,
  type ExtensionContext,
  type TextDocument,
} from 'vscode';
import { confirm, documentAt, Refusal, tell } from './ui';

/** These belong to the user's tools, and are no part of the mesh. */
const LEFT_ALONE = ['.git', '.vscode'];

const originalOf = ({ extensionUri }: ExtensionContext): Uri => Uri.joinPath(extensionUri, 'examples');

const copyOf = ({ extensionUri, globalStorageUri }: ExtensionContext): Uri =>
  Uri.joinPath(globalStorageUri, 'examples').with({ scheme: extensionUri.scheme });

export async function openWalkthrough({ extension }: ExtensionContext): Promise<void> {
  // The editor lists the walkthroughs of extensions only after its first command about one, and until then opens its
  // own in place of ours. This command names no step, so it fails and changes nothing else.
  await commands.executeCommand('welcome.markStepIncomplete', 'none').then(undefined, () => undefined);
  await commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
}

export async function openExample(extension: ExtensionContext): Promise<void> {
  const copy = copyOf(extension);
  if (!existsSync(copy.fsPath)) await workspace.fs.copy(originalOf(extension), copy);
  const forceNewWindow = workspace.workspaceFolders !== undefined;
  await commands.executeCommand('vscode.openFolder', copy, { forceNewWindow });
}

/** Makes the copy as it was shipped, once the user has seen what that loses. */
export async function resetExample(extension: ExtensionContext): Promise<void> {
  const copy = copyOf(extension);
  if (!existsSync(copy.fsPath)) return openExample(extension);
  const shipped = await textsIn(originalOf(extension));
  const saved = await textsIn(copy);
  const uriOf = (path: string): Uri => Uri.joinPath(copy, path);
  const isUnsaved = (path: string): boolean => documentAt(uriOf(path))?.isDirty ?? false;
  const changed = [...shipped].filter(([path, text]) => saved.get(path) !== text || isUnsaved(path));
  const added = [...saved.keys()].filter((path) => !shipped.has(path));
  if (changed.length + added.length === 0) return tell('The example mesh is unchanged, so there is nothing to reset.');

  const steps = [...changed.map(([path]) => `Restore ${path}`), ...added.map((path) => `Delete ${path}`)];
  await confirm('Reset the example mesh, and lose your changes to it?', steps.join('\n'), 'Reset');
  for (const [path, text] of changed) {
    const document = documentAt(uriOf(path));
    if (document?.isDirty) await replaceAndSave(document, text);
    else await workspace.fs.writeFile(uriOf(path), Buffer.from(text));
  }
  for (const path of added) await workspace.fs.delete(uriOf(path));
  tell('The example mesh has its faults again.');
}

/** A tab with unsaved edits does not follow its file, so its text is replaced in the editor. */
async function replaceAndSave(document: TextDocument, text: string): Promise<void> {
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, new Range(0, 0, document.lineCount, 0), text);
  const isDone = (await workspace.applyEdit(edit)) && (await document.save());
  if (!isDone) throw new Refusal(`The editor could not restore ${workspace.asRelativePath(document.uri)}.`);
}

/** The text of each file below a folder, by its relative path. */
async function textsIn(folder: Uri): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const [name, type] of await workspace.fs.readDirectory(folder)) {
    const uri = Uri.joinPath(folder, name);
    if (type === FileType.File) texts.set(name, Buffer.from(await workspace.fs.readFile(uri)).toString());
    if (type !== FileType.Directory || LEFT_ALONE.includes(name)) continue;
    for (const [path, text] of await textsIn(uri)) texts.set(`${name}/${path}`, text);
  }
  return texts;
}
