import { implied, type Fact, type Protocol } from '../../../core';
import type { Host } from '../build';
import { setTo, spellBoolean } from '../values';
import type { InstallerInventory } from './installer-inventory';

/** A fact that a host's variable gives, or its default. */
export function factOf<T extends string | number | boolean>(
  inventory: InstallerInventory,
  host: Host,
  name: string,
  value: T | undefined,
): Fact<T> {
  const assignment = inventory.variable(host, name);
  return {
    ...implied(inventory.placeOfVariable(host, name), name, value),
    written: assignment?.value.node !== undefined,
    change(next) {
      if (!assignment || next === null) return undefined;
      const text = typeof next === 'boolean' ? spellBoolean(assignment, next) : String(next);
      return setTo(assignment, text)[0]?.edits;
    },
  };
}

export const protocolOf = (text: string | undefined): Protocol | undefined =>
  text === 'tcp' || text === 'udp' || text === 'ws' ? text : undefined;
