import { isHealthy, listInstances } from '../live';
import { withMaskedErrors } from './awx-errors';
import { connect } from './connection';
import { printable } from './printable';
import { table } from './output/table';
import { colours, print, printJson } from './terminal';

export interface LiveOptions {
  readonly format: 'text' | 'json';
  readonly context?: string;
}

export async function instances({ format }: LiveOptions): Promise<number> {
  const { client } = await connect();
  const all = withMaskedErrors(await listInstances(client));
  const rows = all.map((instance) => {
    const { hostname, type, state, enabled, consumedCapacity, capacity, version, errors } = instance;
    const paint = isHealthy(instance) ? colours.green : colours.red;
    const cells = [
      hostname,
      type,
      enabled ? state : `${state}, disabled`,
      type === 'hop' ? '' : `${consumedCapacity}/${capacity}`,
      version,
      errors,
    ];
    return cells
      .map((cell) => printable(cell.replace(/\s+/g, ' ')))
      .map((cell, column) => (column === 2 ? paint(cell) : cell));
  });
  if (format === 'json') printJson({ instances: all });
  else print(table([['HOST', 'TYPE', 'STATE', 'IN USE', 'VERSION', 'ERRORS'].map(colours.bold), ...rows]));
  return 0;
}
