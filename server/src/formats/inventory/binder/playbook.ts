import { extname } from 'pathe';
import { cached, isEncrypted, loadAnsible, roleOf, tasksOf, type Source, type Task } from '../../../core';
import { entriesOf, entryOf, firstContentLine, isTemplate, listOf, type Value } from '../../../syntax';
import { varsPathOf } from '../vars-paths';
import { isTaskKeyword, PLAY_KEYWORDS } from './keywords';

/** A playbook, a file of a role, or a template. It is read only for the names that it defines and uses. */
export interface AnsibleFile {
  readonly source: Source;
  /** Absent for a template, and for an encrypted file. */
  readonly root: Value | undefined;
  readonly tasks: readonly Task[];
}

/** Where Ansible looks for a role's variables, its description, and its tasks. */
const ROLE_DATA = /\/(?:defaults|vars)\/|\/meta\/(?:main|argument_specs)\.ya?ml$/;
const ROLE_TASKS = /\/(?:tasks|handlers)\//;

/** Tells the usual way to write a playbook with no parse: a list at the margin, in which an item has `hosts`. */
export function hasPlainPlay({ text }: Source): boolean {
  return text.charAt(firstContentLine(text).start) === '-' && /^(?:- | {2})hosts:\s/m.test(text);
}

/** Modules that tell a task from other data even where it has no keyword. */
const TELLING_MODULES = new Set(['import_playbook', 'set_fact', 'include_vars', 'add_host', 'group_by', 'debug']);

/** The `template` module looks in the `templates` folder of a role or a playbook, whatever the file's extension. */
export function isTemplateFile({ path }: Source, root: string): boolean {
  return extname(path) === '.j2' || path.slice(root.length).includes('/templates/');
}

export function isPlay(value: Value): boolean {
  return entryOf(value, 'hosts') !== undefined && entriesOf(value).every(({ name }) => PLAY_KEYWORDS.has(name));
}

function isTaskOrPlay(value: Value): boolean {
  const isTelling = (key: string): boolean =>
    key === 'hosts' ||
    TELLING_MODULES.has(key) ||
    /^\w+\.\w+\.\w+$/.test(key) ||
    (key !== 'name' && isTaskKeyword(key));
  return entriesOf(value).some(({ name }) => isTelling(name));
}

export function isAnsibleFile(file: Source): boolean {
  const { path, text } = file;
  if (path.endsWith('.j2')) return isTemplate(text);
  if (varsPathOf(path) || !/\.ya?ml$|\/main$/.test(path)) return false;
  if (ROLE_DATA.test(path) || isEncrypted(file)) return true;
  // Most YAML files are mappings, and need not be parsed to be turned down.
  const firstSign = text.charAt(firstContentLine(text).start);
  if (firstSign !== '-' && firstSign !== '[') return false;
  const isInRole = roleOf(path) !== undefined && ROLE_TASKS.test(path);
  if (isInRole || hasPlainPlay(file)) return true;
  const items = listOf(loadAnsible(file).value);
  if (items.some(isTaskOrPlay)) return true;
  return isTemplate(text) && items.some((item) => entryOf(item, 'name') !== undefined);
}

export const readTemplateFile: (source: Source) => AnsibleFile = cached((source) => ({
  source,
  root: undefined,
  tasks: [],
}));

const tasksIn = cached((source: Source) => tasksOf(loadAnsible(source).value));

/** A repository has thousands of these files, and most checks need none, so each is parsed only when it is looked into. */
export const readAnsibleFile: (source: Source) => AnsibleFile = cached((source) => {
  if (source.path.endsWith('.j2') || isEncrypted(source)) return readTemplateFile(source);
  return {
    source,
    get root() {
      return loadAnsible(source).value;
    },
    get tasks() {
      return tasksIn(source);
    },
  };
});
