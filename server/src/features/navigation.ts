import { inFile, mayShareMesh, uniqueBy, type Document, type Mention, type Place, type Project } from '../core';
import { idOrName, meshesWith, type Link, type Mesh, type MeshNode } from '../mesh';
import { holds, linksTo, nodesIn } from './mesh-places';
import { treeOf } from './tree';

export interface Spotted {
  readonly mention: Mention;
  readonly document: Document;
}

export function mentionsAt(project: Project, path: string, offset: number): Spotted[] {
  return project
    .documents(path)
    .flatMap((document) =>
      [...document.exported('mentions', project)]
        .filter((mention) => mention.at.end > mention.at.start && holds(mention, path, offset))
        .map((mention) => ({ mention, document })),
    );
}

/** Every mention of the same name, in all environments. */
export function occurrencesOf(project: Project, { mention: { kind, name, scope }, document }: Spotted): Mention[] {
  const all = scope ? [...document.exported('mentions', project)] : project.all('mentions');
  return all.filter((each) => each.name === name && each.kind === kind && each.scope === scope);
}

export function distinct<T extends Place>(places: readonly T[]): T[] {
  const keyOf = (place: Place): string => `${place.source.path} ${inFile(place).at.start}`;
  return uniqueBy(places, keyOf);
}

type Found = Place & { readonly defines: boolean };

/** All that defines or uses what is at a position. */
function related(project: Project, path: string, offset: number): Found[] {
  const spotted = mentionsAt(project, path, offset);
  const meshes = meshesWith(project, path);
  const isHere = (place: Place): boolean => holds(place, path, offset);
  const ends = meshes.flatMap((mesh) => linkEndsAt(mesh, isHere));
  if (ends.length > 0 && spotted.every(({ mention }) => mention.kind === 'node')) return ends;

  const named = new Set(spotted.flatMap(({ mention }) => (mention.kind === 'node' ? [mention.name] : [])));
  const defined = meshes.flatMap((mesh) => nodesIn(mesh, path)).filter(({ facts }) => isHere(facts.id));
  const definedNodes = new Set(defined.map(({ node }) => node));
  const definedNames = new Set([...definedNodes].map(idOrName));
  const allMentions = defined.length > 0 ? project.all('mentions') : [];
  const mentions = [
    ...spotted.flatMap((each) => occurrencesOf(project, each)),
    ...allMentions.filter(({ kind, name }) => kind === 'node' && definedNames.has(name)),
  ];
  const isMeant = (node: MeshNode): boolean => definedNodes.has(node) || named.has(idOrName(node));
  return [
    ...mentions.filter(({ source }) => mayShareMesh(project, source.path, path)),
    ...meshes.flatMap((mesh) => mesh.nodes.filter(isMeant).flatMap((node) => placesOfNode(mesh, node))),
  ];
}

const definition = ({ source, at }: Place): Found => ({ source, at, defines: true });
const use = ({ source, at }: Place): Found => ({ source, at, defines: false });

/** A peer leads to its listener, and a listener to its peers. */
function linkEndsAt(mesh: Mesh, isHere: (place: Place) => boolean): Found[] {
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

function placesOfNode(mesh: Mesh, node: MeshNode): Found[] {
  const peers = linksTo(mesh, node).filter(({ peer }) => peer.host.written);
  return [...node.sources.map(({ id }) => definition(id)), ...peers.map(({ peer }) => use(peer.host))];
}

export const definitions = (project: Project, path: string, offset: number): Place[] =>
  distinct(related(project, path, offset).filter(({ defines }) => defines)).map(inFile);

export function references(project: Project, path: string, offset: number, withDefinitions: boolean): Place[] {
  const beyondIndex = mentionsAt(project, path, offset)
    .flatMap(({ mention, document }) => document.format.mentionsBeyondIndex?.(mention, treeOf(project), project) ?? [])
    .filter(({ source }) => mayShareMesh(project, source.path, path));
  const all = [...related(project, path, offset), ...beyondIndex].sort((a, b) => Number(b.defines) - Number(a.defines));
  return distinct(all)
    .filter(({ defines }) => withDefinitions || !defines)
    .map(inFile);
}
