import {
  commands,
  DiagnosticSeverity,
  Disposable,
  EventEmitter,
  FileChangeType,
  FileSystemError,
  FileType,
  languages,
  TextDocumentSaveReason,
  Uri,
  window,
  workspace,
  type Event,
  type FileChangeEvent,
  type FileStat,
  type FileSystemProvider,
} from 'vscode';
import { podSpecConflict, readPodSpec, savePodSpec } from '../../../server/src/live';
import type { InstanceGroup } from '../../../server/src/protocol';
import { messageOf } from '../commands';
import { Cancelled, choose, confirm, Refusal, tell } from '../ui';
import { writable } from './changes';
import type { LiveContext } from './context';
import type { AwxServer } from './servers';

const LIVE_SCHEME = 'meshwright-live';

/** A text that AWX had. `time` is when we read it. */
interface Version {
  readonly text: string;
  readonly time: number;
}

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

/** The language server takes a document with this ending for a pod spec. */
export const podSpecUri = ({ connection }: AwxServer, { id, name }: InstanceGroup): Uri =>
  Uri.from({ scheme: LIVE_SCHEME, path: `/${connection.id}/${id}/${name.replaceAll('/', '_')}.pod-spec.yaml` });

/** Container groups' pod specs, as documents. Each stays as it was opened, which is what a save is compared with. */
export class PodSpecFiles implements FileSystemProvider {
  private readonly changes = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile: Event<FileChangeEvent[]> = this.changes.event;
  readonly watch = (): Disposable => Disposable.from();
  readonly readDirectory = unsupported;
  readonly createDirectory = unsupported;
  readonly delete = unsupported;
  readonly rename = unsupported;
  private readonly versions = new Map<string, Version>();
  /** Other people's texts that the user has seen, and may now replace. */
  private readonly merged = new Map<string, string>();
  private isSavingByItself = false;

  constructor(private readonly context: LiveContext) {}

  register(): Disposable[] {
    return [
      workspace.registerFileSystemProvider(LIVE_SCHEME, this, { isCaseSensitive: true }),
      workspace.onWillSaveTextDocument(
        ({ reason }) => (this.isSavingByItself = reason !== TextDocumentSaveReason.Manual),
      ),
    ];
  }

  async show(server: AwxServer, name?: string): Promise<void> {
    const group = await containerGroupOf(server, name, 'Open Live Pod Spec');
    const uri = podSpecUri(server, group);
    if (!workspace.textDocuments.some((open) => open.isDirty && open.uri.toString() === uri.toString()))
      this.set(uri, group.podSpec);
    await window.showTextDocument(uri, { preview: false });
    if (!group.podSpec) tell(`${group.name} has no pod spec of its own, so its jobs run in AWX's default pod.`);
  }

  async stat(uri: Uri): Promise<FileStat> {
    const { text, time } = await this.versionOf(uri);
    return { type: FileType.File, ctime: 0, mtime: time, size: Buffer.byteLength(text) };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return Buffer.from((await this.versionOf(uri)).text);
  }

  /** Whatever fails, the editor keeps the user's text as unsaved. */
  async writeFile(uri: Uri, content: Uint8Array): Promise<void> {
    if (this.isSavingByItself || uri.query)
      throw new Error('A live pod spec is sent to AWX only when you save it yourself.');
    try {
      await this.save(uri, new TextDecoder().decode(content));
    } catch (error) {
      throw new Error(
        error instanceof Cancelled ? 'Nothing was sent to AWX, and your text is kept.' : messageOf(error),
        { cause: error },
      );
    }
  }

  private async save(uri: Uri, text: string): Promise<void> {
    const [given, id] = this.groupOf(uri);
    const server = await writable(this.context, given);
    const { client } = await server.fresh();
    const [opened, theirs] = [await this.versionOf(uri), await readPodSpec(client, id)];
    const inAwx = uri.with({ query: 'awx' });
    this.set(inAwx, theirs);
    await commands.executeCommand('vscode.diff', inAwx, uri, 'In AWX ↔ Yours');
    if (theirs !== opened.text.trim() && theirs !== this.merged.get(uri.path)) {
      void window
        .showWarningMessage(
          'The left side has what the other person saved. Take over what you need of it.',
          'I Have Merged It',
        )
        .then((isMerged) => isMerged && this.merged.set(uri.path, theirs));
      throw podSpecConflict();
    }
    const errors = languages
      .getDiagnostics(uri)
      .filter(({ severity, source }) => source === 'meshwright' && severity === DiagnosticSeverity.Error);
    const warnings = [
      ...errors.map(({ range, message }) => `Error on line ${range.start.line + 1}: ${message}`),
      ...(/^(?:\s*\n)?[ \t]+\S/.test(text) ? ["AWX trims the first line's indent, which can break the YAML."] : []),
    ];
    const detail = [
      `On ${server.connection.url}: pod_spec_override changes as the comparison shows. The group's next job gets the new pod.`,
      ...warnings,
    ];
    await confirm(
      `Save ${uri.path.replace(/.*\//, '')} to AWX?`,
      detail.join('\n\n'),
      warnings.length > 0 ? 'Save Anyway' : 'Save',
    );
    await savePodSpec(client, id, theirs, text);
    this.versions.set(uri.toString(), { text, time: Date.now() });
    this.set(inAwx, text);
    void server.refresh();
  }

  private set(uri: Uri, text: string): Version {
    const old = this.versions.get(uri.toString());
    const version = old?.text === text ? old : { text, time: Date.now() };
    this.versions.set(uri.toString(), version);
    if (old && old !== version) this.changes.fire([{ type: FileChangeType.Changed, uri }]);
    return version;
  }

  private async versionOf(uri: Uri): Promise<Version> {
    const known = this.versions.get(uri.toString());
    if (known) return known;
    const [server, id] = this.groupOf(uri);
    return this.set(uri, await readPodSpec((server.reading ?? (await server.fresh())).client, id));
  }

  private groupOf(uri: Uri): [AwxServer, number] {
    const [, connection, id, name] = uri.path.split('/');
    const server = this.context.connections.awx.find((each) => each.connection.id === connection);
    if (!server || !name) throw FileSystemError.FileNotFound(uri);
    return [server, Number(id)];
  }
}
