import { quote, series, yamlOf, type Project, type Source } from '../core';
import type { Refused } from '../protocol';
import { child, nodesAt, pairsOf, textOf } from '../syntax';

const POD_KEYS = ['apiVersion', 'kind', 'metadata', 'spec'];

interface NamedSpec {
  /** The container group, where the file names one. */
  readonly group: string | undefined;
  readonly source: Source;
}

/** The pod spec that a file is, or that it holds for a container group. It never falls back on AWX's default pod. */
export function podSpecOfFile(project: Project, file: Source, group: string | undefined): Source | Refused {
  const specs = specsIn(project, file);
  const names = specs.flatMap((spec) => spec.group ?? []).map(quote);
  const offer = names.length > 0 ? ` It has ${series(names, 'and')}.` : '';
  const chosen = group === undefined ? specs : specs.filter((spec) => spec.group === group);
  const [only, another] = chosen;
  if (only && !another) return only.source;
  if (only && group === undefined) return { refusal: `it has several pod specs, so name one with --group.${offer}` };
  if (only) return { refusal: `it has several pod specs for the group ${quote(group ?? '')}.` };
  if (group !== undefined) return { refusal: `it has no pod spec for a group named ${quote(group)}.${offer}` };
  return mayBePodSpec(project, file) ? file : { refusal: 'it is no pod spec, and holds none.' };
}

function specsIn(project: Project, file: Source): NamedSpec[] {
  const sources = project
    .documents(file.path)
    .filter(({ format }) => format.kind === 'pod')
    .map(({ source }) => source);
  const groups = project.all('instanceGroups').filter(({ source }) => source.path === file.path);
  const written = sources.flatMap((source): NamedSpec[] => {
    const owners = groups.filter(({ podSpec }) => podSpec !== undefined && podSpec === source.embedding?.node);
    return owners.length > 0
      ? owners.map(({ name }) => ({ group: name, source }))
      : [{ group: nameBeside(source), source }];
  });
  const lookedUp = groups.flatMap(({ name, podSpec }) => {
    const source = typeof podSpec === 'string' ? project.file(podSpec) : undefined;
    return source ? [{ group: name, source }] : [];
  });
  return [...written, ...lookedUp];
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
  if (project.documents(file.path).length > 0) return false;
  const [{ root, problems = [] } = {}] = yamlOf(file).documents;
  if (root?.kind !== 'mapping' || problems.length > 0 || root.pairs.length === 0) return true;
  const kind = textOf(child(root, 'kind')) ?? 'Pod';
  return kind.toLowerCase() === 'pod' && POD_KEYS.some((key) => child(root, key));
}
