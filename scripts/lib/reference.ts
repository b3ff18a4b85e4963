import { groupBy } from '../../server/src/core';
import { rulePage } from '../../server/src/features';
import { catalogue } from '../../server/src/workspace';

const SILENCING = (id: string): string =>
  `To silence a finding, write \`# meshwright: ignore ${id}\` on or above its line, or set \`${id}: off\` under \`rules\` in \`.meshwright.yml\`.`;

/** One page for each rule, by its path. A diagnostic's link opens it. */
export const rulePages = (): Map<string, string> =>
  new Map(catalogue().map((rule) => [`${rule.id}.md`, `${rulePage(rule)}\n\n${SILENCING(rule.id)}\n`]));

/** All rules on one page. */
export function reference(): string {
  const sections = [...groupBy(catalogue(), ({ id }) => id.replace(/\/.*/, ''))];
  const index = sections.map(
    ([prefix, rules]) =>
      `- **${prefix}**: ${rules.map(({ id }) => `[${id.slice(prefix.length + 1)}](#${id.replace('/', '')})`).join(', ')}`,
  );
  const head = [
    '# Rules',
    '`npm run docs` generates this page from the rules, and the tests run every example.',
    SILENCING('RULE'),
    index.join('\n'),
  ];
  return `${[...head, ...catalogue().map((rule) => rulePage(rule, 2))].join('\n\n')}\n`;
}
