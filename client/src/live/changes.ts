import { window } from 'vscode';
import { applySteps, waitUntilIdle, type Applied } from '../../../server/src/live';
import type { Cause, Change, Intent, Report } from '../../../server/src/protocol';
import { Dialogue } from '../dialogue';
import type { Action } from '../report-view';
import { joined } from '../rows';
import { choose, confirm, inert, tell, working } from '../ui';
import { getBundle } from './bundle';
import { sourceOf, type LiveContext } from './context';
import { type AwxReading, type AwxServer } from './servers';
import { setWritable } from './setup';

/** What each change is called, as its command is. */
export const CHANGE_TITLES: Readonly<Record<Intent['type'], string>> = {
  add: 'Add a Node',
  join: 'Add Nodes to the Group',
  enable: 'Enable Node',
  disable: 'Disable Node',
  drain: 'Drain Node',
  remove: 'Remove Node',
  capacity: 'Adjust Capacity',
  peers: 'Change Peers',
  port: 'Change Listener Port',
  'dial-from-control': 'Dial from the Control Nodes',
};

function titleOf(intent: Intent): string {
  const title = CHANGE_TITLES[intent.type];
  if (intent.type === 'add') return title;
  return `${title}: ${intent.type === 'join' ? intent.group : intent.hostname}`;
}

export const repairsOf = (context: LiveContext, server: AwxServer, { repairs = [] }: Cause): Action[] =>
  repairs.map(({ title, intent }) => ({ title: `${title}…`, run: () => makeChange(context, server, intent) }));

export async function pickInstance(server: AwxServer, title: string): Promise<string> {
  const { instances } = (server.reading ?? (await server.fresh())).snapshot;
  const choices = instances.map(({ hostname, type, state, enabled }) => ({
    label: hostname,
    description: joined(!enabled && 'disabled', state, type),
  }));
  return (await choose(`${title} · ${server.name}`, choices, 'Which node?')).label;
}

/** The connection as it is saved now, with writes on. It asks for them if they are off. */
export async function writable({ connections }: LiveContext, server: AwxServer): Promise<AwxServer> {
  const current = (): AwxServer => connections.current(server);
  if (!current().connection.writable) await setWritable(connections, current().connection, true);
  return current();
}

/** Asks what an intent leaves open, shows the writes, and makes them. */
export async function makeChange(context: LiveContext, given: AwxServer, intent: Intent): Promise<void> {
  const server = await writable(context, given);
  const reading = await working(`Reading ${server.name}`, (signal) => server.fresh(signal));
  const dialogue = new Dialogue(`${titleOf(intent)} · ${server.name}`, (answers) =>
    context.language.request('meshwright/planChange', { ...server.liveOf(reading), intent, answers }),
  );
  for (;;) {
    const change = await dialogue.result();
    const { title, steps, effects } = change;
    const writes = steps.map((step, index) => `${index + 1}. ${step.title}`);
    if (steps.length > 0)
      await confirm(`${title}?`, [`On ${server.connection.url}:`, ...writes, '', ...effects].join('\n'), 'Apply');
    const applied = await window.withProgress({ location: { viewId: 'meshwright.instances' } }, () =>
      applySteps(reading.client, reading.snapshot, steps),
    );
    const fields = applied.made === 0 ? applied.failure?.error.fields : undefined;
    if (fields && (await dialogue.revisit(fields))) continue;
    void server.fresh().catch(() => undefined);
    if (applied.failure)
      return context.reports.show({ title, source: sourceOf(server), reports: [failureReport(change, applied)] });
    return intent.type === 'drain' ? drain(reading, intent.hostname) : finish(context, server, change);
  }
}

function failureReport({ steps }: Change, { made, failure }: Applied): Report {
  const fate = (index: number): string =>
    index < made ? 'Made' : index > made ? 'Not tried' : failure?.isUnsure ? 'May have been made' : 'Not made';
  const advice = failure?.isUnsure
    ? ['No clear answer came, and a write is never sent twice. Refresh, and look before you try again.']
    : [];
  return {
    subject: 'The change',
    verdict: 'fault',
    summary: `stopped after ${made} of ${steps.length} steps`,
    causes: [
      {
        id: 'write-failed',
        title: failure?.error.message ?? '',
        evidence: steps.map(({ title }, index) => `${fate(index)}: ${title}`),
        advice,
        places: [],
      },
    ],
    notes: [],
  };
}

async function drain({ client, snapshot }: AwxReading, hostname: string): Promise<void> {
  const id = snapshot.instances.find((instance) => instance.hostname === hostname)?.id ?? 0;
  await working(`Draining ${hostname}`, (signal, progress) =>
    waitUntilIdle(
      client,
      id,
      (jobsLeft) => progress.report({ message: `${jobsLeft} still running. It stays disabled if you cancel.` }),
      signal,
    ),
  );
  tell(`${hostname} is drained: it is disabled, and no job runs on it or under its control.`);
}

async function finish(context: LiveContext, server: AwxServer, { title, needBundle }: Change): Promise<void> {
  if (needBundle.length === 0) return tell(`Done: ${title}.`);
  for (const hostname of needBundle) {
    const text = `Done: ${title}. Now ${hostname} needs its install bundle.`;
    if (await window.showInformationMessage(inert(text), 'Download Bundle')) await getBundle(context, server, hostname);
  }
}
