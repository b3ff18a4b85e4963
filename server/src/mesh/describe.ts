import {
  groupBy,
  mayShareMesh,
  meshesOfFile,
  uniqueBy,
  withoutCredentials,
  type GroupFacts,
  type Place,
  type Project,
} from '../core';
import type { Graph, GraphLink, GraphNode, GraphPeer, GraphPlace } from '../protocol';
import { withReach } from '../topology';
import { meshesOf } from './build';
import {
  dialledLinks,
  idOrName,
  isInCluster,
  namesOfNode,
  starts,
  type Link,
  type Mesh,
  type MeshNode,
  type OutsidePeer,
} from './model';
import { endProblem, linkProblem, nodeProblem } from './problems';
import { networkOf } from './reach';
import { blockersIn } from './firewalls';

/** The part of a mesh that is to be described. */
export interface Selection {
  readonly mesh: Mesh;
  readonly nodes: readonly MeshNode[];
}

interface Describing {
  readonly project: Project;
  readonly locate: (place: Place) => GraphPlace;
  readonly keyOf: (node: MeshNode) => string;
}

/** Some meshes as one plain graph. No link runs between two of them. */
export function describeMeshes(
  project: Project,
  selections: readonly Selection[],
  locate: Describing['locate'],
  gaps: Graph['gaps'],
): Graph {
  const describing = { project, locate, keyOf: keysFor(project.ask(meshesOf)) };
  const linksIn = (state: Link['state']): GraphLink[] =>
    selections.flatMap((selection) => describeLinks(selection, state, describing));
  return withReach({
    meshes: selections.map(({ mesh }) => mesh.name),
    nodes: selections.flatMap((selection) => describeNodes(selection, describing)),
    links: linksIn('working'),
    brokenLinks: linksIn('broken'),
    uncertainLinks: linksIn('uncertain'),
    outsidePeers: selections.flatMap((selection) => describeOutsidePeers(selection, describing)),
    instanceGroups: selections.flatMap((selection) => describeGroups(selection, describing)),
    gaps,
  });
}

/** An ID can repeat, in one mesh or in several, so each key has a number. */
export function keysFor(meshes: readonly Mesh[]): Describing['keyOf'] {
  const keys = new Map<MeshNode, string>();
  const all = meshes.flatMap(({ nodes }) => nodes);
  for (const [id, namesakes] of groupBy(all, idOrName)) {
    for (const [index, node] of namesakes.entries()) keys.set(node, `${id}#${index + 1}`);
  }
  return (node) => keys.get(node) ?? '';
}

function describeNodes({ mesh, nodes }: Selection, { project, locate, keyOf }: Describing): GraphNode[] {
  const { isRoot } = networkOf(mesh);
  const blockers = blockersIn(mesh);
  return nodes.map((node) => ({
    id: idOrName(node),
    key: keyOf(node),
    name: node.name,
    names: namesOfNode(node),
    mesh: mesh.name,
    type: node.type,
    starts: starts(node),
    problem: nodeProblem(project.root, node),
    root: isRoot(node) === true,
    mayBeRoot: isRoot(node) === undefined || undefined,
    implied: node.isImplied || undefined,
    blockedBy: blockers.has(node) ? [...(blockers.get(node) ?? [])].map(keyOf) : undefined,
    ...(node.isImplied ? {} : locate(node.sources[0].id)),
  }));
}

function describePeer({ from, peer }: Pick<OutsidePeer, 'from' | 'peer'>, { locate, keyOf }: Describing): GraphPeer {
  return {
    from: idOrName(from),
    fromKey: keyOf(from),
    host: peer.host.value ? withoutCredentials(peer.host.value) : undefined,
    port: peer.port.value ?? undefined,
    protocol: peer.protocol.value ?? undefined,
    tls: peer.secure.value ?? undefined,
    ...locate(peer.host),
  };
}

function describeOutsidePeers({ mesh, nodes }: Selection, describing: Describing): GraphPeer[] {
  const shown = new Set(nodes);
  return mesh.outside
    .filter(({ from }) => shown.has(from))
    .map((outside) => {
      const { obstacle } = outside.peer;
      const problem = obstacle?.isCertain ? endProblem(describing.project.root, 'peer', obstacle) : undefined;
      return { ...describePeer(outside, describing), problem };
    });
}

function describeLinks({ mesh, nodes }: Selection, state: Link['state'], describing: Describing): GraphLink[] {
  const { project, keyOf } = describing;
  const shown = new Set(nodes);
  const links = dialledLinks(mesh).filter((link) => link.state === state && shown.has(link.from) && shown.has(link.to));
  // Several sources may state one link, and of two links between a pair only one holds.
  return uniqueBy(links, ({ from, to }) => `${keyOf(from)} ${keyOf(to)}`).map((link) => ({
    ...describePeer(link, describing),
    to: idOrName(link.to),
    toKey: keyOf(link.to),
    port: link.peer.port.value ?? link.listener?.port.value ?? undefined,
    protocol: link.peer.protocol.value ?? link.listener?.protocol.value ?? undefined,
    cost: link.peer.cost.value ?? undefined,
    inCluster: isInCluster(link) || undefined,
    problem: linkProblem(project.root, link),
  }));
}

function describeGroups({ mesh }: Selection, { project, keyOf }: Describing): Graph['instanceGroups'] {
  const keys = new Map(mesh.nodes.toReversed().map((node) => [idOrName(node), keyOf(node)]));
  return groupsOfMesh(project, mesh).flatMap(({ name, members }) =>
    members ? [{ name, members: members.map((member) => keys.get(member) ?? member) }] : [],
  );
}

/** The instance groups that the files define for a mesh. */
export function groupsOfMesh(project: Project, mesh: Mesh): GroupFacts[] {
  const sources = mesh.nodes.flatMap((node) => node.sources);
  const ownScopes = new Set(sources.map(({ scope }) => scope));
  const allScopes = new Set(project.all('nodes').map(({ scope }) => scope));
  const isOfOtherScope = ({ scope }: GroupFacts): boolean =>
    scope !== undefined && allScopes.has(scope) && !ownScopes.has(scope);
  return project
    .all('instanceGroups')
    .filter((group) => !isOfOtherScope(group) && isInMesh(project, group.source.path, mesh));
}

/** Whether what a file says may bear on a mesh. */
export function isInMesh(project: Project, path: string, mesh: Mesh): boolean {
  const own = project.ask(meshesOfFile, path);
  if (own.length > 0) return own.includes(mesh.name);
  return mesh.nodes.slice(0, 1).every(({ sources: [{ source }] }) => mayShareMesh(project, path, source.path));
}
