import {
  holdsOnlyObjects,
  bestBy,
  groupBy,
  inFile,
  quote,
  series,
  yamlOf,
  type Place,
  type Project,
  type Source,
} from '../core';
import type { Refused } from '../protocol';
import { child, lineAt, nodesAt, pairsOf, slice, span, textOf, type Span } from '../syntax';

const POD_KEYS = ['apiVersion', 'kind', 'metadata', 'spec'];

/** A pod spec that a file is, holds, or loads with a lookup. */
export interface PodSpecUse {
  readonly source: Source;
  /** The container groups that the file gives it to. */
  readonly groups: readonly string[];
  /** Where the file has it. */
  readonly place: Place;
}

/** The pod spec that a file is, or that it holds for a container group. It never falls back on AWX's default pod. */
export function podSpecOfFile(project: Project, file: Source, group: string | undefined): Source | Refused {
  const specs = podSpecsIn(project, file.path);
  const names = specs.flatMap(({ groups }) => groups).map(quote);
  const offer = names.length > 0 ? ` It has ${series(names, 'and')}.` : '';
  const chosen = group === undefined ? specs : specs.filter(({ groups }) => groups.includes(group));
  const [only, another] = chosen;
  if (only && !another) return only.source;
  if (only && group === undefined) return { refusal: `it has several pod specs, so name one with --group.${offer}` };
  if (only) return { refusal: `it has several pod specs for the group ${quote(group ?? '')}.` };
  if (group !== undefined) return { refusal: `it has no pod spec for a group named ${quote(group)}.${offer}` };
  return mayBePodSpec(project, file) ? file : { refusal: 'it is no pod spec, and holds none.' };
}

/** A file's pod specs, in the order of its text. */
export function podSpecsIn(project: Project, path: string): PodSpecUse[] {
  const groups = project.all('instanceGroups').filter(({ source }) => source.path === path);
  const groupsBySpec = groupBy(groups, ({ podSpec }) => podSpec);
  const written = project
    .documents(path)
    .filter(({ format }) => format.kind === 'pod')
    .map(({ source }): PodSpecUse => {
      const owners = source.embedding && groupsBySpec.get(source.embedding.node);
      const names = owners?.map(({ name }) => name) ?? [nameBeside(source)];
      return { source, groups: names.filter((name) => name !== undefined), place: placeOf(source) };
    });
  const lookedUp = groups.flatMap((group) => {
    const source = typeof group.podSpec === 'string' ? project.file(group.podSpec) : undefined;
    return source ? [{ source, groups: [group.name], place: inFile(group) }] : [];
  });
  return [...written, ...lookedUp].sort((a, b) => a.place.at.start - b.place.at.start);
}

function placeOf(source: Source): Place {
  const { embedding, text } = source;
  return embedding ? inFile({ source: embedding.host, at: embedding.node }) : { source, at: span(0, text.length) };
}

/** Which of a file's pod specs belongs to the entry at an offset, or else is the nearest. */
export function indexOfSpecAt(specs: readonly PodSpecUse[], cursor: number): number {
  const file = specs[0]?.place.source;
  if (!file) return 0;
  // A cursor in a line's indent, or on its dash, means the entry that starts on that line.
  const line = lineAt(file.text, cursor);
  const offset = Math.max(cursor, line.start + slice(file.text, line).search(/[^\s-]|$/));

  const root = yamlOf(file).documents.findLast(({ start }) => start <= offset)?.root;
  const specsWithin = (outer: Span): PodSpecUse[] =>
    specs.filter(({ place: { at } }) => outer.start <= at.start && at.start < outer.end);
  const entry = root && nodesAt(root, offset).findLast((node) => specsWithin(node).length > 0);
  const distanceTo = ({ start, end }: Span): number => Math.max(0, start - offset, offset - end);
  const [nearest] = bestBy(entry ? specsWithin(entry) : specs, ({ place }) => -distanceTo(place.at));
  return nearest ? specs.indexOf(nearest) : 0;
}

export function podSpecNear(project: Project, path: string, offset: number): Source | undefined {
  const specs = podSpecsIn(project, path);
  return specs[indexOfSpecAt(specs, offset)]?.source;
}

/** A saved API object has its name beside its pod spec. */
function nameBeside({ embedding }: Source): string | undefined {
  if (!embedding) return undefined;
  const { host, node } = embedding;
  const root = yamlOf(host).documents.findLast(({ start }) => start <= node.start)?.root;
  const holder = root && nodesAt(root, node.start).find((each) => pairsOf(each).some(({ value }) => value === node));
  return textOf(child(holder, 'name'));
}

/** AWX takes any text as a pod spec. Only a file that is plainly something else is refused. */
function mayBePodSpec(project: Project, file: Source): boolean {
  if (!holdsOnlyObjects(project.documents(file.path))) return false;
  const [document] = yamlOf(file).documents;
  if (!document) return true;
  const { root, problems } = document;
  if (root?.kind !== 'mapping' || problems.length > 0 || root.pairs.length === 0) return true;
  const kind = textOf(child(root, 'kind')) ?? 'Pod';
  return kind.toLowerCase() === 'pod' && POD_KEYS.some((key) => child(root, key));
}
