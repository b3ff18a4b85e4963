import {
  defineRule,
  explainFault,
  explainUnknownKey,
  fix,
  insert,
  nameOf,
  placeOf,
  typesOf,
  type Finding,
  type Rule,
  type Site,
  type UnknownKey,
} from '../../../core';
import { columnOf, lineEnd } from '../../../syntax';
import type { OperatorFile, Resource } from '../model';
import { awx, ingress, ROUTE } from './examples';
import { isInOwnCrd } from '../own-crd';

const REFUSED = 'the cluster refuses the resource';
const ELSEWHERE: Partial<Record<string, string>> = {
  pod_spec_override:
    'Job pods take it from a container group, or from DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE in "extra_settings".',
  external_hostname: 'It belongs in an AWXMeshIngress.',
};

const unknownField = defineRule<OperatorFile>({
  id: 'operator/unknown-field',
  severity: 'error',
  reason:
    "kubectl refuses an `AWX` with a field that the operator does not declare. An `AWXMeshIngress` keeps any field of its `spec` and ignores it, so there it is a warning, and nothing else would tell you. An unknown field of one of AAP's kinds is not reported, nor is one that a CRD in the project declares.",
  bad: awx('replica: 2'),
  good: awx('replicas: 2'),
  *check({ resources }, project) {
    for (const resource of resources) {
      for (const fault of resource.schemaFaults) {
        // `$patch` and its like steer kustomize.
        if (fault.type !== 'unknown-key' || fault.entry.name.startsWith('$')) continue;
        if (!isInOwnCrd(resource, fault, project)) yield explainField(resource.kind, fault);
      }
    }
  },
});

function explainField(kind: Resource['kind'], fault: UnknownKey): Finding {
  const { site, entry, meant } = fault;
  // A misspelt "deployment_name" is kept too, but the resource is refused for the lack of the real one.
  const isKept = kind === 'AWXMeshIngress' && site.parent !== undefined && meant !== 'deployment_name';
  const advice = Object.hasOwn(ELSEWHERE, entry.name) ? ELSEWHERE[entry.name] : undefined;
  const explained = advice ? { ...fault, meant: undefined } : fault;
  if (!isKept) return explainUnknownKey(explained, REFUSED, advice);
  return { ...explainUnknownKey(explained, 'it has no effect', advice), severity: 'warning' };
}

const invalidField = defineRule<OperatorFile>({
  id: 'operator/invalid-field',
  severity: 'error',
  reason:
    'The cluster refuses the resource. Unlike in a Pod, `node_selector` and `tolerations` are strings that hold YAML, `image_pull_secrets` are plain names, and amounts must be strings. A mesh ingress is `v1alpha1`.',
  bad: ingress(`${ROUTE}\nnode_selector:\n  zone: edge`),
  good: ingress(`${ROUTE}\nnode_selector: |\n  zone: edge`),
  *check({ resources }) {
    for (const resource of resources) {
      for (const fault of resource.schemaFaults) {
        if (fault.type === 'unknown-key') continue;
        const specific = fault.type === 'wrong-type' ? notAString(resource, fault.site) : undefined;
        yield specific ?? explainFault(fault, REFUSED);
      }
    }
  },
});

function notAString({ source }: Resource, site: Site): Finding | undefined {
  const { value, entry, schema } = site;
  const key = entry?.key.node;
  const { node } = value;
  if (!key || (node?.kind !== 'mapping' && node?.kind !== 'sequence')) return undefined;
  const takesYamlString = typesOf(schema)[0] === 'string' && schema?.['x-pod-part'] !== undefined;
  if (!takesYamlString) return undefined;
  const isIndented = !node.flow && columnOf(source.text, node.start) > columnOf(source.text, key.start);
  const isBare = /^:\s*$/.test(source.text.slice(key.end, lineEnd(source.text, key.end)));
  return {
    at: placeOf(site),
    message: `${nameOf(site)} must be a string that holds YAML, so ${REFUSED}. Add "|" after the colon.`,
    fixes: fix('Add "|"', true, isIndented && isBare ? insert(key.end + 1, ' |') : undefined),
  };
}

export const schemaRules: readonly Rule<OperatorFile>[] = [unknownField, invalidField];
