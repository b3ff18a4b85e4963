import {
  areKeptApart,
  defineQuery,
  definitionsOf,
  groupBy,
  loadAnsible,
  roleOf,
  sourcesOfKind,
  type Project,
  type Query,
  type Rule,
  type Source,
} from '../../core';
import { get, listOf, relocated, stringOf, type Value } from '../../syntax';
import { readAwx, type AwxEntry, type AwxFile } from './model';
import { isAwxCollection, variableOf, type Subject } from './vocabulary';

/** The entries of all the project's configuration as code, and how they belong together. */
export interface ConfigAsCode {
  readonly entries: readonly AwxEntry[];
  /** The variables that the user's own tasks loop over. */
  readonly loopedOver: ReadonlySet<string>;
  /** Entries with different scopes are for different meshes, and never conflict. An entry with none is for all. */
  scopeOf(entry: AwxEntry): string | undefined;
  /** This is false for entries in files that are known to be for different meshes. */
  sharesNames(a: AwxEntry, b: AwxEntry): boolean;
  /** The entries for one host name or group name, without those that delete it. */
  named(subject: Subject, name: string): readonly AwxEntry[];
  names(subject: Subject): readonly string[];
}

export function inAwxRole(path: string, project: Project): boolean {
  const role = roleOf(path);
  const meta = role === undefined ? undefined : project.file(`${role}/meta/main.yml`);
  return (
    meta !== undefined &&
    listOf(get(loadAnsible(meta).value, 'collections')).some((name) => isAwxCollection(stringOf(name) ?? ''))
  );
}

/** A file with its loops over other files' variables expanded. A fault in such an entry is shown on the loop. */
export const fileInProject: Query<AwxFile | undefined> = defineQuery({
  compute(project, path) {
    const source = project.file(path);
    const variable = (name: string, usedAt: Value): Value | undefined => {
      const [only, other] = new Set(definitionsOf(project, 'variables', name).map(({ value }) => value));
      // A role's variable is read where it is written.
      return only && !other && !variableOf(name) ? relocated(only, usedAt.node) : undefined;
    };
    return source && readAwx(source, { variable, inAwxRole: inAwxRole(path, project) });
  },
});

export const entriesIn = ({ path }: Source, project: Project): readonly AwxEntry[] =>
  project.ask(fileInProject, path)?.entries ?? [];

/** The option that names what an entry configures. */
export const nameOption = (subject: Subject): string => (subject === 'instance' ? 'hostname' : 'name');

/** A group that is renamed answers to both its names. */
export const nameOptions = (subject: Subject): string[] =>
  subject === 'instance' ? ['hostname'] : ['name', 'new_name'];

export const removes = ({ options }: AwxEntry): boolean =>
  stringOf(get(options, 'node_state')) === 'deprovisioning' || stringOf(get(options, 'state')) === 'absent';

export const configAsCode: Query<ConfigAsCode> = defineQuery({
  compute(project) {
    const files = sourcesOfKind(project, 'awx').flatMap(({ path }) => project.ask(fileInProject, path) ?? []);
    const entries = files.flatMap((file) => file.entries);
    const contested = variablesSetInSeveralFiles(entries);
    const byName = indexByName(entries);
    return {
      entries,
      loopedOver: new Set(files.flatMap(({ loopedOver }) => loopedOver)),
      scopeOf: (entry) => scopeOf(entry, contested),
      sharesNames: (a, b) => !areKeptApart(project, a.source.path, b.source.path),
      named: (subject, name) => byName[subject].get(name) ?? [],
      names: (subject) => [...byName[subject].keys()],
    };
  },
});

function variablesSetInSeveralFiles(entries: readonly AwxEntry[]): Set<string> {
  const ofVariables = entries.filter(({ isVariable }) => isVariable);
  const names = new Set<string>();
  for (const [name, own] of groupBy(ofVariables, ({ origin }) => origin)) {
    const paths = new Set(own.map(({ source }) => source.path));
    if (paths.size > 1) names.add(name);
  }
  return names;
}

function indexByName(entries: readonly AwxEntry[]): Record<Subject, Map<string, AwxEntry[]>> {
  const index: Record<Subject, Map<string, AwxEntry[]>> = {
    instance: new Map(),
    instance_group: new Map(),
    group_consumer: new Map(),
  };
  for (const entry of entries) {
    if (removes(entry)) continue;
    const byName = index[entry.subject];
    for (const option of nameOptions(entry.subject)) {
      const name = stringOf(get(entry.options, option));
      if (name === undefined) continue;
      const earlier = byName.get(name);
      if (earlier) earlier.push(entry);
      else byName.set(name, [entry]);
    }
  }
  return index;
}

const VARS_OWNER = /\/(?:group|host)_vars\/([^/]+?)(?:\.ya?ml)?(?:\/|$)/;

/** A variable is for one environment if its suffix says so, or the group or host whose vars file sets it. */
function scopeOf(
  { isVariable, origin, source: { path } }: AwxEntry,
  contested: ReadonlySet<string>,
): string | undefined {
  if (!isVariable) return undefined;
  const owner = VARS_OWNER.exec(path)?.[1];
  const parts = [owner, variableOf(origin)?.suffix].filter((part) => part !== undefined && part !== 'all');
  if (parts.length > 0) return parts.join(' ');
  // Of two files that set one variable only one is ever loaded, except that the files of a ".d" folder are joined.
  return contested.has(origin) && !path.includes('.d/') ? path : undefined;
}

/** Whether two entries can end up in one AWX. */
export function inOneMesh(config: ConfigAsCode, a: AwxEntry, b: AwxEntry): boolean {
  const first = config.scopeOf(a);
  const second = config.scopeOf(b);
  const haveDifferentScopes = first !== undefined && second !== undefined && first !== second;
  const areAlternatives = haveDifferentScopes && a.subject === b.subject;
  return config.sharesNames(a, b) && !areAlternatives;
}

/** Makes a rule for a whole file out of a rule for one entry. */
export const forEachEntry = (rule: Rule<AwxEntry>): Rule<AwxFile> => ({
  ...rule,
  check: ({ source }, project) => entriesIn(source, project).flatMap((entry) => [...rule.check(entry, project)]),
});
