import {
  anchor,
  didYouMeanKey,
  defineRule,
  explainFault,
  explainUnknownKey,
  fix,
  nearMiss,
  quote,
  quoteFix,
  removePair,
  sameSpelling,
  type Rule,
} from '../../../core';
import { entriesOf, entryOf, get, numberOf, span, stringOf, textOf } from '../../../syntax';
import { estateOf } from '../estate';
import { enforcesDefaults } from '../instances';
import type { Item } from '../model';
import { isDroppedByRole } from '../options';
import { dialled, instances, task } from './examples';

const unknownOption = defineRule<Item>({
  id: 'awx/unknown-option',
  severity: 'error',
  reason:
    "A module fails on an option that it does not have. In a role's variable such a key is dropped without a word: there a near miss is a warning, and any other extra key is fine. An instance has no `state`: `node_state: deprovisioning` removes it.",
  bad: task('instance', 'hostname: exec1\nenable: false'),
  good: task('instance', 'hostname: exec1\nenabled: false'),
  *check({ schemaFaults, isVariable, subject, options, origin }) {
    const [effect, severity] = isVariable
      ? (['the role ignores it', 'warning'] as const)
      : ['the task fails', undefined];
    for (const fault of schemaFaults) {
      if (fault.type !== 'unknown-key') continue;
      const { name, key, value } = fault.entry;
      if (subject === 'instance' && name === 'state') {
        const isRemoval = stringOf(value) === 'absent';
        if (isVariable && !isRemoval) continue;
        const edit =
          isRemoval && key.node && value.node && !entryOf(options, 'node_state')
            ? { at: span(key.node.start, value.node.end), text: 'node_state: deprovisioning' }
            : undefined;
        const message = `An instance has no "state", so ${effect}. ${isRemoval ? 'To remove it, set "node_state: deprovisioning".' : 'Remove the line.'}`;
        yield {
          at: anchor(key),
          severity,
          message,
          fixes: fix('Use "node_state"', false, key.node === value.node ? undefined : edit),
        };
      } else if (
        !isVariable ||
        (fault.meant !== undefined &&
          (sameSpelling(name, fault.meant) || nearMiss(name, [fault.meant]) || `${name}s` === fault.meant))
      ) {
        const finding = explainUnknownKey(fault, effect);
        // Options in one string of key=value words have no text of their own.
        yield { ...finding, severity, fixes: textOf(key.node) === name ? (finding.fixes ?? []) : [] };
      }
    }
    const singular = subject === 'user' ? entryOf(options, 'instance_group') : undefined;
    if (singular && !/role/.test(origin)) {
      const siblings = new Set(entriesOf(options).map(({ name }) => name));
      const { advice = '', fixes } = didYouMeanKey(singular.name, anchor(singular.key), ['instance_groups'], siblings);
      yield {
        at: anchor(singular.key),
        severity,
        message: `There is no option "instance_group", so ${effect}. ${advice}`,
        fixes,
      };
    }
  },
});

const invalidOption = defineRule<Item>({
  id: 'awx/invalid-option',
  severity: 'error',
  reason:
    'The module or AWX refuses the value, or the entry lacks its `hostname` or `name`. AWX even saves a port above 65535, which no node can listen on.',
  bad: task('instance_group', 'name: lab\npolicy_instance_percentage: 150'),
  good: task('instance_group', 'name: lab\npolicy_instance_percentage: 50'),
  *check({ schemaFaults, options, at, subject }) {
    for (const fault of schemaFaults) {
      if (fault.type === 'missing-key')
        yield { at, message: `This ${subject.replace('_', ' ')} has no ${quote(fault.name)}, so the task fails.` };
      else if (fault.type !== 'unknown-key') yield explainFault(fault, 'it cannot be applied');
    }
    const adjustment = get(options, 'capacity_adjustment');
    if (adjustment && /\.\d{3}/.test(String(numberOf(adjustment)))) {
      yield {
        at: anchor(adjustment),
        message: '"capacity_adjustment" takes at most two decimals, so AWX refuses this. Round it.',
      };
    }
  },
});

const droppedValue = defineRule<Item>({
  id: 'awx/value-dropped-by-role',
  severity: 'warning',
  reason:
    'The configuration roles treat `false`, `0` and `[]` as left out, so `enabled: false` disables nothing. The string `"false"` gets through. An empty `peers` or `instance_groups`, or `peers_from_control_nodes: false`, clears nothing unless defaults are enforced: those are hints.',
  bad: instances(dialled('exec1', 'enabled: false')),
  good: instances(dialled('exec1', 'enabled: "false"')),
  *check({ isVariable, written, origin, subject }, project) {
    for (const { name, key, value } of isVariable ? entriesOf(written) : []) {
      if (!isDroppedByRole(name, value) || value.type === 'string' || project.ask(estateOf).loopedOver.has(origin))
        continue;
      if (subject === 'instance' && /^(?:enabled|managed_by_policy|capacity_adjustment)$/.test(name)) {
        const message = `The role drops ${quote(`${name}: ${textOf(value.node) ?? ''}`)} as if it were left out, so nothing changes. Put the value in quotes.`;
        yield { at: anchor(value), message, fixes: quoteFix(value.node) };
      } else if (/^(?:peers|instance_groups|peers_from_control_nodes)$/.test(name) && !enforcesDefaults(project)) {
        yield {
          at: anchor(key),
          severity: 'hint',
          message: `The role drops this ${quote(name)} as if it were left out, so it clears nothing that AWX already has.`,
        };
      }
    }
  },
});

const installedState = defineRule<Item>({
  id: 'awx/state-installed',
  severity: 'warning',
  reason:
    '`installed` is only the state in which an instance is created. Once it has joined, AWX refuses to set it back, and the task fails.',
  bad: instances(dialled('exec1', 'node_state: installed')),
  good: instances(dialled('exec1')),
  *check({ source, options }) {
    const state = entryOf(options, 'node_state');
    if (!state || stringOf(state.value) !== 'installed') return;
    yield {
      at: anchor(state.value),
      message: '"node_state: installed" works only until the node has joined; after that every run fails. Remove it.',
      fixes: fix('Remove "node_state"', true, removePair(source, options.node, state.key.node)),
    };
  },
});

export const optionRules: readonly Rule<Item>[] = [unknownOption, invalidOption, droppedValue, installedState];
