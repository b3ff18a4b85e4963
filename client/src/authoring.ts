import { commands, env, FileType, Uri, window, workspace, type Disposable, type ExtensionContext } from 'vscode';
import type { Location, Position as WirePosition } from 'vscode-languageserver-types';
import type { GraphPlace } from '../../server/src/protocol';
import { POD_SPEC_LANGUAGE } from './candidates';
import { register } from './commands';
import { Dialogue } from './dialogue';
import { fixAll } from './fix-all';
import { SHOW_LINKS, type LanguageServer } from './language-server';
import { applyAndSave } from './saved-edits';
import { currentFolder, Refusal, reveal } from './ui';

/** A path in the mesh that a new file is for: in the clicked folder, else the active file, else in the first folder. */
function placeForNewFile(clicked: unknown): Uri {
  if (clicked instanceof Uri) return Uri.joinPath(clicked, 'new');
  const folder = currentFolder();
  if (!folder) throw new Refusal('Open a folder first.');
  const active = window.activeTextEditor?.document.uri;
  if (active && workspace.getWorkspaceFolder(active)) return active;
  return Uri.joinPath(folder, 'new');
}

async function writeNew(language: LanguageServer, clicked: unknown): Promise<void> {
  const near = placeForNewFile(clicked).toString();
  const dialogue = new Dialogue('New', (answers) => language.request('meshwright/new', { near, answers }));
  const { uri, edit } = await dialogue.result();
  await applyAndSave(language, edit);
  await window.showTextDocument(Uri.parse(uri), { preview: false });
}

async function checkClipboard(language: LanguageServer): Promise<void> {
  const content = await env.clipboard.readText();
  if (!content.trim()) throw new Refusal("The clipboard is empty. Copy the pod spec from AWX's form first.");
  await language.client();
  // The document gets no name, since the editor would take that for the path to save it to.
  const document = await workspace.openTextDocument({ language: POD_SPEC_LANGUAGE, content });
  await window.showTextDocument(document);
  await commands.executeCommand('workbench.panel.markers.view.focus');
}

/** Opens a copy of the examples, so that the user's fixes do not change the extension. */
async function openExamples({ extensionUri, globalStorageUri }: ExtensionContext): Promise<void> {
  const copy = Uri.joinPath(globalStorageUri, 'examples').with({ scheme: extensionUri.scheme });
  const existing = await workspace.fs.stat(copy).then(
    ({ type }) => type,
    () => undefined,
  );
  if (existing !== FileType.Directory) await workspace.fs.copy(Uri.joinPath(extensionUri, 'examples'), copy);
  await commands.executeCommand('vscode.openFolder', copy, {
    forceNewWindow: workspace.workspaceFolders !== undefined,
  });
}

export const registerAuthoring = (extension: ExtensionContext, language: LanguageServer): Disposable[] => [
  ...register({
    new: (clicked) => writeNew(language, clicked),
    checkClipboard: () => checkClipboard(language),
    fixAll: () => fixAll(language),
    openExamples: () => openExamples(extension),
    reveal: (place) => reveal(place as GraphPlace),
  }),
  commands.registerCommand(SHOW_LINKS, async (uri: string, at: WirePosition, ends: Location[]) => {
    const { protocol2CodeConverter: convert } = await language.client();
    await commands.executeCommand(
      'editor.action.showReferences',
      convert.asUri(uri),
      convert.asPosition(at),
      ends.map((end) => convert.asLocation(end)),
    );
  }),
];
