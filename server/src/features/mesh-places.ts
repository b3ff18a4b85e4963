import { cached, code, groupBy, inFile, series, type NodeFacts, type Place, type Project } from '../core';
import { linkProblem, meshesWith, type Link, type Mesh, type MeshNode } from '../mesh';
import { contains } from '../syntax';

export const holds = (place: Place, path: string, offset: number): boolean =>
  place.source.path === path && contains(inFile(place).at, offset);

const indexOf = cached(({ nodes, links }: Mesh) => ({
  byPath: groupBy(
    nodes.flatMap((node) => node.sources.map((facts) => ({ node, facts }))),
    ({ facts }) => facts.id.source.path,
  ),
  from: groupBy(links, ({ from }) => from),
  to: groupBy(links, ({ to }) => to),
}));

/** The nodes whose ID a file gives. */
export const nodesIn = (mesh: Mesh, path: string): readonly { node: MeshNode; facts: NodeFacts }[] =>
  indexOf(mesh).byPath.get(path) ?? [];

export const linksTo = (mesh: Mesh, node: MeshNode): readonly Link[] => indexOf(mesh).to.get(node) ?? [];

export interface Lens extends Place {
  readonly title: string;
  /** The other end of each link. */
  readonly ends: readonly Place[];
}

export function lenses(project: Project, path: string): Lens[] {
  if (!project.documents(path).some(({ format }) => format.feedsMesh)) return [];
  const meshes = meshesWith(project, path);
  return meshes.flatMap((mesh) => lensesIn(mesh, path, meshes.length > 1));
}

function lensesIn(mesh: Mesh, path: string, namesMesh: boolean): Lens[] {
  return nodesIn(mesh, path).map(({ node, facts }) => {
    const [inward, outward] = [linksTo(mesh, node), indexOf(mesh).from.get(node) ?? []];
    const outside = new Set(mesh.outside.filter(({ from }) => from === node).map(({ peer }) => peer.host.value));
    const byAwx = node.sources.some(({ dialledByControl }) => dialledByControl);
    const diallers = new Set(inward.map(({ from }) => from)).size;
    const broken = [...inward, ...outward].filter(({ state }) => state === 'broken').length;
    const parts = [
      `dialled by ${byAwx ? (diallers > 0 ? `AWX and ${diallers}` : 'AWX') : diallers}`,
      `dials ${new Set(outward.map(({ to }) => to)).size + outside.size}`,
      ...(broken > 0 ? [`${broken} broken`] : []),
    ];
    const ends = [
      ...inward.map(({ peer }) => peer.host),
      ...outward.map(({ listener, target }) => listener ?? target.id),
    ];
    return {
      ...inFile(facts.id),
      title: `${namesMesh ? `${mesh.name}: ` : ''}${parts.join(', ')}`,
      ends: ends.map(inFile),
    };
  });
}

/** What the mesh says of a peer or a certificate's path. */
export function meshNote(project: Project, path: string, offset: number): (Place & { markdown: string }) | undefined {
  if (!project.documents(path).some(({ format }) => format.feedsMesh)) return undefined;
  const meshes = meshesWith(project, path);
  const isHere = ({ peer }: Pick<Link, 'peer'>): boolean => peer.host.written && holds(peer.host, path, offset);
  const links = meshes.flatMap((mesh) => mesh.links.filter(isHere));
  const outside = meshes.flatMap((mesh) => mesh.outside).find(isHere);
  const peer = (links[0] ?? outside)?.peer;
  if (peer) {
    const lines = [...new Set(links.map((link) => linkText(project, link)))];
    const markdown =
      lines.length > 0 ? lines.slice(0, 6).join('\n\n') : 'No file here defines this node, so the link is not checked.';
    return peer.host.value ? { ...inFile(peer.host), markdown } : undefined;
  }
  for (const facts of project.all('nodes'))
    for (const fact of facts.tls.flatMap(({ certificate, authorities }) => [certificate, authorities])) {
      const file = fact.written && holds(fact, path, offset) ? meshes[0]?.locate(facts, fact) : undefined;
      if (!file) continue;
      const { nodeIds, names, notAfter, x509 } = file.leaf;
      const list = (label: string, items: readonly string[]): string[] =>
        items.length > 0 ? [`${label}: ${series(items.map(code), 'and')}`] : [];
      const lines = [
        code(file.source.path.slice(project.root.length + 1)) +
          (file.all.length > 1 ? `, the first of ${file.all.length}` : ''),
        ...(x509.ca
          ? [`The authority ${code(x509.subject)}`]
          : nodeIds.length > 0
            ? list('Node IDs', nodeIds)
            : ['No node ID']),
        ...list('Names', names),
        `${notAfter < new Date() ? 'Expired' : 'Expires'} on ${notAfter.toISOString().slice(0, 10)}`,
      ];
      return { ...inFile(fact), markdown: lines.join('\n\n') };
    }
  return undefined;
}

function linkText({ root }: Project, link: Link): string {
  const { to, state, fault, listener } = link;
  const cause = fault?.rule.id ?? linkProblem(root, link);
  const port = listener?.port.value;
  const reached = `Dials the ${to.type ?? ''} node ${code(to.name)}${port ? ` on port ${port}` : ''}.`;
  if (state === 'working') return `${reached} **The link forms.**`;
  if (state === 'uncertain')
    return `${reached} The files cannot tell whether the link forms: ${cause === undefined ? 'a value is templated.' : code(cause)}`;
  return `${reached} **The link does not form**${cause === undefined ? '.' : `: ${code(cause)}`}`;
}
