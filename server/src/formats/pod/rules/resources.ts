import { anchor, changeTo, defineRule, didYouMeanKey, quantityOf, quote, type Rule } from '../../../core';
import { entriesOf, get, type Entry, type Value } from '../../../syntax';
import { REJECTED, valuesOfType, type PodSpec } from '../spec';
import { withWorker } from './examples';

const STANDARD = ['cpu', 'memory', 'ephemeral-storage'];

/** Each request and limit, with the mapping that holds it. */
const amountsOf = (pod: PodSpec): (Entry & { readonly holder: Value })[] =>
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
      for (const { name, key, value } of entriesOf(get(resources, 'requests'))) {
        const cap = get(limits, name);
        const [request, limit] = [quantityOf(value), quantityOf(cap)];
        const isExact = name.startsWith('hugepages-') || (name.includes('/') && !name.includes('kubernetes.io/'));
        if (isExact && !cap && (!limits || limits.type === 'map')) {
          yield { at: anchor(key), message: `A request for ${quote(name)} needs an equal limit, or ${REJECTED}.` };
        }
        if (
          !cap ||
          !request ||
          !limit ||
          limit.amount < 0 ||
          !(isExact ? request.amount !== limit.amount : request.amount > limit.amount)
        )
          continue;
        yield {
          at: anchor(value),
          message: `The ${name} request ${request.text} is ${isExact ? 'not equal to' : 'above'} its limit ${limit.text}, so ${REJECTED}. Change one of the two.`,
          related: [{ source: pod.source, at: anchor(cap), message: 'The limit' }],
          fixes: changeTo(anchor(value), limit.text),
          replaces: [unlikelyUnit],
        };
      }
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
    for (const { name, key, value, holder } of amountsOf(pod)) {
      const quantity = quantityOf(value);
      if (key.type !== 'unknown' && !STANDARD.includes(name) && !/^hugepages-|\//.test(name)) {
        const written = new Set(entriesOf(holder).flatMap((entry) => (entry.key.node ? [entry.name] : [])));
        const { advice, fixes } = didYouMeanKey(name === 'mem' ? 'memory' : name, anchor(key), STANDARD, written);
        const next =
          advice ?? 'Use cpu, memory or ephemeral-storage, or a name with its domain, such as nvidia.com/gpu.';
        yield { at: anchor(key), message: `${quote(name)} is not a resource, so ${REJECTED}. ${next}`, fixes };
      } else if (quantity && (quantity.amount < 0 || (name.includes('/') && !Number.isInteger(quantity.amount)))) {
        yield {
          at: anchor(value),
          message: `${quantity.text} is not an amount that ${quote(name)} can have, so ${REJECTED}.`,
        };
      }
    }
    for (const size of valuesOfType(pod, 'EmptyDirVolumeSource').flatMap((source) => get(source, 'sizeLimit') ?? [])) {
      if ((quantityOf(size)?.amount ?? 0) < 0)
        yield { at: anchor(size), message: `"sizeLimit" cannot be negative, so ${REJECTED}.` };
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
      if (name === 'cpu' && /^[kKMGTPE]i?$/.test(suffix)) {
        const message = `${quote(text)} asks for ${amount.toLocaleString('en')} cores, so the pod is never scheduled. Did you mean "${digits}m"?`;
        yield { at: anchor(value), message, fixes: changeTo(anchor(value), `${digits}m`) };
      } else if (name !== 'cpu' && STANDARD.includes(name) && amount < 2 ** 20 && suffix !== 'M') {
        const meant = `${digits}${suffix === '' && amount <= 64 ? 'Gi' : 'Mi'}`;
        const message = `${quote(text)} is only ${amount.toLocaleString('en')} bytes of ${name}, which no job can run in. Did you mean ${quote(meant)}?`;
        yield { at: anchor(value), message, fixes: changeTo(anchor(value), meant) };
      }
    }
  },
});

export const resourceRules: readonly Rule<PodSpec>[] = [requestAboveLimit, invalidResource, unlikelyUnit];
