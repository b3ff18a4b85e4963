import { basename } from 'pathe';
import { bestBy, groupBy, obstacleOf, sharedLength, worstOf, type NodeFacts, type Project } from '../core';
import type { Locator } from './certificates/locate';
import type { MeshNode } from './model';
import { certificateWithoutId } from './rules/certificates';

type Sources = [NodeFacts, ...NodeFacts[]];

/** One node for the sources of different kinds that give one ID. Where that is not clear-cut, they stay apart. */
export function nodesOf(members: readonly NodeFacts[], locate: Locator, project: Project): MeshNode[] {
  const byId = groupBy(members, (facts) => facts.id.value || facts);
  return [...byId.values()].flatMap(mergeNamesakes).map((sources) => nodeOf(sources, locate, project));
}

function mergeNamesakes(namesakes: readonly NodeFacts[]): Sources[] {
  const merged: Sources[] = [];
  for (const facts of namesakes.toSorted((a, b) => a.kind.distance - b.kind.distance)) {
    const open = merged.filter((sources) => sources.every(({ kind }) => kind !== facts.kind));
    const [nearest, tie] = bestBy(open, ([first]) => sharedLength(first.source.path, facts.source.path));
    if (nearest && !tie) nearest.push(facts);
    else merged.push([facts]);
  }
  return merged;
}

function nodeOf(sources: Sources, locate: Locator, project: Project): MeshNode {
  const [{ id, placeName, source }] = sources;
  const typed = sources.find(({ declared, type }) => declared && type) ?? sources.find(({ type }) => type);
  const hostName = sources.find((facts) => facts.hostName)?.hostName;
  const obstacles = sources.flatMap((facts) => {
    const found = certificateWithoutId(facts, locate);
    return [facts.obstacle, found && obstacleOf(found, project)];
  });
  return {
    id: id.value ?? undefined,
    name: hostName ?? id.value ?? placeName ?? basename(source.path),
    type: typed?.type,
    obstacle: worstOf(obstacles),
    sources,
  };
}
