import { extname, relative } from 'pathe';
import {
  holdsOnlyObjects,
  definitionsOf,
  groupBy,
  isVendored,
  namesOf,
  quote,
  sourcesOfKind,
  uniqueBy,
  yamlString,
  type Doubt,
  type Mention,
  type Place,
  type Project,
  type RenamePlan,
  type RenameRequest,
  type Tree,
  type TreeEntry,
} from '../../../core';
import { lineAt, overlaps, slice, span } from '../../../syntax';
import { bind } from '../binder/bind';
import { mentionsIn } from '../binder/mentions';
import { installersOfFile } from '../installers';
import { validGroupName } from '../configuration/reading';
import { indirectUses, type Search } from './indirect';
import { groupVarsOf, linkRefusal, movesOf } from './moves';
import { occurrencesOf } from './occurrences';
import { precedenceRefusal } from './precedence';
import { readingsOf } from './readings';
import { REASONS } from './reasons';
import { harmlessVariables } from './variables';

const IMPLICIT_GROUPS = ['all', 'ungrouped'];
/** In `groups.items`, Jinja finds the dictionary's method and not the group. */
const DICT_METHODS = 'clear copy fromkeys get items keys pop popitem setdefault update values'.split(' ');
const ANSIBLE_EXTENSIONS = ['.yml', '.yaml', '.ini', '.j2'];

/** Renames what is surely the group, moves its `group_vars`, and leaves to the user what may or may not be the group. */
export function planGroupRename({ mention, next, tree }: RenameRequest, project: Project): RenamePlan | undefined {
  if (mention.kind !== 'group') return undefined;
  const { name } = mention;
  const fixed = fixedNameRefusal(project, mention);
  if (fixed) return { refusal: fixed };
  if (next === name) return { moves: [] };

  const entries = tree();
  const moves = movesOf(project, entries, name, next);
  const refusal =
    newNameRefusal(project, entries, next) ??
    unreadRefusal(project, entries) ??
    linkRefusal(project, entries, moves) ??
    precedenceRefusal(project, name, next);
  if (refusal) return { refusal };

  const search = searchFor(project, entries, { name, next, moves });
  const indirect = indirectUses(search);
  if (indirect.refusal) return { refusal: indirect.refusal };
  const own = search.readings.filter((reading) => !reading.isVendored);
  const { places, doubts } = occurrencesOf(name, own, search);
  const marks = [...indirect.doubts, ...dynamicInventories(project)];
  return { moves, places, doubts: withoutOverlaps(places, [...doubts, ...marks]) };
}

function searchFor(
  project: Project,
  tree: readonly TreeEntry[],
  rename: Pick<Search, 'name' | 'next' | 'moves'>,
): Search {
  const readings = readingsOf(project, tree);
  const groups = namesOf(project, 'groups');
  const hosts = namesOf(project, 'hosts');
  return {
    ...rename,
    project,
    tree,
    readings,
    isAlsoHost: hosts.has(rename.name),
    isMember: (name) => groups.has(name) || hosts.has(name),
    isHarmless: harmlessVariables(project, tree, readings),
  };
}

function installerThatNames(project: Project, group: string): string | undefined {
  return sourcesOfKind(project, 'inventory')
    .filter(({ path }) => !isVendored(project, path))
    .flatMap(({ path }) => installersOfFile(project, path))
    .find(({ groups, impliedGroups }) => Object.hasOwn({ ...groups, ...impliedGroups }, group))?.name;
}

function fixedNameRefusal(project: Project, { name, source }: Mention): string | undefined {
  if (IMPLICIT_GROUPS.includes(name)) return `Ansible itself makes the group ${quote(name)}.`;
  if (isVendored(project, source.path)) return 'This file was installed from elsewhere, and is not changed.';
  const isRespelt = definitionsOf(project, 'groups', name).some(
    ({ source: { text }, at }) => !slice(text, at).includes(name) && validGroupName(slice(text, at)).includes(name),
  );
  if (isRespelt) return `"force_valid_group_names" makes ${quote(name)} of another spelling. Write that name first.`;
  const installer = installerThatNames(project, name);
  return installer && `${quote(name)} has a fixed meaning for ${installer}.`;
}

function newNameRefusal(project: Project, tree: readonly TreeEntry[], next: string): string | undefined {
  if (IMPLICIT_GROUPS.includes(next)) return `A group is named ${quote(next)} already.`;
  if (next === 'localhost') return `A host is named ${quote(next)} already.`;
  if (yamlString(next) !== next) return `YAML does not read ${quote(next)} as text. Choose another name.`;
  if (DICT_METHODS.includes(next)) return `Jinja takes "groups.${next}" for a method. Choose another name.`;
  const [taken] = groupVarsOf(project, tree, next);
  return taken && `${relative(project.root, taken)} exists already.`;
}

function unreadRefusal(project: Project, tree: readonly TreeEntry[]): string | undefined {
  const isUnread = ({ path, isDirectory }: TreeEntry): boolean =>
    isDirectory ? !project.list(path) : ANSIBLE_EXTENSIONS.includes(extname(path)) && !project.file(path);
  const unread = tree.find((entry) => !entry.isLink && !entry.isIgnoredByGit && isUnread(entry));
  return unread && `${relative(project.root, unread.path)} cannot be read, and may use this group.`;
}

function dynamicInventories(project: Project): Doubt[] {
  return project
    .all('blindSpots')
    .filter(({ hides }) => hides === 'everything')
    .flatMap(({ path }) => project.file(path) ?? [])
    .map((source) => ({ source, at: lineAt(source.text, 0), reason: REASONS.dynamic, isName: false }));
}

/** An editor refuses edits that overlap. A mark changes nothing, so it gives way, and shrinks to its start. */
function withoutOverlaps(places: readonly Place[], doubts: readonly Doubt[]): Doubt[] {
  const taken = groupBy([...places, ...doubts.filter(({ isName }) => isName)], ({ source }) => source);
  const distinct = uniqueBy(doubts, ({ source, at, isName }) => `${source.path} ${at.start} ${String(isName)}`);
  return distinct.map((doubt) => {
    if (doubt.isName) return doubt;
    const others = taken.get(doubt.source) ?? [];
    const isFree = !others.some(({ at }) => overlaps(at, doubt.at));
    const mark = isFree ? doubt : { ...doubt, at: span(doubt.at.start, doubt.at.start) };
    taken.set(doubt.source, [...others, mark]);
    return mark;
  });
}

/** A group's mentions in every file that the binder can read. */
export function mentionsBeyondIndex({ kind, name }: Mention, tree: Tree, project: Project): Mention[] {
  if (kind !== 'group') return [];
  return readingsOf(project, tree())
    .filter(({ source }) => source.text.includes(name) && holdsOnlyObjects(project.documents(source.path)))
    .flatMap((reading) => [...reading.passages()].map(bind).flatMap(mentionsIn))
    .filter((mention) => mention.kind === kind && mention.name === name);
}
