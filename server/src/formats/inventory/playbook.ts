import { basename, dirname } from 'pathe';
import {
  anchor,
  isEncrypted,
  loadAnsible,
  optionsOf,
  pathFrom,
  roleOf,
  tasksOf,
  type Definition,
  type Project,
  type Source,
  type Task,
} from '../../core';
import {
  entriesOf,
  get,
  isTemplate,
  listOf,
  parseCondition,
  parseTemplate,
  span,
  stringOf,
  visitValues,
  type MapValue,
  type Value,
} from '../../syntax';
import { assignmentsOf } from './read-yaml';
import { varsPathOf } from './recognise';

/** A playbook, a file of a role, or a template. It is read only for the names that it defines and tests. */
export interface Context {
  readonly source: Source;
  readonly root: Value | undefined;
  readonly tasks: readonly Task[];
}

const VARS_FOLDER = /\/(?:defaults|vars)\/|\/meta\/(?:main|argument_specs)\.ya?ml$/;
const TASK_LIKE =
  /^\s*(?:- +)?(?:[\w.]+\.)?(?:hosts|import_playbook|register|set_fact|include_vars|add_host|group_by|vars|when|loop_control):/m;
const CONDITIONS = ['when', 'failed_when', 'changed_when', 'until'];

export function isContext(file: Source): boolean {
  const { path, text } = file;
  if (path.endsWith('.j2')) return isTemplate(text);
  if (varsPathOf(path) || !/\.ya?ml$|\/main$/.test(path)) return false;
  return (
    VARS_FOLDER.test(path) ||
    isEncrypted(file) ||
    (text.includes('- ') &&
      /^ *- /m.test(text) &&
      (TASK_LIKE.test(text) || (/^- name:/m.test(text) && /\{\{|\bgroups\b/.test(text))) &&
      loadAnsible(file).value.type === 'list')
  );
}

export function read(source: Source): Context {
  const root = source.path.endsWith('.j2') || isEncrypted(source) ? undefined : loadAnsible(source).value;
  return { source, root, tasks: tasksOf(root) };
}

/** The options of each use of a built-in module. */
function usesOf({ tasks }: Context, module: string): { action: Value; options: MapValue }[] {
  return tasks.flatMap(({ value }) =>
    ['', 'ansible.builtin.', 'ansible.legacy.'].flatMap((prefix) => {
      const action = get(value, prefix + module);
      return action ? [{ action, options: optionsOf(value, action) }] : [];
    }),
  );
}

/** Each templated part becomes `*`. */
const wildcard = (text: string): string => text.replace(/\{\{.*?\}\}/g, '*');

export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  if (parts.length === 0 || !text.startsWith(first)) return pattern === text;
  let at = first.length;
  for (const part of parts.slice(0, -1)) at = text.includes(part, at) ? text.indexOf(part, at) + part.length : Infinity;
  return text.length - at >= (parts.at(-1)?.length ?? 0) && text.endsWith(parts.at(-1) ?? '');
}

function named(source: Source, value: Value | undefined): Definition[] {
  return value?.type === 'string' ? [{ source, name: value.value, at: anchor(value) }] : [];
}

/** The files that `vars_files` and `include_vars` may load. For a templated path, every one that could match. */
export function loadedFiles(context: Context, project: Project): Source[] {
  const { source, tasks } = context;
  const includes = usesOf(context, 'include_vars').flatMap(({ action, options }) => {
    const folder = stringOf(get(options, 'dir'));
    return folder === undefined ? (stringOf(get(options, 'file') ?? action) ?? []) : `${folder}/*`;
  });
  const listed = tasks
    .flatMap(({ value }) => [get(value, 'vars_files') ?? []].flat())
    .flatMap((files) => [files, ...listOf(files).flatMap((item) => [item, ...listOf(item)])]);
  const role = roleOf(source.path);
  const bases = [dirname(source.path), ...(role ? [role, dirname(dirname(role))] : [])].flatMap((folder) => [
    folder,
    `${folder}/vars`,
  ]);
  const paths = [...includes, ...listed.flatMap((item) => stringOf(item) ?? [])].map(wildcard).flatMap((written) => {
    if (!written.includes('*')) return bases.map((base) => pathFrom(base, written));
    const patterns = written.startsWith('*')
      ? [written.replace(/^\*\/(?:\.\.\/)+/, '*/')]
      : bases.map((base) => pathFrom(base, written));
    return project
      .paths()
      .filter((path) => /\.(?:ya?ml|json)$/.test(path) && patterns.some((pattern) => matchesWildcard(pattern, path)));
  });
  return [...new Set(paths)].flatMap((path) => project.file(path) ?? []);
}

export function* variables(context: Context, project: Project): Generator<Definition> {
  const { source, root, tasks } = context;
  const keysOnly = (value: Value | undefined): Definition[] =>
    entriesOf(value).flatMap(({ key }) => named(source, key));
  if (basename(dirname(source.path)) !== 'meta') yield* assignmentsOf(source, root);
  for (const { value } of entriesOf(get(root, 'argument_specs'))) yield* keysOnly(get(value, 'options'));
  for (const role of listOf(get(root, 'dependencies'))) yield* [role, get(role, 'vars')].flatMap(keysOnly);
  for (const { value, parents } of tasks) {
    yield* assignmentsOf(source, get(value, 'vars'));
    if (listOf(get(parents.at(-1), 'roles')).includes(value)) yield* keysOnly(value);
    for (const prompt of listOf(get(value, 'vars_prompt'))) yield* named(source, get(prompt, 'name'));
    yield* [
      get(value, 'register'),
      get(value, 'loop_control', 'loop_var'),
      get(value, 'loop_control', 'index_var'),
    ].flatMap((name) => named(source, name));
  }
  for (const { options } of [...usesOf(context, 'set_fact'), ...usesOf(context, 'add_host')]) yield* keysOnly(options);
  for (const { options } of usesOf(context, 'include_vars')) yield* named(source, get(options, 'name'));
  for (const file of loadedFiles(context, project))
    if (!isEncrypted(file)) yield* assignmentsOf(file, loadAnsible(file).value);
}

function madeAtRunTime(context: Context, module: string, keys: readonly string[]): Definition[] {
  return usesOf(context, module)
    .flatMap(({ options }) => keys.flatMap((key) => get(options, key) ?? []))
    .flatMap((value) => [value, ...listOf(value)].flatMap((part) => named(context.source, part)))
    .flatMap((definition) =>
      wildcard(definition.name)
        .split(',')
        .map((name) => ({ ...definition, name: name.trim() })),
    );
}

export function bareTestsIn(source: Source, value: Value | undefined, parse = parseTemplate): Definition[] {
  const found: Definition[] = [];
  if (!value) return found;
  visitValues(value, (part) => {
    if (part.type !== 'string' || part.mark || (parse === parseTemplate && !part.value.includes('if '))) return;
    for (const { name, testedBare } of parse(part.value).uses)
      if (testedBare) found.push({ source, name, at: anchor(part) });
  });
  return found;
}

export function bareTests({ source, root, tasks }: Context): Definition[] {
  if (!root) {
    const { uses } = parseTemplate(source.text.includes('if ') ? source.text : '');
    return uses
      .filter(({ testedBare }) => testedBare)
      .map(({ name, start, end }) => ({ source, name, at: span(start, end) }));
  }
  const conditions = tasks.flatMap(({ value }) =>
    CONDITIONS.flatMap((key) => bareTestsIn(source, get(value, key), parseCondition)),
  );
  return [...conditions, ...bareTestsIn(source, root)];
}

export const groupsMadeIn = (context: Context): Definition[] => [
  ...madeAtRunTime(context, 'group_by', ['key', 'parents']),
  ...madeAtRunTime(context, 'add_host', ['groups', 'group', 'groupname']),
];

export const hostsMadeIn = (context: Context): Definition[] =>
  madeAtRunTime(context, 'add_host', ['name', 'hostname', 'host']);
