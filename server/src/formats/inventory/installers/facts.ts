import { implied, type Fact, type Protocol } from '../../../core';
import type { Host } from '../build';
import { setTo } from '../values';
import type { InstallerInventory } from './installer-inventory';

/** A fact that a host's variable gives, or its default. */
export function factOf<T extends string | number | boolean>(
  inventory: InstallerInventory,
  host: Host,
  name: string,
  value: T | undefined,
): Fact<T> {
  const assignment = inventory.variable(host, name);
  const written = assignment?.value.node !== undefined;
  // In INI only Python's spelling makes a boolean.
  const spelt = (next: T): string =>
    typeof next === 'boolean' && assignment?.line ? (next ? 'True' : 'False') : String(next);
  return {
    ...implied(inventory.placeOfVariable(host, name), name, value),
    written,
    change: (next) => (assignment && next !== null ? setTo(assignment, spelt(next))[0]?.edits : undefined),
  };
}

export const protocolOf = (text: string | undefined): Protocol | undefined =>
  text === 'tcp' || text === 'udp' || text === 'ws' ? text : undefined;
