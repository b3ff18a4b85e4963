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
import { readAwx, type AwxFile, type Item } from './model';
import { isAwxCollection, variableOf } from './vocabulary';

/** All the project's items, and how they belong together. */
export interface Estate {
  readonly items: readonly Item[];
  readonly loopedOver: ReadonlySet<string>;
  /** Items with different scopes are for different meshes, and never conflict. One with none is for all. */
  scopeOf(item: Item): string | undefined;
  /** False for items in files that are known to be for different meshes. */
  sharesNames(a: Item, b: Item): boolean;
  /** The entries for one host name or group name, without those that delete it. */
  named(subject: Item['subject'], name: string): readonly Item[];
  names(subject: Item['subject']): readonly string[];
}

export function inAwxRole(path: string, project: Project): boolean {
  const role = roleOf(path);
  const meta = role === undefined ? undefined : project.file(`${role}/meta/main.yml`);
  return (
    meta !== undefined &&
    listOf(get(loadAnsible(meta).value, 'collections')).some((name) => isAwxCollection(stringOf(name) ?? ''))
  );
}

/** With the loops that go over another file's variable. A fault in such an item is shown on the loop. */
const fileInProject: Query<AwxFile | undefined> = defineQuery({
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

export const itemsIn = ({ path }: Source, project: Project): readonly Item[] =>
  project.ask(fileInProject, path)?.items ?? [];

export const nameOptions = (subject: Item['subject']): string[] =>
  subject === 'instance' ? ['hostname'] : ['name', 'new_name'];

export const removes = ({ options }: Item): boolean =>
  stringOf(get(options, 'node_state')) === 'deprovisioning' || stringOf(get(options, 'state')) === 'absent';

export const estateOf: Query<Estate> = defineQuery({
  compute(project) {
    const files = sourcesOfKind(project, 'awx').flatMap(({ path }) => project.ask(fileInProject, path) ?? []);
    const items = files.flatMap((file) => file.items);
    const setters = groupBy(
      items.filter(({ isVariable }) => isVariable),
      ({ origin }) => origin,
    );
    const scopes = new Map(
      [...setters].map(([name, own]) => [name, new Set(own.map(({ source }) => source.path)).size > 1]),
    );
    const keyed = items
      .filter((item) => !removes(item))
      .flatMap((item) =>
        nameOptions(item.subject).flatMap((option) =>
          [stringOf(get(item.options, option)) ?? []].flat().map((name) => ({ item, name })),
        ),
      );
    const index = (subject: Item['subject']): Map<string, Item[]> => {
      const own = groupBy(
        keyed.filter(({ item }) => item.subject === subject),
        ({ name }) => name,
      );
      return new Map([...own].map(([name, entries]) => [name, entries.map(({ item }) => item)]));
    };
    const byName = { instance: index('instance'), instance_group: index('instance_group'), user: index('user') };
    return {
      items,
      loopedOver: new Set(files.flatMap(({ loopedOver }) => loopedOver)),
      scopeOf({ isVariable, origin, source: { path } }) {
        const [suffix = 'all', group = 'all'] = [
          variableOf(origin)?.suffix,
          /\/(?:group|host)_vars\/([^/]+?)(?:\.ya?ml)?(?:\/|$)/.exec(path)?.[1],
        ];
        if (!isVariable) return undefined;
        if (suffix !== 'all' || group !== 'all') return [group, suffix].filter((part) => part !== 'all').join(' ');
        // Of two files that set one variable, only one is ever loaded.
        return scopes.get(origin) && !/\.d\//.test(path) ? path : undefined;
      },
      sharesNames: (a, b) => !areKeptApart(project, a.source.path, b.source.path),
      named: (subject, name) => byName[subject].get(name) ?? [],
      names: (subject) => [...byName[subject].keys()],
    };
  },
});

/** Whether two items can end up in one AWX. */
export function inOneMesh(estate: Estate, a: Item, b: Item): boolean {
  const [first, second] = [estate.scopeOf(a), estate.scopeOf(b)];
  return (
    estate.sharesNames(a, b) &&
    (first === undefined || second === undefined || first === second || a.subject !== b.subject)
  );
}

/** Lifts a rule on one item to a whole file. */
export const forEachItem = (rule: Rule<Item>): Rule<AwxFile> => ({
  ...rule,
  check: ({ source }, project) => itemsIn(source, project).flatMap((item) => [...rule.check(item, project)]),
});
