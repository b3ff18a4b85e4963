import {
  defineQuery,
  groupBy,
  meshesOfFile,
  meshMembers,
  type MeshMembers,
  type PeerFacts,
  type Project,
  type Query,
} from '../core';
import { componentsOf, neighboursOf } from '../topology';
import { namedFilesOf, type NamedFiles } from './certificates/locate';
import { dialOf, judge } from './links';
import { createMatcher } from './match';
import type { Dial, Mesh, OutsidePeer, UsersOf } from './model';
import { nodesOf } from './nodes';
import { awxFactsFor } from './awx';
import { forwardOf, peerBehind } from './forwards';

/** The graph of each mesh that the project holds. */
export const meshesOf: Query<readonly Mesh[]> = defineQuery({
  compute(project) {
    const all = project.ask(meshMembers);
    const files = namedFilesOf(project, project.all('nodes'));
    const meshesNaming = indexOfIds(all);
    return all.map((members) => buildMesh(members, project, files, meshesNaming));
  },
});

/** The meshes that a file is in, or may serve. */
export function meshesWith(project: Project, path: string): Mesh[] {
  const own = project.ask(meshesOfFile, path);
  return project.ask(meshesOf).filter(({ name }) => own.length === 0 || own.includes(name));
}

/** Tells which meshes have a node with the ID that a peer dials. */
function indexOfIds(all: readonly MeshMembers[]): (peer: PeerFacts) => string[] {
  if (all.length < 2) return () => [];
  const entries = all.flatMap(({ name, nodes }) => nodes.map(({ id }) => ({ name, id: id.value?.toLowerCase() })));
  const byId = groupBy(
    entries.filter(({ id }) => id !== undefined),
    ({ id }) => id,
  );
  return ({ host }) => [...new Set(byId.get(host.value?.toLowerCase())?.map(({ name }) => name))];
}

function buildMesh(
  members: MeshMembers,
  project: Project,
  files: NamedFiles,
  meshesNaming: (peer: PeerFacts) => string[],
): Mesh {
  const { name } = members;
  const { locate } = files;
  const awx = awxFactsFor(members.nodes, project.root);
  const nodes = nodesOf(awx ? [...members.nodes, awx] : members.nodes, files, project);
  const matcher = createMatcher(nodes, locate, project);
  const dials: Dial[] = [];
  const outside: OutsidePeer[] = [];
  for (const from of nodes) {
    for (const dialler of from.sources) {
      for (const peer of dialler.peers.items) {
        const forward = forwardOf(peer, project);
        const to = matcher.find(from, dialler, forward ? peerBehind(forward, peer) : peer);
        const elsewhere = to ? [] : meshesNaming(peer).filter((other) => other !== name);
        // A name that another mesh has is no slip.
        const match = to ? { to } : !forward && elsewhere.length === 0 && matcher.findSlip(from, peer);
        if (match) dials.push(dialOf(from, dialler, peer, match, forward));
        else outside.push({ from, dialler, peer, elsewhere });
      }
    }
  }
  const dialsByListener = groupBy(dials, ({ listener }) => listener);
  const usersOf: UsersOf = (listener) => dialsByListener.get(listener) ?? [];
  const leadOutside = new Set(outside.map(({ dialler }) => dialler));
  const links = dials.map((dial) => judge(dial, { project, locate, usersOf, leadOutside }));
  return { name, nodes, links, outside, groups: componentsOf(neighboursOf(nodes, links)), ...files };
}
