import { randomBytes } from 'node:crypto';
import {
  commands,
  Disposable,
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type WebviewPanel,
} from 'vscode';
import { ago } from '../../server/src/live';
import type { TopologyAction, TopologyState } from '../../server/src/protocol';
import { reported } from './commands';
import type { LanguageServer } from './language-server';
import type { Connections } from './live/connections';
import { currentFolder, reveal, soon } from './ui';
import { type AwxServer } from './live/servers';

/** The picture of one folder's mesh. Its page does the layout, so that typing never waits for it. */
export class Topology {
  private panel: WebviewPanel | undefined;
  private folder: Uri | undefined;
  /** The file that was open when the picture was asked for. It decides between several meshes. */
  private file: Uri | undefined;
  private isLive = true;
  private sent = '';

  constructor(
    private readonly extension: ExtensionContext,
    private readonly language: LanguageServer,
    private readonly connections: Connections,
  ) {}

  async show(): Promise<void> {
    this.folder = currentFolder();
    this.file = window.activeTextEditor?.document.uri ?? this.file;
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
    if (action.type === 'pair') await commands.executeCommand('meshwright.pair');
    this.sent = '';
    await this.send();
  }

  private async send(): Promise<void> {
    if (!this.panel?.visible) return;
    const state = await this.state();
    const text = JSON.stringify(state);
    if (text === this.sent) return;
    this.sent = text;
    await (this.panel as WebviewPanel | undefined)?.webview.postMessage(state);
  }

  private async state(): Promise<TopologyState> {
    const graph = await this.language.request('meshwright/graph', {
      folder: this.folder?.toString(),
      file: this.file?.toString(),
    });
    const { awx } = this.connections;
    // With no files to be laid over, a lone connection is drawn by itself.
    const candidates =
      graph.nodes.length === 0 && awx.length === 1 ? awx : awx.filter((server) => this.isPairedHere(server));
    for (const server of candidates) {
      if (!server.reading || server.readAt === undefined) continue;
      const liveGraph = await this.language.request('meshwright/liveGraph', server.liveOf(server.reading));
      if (JSON.stringify(liveGraph.meshes) !== JSON.stringify(graph.meshes)) continue;
      const label = `${server.name}, ${ago(Date.now() - server.readAt)}`;
      return { graph: this.isLive ? liveGraph : graph, live: { label, isOn: this.isLive } };
    }
    return { graph, canPair: graph.nodes.length > 0 && awx.some(({ folder }) => folder === undefined) };
  }

  private isPairedHere({ folder }: AwxServer): boolean {
    const root = folder === undefined ? undefined : workspace.getWorkspaceFolder(Uri.parse(folder));
    return root !== undefined && root.uri.toString() === this.folder?.toString();
  }
}
