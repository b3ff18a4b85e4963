import {
  anchor,
  defineRule,
  definitionsOf,
  mayShareMesh,
  quote,
  series,
  type Definition,
  type Finding,
  type Project,
  type Rule,
} from '../../../core';
import { booleanOf, entriesOf, entryOf, get, listOf, numberOf, stringOf, type Span, type Value } from '../../../syntax';
import { allContainers, REJECTED, valuesOfType, type PodSpec } from '../spec';
import { withWorker } from './examples';
import { hostPath } from './volumes';
import { rootUser } from './worker';

const LEVELS = ['privileged', 'baseline', 'restricted'];
const BASELINE_CAPABILITIES =
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT'.split(
    ' ',
  );
const RESTRICTED_VOLUMES =
  'name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret'.split(' ');

/** What a playbook can do in each of the host's namespaces. */
const HOST_NAMESPACES = new Map([
  ['hostNetwork', "use the node's own network, past every NetworkPolicy"],
  ['hostPID', 'see the processes of the node, and of its other pods'],
  ['hostIPC', "read the node's shared memory"],
]);

const isOn = (value: Value): boolean => booleanOf(value) === true;

/** Something that the pod has, and the level forbids. */
interface Violation {
  readonly at: Span;
  readonly what: string;
}

function* violationsOf(pod: PodSpec, isRestricted: boolean): Generator<Violation> {
  for (const { name, key } of pod.volumes.flatMap(entriesOf)) {
    const isUnlisted = key.type === 'string' && !RESTRICTED_VOLUMES.includes(name);
    const isForbidden = name === 'hostPath' || (isRestricted && isUnlisted);
    if (key.node && isForbidden) yield { at: key.node, what: `a ${name} volume` };
  }

  for (const field of HOST_NAMESPACES.keys()) yield* fieldsWhere(pod, ['PodSpec'], field, isOn);
  yield* fieldsWhere(pod, ['ContainerPort'], 'hostPort', (value) => Boolean(numberOf(value)));
  yield* fieldsWhere(pod, ['SecurityContext'], 'privileged', isOn);
  yield* fieldsWhere(pod, ['SeccompProfile', 'AppArmorProfile'], 'type', (value) => stringOf(value) === 'Unconfined');
  if (isRestricted) {
    yield* fieldsWhere(pod, ['SecurityContext', 'PodSecurityContext'], 'runAsUser', (value) => numberOf(value) === 0);
  }

  const allowed = isRestricted ? ['NET_BIND_SERVICE'] : BASELINE_CAPABILITIES;
  for (const added of valuesOfType(pod, 'Capabilities').flatMap((each) => listOf(get(each, 'add')))) {
    if (added.type !== 'string' || allowed.includes(added.value)) continue;
    yield { at: anchor(added), what: `the capability ${added.value}` };
  }
}

function* fieldsWhere(
  pod: PodSpec,
  types: readonly string[],
  field: string,
  isForbidden: (value: Value) => boolean,
): Generator<Violation> {
  for (const holder of valuesOfType(pod, ...types)) {
    const entry = entryOf(holder, field);
    if (!entry || !isForbidden(entry.value)) continue;
    const text = 'value' in entry.value ? String(entry.value.value) : '';
    yield { at: anchor(entry.value, entry.key), what: quote(`${field}: ${text}`) };
  }
}

/** The value at a path, or the unknown value that hides it. */
function seek(value: Value | undefined, ...path: readonly string[]): Value | undefined {
  const [name, ...rest] = path;
  return name === undefined || value?.type === 'unknown' ? value : seek(get(value, name), ...rest);
}

/** The settings that the restricted level demands of a container, and that it lacks. */
function missingSettings(container: Value, { pod }: PodSpec): string[] {
  const own = (...path: string[]): Value | undefined => seek(container, 'securityContext', ...path);
  const ownOrPods = (...path: string[]): Value | undefined =>
    own(...path) ?? seek(pod, 'spec', 'securityContext', ...path);
  const missing: string[] = [];
  const demand = (setting: string, value: Value | undefined, isMet: (value: Value) => boolean): void => {
    const mayBeMet = value !== undefined && (value.type === 'unknown' || isMet(value));
    if (!mayBeMet) missing.push(setting);
  };
  demand('allowPrivilegeEscalation: false', own('allowPrivilegeEscalation'), (value) => booleanOf(value) === false);
  demand('capabilities.drop: [ALL]', own('capabilities', 'drop'), mayDropAll);
  demand('runAsNonRoot: true', ownOrPods('runAsNonRoot'), (value) => booleanOf(value) === true);
  demand('seccompProfile.type: RuntimeDefault', ownOrPods('seccompProfile', 'type'), () => true);
  return missing;
}

const mayDropAll = (dropped: Value): boolean =>
  listOf(dropped).some((item) => item.type !== 'string' || item.value === 'ALL');

const strictnessOf = ({ value }: Definition): number => LEVELS.indexOf(stringOf(value) ?? '');

/** Where several manifests of one namespace disagree, only the most lenient one is proof. */
function mostLenientManifest(name: string, pod: PodSpec, project: Project): Definition | undefined {
  return definitionsOf(project, 'namespaces', name)
    .filter(({ source }) => mayShareMesh(project, source.path, pod.source.path))
    .sort((a, b) => strictnessOf(a) - strictnessOf(b))[0];
}

const example = (level: string): string => `
#- namespace.yml
kind: Namespace
metadata:
  name: jobs
  labels:
    pod-security.kubernetes.io/enforce: ${level}
#- container-group.yml
metadata:
  namespace: jobs
spec:
  hostNetwork: true
`;

export const podSecurity: Rule<PodSpec> = defineRule({
  id: 'pod/pod-security',
  severity: 'error',
  concern: 'pod-security',
  reason:
    "The project has the manifest of the pod's namespace, and it enforces a Pod Security level that the pod breaks. AWX's default pod passes `baseline`, but not `restricted`. Without such a manifest nothing is reported.",
  bad: example('baseline'),
  good: example('privileged'),
  *check(pod, project) {
    const name = get(pod.override, 'metadata', 'namespace');
    if (name?.type !== 'string') return;
    const namespace = mostLenientManifest(name.value, pod, project);
    const level = stringOf(namespace?.value);
    if (!namespace || (level !== 'baseline' && level !== 'restricted')) return;
    const rule = `The namespace ${quote(namespace.name)} enforces the Pod Security level "${level}"`;
    const related = [{ source: namespace.source, at: namespace.at, message: 'Enforced here' }];
    for (const { at, what } of violationsOf(pod, level === 'restricted')) {
      yield {
        at,
        related,
        message: `${rule}, which forbids ${what}, so ${REJECTED}. Remove it, or use another namespace.`,
        replaces: [hostPath, rootUser, hostAccess],
      };
    }
    if (level !== 'restricted') return;
    for (const container of allContainers(pod)) {
      const missing = missingSettings(container, pod);
      const own = get(container, 'name');
      if (missing.length === 0) continue;
      const who = own?.node ? 'This container' : "AWX's default container";
      yield {
        at: anchor(own?.node ? own : name),
        related,
        message: `${rule}, so ${REJECTED}. ${who} needs a "securityContext" with ${series(missing, 'and')}.`,
      };
    }
  },
});

export const hostAccess: Rule<PodSpec> = defineRule({
  id: 'security/host-access',
  severity: 'information',
  reason:
    "A job pod runs the playbooks of everyone who may use its container group. If it is privileged, or shares the host's network, processes or memory, each of them can reach the Kubernetes node.",
  bad: withWorker('securityContext:\n  privileged: true'),
  good: withWorker('securityContext:\n  privileged: false'),
  *check(pod) {
    const finding = ({ at, what }: Violation, power: string): Finding => ({
      at,
      message: `With ${what}, any job of this group can ${power}. Remove it, or limit who may use the group.`,
    });
    for (const field of fieldsWhere(pod, ['SecurityContext'], 'privileged', isOn)) {
      yield finding(field, 'be a way to take over the Kubernetes node');
    }
    for (const [name, power] of HOST_NAMESPACES) {
      for (const field of fieldsWhere(pod, ['PodSpec'], name, isOn)) yield finding(field, power);
    }
  },
});
