import type { Connection } from 'vscode-languageserver/node';
import type { Diagnostic } from '../workspace';
import { toDiagnostic } from './convert';
import type { Location, Projects } from './projects';

const SLICE_MS = 20;

/** Keeps the editor's diagnostics current: edited files first, then the rest, in slices that let requests through. */
export class Publisher {
  /** What the editor shows now, without empty lists. The references are weak, since a finding holds its file's text. */
  private readonly shown = new Map<string, WeakRef<readonly Diagnostic[]>>();
  /** The URIs whose latest version has had no answer yet. They get one even if it is empty or unchanged. */
  private readonly unanswered = new Set<string>();
  private work: Iterator<unknown> | undefined;
  private scheduled = false;

  constructor(
    private readonly connection: Connection,
    private readonly projects: Projects,
    private readonly versions: ReadonlyMap<string, { readonly version: number }>,
    private readonly onCaughtUp: () => void,
  ) {}

  /** Starts over. Answers that nothing has affected come from the cache. */
  refresh(editedUri?: string): void {
    if (editedUri !== undefined) this.unanswered.add(editedUri);
    this.work = this.steps();
    this.schedule();
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      const until = performance.now() + SLICE_MS;
      let isDone = false;
      while (!isDone && performance.now() < until) isDone = this.work?.next().done ?? true;
      if (isDone) this.onCaughtUp();
      else this.schedule();
    });
  }

  private *steps(): Generator<void> {
    const seen = new Set<string>();
    const visit = (location: Location): void => {
      if (!seen.has(location.path)) this.publish(location.path, location.workspace.diagnostics(location.path));
      seen.add(location.path);
    };
    for (const uri of [...this.unanswered, ...this.versions.keys()]) {
      if (!this.versions.has(uri)) continue;
      visit(this.projects.locate(uri));
      yield;
    }
    for (const workspace of this.projects.all()) {
      for (const path of workspace.paths()) {
        visit({ workspace, path });
        yield;
      }
    }
    // Checking one file can bring to light a crash in another, which may have been published already.
    for (const workspace of this.projects.all()) {
      for (const path of workspace.crashedPaths()) this.publish(path, workspace.diagnostics(path));
    }
    for (const workspace of this.projects.all()) workspace.sweep();
    // A file that was deleted or closed loses its findings.
    for (const path of this.shown.keys()) {
      if (!seen.has(path)) this.publish(path, []);
    }
  }

  private publish(path: string, found: readonly Diagnostic[]): void {
    const isSame = found.length === 0 ? !this.shown.has(path) : this.shown.get(path)?.deref() === found;
    // Most files are unchanged, and this spares making a URI for each.
    if (isSame && this.unanswered.size === 0) return;
    const uri = this.projects.uriOf(path);
    const wasUnanswered = this.unanswered.delete(uri);
    if (isSame && !wasUnanswered) return;
    if (found.length > 0) this.shown.set(path, new WeakRef(found));
    else this.shown.delete(path);
    for (const { message, stack } of found) {
      if (stack) this.connection.console.error([`${path}: ${message}`, ...stack].join('\n    '));
    }
    const diagnostics = found.map((diagnostic) => toDiagnostic(diagnostic, this.projects));
    void this.connection.sendDiagnostics({ uri, version: this.versions.get(uri)?.version, diagnostics });
  }
}
