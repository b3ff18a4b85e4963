import { addPair, anchor, defineRule, fix, quote, removeItem, replace, type Rule } from '../../../core';
import { booleanOf, entryOf, get, listOf, stringOf, textOf, type Value } from '../../../syntax';
import { nameOptions } from '../estate';
import { instanceNamed } from '../instances';
import type { Item } from '../model';
import { dialled, groups, instances } from './examples';

const isFilled = (value: Value | undefined): boolean =>
  value?.type === 'unknown' || value?.type === 'map' || listOf(value).length > 0 || Boolean(stringOf(value)?.trim());

const containerWithInstances = defineRule<Item>({
  id: 'awx/container-group-with-instances',
  severity: 'warning',
  reason:
    'A job runs either on an execution node, under podman and with no pod spec, or as a pod in Kubernetes. A group is of one kind or the other. To show a folder of an execution node to jobs, use the setting "Paths to expose to isolated jobs" (`AWX_ISOLATION_SHOW_PATHS`), not a `hostPath`.',
  bad: groups('name: share\nis_container_group: true\ninstances: [exec1]'),
  good: groups('name: share\ninstances: [exec1]'),
  *check({ options, written }) {
    const members = ['instances', 'policy_instance_list']
      .map((name) => entryOf(options, name))
      .find((entry) => listOf(entry?.value).length > 0);
    if (members && booleanOf(get(options, 'is_container_group'))) {
      yield {
        at: anchor(members.key),
        message: `A container group runs its jobs as pods in Kubernetes, never on execution nodes, so its ${quote(members.name)} get no jobs. To run on those nodes, make it an ordinary group, and show their folders to jobs with "Paths to expose to isolated jobs" (AWX_ISOLATION_SHOW_PATHS).`,
      };
    }
    const override = entryOf(written, 'pod_spec_override');
    if (
      override &&
      isFilled(override.value) &&
      override.value.type !== 'unknown' &&
      !stringOf(override.value)?.startsWith('{{') &&
      booleanOf(get(written, 'is_container_group')) === false
    ) {
      const message =
        'This is no container group, so its jobs run on execution nodes, and "pod_spec_override" is never used. Set "is_container_group" to true, or remove it.';
      yield { at: anchor(override.key), message };
    }
  },
});

const credentialNeedsFlag = defineRule<Item>({
  id: 'awx/credential-without-container-group',
  severity: 'error',
  reason: 'AWX takes a `credential` only together with `is_container_group: true`, in the same request.',
  bad: groups('name: pods\ncredential: Cluster'),
  good: groups('name: pods\ncredential: Cluster\nis_container_group: true'),
  *check({ source, subject, options, written }) {
    const credential = subject === 'instance_group' ? entryOf(options, 'credential') : undefined;
    const flag = get(options, 'is_container_group');
    // A template may come out as nothing.
    if (
      !credential ||
      !stringOf(credential.value) ||
      (flag && booleanOf(flag) !== false) ||
      stringOf(get(options, 'state')) === 'absent'
    )
      return;
    const edit = written.entries.has('is_container_group')
      ? undefined
      : addPair(source.text, options.node, 'is_container_group', 'true');
    yield {
      at: anchor(credential.key),
      message: 'AWX refuses a "credential" without "is_container_group: true" in the same entry. Add it.',
      fixes: fix('Add "is_container_group"', false, edit),
    };
  },
});

const cannotBeMember = defineRule<Item>({
  id: 'awx/hop-in-group',
  severity: 'error',
  reason:
    'A hop runs no jobs, and a control node stays in `controlplane`, so AWX refuses either in `instances`. In `policy_instance_list` it is saved and never becomes a member, which is a warning.',
  bad: instances(dialled('hop1', 'node_type: hop')) + groups('name: dmz\ninstances: [hop1]'),
  good: instances(dialled('exec1')) + groups('name: dmz\ninstances: [exec1]'),
  *check(item, project) {
    const { source, subject, options } = item;
    if (
      subject !== 'instance_group' ||
      stringOf(get(options, 'name')) === 'controlplane' ||
      booleanOf(get(options, 'is_container_group'))
    )
      return;
    for (const option of ['instances', 'policy_instance_list']) {
      for (const member of listOf(get(options, option))) {
        const name = stringOf(member) ?? '';
        const declared = instanceNamed(name, item, project).option('node_type');
        const known = declared
          ? []
          : project.all('nodes').filter(({ id, kind }) => id.value === name && kind.registersItself);
        const [type, place] = declared
          ? [stringOf(declared.value), declared]
          : [known.every((each) => each.type === known[0]?.type) && known[0]?.type, known[0]];
        // An installer's controller may be a hybrid node, which does run jobs.
        if (!place || (type !== 'hop' && !(type === 'control' && known.every(({ runsJobs }) => runsJobs === false))))
          continue;
        yield {
          at: anchor(member),
          severity: option === 'instances' ? undefined : 'warning',
          message: `${quote(name)} is a ${type} node and runs no jobs, so ${option === 'instances' ? 'AWX refuses it as a member' : 'it never becomes a member'}. Remove it.`,
          related: [{ source: place.source, at: place.at, message: `A ${type} node` }],
          fixes: fix('Remove it', false, removeItem(source, get(options, option)?.node, member.node)),
        };
      }
    }
  },
});

const twoMemberLists = defineRule<Item>({
  id: 'awx/two-member-lists',
  severity: 'warning',
  reason:
    '`instances` replaces the members after `policy_instance_list` is saved, so where they differ the latter is lost.',
  bad: groups('name: lab\ninstances: [exec1]\npolicy_instance_list: [exec2]'),
  good: groups('name: lab\ninstances: [exec1, exec2]'),
  *check({ options }) {
    const policy = entryOf(options, 'policy_instance_list');
    const [members, listed] = [get(options, 'instances'), policy?.value].map((list) => listOf(list).map(stringOf));
    if (!policy || !members?.length || !listed || members.some((name) => name === undefined || /^\d+$/.test(name)))
      return;
    const lost = listed.find((name) => name !== undefined && !members.includes(name));
    if (lost !== undefined)
      yield {
        at: anchor(policy.key),
        message: `"instances" wins over "policy_instance_list", so ${quote(lost)} is lost. Keep one list.`,
      };
  },
});

const builtInGroup = defineRule<Item>({
  id: 'awx/built-in-group',
  severity: 'error',
  reason: 'AWX refuses to delete or rename the groups `default` and `controlplane`.',
  bad: groups('name: default\nstate: absent'),
  good: groups('name: default\nmax_concurrent_jobs: 5'),
  *check({ subject, options }) {
    const name = stringOf(get(options, 'name')) ?? '';
    const [state, newName] = [get(options, 'state'), get(options, 'new_name')];
    const change = stringOf(state) === 'absent' ? state : (stringOf(newName) ?? name) === name ? undefined : newName;
    if (subject !== 'instance_group' || !change || (name !== 'default' && name !== 'controlplane')) return;
    yield {
      at: anchor(change),
      message: `AWX refuses to ${change === state ? 'delete' : 'rename'} its own group ${quote(name)}. Remove this entry.`,
    };
  },
});

const paddedName = defineRule<Item>({
  id: 'awx/padded-name',
  severity: 'warning',
  reason:
    'AWX trims a name when it saves it, but the module looks it up as written. So the second run fails with "already exists", and `absent` does nothing.',
  bad: groups('name: " {{ team }} "'),
  good: groups('name: "{{ team }}"'),
  *check({ subject, written }) {
    for (const name of subject === 'user' ? [] : nameOptions(subject).flatMap((option) => get(written, option) ?? [])) {
      const text = stringOf(name) ?? '';
      if (!/^ (?!\s*\{[{%]-)|(?<!-[%}]\}\s*) $/.test(text) || textOf(name.node) !== text) continue;
      const message =
        'This name starts or ends with a space, which AWX trims. The next run will not find it, and fails with "already exists". Remove the space.';
      yield { at: anchor(name), message, fixes: fix('Trim the name', true, replace(anchor(name), text.trim())) };
    }
  },
});

export const groupRules: readonly Rule<Item>[] = [
  containerWithInstances,
  credentialNeedsFlag,
  cannotBeMember,
  twoMemberLists,
  builtInGroup,
  paddedName,
];
