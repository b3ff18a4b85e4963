import { inFile, inOtherEnvironments, uniqueBy, type Document, type Mention, type Place, type Project } from '../core';
import { meshOf } from '../mesh';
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
  const mesh = project.ask(meshOf);
  const as = (defines: boolean, { source, at }: Place): Found => ({ source, at, defines });
  const isHere = (place: Place): boolean => holds(place, path, offset);
  const named = new Set(spotted.flatMap(({ mention }) => (mention.kind === 'node' ? [mention.name] : [])));
  // A peer leads to its listener, and a listener to its peers.
  const onLinks = mesh.links.filter(
    ({ peer, listener }) =>
      (peer.host.written && (isHere(peer.host) || (peer.port.written && isHere(peer.port)))) ||
      (listener?.port.written && (isHere(listener.port) || (listener.protocol.written && isHere(listener.protocol)))),
  );
  const ends = onLinks.flatMap(({ to, target, listener }) => [
    as(true, listener?.port.written ? listener.port : target.id),
    ...linksTo(mesh, to)
      .filter((link) => link.listener === listener)
      .map(({ peer }) => as(false, peer.host)),
  ]);
  if (ends.length > 0 && spotted.every(({ mention }) => mention.kind === 'node')) return ends;

  const own = nodesIn(mesh, path)
    .filter(({ facts }) => isHere(facts.id))
    .map(({ node }) => node);
  const nodes = [
    ...own,
    ...mesh.nodes.filter(({ name, sources }) => named.has(name) && !mesh.rivals(sources[0].source.path, path)),
  ];
  const names = new Set(own.map(({ name }) => name));
  const mentions = [
    ...spotted.flatMap((each) => occurrencesOf(project, each)),
    ...(own.length > 0 ? project.all('mentions').filter(({ kind, name }) => kind === 'node' && names.has(name)) : []),
  ];
  return [
    ...mentions.filter(({ source }) => !inOtherEnvironments(source.path, path)),
    ...nodes.flatMap((node) => [
      ...node.sources.map(({ id }) => as(true, id)),
      ...linksTo(mesh, node).flatMap(({ peer }) => (peer.host.written ? [as(false, peer.host)] : [])),
    ]),
  ];
}

export const definitions = (project: Project, path: string, offset: number): Place[] =>
  distinct(related(project, path, offset).filter(({ defines }) => defines)).map(inFile);

export function references(project: Project, path: string, offset: number, withDefinitions: boolean): Place[] {
  const beyondIndex = mentionsAt(project, path, offset)
    .flatMap(({ mention, document }) => document.format.mentionsBeyondIndex?.(mention, treeOf(project), project) ?? [])
    .filter(({ source }) => !inOtherEnvironments(source.path, path));
  const all = [...related(project, path, offset), ...beyondIndex].sort((a, b) => Number(b.defines) - Number(a.defines));
  return distinct(all)
    .filter(({ defines }) => withDefinitions || !defines)
    .map(inFile);
}
