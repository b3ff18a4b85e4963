import {
  anchor,
  didYouMeanKey,
  defineRule,
  explainFault,
  explainUnknownKey,
  fix,
  isSample,
  liesAmongTemplates,
  nearMiss,
  quote,
  quoteFix,
  removePair,
  sameSpelling,
  type Finding,
  type Rule,
  type UnknownKey,
} from '../../../core';
import { entriesOf, entryOf, get, numberOf, span, stringOf, textOf, type Entry } from '../../../syntax';
import { configAsCode } from '../as-code';
import { enforcesDefaults } from '../instances';
import type { AwxEntry } from '../model';
import { isDroppedByRole } from '../options';
import { isShortLived } from '../short-lived';
import { dialled, instances, task } from './examples';

const unknownOption = defineRule<AwxEntry>({
  id: 'awx/unknown-option',
  severity: 'error',
  reason:
    "A module fails on an option that it does not have. In a role's variable such a key is dropped without a word: there a near miss is a warning, and any other extra key is fine. An instance has no `state`: `node_state: deprovisioning` removes it.",
  bad: task('instance', 'hostname: exec1\nenable: false'),
  good: task('instance', 'hostname: exec1\nenabled: false'),
  *check(entry) {
    const severity = entry.isVariable ? 'warning' : undefined;
    for (const finding of unknownOptionsOf(entry)) yield { ...finding, severity };
  },
});

const consequenceFor = ({ isVariable }: AwxEntry): string => (isVariable ? 'the role ignores it' : 'the task fails');

function* unknownOptionsOf(entry: AwxEntry): Generator<Finding> {
  for (const fault of entry.schemaFaults) {
    if (fault.type !== 'unknown-key') continue;
    const { name, key } = fault.entry;
    if (entry.subject === 'instance' && name === 'state') {
      yield* stateOfInstance(entry, fault.entry);
    } else if (!entry.isVariable || isNearMiss(fault)) {
      const finding = explainUnknownKey(fault, consequenceFor(entry));
      // Options in one string of key=value words have no text of their own.
      yield { ...finding, fixes: textOf(key.node) === name ? (finding.fixes ?? []) : [] };
    }
  }
  yield* singularGroupOption(entry);
}

function isNearMiss({ entry: { name }, meant }: UnknownKey): boolean {
  if (meant === undefined) return false;
  return sameSpelling(name, meant) || Boolean(nearMiss(name, [meant])) || `${name}s` === meant;
}

function* stateOfInstance(entry: AwxEntry, { key, value }: Entry): Generator<Finding> {
  const at = anchor(key);
  const fault = `An instance has no "state", so ${consequenceFor(entry)}.`;
  if (stringOf(value) !== 'absent') {
    if (!entry.isVariable) yield { at, message: `${fault} Remove the line.` };
    return;
  }
  const hasOwnText = key.node && value.node && key.node !== value.node;
  const pair = hasOwnText && !entryOf(entry.options, 'node_state') ? span(key.node.start, value.node.end) : undefined;
  yield {
    at,
    message: `${fault} To remove it, set "node_state: deprovisioning".`,
    fixes: fix('Use "node_state"', false, pair && { at: pair, text: 'node_state: deprovisioning' }),
  };
}

function* singularGroupOption(entry: AwxEntry): Generator<Finding> {
  const { subject, origin, options } = entry;
  // The module that grants roles does have this option.
  if (subject !== 'group_consumer' || origin.includes('role')) return;
  const singular = entryOf(options, 'instance_group');
  if (!singular) return;
  const at = anchor(singular.key);
  const siblings = new Set(options.entries.keys());
  const { advice = '', fixes } = didYouMeanKey(singular.name, at, ['instance_groups'], siblings);
  yield { at, message: `There is no option "instance_group", so ${consequenceFor(entry)}. ${advice}`, fixes };
}

const invalidOption = defineRule<AwxEntry>({
  id: 'awx/invalid-option',
  severity: 'error',
  reason:
    'The module or AWX refuses the value, or the entry lacks its `hostname` or `name`. AWX even saves a port above 65535, which no node can listen on.',
  bad: task('instance_group', 'name: lab\npolicy_instance_percentage: 150'),
  good: task('instance_group', 'name: lab\npolicy_instance_percentage: 50'),
  *check({ source, schemaFaults, options, written, at, subject }, { root }) {
    const isForm = isSample(source.path, root) || liesAmongTemplates(source.path, root);
    for (const fault of schemaFaults) {
      if (fault.type === 'missing-key') {
        // The blanks of a form are there to be filled in.
        if (isForm && get(written, fault.name)) continue;
        yield { at, message: `This ${subject.replace('_', ' ')} has no ${quote(fault.name)}, so the task fails.` };
      } else if (fault.type !== 'unknown-key') yield explainFault(fault, 'it cannot be applied');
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

const droppedValue = defineRule<AwxEntry>({
  id: 'awx/value-dropped-by-role',
  severity: 'warning',
  reason:
    'The configuration roles treat `false`, `0` and `[]` as left out, so `enabled: false` disables nothing. The string `"false"` gets through. An empty `peers` or `instance_groups`, or `peers_from_control_nodes: false`, clears nothing unless defaults are enforced: those are hints.',
  bad: instances(dialled('exec1', 'enabled: false')),
  good: instances(dialled('exec1', 'enabled: "false"')),
  *check({ isVariable, written, origin, subject }, project) {
    if (!isVariable) return;
    for (const { name, key, value } of entriesOf(written)) {
      if (!isDroppedByRole(name, value) || value.type === 'string') continue;
      // A task of the user's own may pass the value on as it is.
      if (project.ask(configAsCode).loopedOver.has(origin)) continue;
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

const installedState = defineRule<AwxEntry>({
  id: 'awx/state-installed',
  severity: 'warning',
  reason:
    '`installed` is only the state in which an instance is created. Once it has joined, AWX refuses to set it back, and the task fails. A file that makes and removes instances under templated names is left alone.',
  bad: instances(dialled('exec1', 'node_state: installed')),
  good: instances(dialled('exec1')),
  *check(entry, project) {
    const { source, options } = entry;
    const state = entryOf(options, 'node_state');
    if (!state || stringOf(state.value) !== 'installed' || isShortLived(entry, project)) return;
    yield {
      at: anchor(state.value),
      message: '"node_state: installed" works only until the node has joined; after that every run fails. Remove it.',
      fixes: fix('Remove "node_state"', true, removePair(source, options.node, state.key.node)),
    };
  },
});

export const optionRules: readonly Rule<AwxEntry>[] = [unknownOption, invalidOption, droppedValue, installedState];
