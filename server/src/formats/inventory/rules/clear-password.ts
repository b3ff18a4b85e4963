import {
  defineQuery,
  defineRule,
  isVendored,
  matchesRule,
  quote,
  sameItems,
  type Definition,
  type IndexDefinition,
  type Project,
  type Query,
  type Rule,
} from '../../../core';
import { stringOf } from '../../../syntax';
import type { HoldsVariables } from '../model';
import { truthOf, withTemplatesUnknown } from '../values';
import { isSampleFile } from './samples';

const ID = 'inventory/clear-text-password';
const PASSWORD_NAME = /(?:^|_)pass(?:word|wd)?$/;
const PLACEHOLDER = /^(?:<.*>|(?:change|replace)[-_ ]?(?:me|this|it))$/i;

/** One text for a password and its variable. A switch such as `use_password: "false"`, or a placeholder, has none. */
function passwordKey({ name, value }: Definition): string | undefined {
  if (!value || !PASSWORD_NAME.test(name)) return undefined;
  const text = stringOf(withTemplatesUnknown(value)) ?? '';
  if (text === '' || truthOf(value) !== undefined || PLACEHOLDER.test(text)) return undefined;
  return `${name}=${text}`;
}

/** Whoever gives the rule a level of their own wants to see each place. */
const hasOwnLevel = (project: Project, path: string): boolean =>
  project.settings(path).rules.some(([pattern]) => matchesRule(pattern, ID));

/** The files that may speak for the copies of their passwords. */
const filesByPassword: IndexDefinition = {
  files: (project) => [...project.filesOfKind('inventory'), ...project.filesOfKind('inventory-vars')],
  keysOf(project, path) {
    // This test spares most files a parse.
    if (!project.file(path)?.text.includes('pass')) return [];
    if (isSampleFile(project, path) || isVendored(project, path) || hasOwnLevel(project, path)) return [];
    const variables = project.documents(path).flatMap((document) => [...document.exported('variables', project)]);
    return variables.flatMap((variable) => passwordKey(variable) ?? []);
  },
};

const filesWithPassword: Query<readonly string[]> = defineQuery({
  compute: (project, key) => project.index(filesByPassword).filesWith(key).toSorted(),
  same: sameItems,
});

function messageFor(name: string, copies: number): string {
  const advice = 'Consider "ansible-vault encrypt_string".';
  if (copies < 2) return `${quote(name)} is in clear text. ${advice}`;
  return `${quote(name)} is in clear text, and the same in ${copies} files. ${advice}`;
}

export const clearPassword: Rule<HoldsVariables> = defineRule({
  id: ID,
  severity: 'hint',
  reason:
    'Anyone who can read the file can read the password. One that several files repeat is reported in the first, and one in a sample not at all, unless you give this rule a level of your own.',
  bad: '[hops]\nhop1\n\n[hops:vars]\nansible_password=hunter2\n',
  good: `[hops]\nhop1\n\n[hops:vars]\nansible_password="{{ lookup('env', 'SSH_PASSWORD') }}"\n`,
  *check({ source: { path }, assignments }, project) {
    const wantsEachPlace = hasOwnLevel(project, path);
    if (isSampleFile(project, path) && !wantsEachPlace) return;
    for (const assignment of assignments) {
      const key = passwordKey(assignment);
      if (key === undefined) continue;
      const copies = wantsEachPlace ? [] : project.ask(filesWithPassword, key);
      const isLaterCopy = copies.indexOf(path) > 0;
      if (isLaterCopy) continue;
      yield { at: assignment.at, message: messageFor(assignment.name, copies.length), cause: 'clear text' };
    }
  },
});
