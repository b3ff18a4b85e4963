import {
  Disposable,
  EventEmitter,
  FileChangeType,
  FileSystemError,
  FileType,
  Uri,
  ViewColumn,
  window,
  workspace,
  type Event,
  type ExtensionContext,
  type FileChangeEvent,
  type FileStat,
  type FileSystemProvider,
} from 'vscode';
import type { At, Bookmark, Preview, PreviewAt } from '../../server/src/protocol';
import { register } from './commands';
import type { LanguageServer } from './language-server';
import { tell } from './ui';

const SCHEME = 'meshwright-preview';

const EFFECTIVE_POD = {
  method: 'meshwright/effectivePod',
  file: 'effective-pod.yaml',
  whenAbsent: 'This file has no container-group pod spec. To mark it as one, add the line "# meshwright: kind pod".',
} as const;

const GENERATED_CONFIG = {
  method: 'meshwright/generatedConfig',
  file: 'generated-receptor.yaml',
  whenAbsent: 'This file is not part of an install bundle, or of an inventory for ansible.receptor.',
} as const;

const RENDERED = {
  method: 'meshwright/rendered',
  file: 'rendered.yaml',
  whenAbsent:
    'This file is no part of a Jinja template, a Kustomize overlay or Helm values that Meshwright can render.',
} as const;

const KINDS = [EFFECTIVE_POD, GENERATED_CONFIG, RENDERED] as const;
type PreviewKind = (typeof KINDS)[number];

interface Shown {
  readonly content: Buffer;
  readonly bookmark: Bookmark | undefined;
  /** The editor reads a file again only if this has moved on. */
  readonly mtime: number;
}

/** Read-only documents beside the editor that show what a file will become, and follow every edit. */
export function registerPreviews({ subscriptions }: ExtensionContext, server: LanguageServer): void {
  const files = new PreviewFiles(server);
  subscriptions.push(
    workspace.registerFileSystemProvider(SCHEME, files, { isCaseSensitive: true, isReadonly: true }),
    server.onDidCheck(() => files.refresh()),
    workspace.onDidCloseTextDocument(({ uri }) => files.forget(uri)),
    ...register({
      showEffectivePod: () => show(EFFECTIVE_POD, server),
      showGeneratedConfig: () => show(GENERATED_CONFIG, server),
      showRendered: () => show(RENDERED, server),
    }),
  );
}

async function show({ method, file, whenAbsent }: PreviewKind, server: LanguageServer): Promise<void> {
  const at = activePosition();
  const preview = at && (await server.request(method, at));
  if (!preview) {
    tell(whenAbsent);
    return;
  }
  const bookmark = await chosenIn(preview);
  if (!bookmark) return;
  // The cursor is left out of the URI, so that one group or host has one tab.
  const request: PreviewAt = { ...at, position: { line: 0, character: 0 }, bookmark };
  const uri = Uri.from({ scheme: SCHEME, path: `/${file}`, query: JSON.stringify(request) });
  await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true });
}

async function chosenIn({ choices = [], bookmark }: Preview): Promise<Bookmark | undefined> {
  if (choices.length < 2) return bookmark;
  const items = choices.map((label, index) => ({ label, index }));
  const item = await window.showQuickPick(items, {
    title: 'Show Rendered Result',
    placeHolder: 'For which host or overlay?',
  });
  return item && { ...bookmark, name: item.label, index: item.index };
}

function activePosition(): At | undefined {
  const editor = window.activeTextEditor;
  if (!editor) return undefined;
  const { line, character } = editor.selection.active;
  return { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
}

/** The previews are files, since the editor restores no other documents after a reload. Each URI holds its request. */
class PreviewFiles implements FileSystemProvider {
  private readonly shown = new Map<string, Shown>();
  private readonly changes = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile: Event<FileChangeEvent[]> = this.changes.event;

  constructor(private readonly server: LanguageServer) {}

  refresh(): void {
    const open = workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME);
    this.changes.fire(open.map(({ uri }) => ({ type: FileChangeType.Changed, uri })));
  }

  forget(uri: Uri): void {
    this.shown.delete(uri.toString());
  }

  async stat(uri: Uri): Promise<FileStat> {
    const { content, mtime } = await this.load(uri);
    return { type: FileType.File, ctime: 0, mtime, size: content.length };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return (await this.load(uri)).content;
  }

  private async load(uri: Uri): Promise<Shown> {
    const kind = KINDS.find(({ file }) => uri.path === `/${file}`);
    if (!kind || uri.query === '') throw FileSystemError.FileNotFound(uri);
    const request = JSON.parse(uri.query) as PreviewAt;
    const key = uri.toString();
    const bookmark = this.shown.get(key)?.bookmark ?? request.bookmark;
    const preview = await this.server.request(kind.method, { ...request, bookmark });

    const content = Buffer.from(
      preview?.text ?? '# The file is gone, has a syntax error, or has nothing to show here.\n',
    );
    const last = this.shown.get(key);
    const mtime = last?.content.equals(content) ? last.mtime : Math.max(Date.now(), (last?.mtime ?? 0) + 1);
    const shown = { content, mtime, bookmark: preview?.bookmark ?? bookmark };
    this.shown.set(key, shown);
    return shown;
  }

  watch(): Disposable {
    return Disposable.from();
  }

  readDirectory(): [string, FileType][] {
    return [];
  }

  readonly createDirectory = refuseToWrite;
  readonly writeFile = refuseToWrite;
  readonly delete = refuseToWrite;
  readonly rename = refuseToWrite;
}

function refuseToWrite(uri: Uri): never {
  throw FileSystemError.NoPermissions(uri);
}
