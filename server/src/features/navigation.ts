import {
  inFile,
  mayShareMesh,
  placeKey,
  uniqueBy,
  type Document,
  type Mention,
  type Place,
  type Project,
} from '../core';
import { idOrName, meshesWith, type Link, type Mesh, type MeshNode } from '../mesh';
import { covers, linksTo, nodesIn } from './mesh-places';
import { treeOf } from './tree';

/** A mention, with the document that it stands in. */
export interface DocumentMention {
  readonly mention: Mention;
  readonly document: Document;
}

export function mentionsAt(project: Project, path: string, offset: number): DocumentMention[] {
  return project
    .documents(path)
    .flatMap((document) =>
      [...document.exported('mentions', project)]
        .filter((mention) => mention.at.end > mention.at.start && covers(mention, path, offset))
        .map((mention) => ({ mention, document })),
    );
}

/** Every mention of the same name, in all meshes. */
export function occurrencesOf(
  project: Project,
  { mention: { kind, name, scope }, document }: DocumentMention,
): Mention[] {
  const all = scope ? [...document.exported('mentions', project)] : project.all('mentions');
  return all.filter((each) => each.name === name && each.kind === kind && each.scope === scope);
}

export function distinct<T extends Place>(places: readonly T[]): T[] {
  return uniqueBy(places, placeKey);
}

type DefinitionOrUse = Place & { readonly defines: boolean };

/** All that defines or uses what is at a position. */
function related(project: Project, path: string, offset: number): DefinitionOrUse[] {
  const mentionsHere = mentionsAt(project, path, offset);
  const meshes = meshesWith(project, path);
  const isHere = (place: Place): boolean => covers(place, path, offset);
  const linkEnds = meshes.flatMap((mesh) => linkEndsAt(mesh, isHere));
  const namesOnlyNodes = mentionsHere.every(({ mention }) => mention.kind === 'node');
  if (linkEnds.length > 0 && namesOnlyNodes) return linkEnds;

  const idsHere = meshes.flatMap((mesh) => nodesIn(mesh, path)).filter(({ facts }) => isHere(facts.id));
  const definedNodes = new Set(idsHere.map(({ node }) => node));
  const mentions = [
    ...mentionsHere.flatMap((each) => occurrencesOf(project, each)),
    ...mentionsOfNodes(project, definedNodes),
  ];

  const nodeNames = new Set(mentionsHere.flatMap(({ mention }) => (mention.kind === 'node' ? [mention.name] : [])));
  const isMeant = (node: MeshNode): boolean => definedNodes.has(node) || nodeNames.has(idOrName(node));
  return [
    ...mentions.filter(({ source }) => mayShareMesh(project, source.path, path)),
    ...meshes.flatMap((mesh) => mesh.nodes.filter(isMeant).flatMap((node) => placesOfNode(mesh, node))),
  ];
}

function mentionsOfNodes(project: Project, nodes: ReadonlySet<MeshNode>): Mention[] {
  // Collecting every mention of the project is costly, so it is not done for nothing.
  if (nodes.size === 0) return [];
  const names = new Set([...nodes].map(idOrName));
  return project.all('mentions').filter(({ kind, name }) => kind === 'node' && names.has(name));
}

const definition = ({ source, at }: Place): DefinitionOrUse => ({ source, at, defines: true });
const use = ({ source, at }: Place): DefinitionOrUse => ({ source, at, defines: false });

/** A peer leads to its listener, and a listener to its peers. */
function linkEndsAt(mesh: Mesh, isHere: (place: Place) => boolean): DefinitionOrUse[] {
  const isWrittenHere = (fact: Place & { readonly written: boolean }): boolean => fact.written && isHere(fact);
  const atPeer = ({ peer }: Link): boolean => peer.host.written && [peer.host, peer.port].some(isWrittenHere);
  const atListener = ({ listener }: Link): boolean =>
    listener?.port.written === true && [listener.port, listener.protocol].some(isWrittenHere);
  return mesh.links
    .filter((link) => atPeer(link) || atListener(link))
    .flatMap(({ to, target, listener }) => {
      const users = linksTo(mesh, to).filter((link) => link.listener === listener);
      return [
        definition(listener?.port.written ? listener.port : target.id),
        ...users.map(({ peer }) => use(peer.host)),
      ];
    });
}

function placesOfNode(mesh: Mesh, node: MeshNode): DefinitionOrUse[] {
  const peers = linksTo(mesh, node).filter(({ peer }) => peer.host.written);
  return [...node.sources.map(({ id }) => definition(id)), ...peers.map(({ peer }) => use(peer.host))];
}

export const definitions = (project: Project, path: string, offset: number): Place[] =>
  distinct(related(project, path, offset).filter(({ defines }) => defines)).map(inFile);

export function references(project: Project, path: string, offset: number, withDefinitions: boolean): Place[] {
  const beyondIndex = mentionsAt(project, path, offset)
    .flatMap(({ mention, document }) => document.format.mentionsBeyondIndex?.(mention, treeOf(project), project) ?? [])
    .filter(({ source }) => mayShareMesh(project, source.path, path));
  const all = [...related(project, path, offset), ...beyondIndex];
  const definitionsFirst = all.sort((a, b) => Number(b.defines) - Number(a.defines));
  return distinct(definitionsFirst)
    .filter(({ defines }) => withDefinitions || !defines)
    .map(inFile);
}
