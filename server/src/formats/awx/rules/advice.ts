import { anchor, defineRule, quote, type Finding, type Project, type Rule } from '../../../core';
import { booleanOf, get, numberOf, stringOf } from '../../../syntax';
import { estateOf } from '../estate';
import type { Item } from '../model';
import { groupListsOf } from '../references';
import { groups, templates } from './examples';

function* onGroupLists(item: Item, project: Project): Generator<Finding> {
  for (const list of groupListsOf(item)) {
    const estate = project.ask(estateOf);
    const entries = list.map(({ value }) => estate.named('instance_group', value).map(({ options }) => options));
    const kinds = entries.map((own) =>
      own.length > 0 ? own.some((options) => get(options, 'is_container_group')) : undefined,
    );
    for (const [index, name] of list.entries()) {
      const fills = ['instances', 'policy_instance_list', 'policy_instance_minimum', 'policy_instance_percentage'];
      const isEmpty =
        kinds[index] === false &&
        name.value !== 'default' &&
        !entries[index]?.some((options) => fills.some((each) => get(options, each)));
      const say = (message: string): Finding => ({ at: anchor(name), message });
      if (name.value === 'controlplane')
        yield say('Under the operator, "controlplane" has no node that runs jobs, so a job sent there stays pending.');
      else if (isEmpty)
        yield say(
          `These files give ${quote(name.value)} no members. An empty group never falls back to "default": its jobs stay pending.`,
        );
      else if (kinds[index] !== undefined && kinds.slice(0, index).includes(!kinds[index])) {
        yield say(
          'A job runs in only one of these groups, the first with room. A pod spec never applies on an execution node.',
        );
      }
    }
    const [template] = estate.named('user', stringOf(get(item.options, 'unified_job_template')) ?? '');
    if (template && list[0] && !get(template.options, 'ask_instance_groups_on_launch')) {
      yield {
        at: anchor(list[0]),
        message: 'These groups are saved but not used, since the template lacks "ask_instance_groups_on_launch".',
      };
    }
  }
}

export const advice: Rule<Item> = defineRule({
  id: 'awx/advice',
  severity: 'hint',
  reason:
    'Things that work, and often surprise: a list of groups is a list of fallbacks, an empty group keeps its jobs pending, a port below 1024 needs privileges, a container group with a percentage refuses any other change, and a rename or a removal fails on the second run.',
  bad: groups('name: lab') + templates('name: Patch\ninstance_groups: [lab]'),
  good: groups('name: lab\ninstances: [exec1]') + templates('name: Patch\ninstance_groups: [lab]'),
  *check(item, project) {
    const option = (name: string): ReturnType<typeof get> =>
      item.subject === 'user' ? undefined : get(item.options, name);
    const notes = [
      [
        option('listener_port'),
        (numberOf(option('listener_port')) ?? Infinity) < 1024,
        "Receptor runs unprivileged on a bundle's node, and cannot listen below port 1024 without more rights.",
      ],
      [
        option('policy_instance_percentage'),
        booleanOf(option('is_container_group')) && numberOf(option('policy_instance_percentage')),
        'With a percentage, AWX refuses any other change to a container group. Set it to 0.',
      ],
      [option('new_name'), true, 'Once the group is renamed, a second run no longer finds it.'],
      [
        option('node_state'),
        stringOf(option('node_state')) === 'deprovisioning',
        'Once the instance is gone, a second run fails.',
      ],
    ] as const;
    for (const [value, applies, message] of notes) if (value?.node && applies) yield { at: anchor(value), message };
    yield* onGroupLists(item, project);
  },
});
