import { QuickPickItemKind } from 'vscode';
import { examine } from '../../../server/src/live';
import type { HealthResult, Instance, LiveSnapshot } from '../../../server/src/protocol';
import { joined } from '../rows';
import { choose, Refusal, working } from '../ui';
import { makeChange, repairsOf } from './changes';
import type { Target } from './connections';
import { sourceOf, type LiveContext } from './context';
import { type AwxServer } from './servers';
import { withFiles } from './pairing';

const membersOf = ({ instances, groups }: LiveSnapshot, group: string): Instance[] => {
  const members = new Set(groups.find(({ name }) => name === group)?.members);
  return instances.filter(({ hostname }) => members.has(hostname));
};

async function chosenBy(
  { server, instance, group }: Partial<Target>,
  snapshot: LiveSnapshot,
  title: string,
): Promise<readonly Instance[]> {
  const { instances, groups } = snapshot;
  if (instance !== undefined) return instances.filter(({ hostname }) => hostname === instance);
  if (group !== undefined) return membersOf(snapshot, group);
  if (server) return instances;
  const separator = (label: string): { label: string; kind: QuickPickItemKind; chosen: Instance[] } => ({
    label,
    kind: QuickPickItemKind.Separator,
    chosen: [],
  });
  const choices = [
    { label: 'All instances', chosen: instances },
    separator('Instances'),
    ...instances.map((each) => ({ label: each.hostname, description: joined(each.state, each.type), chosen: [each] })),
    separator('Instance groups'),
    ...groups
      .filter(({ members }) => members.length > 0)
      .map(({ name }) => ({ label: name, chosen: membersOf(snapshot, name) })),
  ];
  return (await choose(title, choices, 'AWX takes a node that fails its check out of service')).chosen;
}

export async function runHealthCheck(
  context: LiveContext,
  server: AwxServer,
  target: Partial<Target>,
  probe = false,
): Promise<void> {
  const { language, reports } = context;
  // A node with no check of its own is judged by its stored state, which must be fresh.
  const reading = await working(`Reading ${server.name}`, (signal) => server.fresh(signal));
  const chosen = await chosenBy(target, reading.snapshot, probe ? 'Check and Probe' : 'Run Health Check');
  const [first] = chosen;
  if (!first) throw new Refusal('There is no instance to check.');
  const subject = chosen.length === 1 ? first.hostname : `${chosen.length} instances`;
  const live = await withFiles(context, server, reading);
  const found = await working(`Checking ${subject}`, async (signal, progress) => {
    const hostnames = chosen.map(({ hostname }) => hostname);
    const plan = await language.request('meshwright/planHealth', { ...live, hostnames });
    const onResult = ({ instance }: HealthResult): void => {
      server.update(instance);
      if (chosen.length > 1) progress.report({ increment: 100 / chosen.length });
    };
    const examination = await examine(reading, reading.snapshot, chosen, plan, { signal, probe, onResult });
    return language.request('meshwright/diagnoseHealth', { ...live, ...examination });
  });
  const failed = found.filter(({ verdict }) => verdict === 'fault');
  const again = { ...target, ...(chosen.length === 1 && { instance: first.hostname }) };
  reports.show({
    title: `Health of ${subject}`,
    source: sourceOf(server),
    reports: found,
    actionsOf: (cause) => repairsOf(context, server, cause),
    actions: [
      ...(chosen.length === 1 && !first.enabled
        ? [{ title: 'Enable It', run: () => makeChange(context, server, { type: 'enable', hostname: first.hostname }) }]
        : []),
      { title: 'Check Again', run: () => runHealthCheck(context, server, again, probe) },
      ...(failed.length > 0 && !probe
        ? [{ title: 'Probe from This Machine', run: () => runHealthCheck(context, server, again, true) }]
        : []),
    ],
  });
}
