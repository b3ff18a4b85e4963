import { commands, EventEmitter, Uri, ViewColumn, window, workspace, type ExtensionContext } from 'vscode';
import type { At } from '../../server/src/protocol';
import type { LanguageServer } from './language-server';

const SCHEME = 'meshwright-preview';

const PREVIEWS = [
  {
    command: 'meshwright.showEffectivePod',
    method: 'meshwright/effectivePod',
    file: 'effective-pod.yaml',
    nothing: 'This file has no container-group pod spec. To mark it as one, add the line "# meshwright: kind pod".',
  },
  {
    command: 'meshwright.showGeneratedConfig',
    method: 'meshwright/generatedConfig',
    file: 'generated-receptor.yaml',
    nothing: 'This file is not part of an install bundle, or of an inventory for ansible.receptor.',
  },
] as const;

/** Read-only documents beside the editor that show what a file will become, and follow every edit. */
export function registerPreviews({ subscriptions }: ExtensionContext, server: LanguageServer): void {
  const changes = new EventEmitter<Uri>();
  const provideTextDocumentContent = async (uri: Uri): Promise<string> => {
    const preview = PREVIEWS.find(({ file }) => uri.path.endsWith(file));
    return (
      (preview && (await server.request(preview.method, JSON.parse(uri.query) as At))) ??
      `# ${preview?.nothing ?? ''}\n`
    );
  };
  const show = async ({ method, file, nothing }: (typeof PREVIEWS)[number]): Promise<void> => {
    const editor = window.activeTextEditor;
    const { line = 0, character = 0 } = editor?.selection.active ?? {};
    const at = editor && { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
    if (!at || (await server.request(method, at)) === null) {
      void window.showInformationMessage(nothing);
      return;
    }
    const uri = Uri.from({ scheme: SCHEME, path: `/${file}`, query: JSON.stringify(at) });
    await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true });
  };
  subscriptions.push(
    workspace.registerTextDocumentContentProvider(SCHEME, { onDidChange: changes.event, provideTextDocumentContent }),
    // The language client sends its pending edits before any request.
    workspace.onDidChangeTextDocument(({ document }) => {
      for (const { uri } of document.uri.scheme === SCHEME ? [] : workspace.textDocuments)
        if (uri.scheme === SCHEME) changes.fire(uri);
    }),
    ...PREVIEWS.map((preview) => commands.registerCommand(preview.command, () => show(preview))),
  );
}
