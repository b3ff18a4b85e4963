import { createRequire } from 'node:module';
import {
  commands,
  EventEmitter,
  Uri,
  workspace,
  type Diagnostic,
  type Disposable,
  type Event,
  type ExtensionContext,
} from 'vscode';
import type * as Clients from 'vscode-languageclient/node';
import type { WorkspaceEdit } from 'vscode-languageserver-types';
import type { Checked, Requests } from '../../server/src/protocol';
import { SELECTOR, watchForCandidates } from './candidates';
import { Refusal } from './ui';

export const SHOW_LINKS = 'meshwright.showLinks';
const OPEN_RULE = 'meshwright.openRule';

/** Starts the language server at the first file that might be ours. */
export class LanguageServer {
  private starting: Promise<Clients.LanguageClient> | undefined;
  private readonly watching: Disposable;
  private readonly checks = new EventEmitter<void>();
  /** Fires when the server has caught up with a change to the files. */
  readonly onDidCheck: Event<void> = this.checks.event;
  private readonly restarts = new EventEmitter<void>();
  /** Fires when the server was started again after a crash. It then knows nothing of what it was told before. */
  readonly onDidRestart: Event<void> = this.restarts.event;

  constructor(private readonly context: ExtensionContext) {
    this.watching = watchForCandidates(() => void this.client());
    context.subscriptions.push(
      this.watching,
      commands.registerCommand(OPEN_RULE, (rule: string) =>
        commands.executeCommand(
          'markdown.showPreviewToSide',
          Uri.joinPath(context.extensionUri, 'dist', 'rules', `${rule}.md`),
        ),
      ),
    );
  }

  get isStarted(): boolean {
    return this.starting !== undefined;
  }

  client(): Promise<Clients.LanguageClient> {
    this.watching.dispose();
    this.starting ??= this.start();
    return this.starting;
  }

  async request<M extends keyof Requests>(method: M, params: Requests[M]['params']): Promise<Requests[M]['result']> {
    return (await this.client()).sendRequest(method, params);
  }

  async apply(edit: WorkspaceEdit): Promise<void> {
    const converted = await (await this.client()).protocol2CodeConverter.asWorkspaceEdit(edit);
    if (!(await workspace.applyEdit(converted))) throw new Refusal('The editor could not apply the change.');
  }

  /** The files whose text an edit changes. */
  async filesOf(edit: WorkspaceEdit): Promise<Uri[]> {
    const converted = await (await this.client()).protocol2CodeConverter.asWorkspaceEdit(edit);
    return converted.entries().map(([uri]) => uri);
  }

  async stop(): Promise<void> {
    await (await this.starting)?.stop();
  }

  private async start(): Promise<Clients.LanguageClient> {
    // The language client is most of the extension's code, so it is loaded here and not on activation.
    const require = createRequire(import.meta.url);
    const { LanguageClient, State, TransportKind } = require('#dist/language-client.js') as typeof Clients;
    // From version 22 on, Node keeps compiled code in this folder, which shortens later starts.
    const options = { env: { NODE_COMPILE_CACHE: Uri.joinPath(this.context.globalStorageUri, 'code-cache').fsPath } };
    const run = { options, module: this.context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
    const client = new LanguageClient(
      'meshwright',
      'Meshwright',
      { run, debug: { ...run, options: { execArgv: ['--nolazy', '--inspect=6009'] } } },
      {
        documentSelector: SELECTOR,
        initializationOptions: { linksCommand: SHOW_LINKS },
        middleware: { handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToPreview)) },
      },
    );
    client.onNotification('meshwright/checked' satisfies Checked, () => this.checks.fire());
    await client.start();
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.restarts.fire();
    });
    return client;
  }
}

/** The server links to a rule's Markdown file, which suits any editor. Here we can show it rendered. */
function linkToPreview(diagnostic: Diagnostic): Diagnostic {
  if (typeof diagnostic.code === 'object') {
    const { value } = diagnostic.code;
    diagnostic.code = {
      value,
      target: Uri.from({ scheme: 'command', path: OPEN_RULE, query: JSON.stringify([value]) }),
    };
  }
  return diagnostic;
}
