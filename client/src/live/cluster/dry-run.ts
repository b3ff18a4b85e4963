import { Diagnostic, Disposable, languages, window, workspace } from 'vscode';
import { observePod } from '../../../../server/src/live';
import type { PodSpecAt, Refused, Report } from '../../../../server/src/protocol';
import { Refusal, working } from '../../ui';
import type { LiveContext } from '../context';
import { containerGroupOf } from '../pod-specs/groups';
import { podSpecUri } from '../pod-specs/uris';
import type { AwxServer } from '../servers';

function accepted<T extends object>(answer: T | Refused): T {
  if ('refusal' in answer) throw new Refusal(answer.refusal);
  return answer;
}

/** Tries pod specs in the cluster. What it refuses stays on its line until the text changes. */
export class DryRuns {
  private readonly marks = languages.createDiagnosticCollection('meshwright-cluster');

  constructor(private readonly context: LiveContext) {}

  register(): Disposable[] {
    const onEdit = workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges.length > 0 && this.marks.delete(document.uri),
    );
    return [Disposable.from(this.marks, onEdit)];
  }

  async ofActiveEditor(): Promise<void> {
    const editor = window.activeTextEditor;
    if (!editor) throw new Refusal('Open a pod spec first.');
    const { document, selection } = editor;
    const { version, uri } = document;
    const at = {
      textDocument: { uri: uri.toString() },
      position: { line: selection.active.line, character: selection.active.character },
    };
    const { causes } = await this.run(at, uri.path.replace(/.*\//, ''));
    if (document.version !== version) return;
    const marks = causes.flatMap(({ id, title, places }) =>
      places.map(({ line, column, message }) => {
        const { range } = document.lineAt(line - 1);
        return Object.assign(new Diagnostic(range.with(range.start.translate(0, column - 1)), `${title} ${message}`), {
          source: 'meshwright dry run',
          code: id,
        });
      }),
    );
    this.marks.set(uri, marks);
  }

  async ofGroup(server: AwxServer, name: string | undefined): Promise<void> {
    const group = await containerGroupOf(server, name, 'Check a Container Group');
    await this.run(
      { uri: podSpecUri(server, group).toString(), text: group.podSpec },
      `Container group ${group.name}`,
      group.hasCredential,
    );
  }

  private async run(at: PodSpecAt, subject: string, hasCredential?: boolean): Promise<Report> {
    const { language, reports } = this.context;
    const trial = accepted(await language.request('meshwright/podTrial', at));
    const cluster = await this.context.cluster.open();
    const facts = await working(`Trying the pod in ${cluster.context}`, (signal) => observePod(cluster, trial, signal));
    const report = accepted(await language.request('meshwright/diagnosePod', { ...at, subject, facts, hasCredential }));
    reports.show({ title: 'Dry run', reports: [report] });
    return report;
  }
}
