import { closest, matchesRule, quote } from '../core';
import { rulePage } from '../features';
import { catalogue } from '../workspace';
import { table } from './output/table';
import { CannotRun, print } from './terminal';

export function explain(id: string | undefined): number {
  const rules = catalogue().filter((rule) => id === undefined || matchesRule(id, rule.id));
  const [first] = rules;
  if (!first) throw new CannotRun(unknownRuleMessage(id ?? ''));
  if (first.id === id) print(rulePage(first));
  else print(table(rules.map((rule) => [rule.id, rule.severity])));
  return 0;
}

function unknownRuleMessage(id: string): string {
  const knownIds = catalogue().map((rule) => rule.id);
  const meant = closest(id, knownIds);
  if (meant) return `no rule is named ${quote(id)}. Did you mean ${meant}?`;
  return `no rule is named ${quote(id)}. "meshwright explain" lists them.`;
}
