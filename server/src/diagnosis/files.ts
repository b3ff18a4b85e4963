import { basename, dirname } from 'pathe';
import {
  bestBy,
  groupBy,
  isWithin,
  type Exports,
  type GroupFacts,
  type Place,
  type Project,
  type Related,
} from '../core';
import { firstLabel, meshOf, type Mesh, type MeshNode } from '../mesh';
import type { GraphPlace, LiveSnapshot } from '../protocol';

export interface FileError extends Related {
  readonly rule: string;
}

/** What a diagnosis may ask of the workspace. */
export interface Files {
  readonly project: Project;
  /** Only what lies in these folders is meant. */
  readonly folders: readonly string[];
  readonly errorsIn: (path: string) => readonly FileError[];
  readonly locate: (place: Place) => GraphPlace;
}

export type PodSpec = Exports['podSpecs'];

/** The files' side of a live mesh. */
export interface Counterparts {
  readonly mesh: Mesh;
  /** The nodes of the one environment that fits the live mesh best. */
  readonly nodes: readonly MeshNode[];
  /** Several fit equally well, such as `staging/` and `production/` with the same names. Then none is taken. */
  readonly isAmbiguous: boolean;
  /** By ID. */
  nodesOf(hostname: string): readonly MeshNode[];
  /** A node whose file is named for an instance, but which has another ID. */
  misnamed(hostname: string): MeshNode | undefined;
  readonly groups: readonly GroupFacts[];
  podSpecOf(group: string): PodSpec | undefined;
}

/** Nodes that may be one mesh. A node is compared with one from each folder of homes, not with all. */
function environmentsOf(nodes: readonly MeshNode[], { mayJoin }: Mesh): MeshNode[][] {
  const environments: { nodes: MeshNode[]; samples: Map<string, MeshNode> }[] = [];
  for (const node of nodes) {
    const [own] = node.sources;
    const fitting = environments.filter(({ samples }) =>
      [...samples.values()].every(({ sources: [other] }) => mayJoin(own, other)),
    );
    if (fitting.length === 0) fitting.push({ nodes: [], samples: new Map() });
    for (const environment of fitting) {
      if (environment.nodes.push(node) === 1) environments.push(environment);
      environment.samples.set(`${own.kind} ${dirname(own.home)}`, node);
    }
  }
  return environments.map((environment) => environment.nodes);
}

export function counterpartsOf(
  { project, folders }: Pick<Files, 'project' | 'folders'>,
  { instances }: LiveSnapshot,
): Counterparts {
  const mesh = project.ask(meshOf);
  const isMeant = ({ source }: Pick<Place, 'source'>): boolean =>
    folders.some((folder) => isWithin(folder, source.path));
  const hostnames = new Set(instances.map(({ hostname }) => hostname));
  const fit = (nodes: readonly MeshNode[]): number => nodes.filter(({ id }) => id && hostnames.has(id)).length;
  const meant = mesh.nodes.filter(({ sources }) => sources.some(isMeant));
  const [best = [], tie] = bestBy(environmentsOf(meant, mesh), fit);
  const nodes = tie ? [] : best;
  const byId = groupBy(nodes, ({ id }) => id);
  const byPlace = groupBy(
    nodes.filter(({ id, sources }) => !hostnames.has(id ?? '') && sources[0].id.value !== undefined),
    ({ name, sources }) => firstLabel(sources[0].placeName ?? name).toLowerCase(),
  );
  const isNear = (place: Pick<Place, 'source'>): boolean =>
    isMeant(place) && !nodes.slice(0, 1).some(({ sources }) => mesh.rivals(sources[0].source.path, place.source.path));
  const groups = project.all('instanceGroups').filter(isNear);
  const specs = project.all('podSpecs');
  const sole = <T>(all: readonly T[] = []): T | undefined => (all.length === 1 ? all[0] : undefined);
  return {
    mesh,
    nodes,
    isAmbiguous: tie !== undefined,
    nodesOf: (hostname) => byId.get(hostname) ?? [],
    misnamed: (hostname) => (byId.has(hostname) ? undefined : sole(byPlace.get(firstLabel(hostname).toLowerCase()))),
    groups,
    podSpecOf(name) {
      const holders = new Set(groups.flatMap((group) => (group.name === name ? (group.podSpec ?? []) : [])));
      const isNamed = ({ source }: PodSpec): boolean =>
        !source.embedding && basename(source.path).replace(/(?:\.(?:ya?ml|json|j2))+$/, '') === name;
      return sole(
        holders.size > 0
          ? specs.filter(({ source }) => holders.has(source.embedding?.node ?? source.path))
          : specs.filter((spec) => isNear(spec) && isNamed(spec)),
      );
    },
  };
}
