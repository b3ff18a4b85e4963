import { count, groupBy, inFile, series, type Place, type Project, type Source } from '../core';
import { meshesWith, type Link, type Mesh, type MeshNode } from '../mesh';
import { lineAt, overlaps, span, type Span } from '../syntax';
import { feedsMesh, rangeOf } from '../workspace';
import { linksFrom, linksTo, nodesIn } from './mesh-places';

/** A few words beside a node's ID, on what its own lines do not show: who dials it, and which links are broken. */
export interface LinkHint extends Place {
  readonly label: string;
  /** The same with names, in plain text. */
  readonly detail: string;
  /** The peer of each link that it speaks of. */
  readonly ends: readonly Place[];
}

/** A node in one of the meshes that its file is in. */
interface NamedNode {
  readonly mesh: Mesh;
  readonly node: MeshNode;
  readonly id: Span;
}

/** The hints for some lines of a file. A node that nobody dials, and whose links form, has none. */
export function linkHints(project: Project, source: Source, shown: Span): LinkHint[] {
  const { path, text } = source;
  if (!feedsMesh(project, path)) return [];
  const shownLines = span(lineAt(text, shown.start).start, lineAt(text, shown.end).end);
  const nodes = meshesWith(project, path)
    .flatMap((mesh) => nodesIn(mesh, path).map(({ node, facts }) => ({ mesh, node, id: inFile(facts.id).at })))
    .filter(({ id }) => overlaps(id, shownLines));

  const hints: LinkHint[] = [];
  for (const onLine of groupBy(nodes, ({ id }) => rangeOf({ source, at: id }).start.line).values()) {
    // A range of hosts is many nodes with one ID in the text, and so is a file that several meshes share.
    const byId = groupBy(onLine, ({ id }) => id.end);
    for (const [idEnd, named] of byId) {
      const words = describeLinks(named);
      // At the end of the line a hint moves no text. It stands there unless it could be taken for another node's.
      const offset = byId.size === 1 ? lineAt(text, idEnd).end : idEnd;
      if (words) hints.push({ ...words, source, at: span(offset, offset) });
    }
  }
  return hints;
}

function describeLinks(named: readonly NamedNode[]): Omit<LinkHint, keyof Place> | undefined {
  const inward = named.flatMap(({ mesh, node }) => linksTo(mesh, node));
  const outward = named.flatMap(({ mesh, node }) => linksFrom(mesh, node));
  const broken = [...new Set([...inward, ...outward])].filter(({ state }) => state === 'broken');
  const fromFiles = inward.filter(({ from }) => !from.isImplied);
  const diallers = [...new Set(fromFiles.map(({ from }) => from.name))];
  const isDialledByAwx = named.some(({ node }) => node.sources.some(({ dialledByControl }) => dialledByControl));
  const awx = isDialledByAwx ? ['AWX'] : [];

  const labels: string[] = [];
  const details: string[] = [];
  // An editor cuts a long hint short, so the fault comes first.
  if (broken.length > 0) {
    labels.push(count(broken.length, 'broken link'));
    details.push(`Broken: ${series(broken.map(linkName), 'and')}.`);
  }
  if (isDialledByAwx || diallers.length > 0) {
    const inShort = diallers.length > 1 ? [count(diallers.length, 'node')] : diallers;
    labels.push(`dialled by ${series([...awx, ...inShort], 'and')}`);
    details.push(`Dialled by ${series([...awx, ...diallers], 'and')}.`);
  }
  if (labels.length === 0) return undefined;

  const peers = new Set([...broken, ...fromFiles].map(({ peer }) => peer.host));
  return { label: labels.join(', '), detail: details.join(' '), ends: [...peers].map(inFile) };
}

const linkName = ({ from, to }: Link): string => `${from.name} to ${to.name}`;
