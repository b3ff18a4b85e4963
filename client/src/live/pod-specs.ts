import {
  Disposable,
  EventEmitter,
  FileSystemError,
  FileType,
  Uri,
  window,
  type Event,
  type FileChangeEvent,
  type FileStat,
  type FileSystemProvider,
} from 'vscode';
import type { InstanceGroup } from '../../../server/src/protocol';
import { choose, Refusal, tell } from '../ui';
import type { LiveContext } from './context';
import type { AwxServer } from './servers';

export const LIVE_SCHEME = 'meshwright-live';

const unsupported = (): never => {
  throw FileSystemError.NoPermissions();
};

export async function containerGroupOf(
  server: AwxServer,
  name: string | undefined,
  title: string,
): Promise<InstanceGroup> {
  const groups = (await server.fresh()).snapshot.groups.filter(({ isContainerGroup }) => isContainerGroup);
  const named = groups.find((group) => group.name === name);
  if (groups.length === 0) throw new Refusal(`${server.name} shows no container group to this login.`);
  return (
    named ??
    (
      await choose(
        title,
        groups.map((group) => ({ label: group.name, group })),
      )
    ).group
  );
}

export async function showPodSpec(server: AwxServer, name?: string): Promise<void> {
  const group = await containerGroupOf(server, name, 'Open Live Pod Spec');
  // The language server takes a document with this ending for a pod spec.
  const path = `/${server.connection.id}/${group.id}/${group.name.replaceAll('/', '_')}.pod-spec.yaml`;
  await window.showTextDocument(Uri.from({ scheme: LIVE_SCHEME, path }));
  if (!group.podSpec) tell(`${group.name} has no pod spec of its own, so its jobs run in AWX's default pod.`);
}

/** Container groups' pod specs, as documents. */
export class PodSpecFiles implements FileSystemProvider {
  readonly onDidChangeFile: Event<FileChangeEvent[]> = new EventEmitter<FileChangeEvent[]>().event;
  readonly watch = (): Disposable => Disposable.from();
  readonly readDirectory = unsupported;
  readonly createDirectory = unsupported;
  readonly delete = unsupported;
  readonly rename = unsupported;
  readonly writeFile = unsupported;

  constructor(private readonly context: LiveContext) {}

  async stat(uri: Uri): Promise<FileStat> {
    const { podSpec, modified } = await this.groupOf(uri);
    return { type: FileType.File, ctime: 0, mtime: Date.parse(modified), size: Buffer.byteLength(podSpec) };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return Buffer.from((await this.groupOf(uri)).podSpec);
  }

  private async groupOf(uri: Uri): Promise<InstanceGroup> {
    const [, connection, id] = uri.path.split('/');
    const server = this.context.connections.awx.find((each) => each.connection.id === connection);
    const group = (server?.reading ?? (await server?.fresh()))?.snapshot.groups.find((each) => String(each.id) === id);
    if (!group) throw FileSystemError.FileNotFound(uri);
    return group;
  }
}
