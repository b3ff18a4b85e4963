import { anchor, defineRule, quote, series, type Finding, type Rule } from '../../../core';
import { booleanOf, entriesOf, entryOf, get, listOf, numberOf, stringOf, type Value } from '../../../syntax';
import { allContainers, isUnset, REJECTED, valuesOfType, type PodSpec } from '../spec';
import { withSpec } from './examples';

interface Conflict {
  /** The key to underline. Without it, the whole mapping is at fault. */
  readonly field?: string;
  readonly problem: string;
}

type Check = (value: Value, pod: PodSpec) => Conflict | undefined;

const isSet = (value: Value | undefined): boolean => !isUnset(value) && value?.type !== 'unknown';

/** A field's text, or "" if it is not set. Nothing where it is templated or of the wrong type. */
const word = (value: Value, field: string): string | undefined =>
  get(value, field) ? stringOf(get(value, field)) : '';

/** A conflict on one field, which holds wherever `applies` says so. */
const conflictOn =
  (field: string, problem: string, applies: (value: Value, pod: PodSpec) => boolean): Check =>
  (value, pod) =>
    applies(value, pod) ? { field, problem } : undefined;

/** Every key but the `others` is one of the alternatives. */
function atMostOne(what: string, others: readonly string[] = []): Check {
  return (value) => {
    const chosen = entriesOf(value).filter(({ name }) => !others.includes(name));
    const [, second] = chosen;
    if (!second || chosen.some(({ key }) => key.type === 'unknown')) return undefined;
    const names = series(
      chosen.map(({ name }) => quote(name)),
      'and',
    );
    return { field: second.name, problem: `There can be only ${what}, but here are ${names}` };
  };
}

function exactlyOne(what: string, others: readonly string[] = []): Check {
  const checkForSeveral = atMostOne(what, others);
  return (value, pod) => {
    const hasNone = entriesOf(value).every(({ name }) => others.includes(name));
    return hasNone ? { problem: `This needs ${what}` } : checkForSeveral(value, pod);
  };
}

function selectorValues(value: Value): Conflict | undefined {
  const operator = word(value, 'operator') ?? '';
  const values = get(value, 'values');
  const subject = `The operator ${quote(operator)}`;
  if (['In', 'NotIn'].includes(operator) && isUnset(values)) {
    return { field: 'operator', problem: `${subject} needs "values"` };
  }
  if (['Exists', 'DoesNotExist'].includes(operator) && isSet(values)) {
    return { field: 'values', problem: `${subject} takes no "values"` };
  }
  if (['Gt', 'Lt'].includes(operator) && values?.type !== 'unknown' && listOf(values).length !== 1) {
    return { field: 'operator', problem: `${subject} takes exactly one value` };
  }
  return undefined;
}

function localProfile(value: Value): Conflict | undefined {
  const type = word(value, 'type');
  const profile = get(value, 'localhostProfile');
  if (type === 'Localhost' && !profile) {
    return { field: 'type', problem: 'The type "Localhost" needs "localhostProfile"' };
  }
  if (type && type !== 'Localhost' && isSet(profile)) {
    return { field: 'localhostProfile', problem: '"localhostProfile" goes only with the type "Localhost"' };
  }
  return undefined;
}

function missingCommand(action: Value): Conflict | undefined {
  return isUnset(get(action, 'command')) ? { problem: 'This needs a "command"' } : undefined;
}

function probeOnInitContainer(container: Value, { initContainers }: PodSpec): Conflict | undefined {
  const policy = word(container, 'restartPolicy');
  const mayBeSidecar = policy === undefined || policy === 'Always';
  if (!initContainers.includes(container) || mayBeSidecar) return undefined;
  const field = ['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle'].find((name) =>
    isSet(get(container, name)),
  );
  if (!field) return undefined;
  return { field, problem: `An init container can have ${quote(field)} only with "restartPolicy: Always"` };
}

function highSuccessThreshold(container: Value): Conflict | undefined {
  const thresholdOf = (probe: string): number => numberOf(get(container, probe, 'successThreshold')) ?? 1;
  const field = ['livenessProbe', 'startupProbe'].find((probe) => thresholdOf(probe) > 1);
  return field ? { field, problem: `The "successThreshold" of ${quote(field)} must be 1` } : undefined;
}

function remapsHostPort(port: Value, { pod }: PodSpec): boolean {
  const hostPort = numberOf(get(port, 'hostPort'));
  const containerPort = numberOf(get(port, 'containerPort'));
  if (!hostPort || !containerPort) return false;
  return hostPort !== containerPort && booleanOf(get(pod, 'spec', 'hostNetwork')) === true;
}

function lacksNameServers(spec: Value): boolean {
  const isHidden = get(spec, 'dnsConfig')?.type === 'unknown';
  return word(spec, 'dnsPolicy') === 'None' && !isHidden && isUnset(get(spec, 'dnsConfig', 'nameservers'));
}

function isOneOf(value: Value, field: string, choices: readonly string[]): boolean {
  const text = word(value, field);
  return text !== undefined && choices.includes(text);
}

const PROBE_TIMING = [
  'failureThreshold',
  'initialDelaySeconds',
  'periodSeconds',
  'successThreshold',
  'terminationGracePeriodSeconds',
  'timeoutSeconds',
];

/** By Kubernetes type. Only the first conflict of a mapping is reported. */
const CHECKS: Readonly<Record<string, readonly Check[]>> = {
  Volume: [atMostOne('one source', ['name'])],
  VolumeProjection: [atMostOne('one source')],
  EnvVarSource: [exactlyOne('one source')],
  EnvFromSource: [exactlyOne('one of "configMapRef" and "secretRef"', ['prefix'])],
  Probe: [exactlyOne('one of "exec", "httpGet", "tcpSocket" and "grpc"', PROBE_TIMING)],
  LifecycleHandler: [exactlyOne('one action')],
  DownwardAPIVolumeFile: [exactlyOne('one of "fieldRef" and "resourceFieldRef"', ['path', 'mode'])],
  ExecAction: [missingCommand],
  EnvVar: [
    conflictOn(
      'valueFrom',
      'A variable cannot have both "value" and "valueFrom"',
      (variable) => isSet(get(variable, 'value')) && isSet(get(variable, 'valueFrom')),
    ),
  ],
  VolumeMount: [
    conflictOn(
      'subPathExpr',
      'A mount cannot have both "subPath" and "subPathExpr"',
      (mount) => isSet(get(mount, 'subPath')) && isSet(get(mount, 'subPathExpr')),
    ),
  ],
  Toleration: [
    conflictOn(
      'value',
      'The operator "Exists" takes no "value"',
      (toleration) => word(toleration, 'operator') === 'Exists' && isSet(get(toleration, 'value')),
    ),
    conflictOn(
      'operator',
      'A toleration with no "key" needs the operator "Exists"',
      (toleration) => word(toleration, 'key') === '' && isOneOf(toleration, 'operator', ['', 'Equal']),
    ),
    conflictOn(
      'tolerationSeconds',
      '"tolerationSeconds" needs the effect "NoExecute"',
      (toleration) =>
        isSet(get(toleration, 'tolerationSeconds')) &&
        isOneOf(toleration, 'effect', ['', 'NoSchedule', 'PreferNoSchedule']),
    ),
  ],
  NodeSelectorRequirement: [selectorValues],
  LabelSelectorRequirement: [selectorValues],
  NodeSelector: [
    conflictOn('nodeSelectorTerms', '"nodeSelectorTerms" cannot be empty', (selector) => {
      const terms = get(selector, 'nodeSelectorTerms');
      return terms !== undefined && isUnset(terms);
    }),
  ],
  SeccompProfile: [localProfile],
  AppArmorProfile: [localProfile],
  SecurityContext: [
    conflictOn(
      'allowPrivilegeEscalation',
      'A "privileged" container cannot have "allowPrivilegeEscalation: false"',
      (context) =>
        booleanOf(get(context, 'privileged')) === true && booleanOf(get(context, 'allowPrivilegeEscalation')) === false,
    ),
  ],
  PodDNSConfig: [
    conflictOn(
      'nameservers',
      'A pod can have at most 3 "nameservers"',
      (config) => listOf(get(config, 'nameservers')).length > 3,
    ),
  ],
  PodSpec: [
    conflictOn('dnsPolicy', '"dnsPolicy: None" needs "dnsConfig" with "nameservers"', lacksNameServers),
    conflictOn('ephemeralContainers', 'A new pod cannot have "ephemeralContainers"', (spec) =>
      isSet(get(spec, 'ephemeralContainers')),
    ),
    conflictOn(
      'shareProcessNamespace',
      '"shareProcessNamespace" cannot go with "hostPID"',
      (spec) => booleanOf(get(spec, 'hostPID')) === true && booleanOf(get(spec, 'shareProcessNamespace')) === true,
    ),
  ],
  ContainerPort: [conflictOn('hostPort', 'With "hostNetwork", "hostPort" must equal "containerPort"', remapsHostPort)],
  Container: [probeOnInitContainer, highSuccessThreshold],
};

function toFinding(value: Value, { field, problem }: Conflict): Finding {
  const key = field === undefined ? undefined : entryOf(value, field)?.key.node;
  return { at: key ?? anchor(value), message: `${problem}, so ${REJECTED}.` };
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
        yield toFinding(mount, {
          field: 'mountPropagation',
          problem: '"Bidirectional" needs a "privileged" container',
        });
      }
    }
  },
});
