import type { Examination, HealthPlan, Instance, LiveSnapshot } from '../../protocol';
import { probeAll } from '../receptor/probe';
import type { Session } from './client';
import { checkHealth, type HealthOptions } from './health';
import { readSnapshot } from './snapshot';

export interface ExamineOptions extends HealthOptions {
  readonly probe?: boolean | undefined;
}

/** Gathers all that a diagnosis of some instances needs. As `checkHealth`, only when a person asks. */
export async function examine(
  { client, user }: Session,
  before: LiveSnapshot,
  chosen: readonly Instance[],
  plan: HealthPlan,
  options: ExamineOptions = {},
): Promise<Examination> {
  const asked = new Set([...chosen.map(({ hostname }) => hostname), ...plan.witnesses]);
  const instances = before.instances.filter(({ hostname }) => asked.has(hostname));
  const [results, probes] = await Promise.all([
    checkHealth(client, instances, options),
    options.probe ? probeAll(plan.targets) : undefined,
  ]);
  // A failed check takes up to a minute, in which the other nodes' heartbeats have moved on.
  const hasFailure = results.some(({ basis, healthy }) => basis === 'checked' && !healthy);
  const snapshot = hasFailure ? await readSnapshot(client, user, { signal: options.signal }) : before;
  const checked = new Map(
    results.flatMap(({ basis, instance }) => (basis === 'checked' ? [[instance.id, instance]] : [])),
  );
  return {
    snapshot: { ...snapshot, instances: snapshot.instances.map((each) => checked.get(each.id) ?? each) },
    hostnames: chosen.map(({ hostname }) => hostname),
    results,
    probes,
  };
}
