import type { ExtensionContext } from 'vscode';
import { LanguageServer } from './language-server';
import { registerLiveFeatures } from './live';
import { registerPreviews } from './previews';

let server: LanguageServer | undefined;

export function activate(context: ExtensionContext): void {
  server = new LanguageServer(context);
  registerPreviews(context, server);
  registerLiveFeatures(context, server);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
