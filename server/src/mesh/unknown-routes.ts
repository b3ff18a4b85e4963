import { defineQuery, groupBy, inFile, quote, type Gap, type Place, type Query } from '../core';
import { reachabilityOf } from '../topology';
import { meshesOf } from './build';
import type { Mesh } from './model';
import { networkOf } from './reach';

function gapsOf(mesh: Mesh): (Gap & Place)[] {
  const named = mesh.outside.filter(({ peer }) => peer.host.value && !peer.obstacle);
  if (named.length === 0) return [];
  const reachable = reachabilityOf(networkOf(mesh));
  return named
    .filter(({ from }) => reachable.get(from) === undefined)
    .map(({ peer: { host } }) => ({
      ...inFile(host),
      cause: 'peer',
      reason: `No file of this mesh describes ${quote(host.value ?? '')}, so the way to this node is not checked.`,
    }));
}

/** By file: the peers that lead outside the files, of nodes that have no other known way to a control node. */
export const unknownRoutes: Query<ReadonlyMap<string, readonly (Gap & Place)[]>> = defineQuery({
  compute: (project) => groupBy(project.ask(meshesOf).flatMap(gapsOf), ({ source }) => source.path),
});
