import {
  addPair,
  anchor,
  defineRule,
  fix,
  quote,
  removeItem,
  replace,
  type Place,
  type Project,
  type Rule,
} from '../../../core';
import { booleanOf, entryOf, get, listOf, stringOf, textOf, type Value } from '../../../syntax';
import { nameOptions } from '../as-code';
import { instanceNamed } from '../instances';
import type { AwxEntry } from '../model';
import { BUILT_IN_GROUPS, MEMBER_OPTIONS } from '../vocabulary';
import { dialled, groups, instances } from './examples';

/** A template may come out as nothing, so only what is written out counts. */
function isWrittenPodSpec(value: Value): boolean {
  if (value.type === 'string') return value.value.trim() !== '' && !value.value.startsWith('{{');
  return value.type === 'map' || listOf(value).length > 0;
}

const containerWithInstances = defineRule<AwxEntry>({
  id: 'awx/container-group-with-instances',
  severity: 'warning',
  reason:
    'A job runs either on an execution node, under podman and with no pod spec, or as a pod in Kubernetes. A group is of one kind or the other. To show a folder of an execution node to jobs, use the setting "Paths to expose to isolated jobs" (`AWX_ISOLATION_SHOW_PATHS`), not a `hostPath`.',
  bad: groups('name: share\nis_container_group: true\ninstances: [exec1]'),
  good: groups('name: share\ninstances: [exec1]'),
  *check({ options, written }) {
    const members = MEMBER_OPTIONS.map((name) => entryOf(options, name)).find(
      (entry) => listOf(entry?.value).length > 0,
    );
    if (members && booleanOf(get(options, 'is_container_group'))) {
      yield {
        at: anchor(members.key),
        message: `A container group runs its jobs as pods in Kubernetes, never on execution nodes, so its ${quote(members.name)} get no jobs. To run on those nodes, make it an ordinary group, and show their folders to jobs with "Paths to expose to isolated jobs" (AWX_ISOLATION_SHOW_PATHS).`,
      };
    }
    const override = entryOf(written, 'pod_spec_override');
    const isOrdinaryGroup = booleanOf(get(written, 'is_container_group')) === false;
    if (override && isOrdinaryGroup && isWrittenPodSpec(override.value)) {
      const message =
        'This is no container group, so its jobs run on execution nodes, and "pod_spec_override" is never used. Set "is_container_group" to true, or remove it.';
      yield { at: anchor(override.key), message };
    }
  },
});

const credentialNeedsFlag = defineRule<AwxEntry>({
  id: 'awx/credential-without-container-group',
  severity: 'error',
  reason: 'AWX takes a `credential` only together with `is_container_group: true`, in the same request.',
  bad: groups('name: pods\ncredential: Cluster'),
  good: groups('name: pods\ncredential: Cluster\nis_container_group: true'),
  *check({ source, subject, options, written }) {
    if (subject !== 'instance_group' || stringOf(get(options, 'state')) === 'absent') return;
    const credential = entryOf(options, 'credential');
    // A templated credential may come out as nothing, and a templated flag as true.
    if (!credential || !stringOf(credential.value)) return;
    const flag = get(options, 'is_container_group');
    if (flag && booleanOf(flag) !== false) return;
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

interface NodeWithoutJobs extends Place {
  readonly type: 'hop' | 'control';
}

/** The place that shows that a node runs no jobs. Its own entry counts before a node that registers itself. */
function nodeWithoutJobs(name: string, from: AwxEntry, project: Project): NodeWithoutJobs | undefined {
  const declared = instanceNamed(name, from, project).option('node_type');
  if (declared) {
    const type = stringOf(declared.value);
    return type === 'hop' || type === 'control' ? { source: declared.source, at: declared.at, type } : undefined;
  }
  const nodes = project.all('nodes').filter(({ id, kind }) => id.value === name && kind.registersItself);
  const [first] = nodes;
  if (!first) return undefined;
  const place = { source: first.source, at: first.at };
  if (nodes.every(({ type }) => type === 'hop')) return { ...place, type: 'hop' };
  // An installer's controller may be a hybrid node, which does run jobs.
  const isOnlyControl = nodes.every(({ type, runsJobs }) => type === 'control' && runsJobs === false);
  return isOnlyControl ? { ...place, type: 'control' } : undefined;
}

const cannotBeMember = defineRule<AwxEntry>({
  id: 'awx/hop-in-group',
  severity: 'error',
  reason:
    'A hop runs no jobs, and a control node stays in `controlplane`, so AWX refuses either in `instances`. In `policy_instance_list` it is saved and never becomes a member, which is a warning.',
  bad: instances(dialled('hop1', 'node_type: hop')) + groups('name: dmz\ninstances: [hop1]'),
  good: instances(dialled('exec1')) + groups('name: dmz\ninstances: [exec1]'),
  *check(entry, project) {
    const { source, subject, options } = entry;
    if (subject !== 'instance_group' || stringOf(get(options, 'name')) === 'controlplane') return;
    // A container group with members has a finding of its own.
    if (booleanOf(get(options, 'is_container_group'))) return;
    for (const option of MEMBER_OPTIONS) {
      const isRefused = option === 'instances';
      const consequence = isRefused ? 'AWX refuses it as a member' : 'it never becomes a member';
      for (const member of listOf(get(options, option))) {
        const name = stringOf(member) ?? '';
        const node = nodeWithoutJobs(name, entry, project);
        if (!node) continue;
        yield {
          at: anchor(member),
          severity: isRefused ? undefined : 'warning',
          message: `${quote(name)} is a ${node.type} node and runs no jobs, so ${consequence}. Remove it.`,
          related: [{ source: node.source, at: node.at, message: `A ${node.type} node` }],
          fixes: fix('Remove it', false, removeItem(source, get(options, option)?.node, member.node)),
        };
      }
    }
  },
});

const twoMemberLists = defineRule<AwxEntry>({
  id: 'awx/two-member-lists',
  severity: 'warning',
  reason:
    '`instances` replaces the members after `policy_instance_list` is saved, so where they differ the latter is lost.',
  bad: groups('name: lab\ninstances: [exec1]\npolicy_instance_list: [exec2]'),
  good: groups('name: lab\ninstances: [exec1, exec2]'),
  *check({ options }) {
    const policy = entryOf(options, 'policy_instance_list');
    const members = listOf(get(options, 'instances')).map(stringOf);
    if (!policy || members.length === 0) return;
    // A template or an id could stand for any name.
    if (members.some((name) => name === undefined || /^\d+$/.test(name))) return;
    const lost = listOf(policy.value)
      .map(stringOf)
      .find((name) => name !== undefined && !members.includes(name));
    if (lost === undefined) return;
    yield {
      at: anchor(policy.key),
      message: `"instances" wins over "policy_instance_list", so ${quote(lost)} is lost. Keep one list.`,
    };
  },
});

const builtInGroup = defineRule<AwxEntry>({
  id: 'awx/built-in-group',
  severity: 'error',
  reason: 'AWX refuses to delete or rename the groups `default` and `controlplane`.',
  bad: groups('name: default\nstate: absent'),
  good: groups('name: default\nmax_concurrent_jobs: 5'),
  *check({ subject, options }) {
    const name = stringOf(get(options, 'name')) ?? '';
    if (subject !== 'instance_group' || !BUILT_IN_GROUPS.includes(name)) return;
    const state = get(options, 'state');
    const newName = get(options, 'new_name');
    if (state && stringOf(state) === 'absent') {
      yield { at: anchor(state), message: `AWX refuses to delete its own group ${quote(name)}. Remove this entry.` };
    } else if (newName?.type === 'string' && newName.value !== name) {
      yield { at: anchor(newName), message: `AWX refuses to rename its own group ${quote(name)}. Remove this entry.` };
    }
  },
});

/** A space at either end, unless a Jinja tag with a "-" strips it. */
const PADDED = /^ (?!\s*\{[{%]-)|(?<!-[%}]\}\s*) $/;

const paddedName = defineRule<AwxEntry>({
  id: 'awx/padded-name',
  severity: 'warning',
  reason:
    'AWX trims a name when it saves it, but the module looks it up as written. So the second run fails with "already exists", and `absent` does nothing.',
  bad: groups('name: " {{ team }} "'),
  good: groups('name: "{{ team }}"'),
  *check({ subject, written }) {
    if (subject === 'group_consumer') return;
    for (const name of nameOptions(subject).flatMap((option) => get(written, option) ?? [])) {
      const text = stringOf(name) ?? '';
      if (!PADDED.test(text) || textOf(name.node) !== text) continue;
      const message =
        'This name starts or ends with a space, which AWX trims. The next run will not find it, and fails with "already exists". Remove the space.';
      yield { at: anchor(name), message, fixes: fix('Trim the name', true, replace(anchor(name), text.trim())) };
    }
  },
});

export const groupRules: readonly Rule<AwxEntry>[] = [
  containerWithInstances,
  credentialNeedsFlag,
  cannotBeMember,
  twoMemberLists,
  builtInGroup,
  paddedName,
];
