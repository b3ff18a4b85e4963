import { anchor, defineRule, definitionsOf, mayShareMesh, quote, series, type Rule } from '../../../core';
import { booleanOf, entriesOf, entryOf, get, listOf, numberOf, stringOf, type Span, type Value } from '../../../syntax';
import { allContainers, REJECTED, valuesOfType, type PodSpec } from '../spec';
import { hostPath } from './volumes';
import { rootUser } from './worker';

const LEVELS = ['privileged', 'baseline', 'restricted'];
const BASELINE_CAPABILITIES =
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT'.split(
    ' ',
  );
const RESTRICTED_VOLUMES =
  'name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret'.split(' ');

/** What the pod has that the level forbids. */
function* forbidden(pod: PodSpec, isRestricted: boolean): Generator<[Span, string]> {
  const where = (type: string, field: string, test: (value: Value) => boolean): [Span, string][] =>
    valuesOfType(pod, ...type.split(' ')).flatMap((holder) => {
      const entry = entryOf(holder, field);
      return entry && test(entry.value)
        ? [
            [
              anchor(entry.value, entry.key),
              quote(`${field}: ${'value' in entry.value ? String(entry.value.value) : ''}`),
            ],
          ]
        : [];
    });
  const isOn = (value: Value): boolean => booleanOf(value) === true;
  for (const { name, key } of pod.volumes.flatMap(entriesOf)) {
    if (
      key.node &&
      (name === 'hostPath' || (isRestricted && key.type === 'string' && !RESTRICTED_VOLUMES.includes(name)))
    )
      yield [key.node, `a ${name} volume`];
  }
  for (const field of ['hostNetwork', 'hostPID', 'hostIPC']) yield* where('PodSpec', field, isOn);
  yield* where('ContainerPort', 'hostPort', (value) => Boolean(numberOf(value)));
  yield* where('SecurityContext', 'privileged', isOn);
  yield* where('SeccompProfile AppArmorProfile', 'type', (value) => stringOf(value) === 'Unconfined');
  if (isRestricted) yield* where('SecurityContext PodSecurityContext', 'runAsUser', (value) => numberOf(value) === 0);
  const allowed = isRestricted ? ['NET_BIND_SERVICE'] : BASELINE_CAPABILITIES;
  for (const added of valuesOfType(pod, 'Capabilities').flatMap((each) => listOf(get(each, 'add')))) {
    if (added.type === 'string' && !allowed.includes(added.value))
      yield [anchor(added), `the capability ${added.value}`];
  }
}

/** The value at a path, or the unknown value that hides it. */
function seek(value: Value | undefined, ...path: readonly string[]): Value | undefined {
  const [name, ...rest] = path;
  return name === undefined || value?.type === 'unknown' ? value : seek(get(value, name), ...rest);
}

/** What `restricted` demands of a container, and it lacks. */
function lacking(container: Value, { pod }: PodSpec): string[] {
  const own = (...path: string[]): Value | undefined => seek(container, 'securityContext', ...path);
  const either = (...path: string[]): Value | undefined =>
    own(...path) ?? seek(pod, 'spec', 'securityContext', ...path);
  const demands: [string, Value | undefined, (value: Value) => boolean][] = [
    ['allowPrivilegeEscalation: false', own('allowPrivilegeEscalation'), (value) => booleanOf(value) === false],
    [
      'capabilities.drop: [ALL]',
      own('capabilities', 'drop'),
      (value) => listOf(value).some((item) => (stringOf(item) ?? 'ALL') === 'ALL'),
    ],
    ['runAsNonRoot: true', either('runAsNonRoot'), (value) => booleanOf(value) === true],
    ['seccompProfile.type: RuntimeDefault', either('seccompProfile', 'type'), () => true],
  ];
  return demands
    .filter(([, value, isMet]) => !value || (value.type !== 'unknown' && !isMet(value)))
    .map(([text]) => text);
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
    const manifests = name?.type === 'string' ? definitionsOf(project, 'namespaces', name.value) : [];
    const rank = ({ value }: { value?: Value | undefined }): number => LEVELS.indexOf(stringOf(value) ?? '');
    // Where several disagree, only the most lenient is proof.
    const [namespace] = manifests
      .filter(({ source }) => mayShareMesh(project, source.path, pod.source.path))
      .sort((a, b) => rank(a) - rank(b));
    if (!name || !namespace || rank(namespace) < 1) return;
    const level = LEVELS[rank(namespace)] ?? '';
    const rule = `The namespace ${quote(namespace.name)} enforces the Pod Security level "${level}"`;
    const related = [{ source: namespace.source, at: namespace.at, message: 'Enforced here' }];
    for (const [at, what] of forbidden(pod, level === 'restricted')) {
      yield {
        at,
        related,
        message: `${rule}, which forbids ${what}, so ${REJECTED}. Remove it, or use another namespace.`,
        replaces: [hostPath, rootUser],
      };
    }
    for (const container of level === 'restricted' ? allContainers(pod) : []) {
      const missing = lacking(container, pod);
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
