import { uniqueBy } from '../core';
import { counterpartsOf, nodesWithin, withLive, type Files } from '../diagnosis';
import { describeMeshes, meshesOf, meshesWith, type Mesh, type Selection } from '../mesh';
import type { Graph, GraphGap, LiveSnapshot } from '../protocol';
import type { Workspace } from '../workspace';
import { meshGapsBelow } from './coverage';

export interface WorkspaceFiles extends Files {
  readonly project: Workspace;
}

/** The nodes of a mesh that lie in some folders, and all that are linked to them. */
function selectionOf(mesh: Mesh, folders: readonly string[]): Selection {
  const within = new Set(nodesWithin(folders, mesh));
  return { mesh, nodes: mesh.groups.filter((group) => group.some((node) => within.has(node))).flat() };
}

function gapsOf({ project, folders, locate }: WorkspaceFiles): GraphGap[] {
  const gaps = folders.flatMap((folder) => meshGapsBelow(project, folder));
  // The first gap of a file is enough to send the reader there.
  return uniqueBy(gaps, ({ source }) => source.path).map((gap) => ({ ...locate(gap), reason: gap.reason }));
}

function describe(files: WorkspaceFiles, meshes: readonly Mesh[]): Graph {
  const selections = meshes.map((mesh) => selectionOf(mesh, files.folders)).filter(({ nodes }) => nodes.length > 0);
  return describeMeshes(files.project, selections, files.locate, gapsOf(files));
}

/** The meshes that have a node in the folders. With `file`, only those that this file is in. */
export function graphOf(files: WorkspaceFiles, file?: string): Graph {
  const { project } = files;
  return describe(files, file === undefined ? project.ask(meshesOf) : meshesWith(project, file));
}

/** The one mesh that is a live AWX's, with AWX's word laid over it. With none, it is AWX's word alone. */
export function graphWithLive(files: WorkspaceFiles, snapshot: LiveSnapshot): Graph {
  const { mesh } = counterpartsOf(files, snapshot);
  return withLive(describe(files, mesh ? [mesh] : []), snapshot);
}
