import { anchor, defineRule, quote, series, type Finding, type Rule } from '../../../core';
import { booleanOf, entriesOf, entryOf, get, listOf, numberOf, stringOf, type Value } from '../../../syntax';
import { allContainers, isUnset, REJECTED, valuesOfType, type PodSpec } from '../spec';
import { withSpec } from './examples';

/** The field to underline, and what is wrong with it. */
type Conflict = readonly [field: string, problem: string];
type Check = (value: Value, pod: PodSpec) => Conflict | false | undefined;

const isSet = (value: Value | undefined): boolean => !isUnset(value) && value?.type !== 'unknown';
/** A word, with "" for one that is not set. Unknown where it is templated or of the wrong type. */
const word = (value: Value, field: string): string | undefined =>
  get(value, field) ? stringOf(get(value, field)) : '';

function oneOf(what: string, others: readonly string[], mayBeEmpty = false): Check {
  return (value) => {
    const chosen = entriesOf(value).filter(({ name }) => !others.includes(name));
    if (chosen.some(({ key }) => key.type === 'unknown')) return undefined;
    if (chosen.length === 0) return !mayBeEmpty && ['', `This needs ${what}`];
    const names = chosen.map(({ name }) => name);
    return (
      names[1] !== undefined && [names[1], `There can be only ${what}, but here are ${series(names.map(quote), 'and')}`]
    );
  };
}

const selectorValues: Check = (value) => {
  const [operator = '', values] = [word(value, 'operator'), get(value, 'values')];
  if (/^(?:In|NotIn)$/.test(operator))
    return isUnset(values) && ['operator', `The operator ${quote(operator)} needs "values"`];
  if (/^(?:Exists|DoesNotExist)$/.test(operator))
    return isSet(values) && ['values', `The operator ${quote(operator)} takes no "values"`];
  const isCounted = /^(?:Gt|Lt)$/.test(operator) && values?.type !== 'unknown';
  return (
    isCounted && listOf(values).length !== 1 && ['operator', `The operator ${quote(operator)} takes exactly one value`]
  );
};

const localProfile: Check = (value) => {
  const type = word(value, 'type');
  if (type === 'Localhost')
    return !get(value, 'localhostProfile') && ['type', 'The type "Localhost" needs "localhostProfile"'];
  return (
    !!type &&
    isSet(get(value, 'localhostProfile')) && [
      'localhostProfile',
      '"localhostProfile" goes only with the type "Localhost"',
    ]
  );
};

const PROBE_TIMING = [
  'failureThreshold',
  'initialDelaySeconds',
  'periodSeconds',
  'successThreshold',
  'terminationGracePeriodSeconds',
  'timeoutSeconds',
];

const CHECKS: Readonly<Record<string, readonly Check[]>> = {
  Volume: [oneOf('one source', ['name'], true)],
  VolumeProjection: [oneOf('one source', [], true)],
  EnvVarSource: [oneOf('one source', [])],
  EnvFromSource: [oneOf('one of "configMapRef" and "secretRef"', ['prefix'])],
  Probe: [oneOf('one of "exec", "httpGet", "tcpSocket" and "grpc"', PROBE_TIMING)],
  LifecycleHandler: [oneOf('one action', [])],
  DownwardAPIVolumeFile: [oneOf('one of "fieldRef" and "resourceFieldRef"', ['path', 'mode'])],
  ExecAction: [(value) => isUnset(get(value, 'command')) && ['', 'This needs a "command"']],
  EnvVar: [
    (value) =>
      isSet(get(value, 'value')) &&
      isSet(get(value, 'valueFrom')) && ['valueFrom', 'A variable cannot have both "value" and "valueFrom"'],
  ],
  VolumeMount: [
    (value) =>
      isSet(get(value, 'subPath')) &&
      isSet(get(value, 'subPathExpr')) && ['subPathExpr', 'A mount cannot have both "subPath" and "subPathExpr"'],
  ],
  Toleration: [
    (value) =>
      word(value, 'operator') === 'Exists' &&
      isSet(get(value, 'value')) && ['value', 'The operator "Exists" takes no "value"'],
    (value) =>
      word(value, 'key') === '' &&
      /^(?:Equal)?$/.test(word(value, 'operator') ?? '?') && [
        'operator',
        'A toleration with no "key" needs the operator "Exists"',
      ],
    (value) =>
      isSet(get(value, 'tolerationSeconds')) &&
      /^(?:(?:Prefer)?NoSchedule)?$/.test(word(value, 'effect') ?? '?') && [
        'tolerationSeconds',
        '"tolerationSeconds" needs the effect "NoExecute"',
      ],
  ],
  NodeSelectorRequirement: [selectorValues],
  LabelSelectorRequirement: [selectorValues],
  NodeSelector: [
    (value) =>
      !!get(value, 'nodeSelectorTerms') &&
      isUnset(get(value, 'nodeSelectorTerms')) && ['nodeSelectorTerms', '"nodeSelectorTerms" cannot be empty'],
  ],
  SeccompProfile: [localProfile],
  AppArmorProfile: [localProfile],
  SecurityContext: [
    (value) =>
      booleanOf(get(value, 'privileged')) === true &&
      booleanOf(get(value, 'allowPrivilegeEscalation')) === false && [
        'allowPrivilegeEscalation',
        'A "privileged" container cannot have "allowPrivilegeEscalation: false"',
      ],
  ],
  PodDNSConfig: [
    (value) =>
      listOf(get(value, 'nameservers')).length > 3 && ['nameservers', 'A pod can have at most 3 "nameservers"'],
  ],
  PodSpec: [
    (value) =>
      word(value, 'dnsPolicy') === 'None' &&
      get(value, 'dnsConfig')?.type !== 'unknown' &&
      isUnset(get(value, 'dnsConfig', 'nameservers')) && [
        'dnsPolicy',
        '"dnsPolicy: None" needs "dnsConfig" with "nameservers"',
      ],
    (value) =>
      isSet(get(value, 'ephemeralContainers')) && [
        'ephemeralContainers',
        'A new pod cannot have "ephemeralContainers"',
      ],
    (value) =>
      booleanOf(get(value, 'hostPID')) === true &&
      booleanOf(get(value, 'shareProcessNamespace')) === true && [
        'shareProcessNamespace',
        '"shareProcessNamespace" cannot go with "hostPID"',
      ],
  ],
  ContainerPort: [
    (value, { pod }) => {
      const [host, own] = [numberOf(get(value, 'hostPort')), numberOf(get(value, 'containerPort'))];
      const sharesNetwork = booleanOf(get(pod, 'spec', 'hostNetwork')) === true;
      return (
        sharesNetwork &&
        !!host &&
        !!own &&
        host !== own && ['hostPort', 'With "hostNetwork", "hostPort" must equal "containerPort"']
      );
    },
  ],
  Container: [
    (value, { initContainers }) => {
      const field = ['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle'].find((name) =>
        isSet(get(value, name)),
      );
      const isPlainInit = initContainers.includes(value) && (word(value, 'restartPolicy') ?? 'Always') !== 'Always';
      return (
        isPlainInit &&
        field !== undefined && [field, `An init container can have ${quote(field)} only with "restartPolicy: Always"`]
      );
    },
    (value) => {
      const field = ['livenessProbe', 'startupProbe'].find(
        (name) => (numberOf(get(value, name, 'successThreshold')) ?? 1) > 1,
      );
      return field !== undefined && [field, `The "successThreshold" of ${quote(field)} must be 1`];
    },
  ],
};

function toFinding(value: Value, [field, problem]: Conflict): Finding {
  return { at: entryOf(value, field)?.key.node ?? anchor(value), message: `${problem}, so ${REJECTED}.` };
}

export const conflictingFields: Rule<PodSpec> = defineRule({
  id: 'pod/conflicting-fields',
  severity: 'error',
  reason:
    'Each field is valid alone, but the API server refuses them together: two sources for one volume, `value` beside `valueFrom`, a toleration with `Exists` and a value, a probe on an init container, and the like.',
  bad: withSpec('tolerations:\n  - key: dedicated\n    operator: Exists\n    value: automation'),
  good: withSpec('tolerations:\n  - key: dedicated\n    operator: Equal\n    value: automation'),
  *check(pod) {
    for (const [type, checks] of Object.entries(CHECKS)) {
      for (const value of valuesOfType(pod, type)) {
        const conflict = checks.map((check) => check(value, pod)).find(Boolean);
        if (conflict) yield toFinding(value, conflict);
      }
    }
    for (const container of allContainers(pod)) {
      const privileged = get(container, 'securityContext', 'privileged') ?? get(container, 'securityContext');
      if (privileged?.type === 'unknown' || booleanOf(privileged) === true) continue;
      for (const mount of listOf(get(container, 'volumeMounts'))) {
        if (word(mount, 'mountPropagation') !== 'Bidirectional') continue;
        yield toFinding(mount, ['mountPropagation', '"Bidirectional" needs a "privileged" container']);
      }
    }
  },
});
