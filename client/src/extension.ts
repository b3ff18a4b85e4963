import type { ExtensionContext } from 'vscode';
import { registerAuthoring } from './authoring';
import { colourInventories } from './inventory-colours';
import { LanguageServer } from './language-server';
import { registerLiveFeatures } from './live';
import { createMeshView } from './mesh-view';
import { registerPreviews } from './previews';
import { registerRefactorings } from './refactor';
import { registerStatus } from './status';
import { registerTopology } from './topology';

let server: LanguageServer | undefined;

export function activate(context: ExtensionContext): void {
  server = new LanguageServer(context);
  const connections = registerLiveFeatures(context, server);
  registerPreviews(context, server);
  context.subscriptions.push(
    ...registerAuthoring(context, server),
    ...registerRefactorings(server),
    ...registerStatus(server),
    ...colourInventories(server),
    ...createMeshView(server),
    ...registerTopology(context, server, connections),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
