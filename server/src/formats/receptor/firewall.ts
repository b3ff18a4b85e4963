import { anchor, cached, loadLate, type FirewallField } from '../../core';
import { entriesOf, get, listOf, stringOf, type Span, type Value } from '../../syntax';
import type * as Re2 from '../../core/re2';
import { entriesNamed, type ReceptorConfig } from './model';

export interface Condition {
  readonly field: FirewallField;
  readonly text: string;
  readonly at: Span;
  /** Why receptor drops the condition, which then holds for every message. */
  readonly problem?: string;
  readonly matches: (subject: string) => boolean;
}

export interface FirewallRule {
  readonly value: Value;
  readonly at: Span;
  readonly action: string | undefined;
  readonly conditions: readonly Condition[];
  /** False where a template or a fault hides part of the rule. */
  readonly known: boolean;
}

const FIELDS = ['fromnode', 'tonode', 'fromservice', 'toservice'] as const;

function condition(field: FirewallField, text: string, at: Span): Condition {
  const dropped = (problem: string): Condition => ({ field, text, at, problem, matches: () => true });
  if (!text.startsWith('/')) return { field, text, at, matches: (subject) => subject === text };
  if (text.length < 2 || !text.endsWith('/')) {
    return dropped(/^\/.*\/[a-z]+$/.test(text) ? 'has flags after its closing "/"' : 'has no closing "/"');
  }
  // Receptor adds the anchors without a group, so they bind only the outer alternatives.
  const compiled = (loadLate('re2.js') as typeof Re2).compile(`^${text.slice(1, -1)}$`);
  if (typeof compiled === 'string') return dropped(`is not valid RE2 (${compiled})`);
  return { field, text, at, matches: compiled };
}

function readRule(value: Value): FirewallRule {
  const conditions: Condition[] = [];
  for (const field of FIELDS) {
    const written = get(value, field);
    if (written?.type !== 'string' || written.value === '') continue;
    conditions.push(condition(field, written.value, anchor(written)));
  }
  const known =
    value.type === 'map' &&
    entriesOf(value).every((entry) => entry.value.type === 'string' && ['action', ...FIELDS].includes(entry.name));
  return { value, at: anchor(value), action: stringOf(get(value, 'action')), conditions, known };
}

export const firewallOf: (config: ReceptorConfig) => readonly FirewallRule[] = cached((config) => {
  const [node] = entriesNamed(config, 'node');
  return listOf(get(node?.fields, 'firewallrules')).map(readRule);
});
