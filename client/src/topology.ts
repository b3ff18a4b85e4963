import { randomBytes } from 'node:crypto';
import { Disposable, Uri, ViewColumn, window, workspace, type ExtensionContext, type WebviewPanel } from 'vscode';
import { ago } from '../../server/src/live';
import type { TopologyAction, TopologyState } from '../../server/src/protocol';
import { reported } from './commands';
import type { LanguageServer } from './language-server';
import type { Connections } from './live/connections';
import { currentFolder, reveal, soon } from './ui';

/** The picture of one folder's mesh. Its page does the layout, so that typing never waits for it. */
export class Topology {
  private panel: WebviewPanel | undefined;
  private folder: Uri | undefined;
  private isLive = true;
  private sent = '';

  constructor(
    private readonly extension: ExtensionContext,
    private readonly language: LanguageServer,
    private readonly connections: Connections,
  ) {}

  async show(): Promise<void> {
    this.folder = currentFolder();
    if (this.panel) this.panel.reveal();
    else await this.create();
    await this.send();
  }

  private async create(): Promise<void> {
    const { extensionUri: root } = this.extension;
    const panel = window.createWebviewPanel(
      'meshwright.topology',
      'Topology',
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      {
        enableScripts: true,
        retainContextWhenHidden: true,
        localResourceRoots: ['dist', 'client/media'].map((path) => Uri.joinPath(root, path)),
      },
    );
    this.panel = panel;
    const { webview } = panel;
    const redraw = soon(() => this.send());
    const listeners = Disposable.from(
      this.language.onDidCheck(redraw),
      this.connections.onDidChange(redraw),
      panel.onDidChangeViewState(redraw),
      webview.onDidReceiveMessage((action: TopologyAction) => reported(() => this.act(action))),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.panel = undefined;
    });
    for (const server of this.connections.awx) void server.refresh();
    const link = (path: string): string => webview.asWebviewUri(Uri.joinPath(root, path)).toString();
    const fields: Partial<Record<string, string>> = {
      source: webview.cspSource,
      nonce: randomBytes(16).toString('hex'),
      style: link('client/media/topology.css'),
      script: link('dist/topology.js'),
    };
    const page = await workspace.fs.readFile(Uri.joinPath(root, 'client/media/topology.html'));
    webview.html = page.toString().replace(/%(\w+)%/g, (_, name: string) => fields[name] ?? '');
  }

  private async act(action: TopologyAction): Promise<void> {
    if (action.type === 'open') return reveal(action.place, this.panel);
    if (action.type === 'export') {
      const defaultUri = this.folder && Uri.joinPath(this.folder, 'topology.svg');
      const file = await window.showSaveDialog({ defaultUri, filters: { SVG: ['svg'] } });
      return file && workspace.fs.writeFile(file, Buffer.from(action.svg));
    }
    if (action.type === 'live') this.isLive = action.isOn;
    this.sent = '';
    await this.send();
  }

  private async send(): Promise<void> {
    if (!this.panel?.visible) return;
    const root = this.folder?.toString();
    const { awx } = this.connections;
    const paired = awx.find(
      ({ folder }) => folder && workspace.getWorkspaceFolder(Uri.parse(folder))?.uri.toString() === root,
    );
    const server = paired ?? (awx.length === 1 ? awx[0] : undefined);
    const snapshot = this.isLive ? server?.reading?.snapshot : undefined;
    const state: TopologyState = {
      graph: await this.language.request('meshwright/graph', {
        folder: (snapshot && paired?.folder) ?? root,
        snapshot,
      }),
      live:
        server?.readAt === undefined
          ? undefined
          : { label: `${server.name}, ${ago(Date.now() - server.readAt)}`, isOn: this.isLive },
    };
    const text = JSON.stringify(state);
    if (text === this.sent) return;
    this.sent = text;
    await (this.panel as WebviewPanel | undefined)?.webview.postMessage(state);
  }
}
