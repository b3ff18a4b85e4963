import { entriesOf, get, type Entry, type Span, type Value } from '../../syntax';
import { anchor, changeTo, didYouMeanKey } from '../edits';
import { quantityOf, repairQuantity } from '../quantity';
import type { Finding } from '../rule';
import type { Source } from '../source';
import { quote } from '../words';

// These judge a container's requests and limits. Each `outcome` is a clause that says what then becomes of its pod.

const STANDARD = ['cpu', 'memory', 'ephemeral-storage'];

/** A request or a limit, with the mapping that holds it. */
export interface Amount extends Entry {
  readonly holder: Value;
}

export function amountsIn(requirements: Value): Amount[] {
  const holders = ['requests', 'limits'].flatMap((side) => get(requirements, side) ?? []);
  return holders.flatMap((holder) => entriesOf(holder).map((entry) => ({ ...entry, holder })));
}

export function requestsAboveLimits(source: Source, requirements: Value, outcome: string): Finding[] {
  const limits = get(requirements, 'limits');
  const requests = entriesOf(get(requirements, 'requests'));
  return requests.flatMap((request) => compareWithLimit(source, request, limits, outcome) ?? []);
}

function compareWithLimit(
  source: Source,
  { name, key, value }: Entry,
  limits: Value | undefined,
  outcome: string,
): Finding | undefined {
  const isExtended = name.includes('/') && !name.includes('kubernetes.io/');
  const mustBeEqual = isExtended || name.startsWith('hugepages-');
  const writtenLimit = get(limits, name);
  if (!writtenLimit) {
    const areLimitsVisible = !limits || limits.type === 'map';
    if (!mustBeEqual || !areLimitsVisible) return undefined;
    return { at: anchor(key), message: `A request for ${quote(name)} needs an equal limit, or ${outcome}.` };
  }

  const request = quantityOf(value);
  const limit = quantityOf(writtenLimit);
  if (!request || !limit || limit.amount < 0) return undefined;
  const fits = mustBeEqual ? request.amount === limit.amount : request.amount <= limit.amount;
  if (fits) return undefined;
  const relation = mustBeEqual ? 'not equal to' : 'above';
  return {
    at: anchor(value),
    message: `The ${name} request ${request.text} is ${relation} its limit ${limit.text}, so ${outcome}. Change one of the two.`,
    related: [{ source, at: anchor(writtenLimit), message: 'The limit' }],
    fixes: changeTo(anchor(value), limit.text),
  };
}

export function unknownResource({ name, key, holder }: Amount, outcome: string): Finding | undefined {
  const isKnown = STANDARD.includes(name) || name.startsWith('hugepages-') || name.includes('/');
  if (isKnown || key.type === 'unknown') return undefined;
  const written = entriesOf(holder)
    .filter((entry) => entry.key.node)
    .map((entry) => entry.name);
  const { advice, fixes } = didYouMeanKey(name === 'mem' ? 'memory' : name, anchor(key), STANDARD, new Set(written));
  const next = advice ?? 'Use cpu, memory or ephemeral-storage, or a name with its domain, such as nvidia.com/gpu.';
  return { at: anchor(key), message: `${quote(name)} is not a resource, so ${outcome}. ${next}`, fixes };
}

export function impossibleAmount({ name, value }: Amount, outcome: string): Finding | undefined {
  const quantity = quantityOf(value);
  if (!quantity) return undefined;
  const splitsDevice = name.includes('/') && !Number.isInteger(quantity.amount);
  if (quantity.amount >= 0 && !splitsDevice) return undefined;
  return {
    at: anchor(value),
    message: `${quantity.text} is not an amount that ${quote(name)} can have, so ${outcome}.`,
  };
}

export function notAQuantity(
  value: Value,
  at: Span,
  resource: string | undefined,
  outcome: string,
): Finding | undefined {
  if (value.type !== 'string' || quantityOf(value)) return undefined;
  const repair = repairQuantity(value.value, resource);
  const general = resource === 'cpu' ? 'a number of cores, such as 2 or 500m' : 'a number with a unit such as Mi or Gi';
  return {
    at,
    message: `${quote(value.value)} is not a quantity, so ${outcome}. Write ${repair ? quote(repair) : general}.`,
    fixes: repair ? changeTo(at, repair) : [],
  };
}

/** An amount that the API server takes, but with which nothing can run. `tenant` is what would run, such as "job". */
export function unlikelyAmount({ name, value }: Amount, tenant: string): Finding | undefined {
  const quantity = quantityOf(value);
  if (!quantity || quantity.amount <= 0) return undefined;
  const { amount, suffix, text } = quantity;
  const at = anchor(value);
  const digits = text.slice(0, text.length - suffix.length);
  if (name === 'cpu' && /^[kKMGTPE]i?$/.test(suffix)) {
    const message = `${quote(text)} asks for ${amount.toLocaleString('en')} cores, so the pod is never scheduled. Did you mean "${digits}m"?`;
    return { at, message, fixes: changeTo(at, `${digits}m`) };
  }

  const isTinySize = name !== 'cpu' && STANDARD.includes(name) && amount < 2 ** 20 && suffix !== 'M';
  if (!isTinySize) return undefined;
  const likelyUnit = suffix === '' && amount <= 64 ? 'Gi' : 'Mi';
  const meant = digits + likelyUnit;
  const message = `${quote(text)} is only ${amount.toLocaleString('en')} bytes of ${name}, which no ${tenant} can run in. Did you mean ${quote(meant)}?`;
  return { at, message, fixes: changeTo(at, meant) };
}
