import { inFile, type NodeFacts, type Place, type Project } from '../core';
import { meshesWith, type Mesh, type MeshNode } from '../mesh';
import { feedsMesh, linksFrom, linksTo, nodesIn } from './mesh-places';

/** The line above a node's ID that counts its links. */
export interface Lens extends Place {
  readonly title: string;
  /** The other end of each link. */
  readonly ends: readonly Place[];
}

export function lenses(project: Project, path: string): Lens[] {
  if (!feedsMesh(project, path)) return [];
  const meshes = meshesWith(project, path);
  return meshes.flatMap((mesh) => {
    const prefix = meshes.length > 1 ? `${mesh.name}: ` : '';
    return nodesIn(mesh, path).map(({ node, facts }) => lensOf(mesh, node, facts, prefix));
  });
}

function lensOf(mesh: Mesh, node: MeshNode, facts: NodeFacts, prefix: string): Lens {
  const inward = linksTo(mesh, node);
  const outward = linksFrom(mesh, node);
  const parts = [dialledByText(mesh, node), dialsText(mesh, node)];
  const broken = [...inward, ...outward].filter(({ state }) => state === 'broken').length;
  if (broken > 0) parts.push(`${broken} broken`);

  const ends = [
    ...inward.map(({ peer }) => peer.host),
    ...outward.map(({ listener, target }) => listener ?? target.id),
  ];
  return { ...inFile(facts.id), title: prefix + parts.join(', '), ends: ends.map(inFile) };
}

function dialledByText(mesh: Mesh, node: MeshNode): string {
  const fromFiles = linksTo(mesh, node).filter(({ from }) => !from.isImplied);
  const diallers = new Set(fromFiles.map(({ from }) => from)).size;
  const isDialledByAwx = node.sources.some(({ dialledByControl }) => dialledByControl);
  if (!isDialledByAwx) return `dialled by ${diallers}`;
  return diallers > 0 ? `dialled by AWX and ${diallers}` : 'dialled by AWX';
}

function dialsText(mesh: Mesh, node: MeshNode): string {
  const inMesh = new Set(linksFrom(mesh, node).map(({ to }) => to));
  const outside = new Set(mesh.outside.filter(({ from }) => from === node).map(({ peer }) => peer.host.value));
  return `dials ${inMesh.size + outside.size}`;
}
