import { relative } from 'pathe';
import { isVendored, mayShareMesh, quote, type Mention, type NameKind } from '../../core';
import { meshesOf } from '../../mesh';
import { Refusal, type Subject } from './model';

/**
 * Returns a test for whether a file means this node by `name`. The test refuses for a file that also serves another
 * mesh with a node of that name, since no edit of that file can be right for both.
 */
export function ownFileTest({ project, mesh, node }: Subject, name: string): (path: string) => boolean {
  const ownPaths = node.sources.map(({ source }) => source.path);
  const namesakes = project
    .ask(meshesOf)
    .filter((other) => other !== mesh)
    .flatMap((other) => other.nodes.map((each) => ({ meshName: other.name, each })))
    .filter(({ each }) => each.id === name || each.name === name);
  return (path) => {
    if (isVendored(project, path) || !ownPaths.some((own) => mayShareMesh(project, path, own))) return false;
    const shared = namesakes.find(({ each }) => mayShareMesh(project, path, each.sources[0].source.path));
    if (!shared) return true;
    const file = relative(project.root, path);
    throw new Refusal(`${file} also serves the mesh ${quote(shared.meshName)}, which has a ${quote(name)} too.`);
  };
}

/** The mentions of a name in the node's own mesh. */
export function ownMentions(subject: Subject, kind: NameKind, name: string): Mention[] {
  const isOwnFile = ownFileTest(subject, name);
  return subject.project
    .all('mentions')
    .filter((mention) => mention.kind === kind && mention.name === name && isOwnFile(mention.source.path));
}
