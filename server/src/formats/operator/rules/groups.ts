import { anchor, changeTo, defineRule, nearMiss, quote, type Finding, type Rule } from '../../../core';
import { entriesOf, entryOf, get, stringOf, type Value } from '../../../syntax';
import type { OperatorFile } from '../model';
import { instanceGroup } from './examples';

function* missingCredential(resource: Value): Generator<Finding> {
  const spec = entryOf(resource, 'spec');
  if (spec?.value.type !== 'map' || get(spec.value, 'credential_name')) return;
  const misspelt = entriesOf(spec.value).find(
    ({ name }) => name === 'credential' || nearMiss(name, ['credential_name']),
  );
  if (misspelt) {
    const at = anchor(misspelt.key);
    const message = `The operator reads "credential_name", not ${quote(misspelt.name)}, so the group is refused or gets no credential.`;
    yield { at, severity: 'warning', message, fixes: changeTo(at, 'credential_name') };
    return;
  }
  const message = 'Older operators refuse a group that has no "credential_name", even one that is no container group.';
  yield { at: anchor(spec.key), message };
}

function* deprecatedPodSpec(resource: Value): Generator<Finding> {
  const written = entryOf(get(resource, 'spec'), 'policy_spec_override');
  if (!written || !stringOf(written.value)) return;
  yield {
    at: anchor(written.key),
    message:
      'Older operators never pass "policy_spec_override" to AWX, so jobs may run in the default pod. Newer ones take the pod spec from "pod_spec_override".',
  };
}

export const groupField: Rule<OperatorFile> = defineRule({
  id: 'operator/instance-group-field',
  severity: 'information',
  reason:
    'What an `AnsibleInstanceGroup` needs depends on its operator. Older ones demand `credential_name`, and drop a pod spec in `policy_spec_override`. A misspelt `credential_name` is a warning.',
  bad: instanceGroup('is_container_group: true'),
  good: instanceGroup('is_container_group: true\ncredential_name: cluster-token'),
  *check({ resources }) {
    for (const { kind, value } of resources) {
      if (kind !== 'AnsibleInstanceGroup') continue;
      yield* missingCredential(value);
      yield* deprecatedPodSpec(value);
    }
  },
});
