import { anchor, cached, deployedSources, groupBy, type Project, type Rule, type Source } from '../../core';
import { entriesOf, entryOf, get, stringOf, type Span } from '../../syntax';
import { readOperatorFile, type OperatorFile, type Resource } from './model';

/** A resource as it is applied: as Kustomize or Helm builds it, or else as it is written. */
export interface AppliedResource {
  readonly resource: Resource;
  /** Its path is that of the kustomization or the release that builds it, or else that of its file. */
  readonly source: Source;
  readonly name: string | undefined;
  /** Nothing where no file sets it, so that it may be any. */
  readonly namespace: string | undefined;
  /** A field of `spec`: "" where it is not set, and nothing where a template or a fault hides it. */
  field(name: string): string | undefined;
}

export const asApplied: (resource: Resource) => AppliedResource = cached((resource) => ({
  resource,
  source: resource.source,
  name: stringOf(get(resource.value, 'metadata', 'name')),
  namespace: stringOf(get(resource.value, 'metadata', 'namespace')),
  field: (key) => writtenField(resource, key),
}));

/** Whether `spec` has a key that the files do not show, which may be any field. */
export const mayHaveAnyField = ({ value }: Resource): boolean =>
  entriesOf(get(value, 'spec')).some(({ key }) => key.type === 'unknown');

function writtenField(resource: Resource, key: string): string | undefined {
  const { value, schemaFaults } = resource;
  if (get(value, 'spec')?.type !== 'map') return undefined;
  const written = get(value, 'spec', key);
  const isFaulty = schemaFaults.some((fault) =>
    fault.type === 'unknown-key' ? fault.meant === key : fault.site.value === written,
  );
  if (isFaulty) return undefined;
  if (written) return stringOf(written);
  return mayHaveAnyField(resource) ? undefined : '';
}

const byKind = cached((sources: readonly Source[]) => {
  const applied = sources.flatMap((source) => readOperatorFile(source).resources).map(asApplied);
  return groupBy(applied, ({ resource }) => resource.kind);
});

/** Every resource of a kind that the project deploys. */
export const appliedResources = (project: Project, kind: Resource['kind']): readonly AppliedResource[] =>
  byKind(deployedSources(project, 'operator')).get(kind) ?? [];

export const placeOfName = ({ value }: Resource): Span => anchor(get(value, 'metadata', 'name') ?? value);

/** In lower case, and `none` where it is not set. */
export function ingressTypeOf(applied: AppliedResource): string | undefined {
  const type = applied.field('ingress_type');
  return type === '' ? 'none' : type?.toLowerCase();
}

/** A field's value, or where it would go. */
export function placeOfField({ value }: Resource, name: string): Span {
  const entry = entryOf(get(value, 'spec'), name);
  return entry ? anchor(entry.value, entry.key) : (entryOf(value, 'spec')?.key.node ?? anchor(value));
}

/** Makes a rule for a whole file out of a rule for one applied resource. */
export const forEachApplied = (kind: Resource['kind'], rule: Rule<AppliedResource>): Rule<OperatorFile> => ({
  ...rule,
  check: ({ resources }, project) =>
    resources
      .filter((resource) => resource.kind === kind)
      .flatMap((resource) => [...rule.check(asApplied(resource), project)]),
});
