import {
  controlPlanesAround,
  defineRule,
  explainHash,
  explainSlip,
  mayShareNamespace,
  objectsAround,
  referenceAt,
  referencesInPodPart,
  type ObjectReference,
  type Project,
  type Rule,
} from '../../../core';
import { get, listOf, stringOf } from '../../../syntax';
import { REJECTED, type PodSpec } from '../spec';

function referencesOf({ source, pod }: PodSpec): ObjectReference[] {
  const spec = get(pod, 'spec');
  if (!spec) return [];
  const account = referenceAt(source, 'ServiceAccount', get(spec, 'serviceAccountName'));
  // Each namespace has the account "default".
  return [...account.filter(({ name }) => name !== 'default'), ...referencesInPodPart(source, spec)];
}

/** The namespaces that the pod may run in. With none of its own, it runs in AWX's. */
function namespacesOf({ source, override, pod }: PodSpec, project: Project): (string | undefined)[] {
  if (get(override, 'metadata', 'namespace')) return [stringOf(get(pod, 'metadata', 'namespace'))];
  const planes = controlPlanesAround(project, source);
  return planes.length > 0 ? planes.map(({ namespace }) => namespace) : [undefined];
}

function isMadeByOperator({ kind, name, source }: ObjectReference, project: Project): boolean {
  return controlPlanesAround(project, source).some((plane) =>
    kind === 'ServiceAccount' ? plane.name === name : kind === 'Secret' && plane.secrets.includes(name),
  );
}

function outcomeOf({ pod }: PodSpec, { at }: ObjectReference): string {
  const isPullSecret = listOf(get(pod, 'spec', 'imagePullSecrets')).some((item) => get(item, 'name')?.node === at);
  return isPullSecret ? 'the image is pulled with no login' : REJECTED;
}

const example = (name: string): string => `
#- account.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: playbook-runner
#- container-group.yml
spec:
  serviceAccountName: ${name}
`;

export const nearObjectName: Rule<PodSpec> = defineRule({
  id: 'pod/near-object-name',
  severity: 'warning',
  reason:
    'No file defines the service account, Secret, ConfigMap or claim that the pod names, but one in its namespace has nearly that name: it is a typing slip away, or Kustomize gave it a hash. A name that is merely absent may exist in the cluster, and is not reported.',
  bad: example('playbook-runer'),
  good: example('playbook-runner'),
  *check(pod, project) {
    for (const reference of referencesOf(pod)) {
      const namespaces = namespacesOf(pod, project);
      const objects = objectsAround(project, pod.source, reference.kind).filter((object) =>
        namespaces.some((namespace) => mayShareNamespace(object.namespace, namespace)),
      );
      if (objects.some(({ name }) => name === reference.name)) continue;
      const outcome = outcomeOf(pod, reference);
      const slip = isMadeByOperator(reference, project) ? undefined : explainSlip(reference, objects, outcome);
      const finding = explainHash(reference, objects, outcome) ?? slip;
      if (finding) yield finding;
    }
  },
});
