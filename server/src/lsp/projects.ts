import { dirname, normalize } from 'pathe';
import { URI } from 'vscode-uri';
import { isWithin } from '../core';
import type { PodSpecLanguage } from '../protocol';
import { nodeDisk, Workspace, type Disk } from '../workspace';

export interface Location {
  readonly workspace: Workspace;
  readonly path: string;
}

export const NO_DISK: Disk = { read: () => 'missing', list: () => undefined };

/** A document that is no file and has this ending or this language is a pod spec, whatever it holds. */
const POD_SPEC_SUFFIX = '.pod-spec.yaml';
const POD_SPEC_LANGUAGE: PodSpecLanguage = 'meshwright-pod-spec';

export const pathOfUri = (uri: string): string => normalize(URI.parse(uri).fsPath);

/** One workspace for each of the editor's folders, and one for each other folder that holds an open file. */
export class Projects {
  private readonly folders = new Map<string, Workspace>();
  /** The workspaces of the open files that lie outside the editor's folders. */
  private readonly loose = new Map<string, Workspace>();
  /** An editor may spell a URI otherwise than we would, and wants its own spelling back. */
  private readonly spellings = new Map<string, string>();

  constructor(private readonly languageOf: (uri: string) => string | undefined = () => undefined) {}

  all(): Workspace[] {
    return [...this.folders.values(), ...this.loose.values()];
  }

  inFolders(): Workspace[] {
    return [...this.folders.values()];
  }

  setFolders(uris: readonly string[]): void {
    const roots = uris
      .filter((uri) => uri.startsWith('file:'))
      .map((uri) => pathOfUri(uri).replace(/(?<=[^/:])\/$/, ''));
    const outermost = roots.filter((root) => !roots.some((other) => other !== root && isWithin(other, root)));
    for (const root of this.folders.keys()) {
      if (!outermost.includes(root)) this.folders.delete(root);
    }
    for (const root of outermost) {
      if (!this.folders.has(root)) this.folders.set(root, new Workspace(nodeDisk(root), root));
    }
    this.loose.clear();
  }

  locate(uri: string): Location {
    const parsed = URI.parse(uri);
    return parsed.scheme === 'file' ? this.locateFile(uri) : this.locateVirtual(uri, parsed);
  }

  private locateFile(uri: string): Location {
    const path = pathOfUri(uri);
    this.spellings.set(path, uri);
    const owner = this.inFolders().find(({ root }) => isWithin(root, path));
    if (owner) return { workspace: owner, path };
    return this.locateLoose(path, (root) => new Workspace(nodeDisk(root), root, { scan: false }));
  }

  /** A document that is no file, such as an untitled one, gets a made-up path in a folder of its own. */
  private locateVirtual(uri: string, parsed: URI): Location {
    const path = normalize(`/${parsed.scheme}:${encodeURIComponent(uri)}/${parsed.path}`);
    this.spellings.set(path, uri);
    const isPodSpec = path.endsWith(POD_SPEC_SUFFIX) || this.languageOf(uri) === POD_SPEC_LANGUAGE;
    const kind = isPodSpec ? 'pod' : undefined;
    return this.locateLoose(path, (root) => new Workspace(NO_DISK, root, { scan: false, kind }));
  }

  private locateLoose(path: string, create: (root: string) => Workspace): Location {
    const root = dirname(path);
    const workspace = this.loose.get(root) ?? create(root);
    this.loose.set(root, workspace);
    return { workspace, path };
  }

  /** Forgets a workspace outside the editor's folders once its last file is closed. */
  release({ workspace }: Location): void {
    if (this.loose.has(workspace.root) && workspace.paths().length === 0) this.loose.delete(workspace.root);
  }

  changed(uri: string): void {
    const path = pathOfUri(uri);
    for (const workspace of this.all()) {
      if (isWithin(workspace.root, path)) workspace.changed(path);
    }
  }

  uriOf(path: string): string {
    return this.spellings.get(path) ?? URI.file(path).toString();
  }
}
