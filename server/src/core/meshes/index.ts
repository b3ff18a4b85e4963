import { foldersAbove, sharedLength } from '../folders';
import { gather, groupBy, sameItems } from '../lists';
import type { NodeFacts } from '../node-facts';
import { defineQuery, type Project, type Query } from '../project';
import { attach } from './attach';
import { sidesByFolder, sidesByScope, type Side } from './divide';
import { inDifferentEnvironments } from './environments';

/** The node facts of one mesh. A node that serves several meshes is a member of each. */
export type MeshMembers = Side;

/**
 * Which meshes a project holds. The `meshes` setting decides for the files that it lists. For the others the evidence
 * does: first folders that repeat node IDs, then scopes such as an installer's inventory or an overlay.
 */
export const meshMembers: Query<readonly MeshMembers[]> = defineQuery({
  compute(project) {
    const { root } = project;
    const all = project.all('nodes');
    const listings = all.map((node) => ({ node, names: project.settings(node.source.path).meshes }));
    const listed = gather(listings, ({ node, names }) => names.map((name) => ({ node, name })));
    const unlisted = listings.filter(({ names }) => names.length === 0).map(({ node }) => node);
    const bySetting = [...groupBy(listed, ({ name }) => name)].map(([name, own]) => ({
      name,
      nodes: own.map(({ node }) => node),
      folders: [],
    }));
    const byEvidence = unlisted.length > 0 ? divide({ name: '', nodes: unlisted, folders: [] }, root) : [];
    return withDistinctNames([...bySetting, ...byEvidence], root);
  },
});

function divide(whole: Side, root: string): MeshMembers[] {
  const byFolder = sidesByFolder(whole.nodes, root);
  const sides = byFolder.length > 0 ? byFolder : sidesByScope(whole.nodes, root);
  if (sides.length === 0) return [whole];

  const onSides = new Set(sides.flatMap(({ nodes }) => nodes));
  const others = whole.nodes.filter((node) => !onSides.has(node));
  const attachments = attach(others, sides);
  const meshes = sides.flatMap((side) => {
    const shared = attachments.filter((attachment) => attachment.sides.has(side)).flatMap(({ nodes }) => nodes);
    const name = whole.name === '' || side.name.startsWith(`${whole.name}/`) ? side.name : `${whole.name}/${side.name}`;
    return divide({ name, nodes: [...side.nodes, ...shared], folders: [...whole.folders, ...side.folders] }, root);
  });
  const alone = attachments.filter((attachment) => attachment.sides.size === 0).flatMap(({ nodes }) => nodes);
  return alone.length > 0 ? [...meshes, { ...whole, nodes: alone }] : meshes;
}

/** A mesh that nothing has named is called after the folder that holds its nodes. */
function withDistinctNames(meshes: readonly MeshMembers[], root: string): MeshMembers[] {
  const named = meshes.map((mesh) => ({ ...mesh, name: mesh.name || commonFolderOf(mesh.nodes, root) }));
  return [...groupBy(named, ({ name }) => name).values()].flatMap((namesakes) =>
    namesakes.map((mesh, index) => (index === 0 ? mesh : { ...mesh, name: `${mesh.name} (${index + 1})` })),
  );
}

function commonFolderOf(nodes: readonly NodeFacts[], root: string): string {
  const first = nodes[0]?.source.path ?? root;
  const length = nodes.reduce((least, { source }) => Math.min(least, sharedLength(first, source.path)), Infinity);
  return first.slice(root.length, length).replace(/^\/|\/$/g, '') || '.';
}

/** The names of the meshes that have a node in each file, or that own each folder. */
const meshesByPath: Query<ReadonlyMap<string, ReadonlySet<string>>> = defineQuery({
  compute(project) {
    const index = new Map<string, Set<string>>();
    for (const { name, nodes, folders } of project.ask(meshMembers)) {
      const paths = [...folders, ...nodes.map(({ source }) => source.path)];
      for (const path of paths) index.set(path, (index.get(path) ?? new Set<string>()).add(name));
    }
    return index;
  },
});

/** The meshes that a file is in. Empty if nothing ties it to any, and then it may serve each. */
export const meshesOfFile: Query<readonly string[]> = defineQuery({
  compute(project, path) {
    const listed = project.settings(path).meshes;
    if (listed.length > 0) return listed;
    const index = project.ask(meshesByPath);
    const nearest = [path, ...foldersAbove(path, project.root)].find((each) => index.has(each));
    return [...(index.get(nearest ?? path) ?? [])];
  },
  same: sameItems,
});

/** Whether what one file says may bear on another. */
export function mayShareMesh(project: Project, a: string, b: string): boolean {
  if (areKeptApart(project, a, b)) return false;
  const first = project.ask(meshesOfFile, a);
  const second = project.ask(meshesOfFile, b);
  return first.length === 0 || second.length === 0 || first.some((name) => second.includes(name));
}

/** The part of that answer that needs no node facts. It is for a source that joins files to make its nodes. */
export function areKeptApart(project: Project, a: string, b: string): boolean {
  const first = project.settings(a).meshes;
  const second = project.settings(b).meshes;
  if (first.length === 0 && second.length === 0) return inDifferentEnvironments(a, b);
  return !first.some((name) => second.includes(name));
}
