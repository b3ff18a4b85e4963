import { basename, dirname } from 'pathe';
import {
  cached,
  definitionsOf,
  isEncrypted,
  loadAnsible,
  pathFrom,
  roleOf,
  type Definition,
  type IndexDefinition,
  type Project,
  type Source,
  type VariableLookup,
} from '../../../core';
import { entriesOf, get, listOf, stringOf, type Value } from '../../../syntax';
import { groupsMadeIn, hostsMadeIn, loadedFiles, tasksThatMayHave, usesOf } from '../binder/definitions';
import { isTaskKeyword } from '../binder/keywords';
import { readAnsibleFile } from '../binder/playbook';
import { assignmentsOf } from '../read-yaml';
import { sourcesAt } from '../source-files';
import type { Layer } from '../variables';
import { varsPaths } from '../vars-lookup';
import { playOf, type Step } from './calls';

/** The variables that one file or one `vars` sets. One that we cannot read may set any. */
export type Level = ReadonlyMap<string, Definition> | 'unknown';

const byName = cached(
  (definitions: readonly Definition[]): Level => new Map(definitions.map((each) => [each.name, each])),
);

function levelOf(source: Source, mapping: Value | undefined): Level {
  return !mapping || mapping.type === 'map' || mapping.type === 'null'
    ? byName(assignmentsOf(source, mapping))
    : 'unknown';
}

const levelOfFile = cached((source: Source): Level => {
  if (isEncrypted(source)) return 'unknown';
  const { value, broken } = loadAnsible(source);
  return broken ? 'unknown' : levelOf(source, value);
});

export const levelOfLayer = ({ file, assignments }: Layer): Level =>
  file && (file.encrypted || file.problems.length > 0) ? 'unknown' : byName(assignments);

function roleLevels(project: Project, role: string, folder: 'defaults' | 'vars'): Level[] {
  return sourcesAt(project, varsPaths(project, `${role}/${folder}`, 'main', ['.yml', '.yaml', '.json'])).map(
    levelOfFile,
  );
}

function varsFileLevels(project: Project, playbook: Source, play: Value | undefined): Level[] {
  const written = get(play, 'vars_files');
  const names = written?.type === 'string' ? [written] : listOf(written);
  const folder = dirname(playbook.path);
  return names.map((name) => {
    const paths = [`${folder}/vars`, folder].map((each) => pathFrom(each, stringOf(name) ?? ''));
    const [file] = sourcesAt(project, paths);
    return file ? levelOfFile(file) : 'unknown';
  });
}

/** The keys of a role's entry that are no keywords are its parameters. */
function parametersOf({ source, value, parents }: Step): Level {
  const isRoleEntry = listOf(get(parents.at(-1), 'roles')).includes(value);
  const all = isRoleEntry ? assignmentsOf(source, value) : [];
  return byName(all.filter(({ name }) => name !== 'role' && !isTaskKeyword(name)));
}

/** The levels that a play and its roles put below and above those of the inventory, weakest first. */
export function levelsAround(project: Project, chain: readonly Step[]): { below: Level[]; above: Level[] } {
  const [first] = chain;
  const play = first && playOf(first);
  const roles = chain.flatMap(({ role }) => role ?? []);
  const ofTasks = chain.flatMap(({ source, value, parents }) =>
    [...parents, value].filter((each) => each !== play).map((each) => levelOf(source, get(each, 'vars'))),
  );
  return {
    below: roles.flatMap((role) => roleLevels(project, role, 'defaults')),
    above: [
      ...(first ? [levelOf(first.source, get(play, 'vars')), ...varsFileLevels(project, first.source, play)] : []),
      ...roles.flatMap((role) => roleLevels(project, role, 'vars')),
      ...ofTasks,
      ...chain.map(parametersOf),
    ],
  };
}

/** These two keys are no names of variables. */
const ANY_NAME = '*';
const MEMBERS = '[]';

/** What the tasks of each file may set while a playbook runs. */
const setAtRunTime: IndexDefinition = {
  files: (project) => project.filesOfKind('ansible'),
  *keysOf(project, path) {
    const source = project.file(path);
    if (!source) return;
    const file = readAnsibleFile(source);
    if (groupsMadeIn(file).length + hostsMadeIn(file).length > 0) yield MEMBERS;
    for (const { options } of usesOf(file, 'set_fact')) {
      for (const { name } of entriesOf(options)) yield name.includes('{{') ? ANY_NAME : name;
    }
    for (const { value } of tasksThatMayHave(file, 'register')) yield stringOf(get(value, 'register')) ?? '';
    for (const { value } of tasksThatMayHave(file, 'vars_prompt')) {
      for (const prompt of listOf(get(value, 'vars_prompt'))) yield stringOf(get(prompt, 'name')) ?? '';
    }
    const includes = usesOf(file, 'include_vars');
    for (const { options } of includes) yield stringOf(get(options, 'name')) ?? '';
    for (const level of includes.length > 0 ? loadedFiles(file, project).map(levelOfFile) : []) {
      yield* level === 'unknown' ? [ANY_NAME] : level.keys();
    }
  },
};

export const mayChangeGroups = (project: Project): boolean => project.index(setAtRunTime).has(MEMBERS);

/** What the rest of a playbook may do to a name: override it, give it a default, or nothing. */
type Reach = 'overrides' | 'defaults' | undefined;

/** A task that sets a name counts wherever it is. So do the variables of each other role that the playbook names. */
export function reachOfOthers(project: Project, chain: readonly Step[]): (name: string) => Reach {
  const playbook = chain[0]?.source;
  const ownRoles = chain.flatMap(({ role }) => role ?? []);
  const index = project.index(setAtRunTime);
  const isInRun = (path: string): boolean => {
    const role = roleOf(path);
    return role === undefined || ownRoles.includes(role) || playbook?.text.includes(basename(role)) === true;
  };
  const setsAnyName = index.filesWith(ANY_NAME).some(isInRun);
  const reachOf = (name: string): Reach => {
    if (setsAnyName || index.has(name)) return 'overrides';
    const ofOtherRoles = definitionsOf(project, 'variables', name).flatMap(({ source: { path } }) => {
      const role = roleOf(path);
      return role === undefined || ownRoles.includes(role)
        ? []
        : [{ path, folder: path.slice(role.length).split('/')[1] }];
    });
    if (ofOtherRoles.some(({ path, folder }) => folder === 'vars' && isInRun(path))) return 'overrides';
    return ofOtherRoles.length > 0 ? 'defaults' : undefined;
  };
  const known = new Map<string, Reach>();
  return (name) => {
    if (!known.has(name)) known.set(name, reachOf(name));
    return known.get(name);
  };
}

/** Finds a variable in some levels, of which the last is the strongest. */
export function lookupIn(
  levels: () => readonly Level[],
  reachOf: (name: string) => Reach,
  mergesMappings: boolean,
): VariableLookup {
  let all: readonly Level[] | undefined;
  return (name) => {
    const reach = reachOf(name);
    if (reach === 'overrides') return 'unknown';
    all ??= levels();
    const strongest = all.findLast((level) => level === 'unknown' || level.has(name));
    if (strongest === 'unknown') return 'unknown';
    const definition = strongest?.get(name);
    if (!definition) return reach && 'unknown';
    return mergesMappings && definition.value?.type === 'map' ? 'unknown' : definition;
  };
}
