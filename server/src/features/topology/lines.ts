import { uniqueBy, type Place } from '../../core';
import type { Mesh } from '../../mesh';
import type { DefiningLine } from '../../protocol';
import { lineAt, span } from '../../syntax';
import { disclose, type Workspace } from '../../workspace';
import type { WorkspaceFiles } from '../graph';
import { nodesAbout } from './owners';
import { keysIn, lineOf, settingsOfLink, settingsOfNode, writtenSources } from './places';
import { syntaxGapIn } from './unparsed';

/** The key of the node that the line at an offset is about. Of several nodes that share it, this is the first. */
export function nodeAtLine(workspace: Workspace, mesh: Mesh, path: string, offset: number): string | undefined {
  const source = workspace.file(path);
  if (!source) return undefined;
  // The indentation of a line belongs to no entry, so its end is what counts.
  const { end } = lineAt(source.text, offset);
  const [node] = nodesAbout(workspace, mesh, { source, at: span(end, end) });
  return node && keysIn(workspace).ofNode(node);
}

/** The lines that define the node or the link with a key. While one of their files does not parse, there are none. */
export function definingLines({ project, locate }: WorkspaceFiles, mesh: Mesh, key: string): DefiningLine[] {
  const keys = keysIn(project);
  const nodes = mesh.nodes.filter((node) => keys.ofNode(node) === key);
  const links = [...mesh.links, ...mesh.outside].filter((link) => keys.ofLink(link) === key);
  const places: Place[] = [...nodes.flatMap(writtenSources).flatMap(settingsOfNode), ...links.flatMap(settingsOfLink)];
  const inFiles = places.filter(({ source }) => project.file(source.path));
  if (inFiles.some(({ source }) => syntaxGapIn(project, source.path))) return [];
  const distinct = uniqueBy(inFiles, (place) => `${place.source.path} ${lineOf(place)}`);
  return distinct.map((place) => ({ ...locate(place), text: textOfLine(project, place) }));
}

const LONGEST_LINE = 200;

/** Only the values within a place are ever disclosed, so the place is widened to its line. */
function textOfLine(workspace: Workspace, { source, at }: Place): string {
  const line = lineAt(source.text, at.start);
  const isShort = line.end - line.start <= LONGEST_LINE;
  return disclose(workspace, { source, at: isShort ? line : at }, []).excerpt.text.trim();
}
