import { groupBy, lineReference, quote, type Project } from '../../core';
import { idOrName, meshesOf, type Link, type Mesh, type MeshNode } from '../../mesh';
import type { Diagnostic, Workspace } from '../../workspace';
import { Refusal } from './model';

/** A link by the names of its ends, which can be compared between two versions of the files. */
export interface NamedLink {
  readonly from: string;
  readonly to: string;
  /** The kind of source that states it. */
  readonly statedBy: string;
}

export const named = ({ from, to, dialler }: Link): NamedLink => ({
  from: idOrName(from),
  to: idOrName(to),
  statedBy: dialler.kind.name,
});

export const linksOf = (project: Project): NamedLink[] =>
  project.ask(meshesOf).flatMap(({ links }) => links.map(named));

/** The items of `all` that are left when each of `known` has taken away one with its key. */
function beyond<T>(all: readonly T[], known: readonly T[], keyOf: (item: T) => string): T[] {
  const unmatched = groupBy(known, keyOf);
  return all.filter((item) => unmatched.get(keyOf(item))?.pop() === undefined);
}

export const linksBeyond = (all: readonly NamedLink[], known: readonly NamedLink[]): NamedLink[] =>
  beyond(all, known, ({ from, to, statedBy }) => `${from} ${to} ${statedBy}`);

/** Refuses if a link of any mesh is gone. A peer that has lost its node gets no finding, so only this shows it. */
export function refuseLostLinks(expected: readonly NamedLink[], project: Project): void {
  const [lost] = linksBeyond(expected, linksOf(project));
  if (!lost) return;
  throw new Refusal(`After this change ${quote(lost.from)} would no longer dial ${quote(lost.to)}. Make it by hand.`);
}

/** The errors and warnings of a whole project. */
export function problemsOf(workspace: Workspace): Diagnostic[] {
  return workspace
    .recognised()
    .flatMap((path) => workspace.diagnostics(path))
    .filter(({ severity }) => severity === 'error' || severity === 'warning');
}

/** Problems are counted by rule, since a refactoring changes their places, their files' names and their messages. */
export function refuseNewProblems(root: string, before: readonly Diagnostic[], after: readonly Diagnostic[]): void {
  const kindOf = ({ rule, severity }: Diagnostic): string => `${rule} ${severity}`;
  const sameKey = (problem: Diagnostic): string => `${kindOf(problem)} ${problem.source.path} ${problem.message}`;
  const [problem] = beyond(beyond(after, before, sameKey), beyond(before, after, sameKey), kindOf);
  if (!problem) return;
  const where = lineReference(root, problem);
  throw new Refusal(`This change would cause a new ${problem.severity}, at ${where}: ${problem.message}`);
}

/** The same mesh in a later version of the files. */
export function meshAfter(project: Project, { name }: Mesh): Mesh {
  const mesh = project.ask(meshesOf).find((each) => each.name === name);
  if (mesh) return mesh;
  throw new Refusal('This change would alter which files form one mesh. List them under "meshes" in .meshwright.yml.');
}

export function nodeNamed(mesh: Mesh, name: string): MeshNode {
  const node = mesh.nodes.find((each) => idOrName(each) === name);
  if (node) return node;
  throw new Refusal(`After this change the files would no longer describe ${quote(name)}. Make it by hand.`);
}
