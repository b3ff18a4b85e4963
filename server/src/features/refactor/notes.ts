import { relative } from 'pathe';
import {
  fileOf,
  inFile,
  isVendored,
  lineReference,
  mayShareMesh,
  quote,
  series,
  type Place,
  type Project,
} from '../../core';
import { lineText } from '../../syntax';
import type { FileEdit } from '../../workspace';
import { treeOf } from '../tree';
import { refusalAt, type Subject } from './model';
import { wordsIn } from './tokens';

const MAX_LISTED_PLACES = 20;

export function listOfPlaces({ root }: Project, places: readonly Place[]): string {
  const lines = new Set(places.map((place) => lineReference(root, place)));
  return series([...lines], 'and', MAX_LISTED_PLACES);
}

/** Each place that has a name as a word, in the files that may belong with `near`. */
export function placesHolding(project: Project, name: string, near: string): Place[] {
  return treeOf(project)()
    .flatMap(({ path, isDirectory }) => (isDirectory ? [] : (project.file(path) ?? [])))
    .filter(({ text }) => text.includes(name))
    .filter(({ path }) => mayShareMesh(project, path, near) && !isVendored(project, path))
    .flatMap((source) => wordsIn(source.text, name).map((at) => ({ source, at })));
}

/** Tells of the peers that the files do not spell out. It refuses if one shows `word`, and so likely needs the change. */
export function hiddenPeerNotes({ project, mesh, node }: Subject, word: string): string[] {
  const sources = mesh.nodes.filter((other) => other !== node).flatMap((other) => other.sources);
  const hiddenHosts = sources.flatMap(({ peers }) => peers.items).filter(({ host }) => host.value === undefined);
  for (const { host } of hiddenHosts) {
    const { source, at } = inFile(host);
    if (wordsIn(lineText(source.text, at.start), word).length === 0) continue;
    const why = `a template or a fault hides whom this peer dials, and it may be ${quote(node.name)}.`;
    throw refusalAt(project, host, `${why} Write the address out first.`);
  }
  const places = [...hiddenHosts.map(({ host }) => host), ...sources.filter(({ peers }) => !peers.complete)];
  if (places.length === 0) return [];
  return [`Not all peers can be read at ${listOfPlaces(project, places)}. See whether one dials ${quote(node.name)}.`];
}

/** How the edited files get to their nodes. */
export function rolloutNotes({ project, mesh }: Subject, edits: readonly FileEdit[]): string[] {
  const edited = new Set(edits.map(({ source }) => source.path));
  const sources = mesh.nodes.flatMap((node) => node.sources);
  const changed = sources.filter(({ id, listeners, peers }) => {
    const places = [id, ...listeners.items.map(({ port }) => port), ...peers.items];
    return places.some((place) => edited.has(fileOf(place)));
  });
  const notes = new Set(changed.flatMap(({ kind }) => kind.rollout?.reason ?? []));
  const nodeFiles = changed
    .filter(({ kind }) => kind.isNodeFile)
    .map(({ source }) => relative(project.root, source.path));
  if (nodeFiles.length > 0) {
    notes.add(`Copy each changed file to its node, and restart receptor there: ${series(nodeFiles, 'and')}.`);
  }
  return [...notes];
}
