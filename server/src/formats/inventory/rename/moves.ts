import { basename, dirname, join, relative } from 'pathe';
import {
  defineQuery,
  isVendored,
  isWithin,
  pathFrom,
  type Move,
  type Project,
  type Query,
  type TreeEntry,
} from '../../../core';
import { LIMITS } from '../../../syntax';
import { YAML_EXTENSIONS } from '../file-types';
import { varsSettingsIn } from '../inventories';
import { withDot } from '../vars-lookup';

/** A path with the project's links followed. */
export function realPath(project: Project, path: string, depth = 0): string {
  if (path === project.root || !isWithin(project.root, path) || depth > LIMITS.linkDepth) return path;
  const folder = realPath(project, dirname(path), depth);
  const name = basename(path);
  const target = project.ask(linksIn, folder).get(name);
  return target === undefined ? join(folder, name) : realPath(project, pathFrom(folder, target), depth + 1);
}

const linksIn: Query<ReadonlyMap<string, string | undefined>> = defineQuery({
  compute(project, folder) {
    const links = (project.list(folder) ?? []).filter(({ isLink }) => isLink);
    return new Map(links.map(({ name, linksTo }) => [name, linksTo]));
  },
});

function groupVarsFolders(project: Project, tree: readonly TreeEntry[]): string[] {
  const named = tree.filter(({ name, isDirectory }) => isDirectory && name === 'group_vars');
  const folders = named.map(({ path }) => realPath(project, path));
  return [...new Set(folders)].filter((folder) => !isVendored(project, join(folder, 'all')));
}

/** The files and folders that hold a group's variables. */
export function groupVarsOf(project: Project, tree: readonly TreeEntry[], group: string): string[] {
  return groupVarsFolders(project, tree).flatMap((folder) => {
    const { varsExtensions } = varsSettingsIn(project, dirname(folder));
    const names = [...YAML_EXTENSIONS, ...varsExtensions].map((extension) => group + withDot(extension));
    return (project.list(folder) ?? [])
      .filter(({ name }) => names.includes(name))
      .map(({ name }) => join(folder, name));
  });
}

export function movesOf(project: Project, tree: readonly TreeEntry[], name: string, next: string): Move[] {
  return groupVarsOf(project, tree, name).map((from) => {
    const extension = basename(from).slice(name.length);
    return { from, to: join(dirname(from), next + extension) };
  });
}

/** The move that takes away a file or folder which a written path goes through, if there is one. */
export function moveOnPath(
  project: Project,
  folder: string,
  written: string,
  moves: readonly Move[],
): Move | undefined {
  const steps = written.split('/');
  return moves.find(({ from }) =>
    steps.some((step, index) => {
      const parent = realPath(project, pathFrom(folder, `${steps.slice(0, index).join('/') || '.'}/`));
      return step === basename(from) && parent === dirname(from);
    }),
  );
}

/** An editor can move a link, but cannot change where it leads. */
export function linkRefusal(project: Project, tree: readonly TreeEntry[], moves: readonly Move[]): string | undefined {
  for (const { path, linksTo } of tree) {
    const move = linksTo === undefined ? undefined : moveOnPath(project, dirname(path), linksTo, moves);
    if (!move) continue;
    const shown = (each: string): string => relative(project.root, each);
    return `The link ${shown(path)} leads through ${shown(move.from)}, which would move, and an editor cannot change a link. Remove the link, rename the group, and link to ${shown(move.to)}.`;
  }
  return undefined;
}
