import { basename } from 'pathe';
import {
  bestBy,
  firstLabel,
  groupBy,
  isWithin,
  type Concern,
  type Effect,
  type Exports,
  type GroupFacts,
  type Place,
  type Project,
  type Related,
} from '../core';
import { groupsOfMesh, isInMesh, meshesOf, type Link, type Mesh, type MeshNode } from '../mesh';
import type { GraphPlace, LiveSnapshot } from '../protocol';

export interface FileError extends Related {
  readonly effect: Effect | undefined;
  readonly concern: Concern | undefined;
}

/** What a diagnosis may ask of the workspace. */
export interface Files {
  readonly project: Project;
  /** Only what lies in these folders is meant. */
  readonly folders: readonly string[];
  /** The mesh that the user has chosen among those of the folders. */
  readonly mesh?: string | undefined;
  readonly errorsIn: (path: string) => readonly FileError[];
  readonly locate: (place: Place) => GraphPlace;
}

export type PodSpec = Exports['podSpecs'];

/** The files' side of a live mesh. It is at most one mesh. */
export interface Counterparts {
  readonly mesh: Mesh | undefined;
  readonly nodes: readonly MeshNode[];
  readonly links: readonly Link[];
  /** The meshes that it could be, where the user has chosen none and none fits best. Then no file is taken. */
  readonly candidates: readonly string[];
  /** By ID. */
  nodesOf(hostname: string): readonly MeshNode[];
  /** A node whose file is named for an instance, but which has another ID. */
  misnamed(hostname: string): MeshNode | undefined;
  readonly groups: readonly GroupFacts[];
  podSpecOf(group: string): PodSpec | undefined;
}

type Scope = Pick<Files, 'project' | 'folders' | 'mesh'>;

const liesIn = (folders: readonly string[], { source }: Pick<Place, 'source'>): boolean =>
  folders.some((folder) => isWithin(folder, source.path));

/** The nodes of a mesh that have a source in some folders. */
export const nodesWithin = (folders: readonly string[], { nodes }: Mesh): MeshNode[] =>
  nodes.filter(({ sources, isImplied }) => !isImplied && sources.some((facts) => liesIn(folders, facts)));

/** How many of some nodes a live AWX has too. */
export function countShared(nodes: readonly MeshNode[], { instances }: LiveSnapshot): number {
  const hostnames = new Set(instances.map(({ hostname }) => hostname));
  return nodes.filter(({ id }) => id !== undefined && hostnames.has(id)).length;
}

function meshesThatFit({ project, folders, mesh: chosen }: Scope, snapshot: LiveSnapshot): Mesh[] {
  const meshes = project.ask(meshesOf).filter((mesh) => nodesWithin(folders, mesh).length > 0);
  if (chosen !== undefined) return meshes.filter(({ name }) => name === chosen);
  return bestBy(meshes, (mesh) => countShared(nodesWithin(folders, mesh), snapshot));
}

const soleOf = <T>(all: readonly T[] = []): T | undefined => (all.length === 1 ? all[0] : undefined);

export function counterpartsOf(scope: Scope, snapshot: LiveSnapshot): Counterparts {
  const { project } = scope;
  const fitting = meshesThatFit(scope, snapshot);
  const mesh = soleOf(fitting);
  const isUndecided = fitting.length > 1 || (scope.mesh !== undefined && !mesh);
  const folders = isUndecided ? [] : scope.folders;
  const nodes = mesh ? nodesWithin(folders, mesh) : [];

  const hostnames = new Set(snapshot.instances.map(({ hostname }) => hostname));
  const byId = groupBy(nodes, ({ id }) => id);
  const unknownToAwx = nodes.filter(({ id, sources }) => !hostnames.has(id ?? '') && sources[0].id.value !== undefined);
  const byPlace = groupBy(unknownToAwx, ({ name, sources }) => firstLabel(sources[0].placeName ?? name).toLowerCase());

  const allGroups = mesh ? groupsOfMesh(project, mesh) : project.all('instanceGroups');
  const groups = allGroups.filter((group) => liesIn(folders, group));
  const isMeant = (spec: PodSpec): boolean =>
    liesIn(folders, spec) && (!mesh || isInMesh(project, spec.source.path, mesh));
  return {
    mesh,
    nodes,
    links: mesh?.links ?? [],
    candidates: fitting.length > 1 ? fitting.map(({ name }) => name) : [],
    nodesOf: (hostname) => byId.get(hostname) ?? [],
    misnamed: (hostname) => (byId.has(hostname) ? undefined : soleOf(byPlace.get(firstLabel(hostname).toLowerCase()))),
    groups,
    podSpecOf(name) {
      const specs = project.all('podSpecs');
      const holders = new Set(groups.flatMap((group) => (group.name === name ? (group.podSpec ?? []) : [])));
      if (holders.size > 0)
        return soleOf(specs.filter(({ source }) => holders.has(source.embedding?.node ?? source.path)));
      return soleOf(specs.filter((spec) => isNamedAfter(name, spec) && isMeant(spec)));
    },
  };
}

const isNamedAfter = (group: string, { source }: PodSpec): boolean =>
  !source.embedding && basename(source.path).replace(/(?:\.(?:ya?ml|json|j2))+$/, '') === group;
