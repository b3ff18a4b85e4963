import type { Diagnostic } from '../workspace';
import { toDiagnostic } from './convert';
import type { Location } from './projects';
import type { Session } from './session';

const SLICE_MS = 20;

/** After a `pause`, the requests that have arrived are served before the next step. */
type Step = 'pause' | undefined;

/** Keeps the editor's diagnostics current: edited files first, then the rest, in slices that let requests through. */
export class Publisher {
  /** What the editor shows now, without empty lists. The references are weak, since a finding holds its file's text. */
  private readonly shown = new Map<string, WeakRef<readonly Diagnostic[]>>();
  /** The URIs whose latest version has had no answer yet. They get one even if it is empty or unchanged. */
  private readonly unanswered = new Set<string>();
  private work: Iterator<Step> | undefined;
  private scheduled = false;

  constructor(
    private readonly session: Pick<Session, 'connection' | 'projects' | 'documents' | 'client'>,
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
      let step = this.work?.next();
      while (step?.done === false && step.value !== 'pause' && performance.now() < until) step = this.work?.next();
      if (step?.done === false) this.schedule();
      else this.onCaughtUp();
    });
  }

  private *steps(): Generator<Step> {
    const { projects, documents } = this.session;
    const visit = ({ workspace, path }: Location): void => this.publish(path, workspace.diagnostics(path));
    for (const uri of new Set([...this.unanswered, ...documents.keys()])) {
      if (!documents.has(uri)) continue;
      visit(projects.locate(uri));
      // An editor asks for completion right after a keystroke, and that must not wait for other files.
      yield 'pause';
    }
    for (const workspace of projects.all()) {
      for (const path of workspace.takeOutdated()) {
        visit({ workspace, path });
        yield;
      }
    }
    // Checking one file can bring to light a crash in another, which may have been published already.
    for (const workspace of projects.all()) {
      for (const path of workspace.crashedPaths()) visit({ workspace, path });
    }
    // A file that was deleted or closed loses its findings.
    const workspaces = projects.all();
    for (const path of this.shown.keys()) {
      if (!workspaces.some((workspace) => workspace.isIndexed(path))) this.publish(path, []);
    }
  }

  private publish(path: string, found: readonly Diagnostic[]): void {
    const isSame = found.length === 0 ? !this.shown.has(path) : this.shown.get(path)?.deref() === found;
    // Most files are unchanged, and this spares making a URI for each.
    if (isSame && this.unanswered.size === 0) return;
    const { connection, projects, documents, client } = this.session;
    const uri = projects.uriOf(path);
    const wasUnanswered = this.unanswered.delete(uri);
    if (isSame && !wasUnanswered) return;
    if (found.length > 0) this.shown.set(path, new WeakRef(found));
    else this.shown.delete(path);
    for (const { message, stack } of found) {
      if (stack) connection.console.error([`${path}: ${message}`, ...stack].join('\n    '));
    }
    const diagnostics = found.map((diagnostic) => toDiagnostic(diagnostic, projects, client));
    void connection.sendDiagnostics({ uri, version: documents.get(uri)?.version, diagnostics });
  }
}
