import { basename, join, relative } from 'pathe';
import { definitionsOf, quote, type Move, type Place, type TreeEntry } from '../../core';
import { hostUses, realPath } from '../../formats/inventory';
import { stringOf } from '../../syntax';
import { treeOf } from '../tree';
import { Refusal, refusalAt, type Subject } from './model';
import { ownFileTest, ownMentions } from './own-mesh';

/** The variables from which the installers take a node's ID. */
const ID_VARIABLES = ['receptor_host_identifier', 'routable_hostname', 'ansible_host', 'ansible_ssh_host'];
const VARS_EXTENSIONS = ['', '.yml', '.yaml', '.json'];

/** The values of the variables that give a host this ID or address. */
export function idVariablePlaces(subject: Subject, id: string): Place[] {
  const isOwnFile = ownFileTest(subject, id);
  return ID_VARIABLES.flatMap((name) => definitionsOf(subject.project, 'variables', name))
    .filter(({ source, value }) => stringOf(value) === id && isOwnFile(source.path))
    .map(({ source, at, value }) => ({ source, at: value?.node ?? at }));
}

/** What changes with the name of an inventory's host. It is nothing where no inventory has such a host. */
export function hostRename(subject: Subject, old: string, next: string): { places: Place[]; moves: Move[] } {
  const { project } = subject;
  const tree = treeOf(project)();
  const isOwnFile = ownFileTest(subject, old);
  const uses = hostUses(project, tree, old, next);
  const lines = uses.lines.filter(({ source }) => isOwnFile(source.path));
  if (lines.length === 0) return { places: [], moves: [] };
  const pattern = uses.patterns.find(({ source }) => isOwnFile(source.path));
  if (pattern) {
    throw refusalAt(
      project,
      pattern,
      `a pattern selects only one of ${quote(old)} and ${quote(next)}. Change it first.`,
    );
  }
  if (ownMentions(subject, 'group', old).some(({ defines }) => defines)) {
    throw new Refusal(`A group is named ${quote(old)} too, and a pattern may mean either. Rename the group first.`);
  }
  // A vars file mentions its host by its own name, and that mention has no text.
  const mentions = ownMentions(subject, 'host', old).filter(({ at }) => at.end > at.start);
  return { places: [...lines, ...mentions], moves: hostVarsMoves(subject, tree, old, next) };
}

/** The tree is searched, and not the index, since git often ignores the files that hold a host's secrets. */
function hostVarsMoves(subject: Subject, tree: readonly TreeEntry[], old: string, next: string): Move[] {
  const { project } = subject;
  const shown = (path: string): string => relative(project.root, path);
  const isOwnFile = ownFileTest(subject, old);
  const folders = tree.filter(({ name, isDirectory }) => isDirectory && name === 'host_vars');
  const moves: Move[] = [];
  for (const folder of new Set(folders.map(({ path }) => realPath(project, path)))) {
    const names = new Set(project.list(folder)?.map(({ name }) => name));
    const own = VARS_EXTENSIONS.filter((end) => names.has(old + end) && isOwnFile(join(folder, old + end)));
    const taken = VARS_EXTENSIONS.find((end) => names.has(next + end));
    if (taken !== undefined && isOwnFile(join(folder, next + taken))) {
      throw new Refusal(`${shown(join(folder, next + taken))} exists already.`);
    }
    moves.push(...own.map((end) => ({ from: join(folder, old + end), to: join(folder, next + end) })));
  }
  const movedNames = moves.map(({ from }) => basename(from));
  const link = tree.find(({ linksTo }) => linksTo?.split('/').some((step) => movedNames.includes(step)));
  if (link) throw new Refusal(`The link ${shown(link.path)} may lead to host_vars that would move. Remove it first.`);
  return moves;
}
