import { closest, count, quote } from '../core';
import { diagnoseHealth, planHealth } from '../diagnosis';
import { examine, readSnapshot } from '../live';
import type { Instance, LiveSnapshot } from '../protocol';
import { withMaskedErrors } from './awx-errors';
import { checkInCluster } from './cluster';
import { connect } from './connection';
import { exitCodeOf, reportsText } from './diagnosis';
import { filesHere } from './files';
import type { LiveOptions } from './instances';
import { CannotRun, print, printJson, warn } from './terminal';

export interface HealthOptions extends LiveOptions {
  readonly probe?: boolean;
}

/** An instance, or else the members of a group. */
function instancesNamed({ instances, groups }: LiveSnapshot, name: string): Instance[] {
  const own = instances.filter(({ hostname }) => hostname === name);
  const group = groups.find((each) => each.name === name);
  if (own.length > 0) return own;
  if (group?.members.length === 0)
    throw new CannotRun(`the group ${quote(name)} is empty, so it has no instances to check`);
  if (group) return instances.filter(({ hostname }) => group.members.includes(hostname));
  const meant = closest(name, [...instances.map(({ hostname }) => hostname), ...groups.map((each) => each.name)]);
  throw new CannotRun(`AWX shows no instance named ${quote(name)}.${meant ? ` Did you mean ${meant}?` : ''}`);
}

export async function health(names: readonly string[], { format, probe, context }: HealthOptions): Promise<number> {
  const session = await connect();
  const snapshot = await readSnapshot(session.client, session.user);
  const files = await filesHere();
  const inCluster = await checkInCluster(names, snapshot, files, context);
  const isInstance = (name: string): boolean => snapshot.instances.some(({ hostname }) => hostname === name);
  const rest = names.filter((name) => isInstance(name) || !inCluster.has(name));
  const chosen =
    names.length > 0 ? [...new Set(rest.flatMap((name) => instancesNamed(snapshot, name)))] : snapshot.instances;
  if (chosen.length + inCluster.size === 0) throw new CannotRun('AWX shows no instances to this login');
  if (process.stderr.isTTY) warn(`checking ${count(chosen.length, 'instance')}, which can take a minute`);
  const plan = planHealth(
    snapshot,
    chosen.map(({ hostname }) => hostname),
  );
  const examination = await examine(session, snapshot, chosen, plan, { probe });
  const reports = diagnoseHealth(examination, files);
  const byName = new Map(examination.results.map((result) => [result.instance.hostname, result]));
  const results = reports.map((report) => ({
    ...byName.get(report.subject),
    healthy: report.verdict !== 'fault',
    report,
  }));
  const all = [...reports, ...inCluster.values()];
  if (format === 'json')
    printJson({ results: withMaskedErrors(results), probes: examination.probes, cluster: [...inCluster.values()] });
  else print(reportsText(all));
  return exitCodeOf(all);
}
