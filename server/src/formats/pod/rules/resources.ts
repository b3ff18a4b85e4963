import { anchor, changeTo, defineRule, didYouMeanKey, quantityOf, quote, type Finding, type Rule } from '../../../core';
import { entriesOf, get, type Entry, type Value } from '../../../syntax';
import { REJECTED, valuesOfType, type PodSpec } from '../spec';
import { withWorker } from './examples';

const STANDARD = ['cpu', 'memory', 'ephemeral-storage'];

/** A request or a limit, with the mapping that holds it. */
interface Amount extends Entry {
  readonly holder: Value;
}

const amountsOf = (pod: PodSpec): Amount[] =>
  valuesOfType(pod, 'ResourceRequirements')
    .flatMap((resources) => ['requests', 'limits'].flatMap((side) => get(resources, side) ?? []))
    .flatMap((holder) => entriesOf(holder).map((entry) => ({ ...entry, holder })));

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
      const limits = get(resources, 'limits');
      for (const request of entriesOf(get(resources, 'requests'))) yield* compareWithLimit(pod, request, limits);
    }
  },
});

function* compareWithLimit(
  { source }: PodSpec,
  { name, key, value }: Entry,
  limits: Value | undefined,
): Generator<Finding> {
  const isExtended = name.includes('/') && !name.includes('kubernetes.io/');
  const mustBeEqual = isExtended || name.startsWith('hugepages-');
  const writtenLimit = get(limits, name);
  if (!writtenLimit) {
    const areLimitsVisible = !limits || limits.type === 'map';
    if (mustBeEqual && areLimitsVisible) {
      yield { at: anchor(key), message: `A request for ${quote(name)} needs an equal limit, or ${REJECTED}.` };
    }
    return;
  }

  const request = quantityOf(value);
  const limit = quantityOf(writtenLimit);
  if (!request || !limit || limit.amount < 0) return;
  const fits = mustBeEqual ? request.amount === limit.amount : request.amount <= limit.amount;
  if (fits) return;
  const relation = mustBeEqual ? 'not equal to' : 'above';
  yield {
    at: anchor(value),
    message: `The ${name} request ${request.text} is ${relation} its limit ${limit.text}, so ${REJECTED}. Change one of the two.`,
    related: [{ source, at: anchor(writtenLimit), message: 'The limit' }],
    fixes: changeTo(anchor(value), limit.text),
    replaces: [unlikelyUnit],
  };
}

function unknownResource({ name, key, holder }: Amount): Finding | undefined {
  const isKnown = STANDARD.includes(name) || name.startsWith('hugepages-') || name.includes('/');
  if (isKnown || key.type === 'unknown') return undefined;
  const written = entriesOf(holder)
    .filter((entry) => entry.key.node)
    .map((entry) => entry.name);
  const { advice, fixes } = didYouMeanKey(name === 'mem' ? 'memory' : name, anchor(key), STANDARD, new Set(written));
  const next = advice ?? 'Use cpu, memory or ephemeral-storage, or a name with its domain, such as nvidia.com/gpu.';
  return { at: anchor(key), message: `${quote(name)} is not a resource, so ${REJECTED}. ${next}`, fixes };
}

function impossibleAmount({ name, value }: Amount): Finding | undefined {
  const quantity = quantityOf(value);
  if (!quantity) return undefined;
  const splitsDevice = name.includes('/') && !Number.isInteger(quantity.amount);
  if (quantity.amount >= 0 && !splitsDevice) return undefined;
  return {
    at: anchor(value),
    message: `${quantity.text} is not an amount that ${quote(name)} can have, so ${REJECTED}.`,
  };
}

const invalidResource = defineRule<PodSpec>({
  id: 'pod/invalid-resource',
  severity: 'error',
  reason:
    'A resource is `cpu`, `memory`, `ephemeral-storage`, `hugepages-…`, or an extended one with a `/` in its name and a whole amount. No amount is negative.',
  bad: withWorker('resources:\n  limits:\n    cpus: 2'),
  good: withWorker('resources:\n  limits:\n    cpu: 2'),
  *check(pod) {
    for (const amount of amountsOf(pod)) {
      const finding = unknownResource(amount) ?? impossibleAmount(amount);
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
  *check(pod) {
    for (const { name, value } of amountsOf(pod)) {
      const quantity = quantityOf(value);
      if (!quantity || quantity.amount <= 0) continue;
      const { amount, suffix, text } = quantity;
      const digits = text.slice(0, text.length - suffix.length);
      const isHugeCpu = name === 'cpu' && /^[kKMGTPE]i?$/.test(suffix);
      const isTinySize = name !== 'cpu' && STANDARD.includes(name) && amount < 2 ** 20 && suffix !== 'M';
      if (isHugeCpu) {
        const message = `${quote(text)} asks for ${amount.toLocaleString('en')} cores, so the pod is never scheduled. Did you mean "${digits}m"?`;
        yield { at: anchor(value), message, fixes: changeTo(anchor(value), `${digits}m`) };
      } else if (isTinySize) {
        const likelyUnit = suffix === '' && amount <= 64 ? 'Gi' : 'Mi';
        const meant = digits + likelyUnit;
        const message = `${quote(text)} is only ${amount.toLocaleString('en')} bytes of ${name}, which no job can run in. Did you mean ${quote(meant)}?`;
        yield { at: anchor(value), message, fixes: changeTo(anchor(value), meant) };
      }
    }
  },
});

export const resourceRules: readonly Rule<PodSpec>[] = [requestAboveLimit, invalidResource, unlikelyUnit];
