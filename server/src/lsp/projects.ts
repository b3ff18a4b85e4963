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

/** The editor's folders, one workspace each, and one more for each place with a lone open file. */
export class Projects {
  private readonly folders = new Map<string, Workspace>();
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
    for (const root of this.folders.keys()) if (!outermost.includes(root)) this.folders.delete(root);
    for (const root of outermost)
      if (!this.folders.has(root)) this.folders.set(root, new Workspace(nodeDisk(root), root));
    this.loose.clear();
  }

  locate(uri: string): Location {
    const parsed = URI.parse(uri);
    const isFile = parsed.scheme === 'file';
    const path = isFile ? pathOfUri(uri) : normalize(`/${parsed.scheme}:${encodeURIComponent(uri)}/${parsed.path}`);
    this.spellings.set(path, uri);
    const owner = isFile ? [...this.folders.values()].find(({ root }) => isWithin(root, path)) : undefined;
    const root = dirname(path);
    const isPodSpec = path.endsWith(POD_SPEC_SUFFIX) || this.languageOf(uri) === POD_SPEC_LANGUAGE;
    const kind = !isFile && isPodSpec ? 'pod' : undefined;
    const workspace =
      owner ?? this.loose.get(root) ?? new Workspace(isFile ? nodeDisk(root) : NO_DISK, root, { scan: false, kind });
    if (!owner) this.loose.set(root, workspace);
    return { workspace, path };
  }

  /** Lets go of a place whose last lone file was closed. */
  release({ workspace }: Location): void {
    if (this.loose.has(workspace.root) && workspace.paths().length === 0) this.loose.delete(workspace.root);
  }

  changed(uri: string): void {
    const path = pathOfUri(uri);
    for (const workspace of this.all()) if (isWithin(workspace.root, path)) workspace.changed(path);
  }

  uriOf(path: string): string {
    return this.spellings.get(path) ?? URI.file(path).toString();
  }
}
