import { env, window } from 'vscode';
import { listFailedJobs, listTemplates, placementOfTemplate, readJob, readJobs } from '../../../server/src/live';
import { ask, choose, Refusal, working } from '../ui';
import { repairsOf } from './changes';
import { sourceOf, type LiveContext } from './context';
import { type AwxReading, type AwxServer } from './servers';
import { withFiles } from './pairing';

const WHY = 'Why Is This Job Waiting or Failing?';

/** Nothing for all that wait. */
async function pickJob({ client, snapshot }: AwxReading): Promise<number | undefined> {
  const { waiting } = snapshot;
  const jobs = [...waiting, ...(await listFailedJobs(client))];
  const { id } = await choose(WHY, [
    ...(waiting.length > 1 ? [{ label: 'All waiting jobs', id: undefined }] : []),
    ...jobs.map((job) => ({ label: `${job.id} ${job.name}`, description: job.status, id: job.id })),
    { label: 'Another job…', id: 0 },
  ]);
  const validateInput = (text: string): string | undefined =>
    /^\d{1,15}$/.test(text) ? undefined : 'Give its number.';
  return id === 0 ? Number(await ask({ title: WHY, prompt: "The job's id", validateInput })) : id;
}

export async function whyJob(context: LiveContext, server: AwxServer, given?: number): Promise<void> {
  const reading = await working(`Reading ${server.name}`, (signal) => server.fresh(signal));
  const id = given ?? (await pickJob(reading));
  const subject = id === undefined ? 'the waiting jobs' : `job ${id}`;
  const jobs = await working(`Reading ${subject}`, async (signal) =>
    id === undefined
      ? readJobs(reading.client, reading.snapshot.waiting, signal)
      : [await readJob(reading.client, id, signal)],
  );
  const [seen, unseen] = await context.cluster.withPods(jobs, reading.snapshot);
  const live = await withFiles(context, server, reading);
  const reports = await context.language.request('meshwright/diagnoseJobs', { ...live, jobs: seen });
  context.reports.show({
    title: `Diagnosis of ${subject}`,
    source: `${sourceOf(server)}${unseen}`,
    reports,
    actionsOf: (cause) => repairsOf(context, server, cause),
  });
}

export async function whereWillItRun(context: LiveContext, server: AwxServer): Promise<void> {
  const [reading, templates] = await working(`Reading ${server.name}`, async (signal) => {
    const fresh = await server.fresh(signal);
    return [fresh, await listTemplates(fresh.client, signal)] as const;
  });
  if (templates.length === 0) throw new Refusal(`${server.name} shows no job template to this login.`);
  const choices = templates.map(({ id, name, organization }) => ({ label: name, description: organization, id }));
  const { id, label: name } = await choose('Where Will This Template Run?', choices);
  const placement = await working(`Reading ${name}`, (signal) => placementOfTemplate(reading.client, id, signal));
  const report = await context.language.request('meshwright/explainPlacement', {
    ...server.liveOf(reading),
    name,
    placement,
  });
  context.reports.show({
    title: `Where ${name} runs`,
    source: sourceOf(server),
    reports: [report],
    actionsOf: (cause) => repairsOf(context, server, cause),
  });
}

/** The selection, or else the clipboard. It needs no connection. */
export async function explainError({ language, reports }: LiveContext): Promise<void> {
  const editor = window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection).trim();
  const text = selected ? selected : await env.clipboard.readText();
  if (!text.trim()) throw new Refusal('Select or copy the error or log text first.');
  const report = await language.request('meshwright/explainText', { text });
  reports.show({
    title: 'Error text explained',
    source: `From the ${selected ? 'selection' : 'clipboard'}`,
    reports: [report],
  });
}
