import { cached, groupBy, inFile, yamlOf, type Place, type Project } from '../../core';
import type { Mesh, MeshNode } from '../../mesh';
import { contains, nodesAt, pairsOf, span, type Span } from '../../syntax';
import { languageOf } from '../../workspace';
import { lineOf, settingsOfNode, writtenSources } from './places';

/** A place in a file that says something of a node. */
interface Mention extends Place {
  readonly node: MeshNode;
  readonly line: number;
  /** It gives the node's ID or name, and not just one of its settings. */
  readonly isName: boolean;
  /** The whole file is this node's. */
  readonly ownsFile: boolean;
}

const mentionsByPath = cached(({ nodes }: Mesh) => {
  const all = nodes.flatMap((node) =>
    writtenSources(node).flatMap((facts) =>
      [facts, ...settingsOfNode(facts)].map((place): Mention => {
        const isName = place === facts || place === facts.id;
        return { ...inFile(place), node, line: lineOf(place), isName, ownsFile: facts.kind.isNodeFile === true };
      }),
    ),
  );
  return groupBy(all, ({ source }) => source.path);
});

/** The paths of the files that say something of a mesh's nodes. */
export const pathsOf = (mesh: Mesh): string[] => [...mentionsByPath(mesh).keys()];

/** The nodes that a place in a file is about. A setting of a group is about each of its hosts. */
export function nodesAbout(project: Project, mesh: Mesh, place: Place): MeshNode[] {
  const mentions = mentionsByPath(mesh).get(place.source.path) ?? [];
  const line = lineOf(place);
  const onLine = mentions.filter((mention) => mention.line === line);
  const namedOnLine = onLine.filter(({ isName }) => isName);
  if (onLine.length > 0) return nodesOf(namedOnLine.length > 0 ? namedOnLine : onLine);

  const owners = nodesOf(mentions.filter(({ ownsFile }) => ownsFile));
  if (owners.length === 1) return owners;
  const names = mentions.filter(({ isName }) => isName);
  for (const entry of entriesAround(project, place)) {
    const named = nodesOf(names.filter(({ at }) => contains(entry, at.start)));
    if (named.length > 0) return named.length === 1 ? named : [];
  }
  return [];
}

const nodesOf = (mentions: readonly Mention[]): MeshNode[] => [...new Set(mentions.map(({ node }) => node))];

/** The YAML entries that hold a place, innermost first. In INI a host has only its one line. */
function entriesAround(project: Project, { source, at }: Place): Span[] {
  if (languageOf(project, source).syntax === 'inventory') return [];
  const holders = yamlOf(source).documents.flatMap(({ root }) => (root ? nodesAt(root, at.start) : []));
  const entries = holders.flatMap((holder) => {
    const pairs = pairsOf(holder).map(({ key, value }) => span(key.start, value.end));
    return [holder, ...pairs.filter((pair) => contains(pair, at.start))];
  });
  return entries.reverse();
}
