import { groupBy } from '../../server/src/core';
import { rulePage } from '../../server/src/features';
import { catalogue } from '../../server/src/workspace';

const howToSilence = (id: string): string =>
  `To silence a finding, write \`# meshwright: ignore ${id}\` on or above its line, or set \`${id}: off\` under \`rules\` in \`.meshwright.yml\`.`;

/** One page for each rule, by its path. A diagnostic's link opens it. */
export const rulePages = (): Map<string, string> =>
  new Map(catalogue().map((rule) => [`${rule.id}.md`, `${rulePage(rule)}\n\n${howToSilence(rule.id)}\n`]));

/** The line of the index that links to the rules of one prefix. */
function indexLine(prefix: string, ids: readonly string[]): string {
  const links = ids.map((id) => `[${id.slice(prefix.length + 1)}](#${id.replace('/', '')})`);
  return `- **${prefix}**: ${links.join(', ')}`;
}

/** All rules on one page. */
export function reference(): string {
  const allIds = catalogue().map(({ id }) => id);
  const idsByPrefix = groupBy(allIds, (id) => id.replace(/\/.*/, ''));
  const index = [...idsByPrefix].map(([prefix, ids]) => indexLine(prefix, ids));
  const head = [
    '# Rules',
    '`npm run docs` generates this page from the rules, and the tests run every example.',
    howToSilence('RULE'),
    index.join('\n'),
  ];
  return `${[...head, ...catalogue().map((rule) => rulePage(rule, 2))].join('\n\n')}\n`;
}
