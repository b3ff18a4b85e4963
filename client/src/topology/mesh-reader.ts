import { Uri, workspace, type Event } from 'vscode';
import { ago } from '../../../server/src/live';
import type { GraphPlace, MeshId, MeshTopology, TopologyMemory, TopologyState } from '../../../server/src/protocol';
import type { LanguageServer } from '../language-server';
import type { Connections } from '../live/connections';
import type { AwxServer } from '../live/servers';

export const isSameMesh = (a: MeshId | undefined, b: MeshId | undefined): boolean =>
  a?.folder === b?.folder && a?.name === b?.name;

const openFiles = (): Set<string> => new Set(workspace.textDocuments.map(({ uri }) => uri.toString()));

/** Knows which mesh the panel is for, and asks for its state. */
export class MeshReader {
  mesh: MeshId | undefined;
  isLive: boolean;
  readonly onDidChangeConnections: Event<unknown>;
  /** An edit can change the name of a mesh. This file then finds it again. */
  private file: string | undefined;
  /** The last state in which no line was half typed. */
  private drawn: TopologyState | undefined;

  constructor(
    private readonly language: LanguageServer,
    private readonly connections: Connections,
    memory: TopologyMemory | undefined,
  ) {
    this.mesh = memory?.mesh;
    this.isLive = memory?.isLive ?? true;
    this.onDidChangeConnections = connections.onDidChange;
  }

  choose(mesh: MeshId | undefined, file?: Uri): void {
    if (!isSameMesh(mesh, this.mesh)) this.drawn = undefined;
    this.mesh = mesh;
    this.file = file?.toString();
  }

  async read(): Promise<TopologyState> {
    const { mesh, file, drawn } = this;
    const open = openFiles();
    const sources = new Set(drawn?.graph.nodes.flatMap((node) => node.file ?? []));
    const drawnFrom = [...sources].filter((uri) => open.has(uri));
    const topology = await this.language.request('meshwright/topology', { mesh, file, drawnFrom });
    const state = await this.withLive(topology);
    const wasOvertaken = !isSameMesh(mesh, this.mesh);
    if (wasOvertaken) return this.read();

    const halfTyped = drawn && halfTypedLine(drawn, topology);
    if (halfTyped) return { ...drawn, halfTyped };
    // After a reload, a file outside any folder is known only once its editor is back.
    this.mesh = topology.mesh ?? mesh;
    this.drawn = state;
    return state;
  }

  private async withLive(topology: MeshTopology): Promise<TopologyState> {
    const { graph, mesh } = topology;
    const { awx } = this.connections;
    // With no files to be laid over, a lone connection is drawn by itself.
    const candidates = !mesh && awx.length === 1 ? awx : awx.filter((server) => isPairedIn(server, mesh));
    for (const server of candidates) {
      if (!server.reading || server.readAt === undefined) continue;
      const liveGraph = await this.language.request('meshwright/liveGraph', server.liveOf(server.reading));
      if (liveGraph.meshes[0] !== mesh?.name) continue;
      const label = `${server.name}, ${ago(Date.now() - server.readAt)}`;
      return { ...topology, graph: this.isLive ? liveGraph : graph, live: { label, isOn: this.isLive } };
    }
    const isInFolder = mesh !== undefined && workspace.getWorkspaceFolder(Uri.parse(mesh.folder)) !== undefined;
    return { ...topology, canPair: isInFolder && awx.some(({ folder }) => folder === undefined) };
  }
}

/** A file that was broken all along is no reason to stop drawing, and nor is one that nobody is editing. */
function halfTypedLine(before: MeshTopology, now: MeshTopology): GraphPlace | undefined {
  const brokenBefore = new Set(before.unparsed.map(({ file }) => file));
  const open = openFiles();
  return now.unparsed.find(({ file }) => open.has(file) && !brokenBefore.has(file));
}

function isPairedIn({ folder }: AwxServer, mesh: MeshId | undefined): boolean {
  if (folder === undefined || !mesh) return false;
  const rootOf = (uri: string): string | undefined => workspace.getWorkspaceFolder(Uri.parse(uri))?.uri.toString();
  return rootOf(folder) !== undefined && rootOf(folder) === rootOf(mesh.folder);
}
