import { basename, dirname, extname } from 'pathe';
import { pathFrom, roleOf, type IndexDefinition, type Project, type Source, type Task } from '../../../core';
import { get, listOf, mapValue, stringOf, type MapValue } from '../../../syntax';
import { isPlay, readAnsibleFile } from '../binder/playbook';
import { sourcesAt } from '../source-files';
import { actionOf } from '../binder/definitions';

/** A task or a role's entry, in its file. */
export interface Step extends Task {
  readonly source: Source;
  /** The folder of the role that it runs. */
  readonly role?: string | undefined;
}

/** Includes are seldom nested deeper, and the bound ends a circle. */
const MOST_STEPS = 8;
const MOST_CHAINS = 100;

/** The playbooks and files of tasks whose text holds a word. Only those need be parsed. */
function filesMentioning(project: Project, word: string): Source[] {
  return sourcesAt(project, project.index(mentionsOf, word).filesWith(word));
}

const mentionsOf: IndexDefinition = {
  files: (project) => project.filesOfKind('ansible'),
  keysOf: (project, path, word) => (project.file(path)?.text.includes(word) ? [word] : []),
};

export function stepsMentioning(project: Project, word: string): Step[] {
  return filesMentioning(project, word).flatMap((source) =>
    readAnsibleFile(source).tasks.map((task) => ({ ...task, source })),
  );
}

/** The file that Ansible finds for a relative path in a task. `subfolder` is where such files are kept. */
export function fileNamedIn(
  project: Project,
  { path }: Source,
  written: string | undefined,
  subfolder: string,
): string | undefined {
  if (written === undefined) return undefined;
  const role = roleOf(path);
  const own = dirname(path);
  const name = written.replace(/^\{\{\s*role_path\s*\}\}/, role ?? own).replace(/^\{\{\s*playbook_dir\s*\}\}/, own);
  const folders = (role ? [role, own] : [own]).flatMap((folder) => [`${folder}/${subfolder}`, folder]);
  return folders.map((folder) => pathFrom(folder, name)).find((each) => project.file(each));
}

const withoutExtension = (path: string): string => basename(path, extname(path));

/** Whether a name in a playbook means this role, and not another of the same name that lies nearer. */
function meansRole(project: Project, { path }: Source, written: string | undefined, role: string): boolean {
  if (written === undefined || basename(written) !== basename(role)) return false;
  const base = dirname(roleOf(path) ?? path);
  const nearer = [`${base}/roles`, base]
    .map((folder) => pathFrom(folder, written))
    .find((each) => project.list(`${each}/tasks`));
  return nearer === undefined || nearer === role;
}

function stepsThatRunRole(project: Project, role: string, tasksFile: string): Step[] {
  return stepsMentioning(project, basename(role)).flatMap((step): Step[] => {
    const { source, value, parents } = step;
    const options = actionOf(step, 'include_role', 'import_role')?.options;
    if (options) {
      const startsThere = withoutExtension(stringOf(get(options, 'tasks_from')) ?? 'main') === tasksFile;
      return startsThere && meansRole(project, source, stringOf(get(options, 'name')), role) ? [{ ...step, role }] : [];
    }
    if (parents.length > 0 || tasksFile !== 'main') return [];
    return listOf(get(value, 'roles'))
      .filter((entry) => meansRole(project, source, stringOf(get(entry, 'role') ?? get(entry, 'name') ?? entry), role))
      .map((entry) => ({ source, role, value: entry.type === 'map' ? entry : mapValue([]), parents: [value] }));
  });
}

function stepsThatRun(project: Project, { path }: Source): Step[] {
  const includes = stepsMentioning(project, basename(path)).filter((step) => {
    const use = actionOf(step, 'include_tasks', 'import_tasks');
    return use && fileNamedIn(project, step.source, stringOf(get(use.options, 'file') ?? use.action), 'tasks') === path;
  });
  const role = roleOf(path);
  return [...includes, ...(role ? stepsThatRunRole(project, role, withoutExtension(path)) : [])];
}

export const playOf = ({ parents: [first] }: Step): MapValue | undefined =>
  first && isPlay(first) ? first : undefined;

/** Each way from a play down to a task, outermost step first. */
export function chainsTo(project: Project, task: Step): Step[][] {
  const chains: Step[][] = [];
  const waiting = [[task]];
  for (const chain of waiting) {
    const [first = task] = chain;
    if (playOf(first)) chains.push(chain);
    else if (chain.length < MOST_STEPS && waiting.length < MOST_CHAINS) {
      waiting.push(...stepsThatRun(project, first.source).map((step) => [step, ...chain]));
    }
  }
  return chains;
}
