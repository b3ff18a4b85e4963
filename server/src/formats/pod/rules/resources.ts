import {
  amountsIn,
  anchor,
  defineRule,
  impossibleAmount,
  quantityOf,
  requestsAboveLimits,
  unknownResource,
  unlikelyAmount,
  type Amount,
  type Rule,
} from '../../../core';
import { get } from '../../../syntax';
import { REJECTED, valuesOfType, type PodSpec } from '../spec';
import { withWorker } from './examples';

const amountsOf = (pod: PodSpec): Amount[] => valuesOfType(pod, 'ResourceRequirements').flatMap(amountsIn);

const requestAboveLimit = defineRule<PodSpec>({
  id: 'pod/request-above-limit',
  severity: 'error',
  concern: 'pod-resources',
  reason:
    'A request cannot exceed its limit; note that `1G` is less than `1Gi`. An extended resource such as a GPU needs a limit, and a request for it must be equal.',
  bad: withWorker('resources:\n  requests:\n    memory: 1Gi\n  limits:\n    memory: 1G'),
  good: withWorker('resources:\n  requests:\n    memory: 1Gi\n  limits:\n    memory: 1Gi'),
  *check(pod) {
    for (const resources of valuesOfType(pod, 'ResourceRequirements')) {
      const findings = requestsAboveLimits(pod.source, resources, REJECTED);
      yield* findings.map((finding) => ({ ...finding, replaces: [unlikelyUnit] }));
    }
  },
});

const invalidResource = defineRule<PodSpec>({
  id: 'pod/invalid-resource',
  severity: 'error',
  reason:
    'A resource is `cpu`, `memory`, `ephemeral-storage`, `hugepages-…`, or an extended one with a `/` in its name and a whole amount. No amount is negative.',
  bad: withWorker('resources:\n  limits:\n    cpus: 2'),
  good: withWorker('resources:\n  limits:\n    cpu: 2'),
  *check(pod) {
    for (const amount of amountsOf(pod)) {
      const finding = unknownResource(amount, REJECTED) ?? impossibleAmount(amount, REJECTED);
      if (finding) yield finding;
    }
    for (const size of valuesOfType(pod, 'EmptyDirVolumeSource').flatMap((source) => get(source, 'sizeLimit') ?? [])) {
      if ((quantityOf(size)?.amount ?? 0) < 0) {
        yield { at: anchor(size), message: `"sizeLimit" cannot be negative, so ${REJECTED}.` };
      }
    }
  },
});

const unlikelyUnit = defineRule<PodSpec>({
  id: 'pod/unlikely-unit',
  severity: 'warning',
  reason:
    'The API server accepts these, but the pod cannot run. For memory `m` means thousandths of a byte, and no unit means bytes. For CPU `Mi` means millions of cores.',
  bad: withWorker('resources:\n  requests:\n    memory: 512m'),
  good: withWorker('resources:\n  requests:\n    memory: 512Mi'),
  check: (pod) => amountsOf(pod).flatMap((amount) => unlikelyAmount(amount, 'job') ?? []),
});

export const resourceRules: readonly Rule<PodSpec>[] = [requestAboveLimit, invalidResource, unlikelyUnit];
