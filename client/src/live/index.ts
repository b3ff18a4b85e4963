import { commands, ProgressLocation, window, workspace, type ExtensionContext } from 'vscode';
import { runHealthCheck } from './health';
import { createInstancesView, InstanceItem } from './instances-view';
import { askLogin, askUrl, inert, messageOf, signalOf } from './prompts';
import { LiveSession } from './session';
import { ConnectionStore } from './store';

export function registerLiveFeatures(context: ExtensionContext): void {
  const store = new ConnectionStore(context);
  const session = new LiveSession(store);

  const connect = async (): Promise<void> => {
    const url = await askUrl(store.all()[0]?.url);
    const login = url === undefined ? undefined : await askLogin(url);
    if (url === undefined || !login) return;
    const options = { location: ProgressLocation.Notification, title: `Connecting to ${url}`, cancellable: true };
    await window.withProgress(options, (_, token) => session.connect(url, login, signalOf(token)));
    await commands.executeCommand('meshwright.instances.focus');
  };

  const check = async (item: unknown): Promise<void> => {
    if ((await session.loaded()).name === 'disconnected') await connect();
    else if (session.state.name !== 'connected') await session.refresh();
    const { state } = session;
    if ('message' in state) void window.showErrorMessage(inert(state.message));
    if (state.name === 'connected')
      await runHealthCheck(session, state.client, item instanceof InstanceItem ? item.instance.hostname : undefined);
  };

  const handlers: Record<string, (argument: unknown) => Promise<void>> = {
    'meshwright.connect': connect,
    'meshwright.disconnect': () => session.disconnect(),
    'meshwright.refresh': () => session.refresh(),
    'meshwright.runHealthCheck': check,
  };
  context.subscriptions.push(
    ...createInstancesView(session),
    ...Object.entries(handlers).map(([id, handler]) =>
      commands.registerCommand(id, (argument: unknown) => whenTrusted(() => handler(argument))),
    ),
    workspace.onDidGrantWorkspaceTrust(() => session.refresh()),
  );
}

async function whenTrusted(action: () => Promise<void>): Promise<void> {
  if (!workspace.isTrusted) {
    void window.showWarningMessage('Meshwright connects to AWX only in a trusted workspace.');
    return;
  }
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error && error.name === 'AbortError')) void window.showErrorMessage(inert(messageOf(error)));
  }
}
