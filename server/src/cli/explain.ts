import { closest, matchesRule, quote } from '../core';
import { rulePage } from '../features';
import { catalogue } from '../workspace';
import { table } from './output/table';
import { CannotRun, print } from './terminal';

export function explain(id: string | undefined): number {
  const rules = catalogue().filter((rule) => id === undefined || matchesRule(id, rule.id));
  const [first] = rules;
  if (!first) {
    const meant = closest(
      id ?? '',
      catalogue().map((rule) => rule.id),
    );
    throw new CannotRun(
      `no rule is named ${quote(id ?? '')}. ${meant ? `Did you mean ${meant}?` : '"meshwright explain" lists them.'}`,
    );
  }
  print(first.id === id ? rulePage(first) : table(rules.map((rule) => [rule.id, rule.severity])));
  return 0;
}
