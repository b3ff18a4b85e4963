import { basename } from 'pathe';
import {
  bestBy,
  gather,
  groupBy,
  obstacleOf,
  obstacleTo,
  sharedLength,
  worstOf,
  type NodeFacts,
  type Project,
} from '../core';
import { type NamedFiles } from './certificates/locate';
import type { MeshNode } from './model';
import { certificateWithoutId } from './rules/certificates';
import { fileFaultsOf } from './rules/key-files';

type Sources = [NodeFacts, ...NodeFacts[]];

/** One node for the sources of different kinds that give one ID. Where that is not clear-cut, they stay apart. */
export function nodesOf(members: readonly NodeFacts[], files: NamedFiles, project: Project): MeshNode[] {
  const byId = groupBy(members, (facts) => facts.id.value || facts);
  return gather(byId.values(), mergeNamesakes).map((sources) => nodeOf(sources, files, project));
}

function mergeNamesakes(namesakes: readonly NodeFacts[]): Sources[] {
  const [only] = namesakes;
  if (only && namesakes.length === 1) return [[only]];
  const merged: Sources[] = [];
  for (const facts of namesakes.toSorted((a, b) => a.kind.distance - b.kind.distance)) {
    const open = merged.filter((sources) => sources.every(({ kind }) => kind !== facts.kind));
    const [nearest, tie] = bestBy(open, ([first]) => sharedLength(first.source.path, facts.source.path));
    if (nearest && !tie) nearest.push(facts);
    else merged.push([facts]);
  }
  return merged;
}

function nodeOf(sources: Sources, { findFile, locate }: NamedFiles, project: Project): MeshNode {
  const [{ id, placeName, source }] = sources;
  const typed = sources.find(({ declared, type }) => declared && type) ?? sources.find(({ type }) => type);
  const hostName = sources.find((facts) => facts.hostName)?.hostName;
  const obstacles = gather(sources, (facts) => {
    const found = certificateWithoutId(facts, locate);
    return [facts.obstacle, found && obstacleOf(found, project)];
  });
  const fileFaults = gather(sources, (facts) => fileFaultsOf(facts, findFile));
  return {
    isImplied: sources[0].kind.isImplied === true,
    fileFaults,
    id: id.value ?? undefined,
    name: hostName ?? id.value ?? placeName ?? basename(source.path),
    type: typed?.type,
    obstacle: worstOf([...obstacles, obstacleTo(undefined, ['stops-node'], fileFaults, project)]),
    sources,
  };
}
