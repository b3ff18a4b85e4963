import { basename } from 'pathe';
import { bestBy, groupBy, type NodeFacts, type Project } from '../../core';
import { meshesOf } from '../build';
import { dialledLinks, idOrName, type Link, type Mesh, type MeshNode } from '../model';
import { linkProblem } from '../problems';
import { type FileFinder } from '../certificates/locate';

export interface LinkChange {
  readonly from: string;
  readonly to: string;
  readonly problem?: string | undefined;
}

/** A project before or after a change, with each node under an ID that means the same on the other side. */
export interface Version {
  readonly root: string;
  readonly meshes: readonly Mesh[];
  readonly nodes: ReadonlyMap<string, MeshNode>;
  /** One for each pair of nodes. AWX's own are among them, though it is not among the nodes. */
  readonly links: ReadonlyMap<string, LinkChange & Pick<Link, 'state'>>;
  readonly labels: ReadonlyMap<string, string>;
  readonly idOf: (node: MeshNode) => string;
  /** From the project's root. */
  readonly fileOf: (node: MeshNode) => string;
  /** The text of each key and certificate that a source names, as far as the project has them. */
  readonly keyFilesOf: (facts: NodeFacts) => ReadonlyMap<string, string>;
}

const nodesIn = (project: Project): MeshNode[] => project.ask(meshesOf).flatMap(({ nodes }) => nodes);

const fileIn = ({ root }: Project, { sources }: MeshNode): string => sources[0].source.path.slice(root.length + 1);

export function versionsOf(baseProject: Project, headProject: Project): { base: Version; head: Version } {
  const repeated = new Set([...repeatedIds(baseProject), ...repeatedIds(headProject)]);
  const base = versionOf(baseProject, repeated, new Map());
  // A file that no longer shows its ID still describes the node that it described before.
  const byFile = groupBy(base.nodes, ([, node]) => base.fileOf(node));
  const soleIds = [...byFile].flatMap(([file, [first, second]]) =>
    first && !second ? [[file, first[0]] as const] : [],
  );
  return { base, head: versionOf(headProject, repeated, new Map(soleIds)) };
}

/** A node that serves several meshes is one node, so only an ID in several files repeats. */
function repeatedIds(project: Project): string[] {
  const byId = [...groupBy(nodesIn(project), idOrName)];
  return byId.filter(([, nodes]) => new Set(nodes.map((node) => fileIn(project, node))).size > 1).map(([id]) => id);
}

function versionOf(project: Project, repeated: ReadonlySet<string>, formerIds: ReadonlyMap<string, string>): Version {
  const meshes = project.ask(meshesOf);
  const fileOf = (node: MeshNode): string => fileIn(project, node);
  const idOf = (node: MeshNode): string => {
    const former = node.sources[0].id.value === undefined ? formerIds.get(fileOf(node)) : undefined;
    const id = idOrName(node);
    return former ?? (repeated.has(id) ? `${id} (${fileOf(node)})` : id);
  };
  return {
    root: project.root,
    meshes,
    nodes: new Map(
      nodesIn(project)
        .filter(({ isImplied }) => !isImplied)
        .map((node) => [idOf(node), node]),
    ),
    links: linksOf(project, idOf),
    labels: labelsOf(meshes, idOf),
    idOf,
    fileOf,
    keyFilesOf: (facts) => keyFilesOf(facts, meshes[0]?.findFile),
  };
}

function keyFilesOf(facts: NodeFacts, findFile: FileFinder | undefined): Map<string, string> {
  const named = [
    ...facts.tls.flatMap(({ certificate, authorities }) => [certificate, authorities]),
    facts.work?.publicKey,
  ];
  const files = named.flatMap((fact) => findFile?.(facts, fact) ?? []);
  return new Map(files.map(({ path, text }) => [basename(path), text.replaceAll('\r', '').trim()]));
}

const FROM_WORST_TO_BEST: readonly Link['state'][] = ['broken', 'uncertain', 'working'];

function linksOf(project: Project, idOf: Version['idOf']): Version['links'] {
  const all = project.ask(meshesOf).flatMap(dialledLinks);
  const byPair = groupBy(all, ({ from, to }) => `${idOf(from)}\n${idOf(to)}`);
  const links = new Map<string, LinkChange & Pick<Link, 'state'>>();
  for (const [key, parallel] of byPair) {
    // Of several between one pair, one that works is enough.
    const [best] = bestBy(parallel, ({ state }) => FROM_WORST_TO_BEST.indexOf(state));
    if (!best) continue;
    const problem = linkProblem(project.root, best);
    links.set(key, { from: idOf(best.from), to: idOf(best.to), state: best.state, problem });
  }
  return links;
}

function labelsOf(meshes: readonly Mesh[], idOf: Version['idOf']): Map<string, string> {
  const members = meshes.flatMap((mesh) => mesh.nodes.map((node) => ({ mesh, node })));
  const labels = new Map<string, string>();
  for (const [id, own] of groupBy(members, ({ node }) => idOf(node))) {
    const node = own[0]?.node;
    if (!node) continue;
    const meshNames = [...new Set(own.map(({ mesh }) => mesh.name))].join(', ');
    if (meshes.length > 1) labels.set(id, `${node.name} (${meshNames})`);
    else if (id === node.id && node.name !== id) labels.set(id, node.name);
  }
  return labels;
}
