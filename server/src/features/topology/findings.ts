import { groupBy, inFile, type Place } from '../../core';
import type { Link, Mesh } from '../../mesh';
import type { TopologyFinding } from '../../protocol';
import type { Diagnostic } from '../../workspace';
import type { WorkspaceFiles } from '../graph';
import { nodesAbout, pathsOf } from './owners';
import { keysIn } from './places';

const findingId = (rule: string, { source, at }: Place): string => `${rule} ${source.path} ${at.start}`;

/** The findings in a mesh's files that are about its nodes and links. As in Problems, hints are left out. */
export function findingsInMesh({ project, locate }: WorkspaceFiles, mesh: Mesh): TopologyFinding[] {
  const keys = keysIn(project);
  const linksAbout = linkFinder(mesh);

  function keysOf(diagnostic: Diagnostic): string[] {
    const links = linksAbout(diagnostic);
    if (links.length === 0) return nodesAbout(project, mesh, diagnostic).map(keys.ofNode);
    return [...new Set(links.flatMap((link) => [keys.ofLink(link), keys.ofNode(link.from), keys.ofNode(link.to)]))];
  }

  const diagnostics = pathsOf(mesh).flatMap((path) => project.diagnostics(path));
  return diagnostics.flatMap((diagnostic) => {
    const { severity, message } = diagnostic;
    if (severity === 'hint') return [];
    const about = keysOf(diagnostic);
    return about.length > 0 ? [{ ...locate(diagnostic), severity, message, keys: about }] : [];
  });
}

/** One line of an inventory can make many links, so a finding's line does not tell which link it is about. */
function linkFinder({ links }: Mesh): (diagnostic: Diagnostic) => Link[] {
  const all = links.flatMap((link) =>
    link.findings.map(({ rule, source, finding }) => ({
      link,
      id: findingId(rule.id, inFile({ source, at: finding.at })),
    })),
  );
  const byId = groupBy(all, ({ id }) => id);
  return (diagnostic) => (byId.get(findingId(diagnostic.rule, diagnostic)) ?? []).map(({ link }) => link);
}
