import { changeTo, quote, type Fault } from '../../core';
import { LIMITS, type Span } from '../../syntax';
import { expandHosts } from './host-pattern';
import { CANNOT_READ, fail, type Assignment, type ReaderState } from './model';
import { hostLimit, badRange } from './rules/syntax';

/** Expands a host pattern into a step, or into a fault. */
export function addHosts(
  reader: ReaderState,
  group: string,
  pattern: string,
  at: Span,
  variables: readonly Assignment[],
): void {
  // Hosts are often listed in several groups, so a file may name more than the limit of one inventory.
  const hosts = expandHosts(pattern, Math.min(LIMITS.hosts, 4 * LIMITS.hosts - reader.listed));
  if ('names' in hosts) {
    reader.listed += hosts.names.length;
    reader.steps.push({ type: 'hosts', group, pattern, at, variables, names: hosts.names, port: hosts.port });
  } else if (hosts.problem !== undefined) {
    const message = `The range in ${quote(pattern)} is not valid: ${hosts.problem}. ${CANNOT_READ}.${hosts.repair ? ` Write ${quote(hosts.repair)}.` : ''}`;
    fail(reader, {
      rule: badRange,
      at,
      message,
      fixes: hosts.repair ? changeTo(at, hosts.repair, true) : [],
    });
  } else if (!reader.faults.some(({ rule }) => rule === hostLimit)) {
    fail(reader, tooManyHosts(at));
  }
}

const tooManyHosts = (at: Span): Fault => ({
  rule: hostLimit,
  at,
  message: `This makes more than ${LIMITS.hosts.toLocaleString('en')} hosts, so they are left out of all checks.`,
});

/** The fault of a file whose lines together name too many hosts. */
export function hostOverflow({ steps, listed }: ReaderState): Fault | undefined {
  const names = new Set<string>();
  for (const step of listed > LIMITS.hosts ? steps : []) {
    if (step.type !== 'hosts') continue;
    for (const name of step.names) names.add(name);
    if (names.size > LIMITS.hosts) return tooManyHosts(step.at);
  }
  return undefined;
}
