import { changeTo, quote, type Fault } from '../../core';
import { LIMITS, type Span } from '../../syntax';
import { expandHosts, TOO_MANY, type BadRange } from './host-pattern';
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
  if (hosts === TOO_MANY) {
    const isReported = reader.faults.some(({ rule }) => rule === hostLimit);
    if (!isReported) fail(reader, tooManyHosts(at));
  } else if ('problem' in hosts) {
    fail(reader, rangeFault(pattern, at, hosts));
  } else {
    reader.listed += hosts.names.length;
    reader.steps.push({ type: 'hosts', group, pattern, at, variables, names: hosts.names, port: hosts.port });
  }
}

function rangeFault(pattern: string, at: Span, { problem, repair }: BadRange): Fault {
  const message = `The range in ${quote(pattern)} is not valid: ${problem}. ${CANNOT_READ}.`;
  if (!repair) return { rule: badRange, at, message, fixes: [] };
  return { rule: badRange, at, message: `${message} Write ${quote(repair)}.`, fixes: changeTo(at, repair, true) };
}

const tooManyHosts = (at: Span): Fault => ({
  rule: hostLimit,
  at,
  message: `This makes more than ${LIMITS.hosts.toLocaleString('en')} hosts, so they are left out of all checks.`,
});

/** The fault of a file whose lines together name too many hosts. */
export function hostOverflow({ steps, listed }: ReaderState): Fault | undefined {
  if (listed <= LIMITS.hosts) return undefined;
  const names = new Set<string>();
  for (const step of steps) {
    if (step.type !== 'hosts') continue;
    for (const name of step.names) names.add(name);
    if (names.size > LIMITS.hosts) return tooManyHosts(step.at);
  }
  return undefined;
}
