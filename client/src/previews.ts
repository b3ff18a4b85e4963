import { commands, EventEmitter, Uri, ViewColumn, window, workspace, type ExtensionContext } from 'vscode';
import type { At } from '../../server/src/protocol';
import type { LanguageServer } from './language-server';

const SCHEME = 'meshwright-preview';

const PREVIEWS = [
  {
    command: 'meshwright.showEffectivePod',
    method: 'meshwright/effectivePod',
    file: 'effective-pod.yaml',
    whenAbsent: 'This file has no container-group pod spec. To mark it as one, add the line "# meshwright: kind pod".',
  },
  {
    command: 'meshwright.showGeneratedConfig',
    method: 'meshwright/generatedConfig',
    file: 'generated-receptor.yaml',
    whenAbsent: 'This file is not part of an install bundle, or of an inventory for ansible.receptor.',
  },
] as const;

type Preview = (typeof PREVIEWS)[number];

/** Read-only documents beside the editor that show what a file will become, and follow every edit. */
export function registerPreviews({ subscriptions }: ExtensionContext, server: LanguageServer): void {
  const changes = new EventEmitter<Uri>();
  subscriptions.push(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: (uri) => contentOf(uri, server),
    }),
    // The language client sends its pending edits before any request, so a preview never shows old text.
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === SCHEME) return;
      for (const { uri } of workspace.textDocuments) {
        if (uri.scheme === SCHEME) changes.fire(uri);
      }
    }),
    ...PREVIEWS.map((preview) => commands.registerCommand(preview.command, () => show(preview, server))),
  );
}

async function contentOf(uri: Uri, server: LanguageServer): Promise<string> {
  const preview = PREVIEWS.find(({ file }) => uri.path.endsWith(file));
  if (!preview) return '# \n';
  const content = await server.request(preview.method, JSON.parse(uri.query) as At);
  return content ?? `# ${preview.whenAbsent}\n`;
}

async function show({ method, file, whenAbsent }: Preview, server: LanguageServer): Promise<void> {
  const at = activePosition();
  if (!at || (await server.request(method, at)) === null) {
    void window.showInformationMessage(whenAbsent);
    return;
  }
  const uri = Uri.from({ scheme: SCHEME, path: `/${file}`, query: JSON.stringify(at) });
  await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true });
}

function activePosition(): At | undefined {
  const editor = window.activeTextEditor;
  if (!editor) return undefined;
  const { line, character } = editor.selection.active;
  return { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
}
