import { basename, dirname } from 'pathe';
import {
  anchor,
  defineQuery,
  gather,
  isEncrypted,
  loadAnsible,
  optionsOf,
  pathFrom,
  roleOf,
  sameItems,
  type Definition,
  type Project,
  type Query,
  type Source,
  type Task,
} from '../../../core';
import { entriesOf, get, listOf, stringOf, type MapValue, type Value } from '../../../syntax';
import { assignmentsOf } from '../read-yaml';
import { sourcesAt } from '../source-files';
import { asWildcard, matchesWildcard } from './patterns';
import type { AnsibleFile } from './playbook';

/** A file whose text lacks a key need not be parsed to be searched for it. */
export const tasksThatMayHave = (file: AnsibleFile, key: string): readonly Task[] =>
  file.source.text.includes(key) ? file.tasks : [];

/** A task's use of a module, as it is written and as options. */
interface ModuleUse {
  readonly action: Value;
  readonly options: MapValue;
}

function usesIn({ value }: Task, module: string): ModuleUse[] {
  return ['', 'ansible.builtin.', 'ansible.legacy.'].flatMap((prefix) => {
    const action = get(value, prefix + module);
    return action ? [{ action, options: optionsOf(value, action) }] : [];
  });
}

/** A task's use of one of some built-in modules. */
export const actionOf = (task: Task, ...modules: readonly string[]): ModuleUse | undefined =>
  modules.flatMap((module) => usesIn(task, module))[0];

/** The options of each use of a built-in module. */
export const usesOf = (file: AnsibleFile, module: string): ModuleUse[] =>
  tasksThatMayHave(file, module).flatMap((task) => usesIn(task, module));

function named(source: Source, value: Value | undefined): Definition[] {
  return value?.type === 'string' ? [{ source, name: value.value, at: anchor(value) }] : [];
}

/** The folders in which Ansible looks for a relative path that a file names. */
export function searchFolders(path: string): string[] {
  const role = roleOf(path);
  const own = dirname(path);
  const folders = role ? [own, role, dirname(dirname(role))] : [own];
  return folders.flatMap((folder) => [folder, `${folder}/vars`]);
}

/** The files that `vars_files` and `include_vars` may load. For a templated path, every one that could match. */
export function loadedFiles(file: AnsibleFile, project: Project): Source[] {
  const folders = searchFolders(file.source.path);
  const patterns = [...includedVarsPaths(file), ...varsFilesPaths(file)].map(asWildcard);
  const paths = patterns.flatMap((pattern) => pathsMatching(pattern, folders, project));
  return sourcesAt(project, [...new Set(paths)]);
}

function includedVarsPaths(file: AnsibleFile): string[] {
  return usesOf(file, 'include_vars').flatMap(({ action, options }) => {
    const folder = stringOf(get(options, 'dir'));
    if (folder !== undefined) return `${folder}/*`;
    return stringOf(get(options, 'file') ?? action) ?? [];
  });
}

/** `vars_files` is one path or a list, in which an item may be a list of alternatives. */
function varsFilesPaths(file: AnsibleFile): string[] {
  const withItems = (value: Value): Value[] => (value.type === 'list' ? [...value.items] : [value]);
  return tasksThatMayHave(file, 'vars_files')
    .flatMap(({ value }) => get(value, 'vars_files') ?? [])
    .flatMap(withItems)
    .flatMap(withItems)
    .flatMap((item) => stringOf(item) ?? []);
}

function pathsMatching(pattern: string, folders: readonly string[], project: Project): string[] {
  const inFolders = folders.map((folder) => pathFrom(folder, pattern));
  if (!pattern.includes('*')) return inFolders;
  // A path that starts with a variable may start anywhere.
  const patterns = pattern.startsWith('*') ? [pattern.replace(/^\*\/(?:\.\.\/)+/, '*/')] : inFolders;
  return gather(patterns, (each) => project.ask(dataFilesMatching, each));
}

const dataFiles: Query<readonly string[]> = defineQuery({
  compute: (project) => project.paths().filter((path) => /\.(?:ya?ml|json)$/.test(path)),
  same: sameItems,
});

const dataFilesMatching: Query<readonly string[]> = defineQuery({
  compute(project, pattern) {
    const start = pattern.slice(0, pattern.indexOf('*'));
    return project.ask(dataFiles).filter((path) => path.startsWith(start) && matchesWildcard(pattern, path));
  },
  same: sameItems,
});

export function* variables(file: AnsibleFile, project: Project): Generator<Definition> {
  const { source, root, tasks } = file;
  const keysOnly = (value: Value | undefined): Definition[] =>
    entriesOf(value).flatMap(({ key }) => named(source, key));
  if (basename(dirname(source.path)) !== 'meta') yield* assignmentsOf(source, root);
  for (const { value } of entriesOf(get(root, 'argument_specs'))) yield* keysOnly(get(value, 'options'));
  for (const role of listOf(get(root, 'dependencies'))) yield* [role, get(role, 'vars')].flatMap(keysOnly);
  for (const { value, parents } of tasks) {
    yield* assignmentsOf(source, get(value, 'vars'));
    const isRoleEntry = listOf(get(parents.at(-1), 'roles')).includes(value);
    if (isRoleEntry) yield* keysOnly(value);
    for (const prompt of listOf(get(value, 'vars_prompt'))) yield* named(source, get(prompt, 'name'));
    yield* named(source, get(value, 'register'));
    yield* named(source, get(value, 'loop_control', 'loop_var'));
    yield* named(source, get(value, 'loop_control', 'index_var'));
  }
  for (const { options } of [...usesOf(file, 'set_fact'), ...usesOf(file, 'add_host')]) yield* keysOnly(options);
  for (const { options } of usesOf(file, 'include_vars')) yield* named(source, get(options, 'name'));
  for (const loaded of loadedFiles(file, project)) {
    if (!isEncrypted(loaded)) yield* assignmentsOf(loaded, loadAnsible(loaded).value);
  }
}

function madeAtRunTime(file: AnsibleFile, module: string, keys: readonly string[]): Definition[] {
  return usesOf(file, module)
    .flatMap(({ options }) => keys.flatMap((key) => get(options, key) ?? []))
    .flatMap((value) => [value, ...listOf(value)].flatMap((part) => named(file.source, part)))
    .flatMap((definition) =>
      asWildcard(definition.name)
        .split(',')
        .map((name) => ({ ...definition, name: name.trim() })),
    );
}

export const groupsMadeIn = (file: AnsibleFile): Definition[] => [
  ...madeAtRunTime(file, 'group_by', ['key', 'parents']),
  ...madeAtRunTime(file, 'add_host', ['groups', 'group', 'groupname']),
];

export const hostsMadeIn = (file: AnsibleFile): Definition[] =>
  madeAtRunTime(file, 'add_host', ['name', 'hostname', 'host']);
