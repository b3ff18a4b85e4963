import { anchor, defineRule, quote, type Finding, type Project, type Rule } from '../../../core';
import { booleanOf, get, numberOf, stringOf, type StringValue, type Value } from '../../../syntax';
import { configAsCode, type ConfigAsCode } from '../as-code';
import type { AwxEntry } from '../model';
import { groupListsOf } from '../references';
import { isShortLived } from '../short-lived';
import { MEMBER_OPTIONS } from '../vocabulary';
import { groups, templates } from './examples';

const FILLING_OPTIONS = [...MEMBER_OPTIONS, 'policy_instance_minimum', 'policy_instance_percentage'];

/** Nothing for a group that the files do not declare. */
function kindOfGroup(name: string, config: ConfigAsCode): 'container' | 'ordinary' | undefined {
  const entries = config.named('instance_group', name);
  if (entries.length === 0) return undefined;
  return entries.some(({ options }) => get(options, 'is_container_group')) ? 'container' : 'ordinary';
}

function hasMembers(name: string, config: ConfigAsCode): boolean {
  if (name === 'default') return true;
  return config.named('instance_group', name).some(({ options }) => FILLING_OPTIONS.some((each) => get(options, each)));
}

function* adviceOnGroupList(list: readonly StringValue[], config: ConfigAsCode): Generator<Finding> {
  const kinds = list.map(({ value }) => kindOfGroup(value, config));
  for (const [index, name] of list.entries()) {
    const at = anchor(name);
    const kind = kinds[index];
    const followsOtherKind = kind !== undefined && kinds.slice(0, index).some((earlier) => earlier && earlier !== kind);
    if (name.value === 'controlplane') {
      const message =
        'Under the operator, "controlplane" has no node that runs jobs, so a job sent there stays pending.';
      yield { at, message };
    } else if (kind === 'ordinary' && !hasMembers(name.value, config)) {
      const message = `These files give ${quote(name.value)} no members. An empty group never falls back to "default": its jobs stay pending.`;
      yield { at, message };
    } else if (followsOtherKind) {
      const message =
        'A job runs in only one of these groups, the first with room. A pod spec never applies on an execution node.';
      yield { at, message };
    }
  }
}

/** A schedule or a workflow node can choose groups only if its template asks for them. */
function* adviceOnPrompt(
  { options }: AwxEntry,
  [first]: readonly StringValue[],
  config: ConfigAsCode,
): Generator<Finding> {
  const [template] = config.named('group_consumer', stringOf(get(options, 'unified_job_template')) ?? '');
  if (!template || !first || get(template.options, 'ask_instance_groups_on_launch')) return;
  const message = 'These groups are saved but not used, since the template lacks "ask_instance_groups_on_launch".';
  yield { at: anchor(first), message };
}

function* hintAt(value: Value | undefined, message: string): Generator<Finding> {
  if (value?.node) yield { at: anchor(value), message };
}

function* adviceOnOptions(entry: AwxEntry, project: Project): Generator<Finding> {
  const { options } = entry;
  const port = get(options, 'listener_port');
  if (port?.type === 'number' && port.value < 1024) {
    yield* hintAt(
      port,
      "Receptor runs unprivileged on a bundle's node, and cannot listen below port 1024 without more rights.",
    );
  }
  const percentage = get(options, 'policy_instance_percentage');
  if (booleanOf(get(options, 'is_container_group')) && numberOf(percentage)) {
    yield* hintAt(percentage, 'With a percentage, AWX refuses any other change to a container group. Set it to 0.');
  }
  const newName = get(options, 'new_name');
  // A template may give no name at all, as one with `default(omit)` does.
  if (stringOf(newName)) yield* hintAt(newName, 'Once the group is renamed, a second run no longer finds it.');
  const state = get(options, 'node_state');
  if (stringOf(state) !== 'deprovisioning' || isShortLived(entry, project)) return;
  yield* hintAt(state, 'Once the instance is gone, a second run fails.');
}

export const advice: Rule<AwxEntry> = defineRule({
  id: 'awx/advice',
  severity: 'hint',
  reason:
    'Things that work, and often surprise: a list of groups is a list of fallbacks, an empty group keeps its jobs pending, a port below 1024 needs privileges, a container group with a percentage refuses any other change, and a rename or a removal fails on the second run.',
  bad: groups('name: lab') + templates('name: Patch\ninstance_groups: [lab]'),
  good: groups('name: lab\ninstances: [exec1]') + templates('name: Patch\ninstance_groups: [lab]'),
  *check(entry, project) {
    if (entry.subject !== 'group_consumer') yield* adviceOnOptions(entry, project);
    for (const list of groupListsOf(entry)) {
      const config = project.ask(configAsCode);
      yield* adviceOnGroupList(list, config);
      yield* adviceOnPrompt(entry, list, config);
    }
  },
});
