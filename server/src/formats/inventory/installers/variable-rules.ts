import {
  changeTo,
  closest,
  distance,
  keysOf,
  nearMiss,
  quote,
  sameSpelling,
  series,
  type RuleInfo,
} from '../../../core';
import { isUsed } from '../binder/values';
import { setTo, valuePlace } from '../values';
import type { PlacedFinding, Installer } from './installer';
import { scalarText, type InstallerInventory } from './installer-inventory';

/** A rule that every profile has, driven by its table of variables. */
export interface TableRule extends RuleInfo {
  check(inventory: InstallerInventory, installer: Installer): Iterable<PlacedFinding>;
}

const example = (line: string): string => `[kube_control_plane]\nnode1\n\n[etcd]\nnode1\n\n[all:vars]\n${line}\n`;

const badValue: TableRule = {
  id: 'inventory/installer-value',
  severity: 'error',
  reason: 'The installer, or the program that it sets up, takes only certain values for this variable.',
  bad: example('kube_network_plugin=flanel'),
  good: example('kube_network_plugin=flannel'),
  *check(inventory, { name: installer, variables }) {
    for (const name of inventory.setAmong(...Object.keys(variables))) {
      const { enum: choices, minimum = 0, maximum } = variables[name] ?? {};
      for (const assignment of (choices ?? maximum) ? inventory.winning(name) : []) {
        const written = scalarText(assignment.value);
        // A placeholder and a comment in the value have findings of their own.
        if (!written || /^<|\s[#;]/.test(written)) continue;
        const allowed = choices?.filter((choice) => typeof choice === 'string');
        if (
          allowed
            ? allowed.includes(written)
            : /^\d+$/.test(written) && Number(written) >= minimum && Number(written) <= (maximum ?? 0)
        )
          continue;
        const meant = closest(written, allowed ?? []);
        const wanted = allowed ? series(allowed.map(quote), 'or', 10) : `a number from ${minimum} to ${maximum ?? 0}`;
        yield {
          ...valuePlace(assignment),
          message: `${quote(name)} cannot be ${quote(written)}, so the install with ${installer} fails. ${meant ? `Did you mean ${quote(meant)}?` : `Use ${wanted}.`}`,
          fixes: meant ? setTo(assignment, meant, sameSpelling(written, meant)) : [],
        };
      }
    }
  },
};

const misspelt: TableRule = {
  id: 'inventory/misspelt-installer-variable',
  severity: 'warning',
  reason:
    "The name is one edit from one of the installer's variables, which is not set, and nothing reads it. Installers have many more variables than Meshwright lists, and no other name is reported.",
  bad: example('kube_netwrok_plugin=flannel'),
  good: example('kube_network_plugin=flannel'),
  *check(inventory, { name: installer, variables }) {
    const known = keysOf({ properties: variables });
    for (const [name, assignments] of inventory.assignments) {
      const meant = known.includes(name) ? undefined : nearMiss(name, known);
      if (!meant || distance(name.toLowerCase(), meant, 1) > 1 || name === `${meant}s`) continue;
      if (inventory.assignments.has(meant) || isUsed(inventory.project, name)) continue;
      for (const { source, at } of assignments)
        yield {
          source,
          at,
          message: `${quote(name)} means nothing to ${installer}. Did you mean ${quote(meant)}?`,
          fixes: changeTo(at, meant),
        };
    }
  },
};

export const TABLE_RULES: readonly TableRule[] = [badValue, misspelt];
