import { closest, count, quote } from '../core';
import { caveatOf, checkHealth, listInstances } from '../live';
import type { HealthResult, Instance } from '../protocol';
import { connect } from './connection';
import type { LiveOptions } from './instances';
import { CannotRun, colours, print, printable, printJson, warn } from './terminal';

function instanceNamed(all: readonly Instance[], name: string): Instance {
  const found = all.find(({ hostname }) => hostname === name);
  if (found) return found;
  const meant = closest(
    name,
    all.map(({ hostname }) => hostname),
  );
  throw new CannotRun(`AWX shows no instance named ${quote(name)}.${meant ? ` Did you mean ${meant}?` : ''}`);
}

function describe(result: HealthResult): string {
  const { hostname, state, enabled, errors } = result.instance;
  const verdict = result.healthy ? colours.green('healthy') : colours.red(`unhealthy (${printable(state)})`);
  const details = [errors, caveatOf(result)].filter(Boolean).map((text) => printable(text).replace(/^/gm, '  '));
  return [`${colours.bold(printable(hostname))}: ${verdict}${enabled ? '' : ', disabled'}`, ...details].join('\n');
}

export async function health(hosts: readonly string[], { format }: LiveOptions): Promise<number> {
  const { client } = await connect();
  const all = await listInstances(client);
  const chosen = hosts.length > 0 ? [...new Set(hosts)].map((name) => instanceNamed(all, name)) : all;
  if (chosen.length === 0) throw new CannotRun('AWX shows no instances to this login');
  if (process.stderr.isTTY) warn(`checking ${count(chosen.length, 'instance')}, which can take a minute`);
  const results = await checkHealth(client, chosen);
  if (format === 'json') printJson({ results });
  else print(results.map(describe).join('\n'));
  return Number(results.some(({ healthy }) => !healthy));
}
