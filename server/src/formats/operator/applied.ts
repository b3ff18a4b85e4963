import { anchor, sourcesOfKind, type Project, type Rule } from '../../core';
import { entryOf, get, stringOf, type Span } from '../../syntax';
import { kustomizations, type Overlay } from '../../render/kustomize';
import { readOperatorFile, type OperatorFile, type Resource } from './model';

/** A resource as one overlay applies it, or as it stands where none includes it. */
export interface AppliedResource {
  readonly resource: Resource;
  /** The overlay's kustomization, or else the file. */
  readonly root: string;
  readonly name: string | undefined;
  /** Nothing where no file sets it, so that it may be any. */
  readonly namespace: string | undefined;
  /** A field of `spec`: "" where it is not set, and nothing where a template, a fault or a patch hides it. */
  field(name: string): string | undefined;
  /** Whether a patch has a word that matches this regular expression, and so may change that field. */
  isPatched(pattern: string): boolean;
}

const isPatch = ({ source }: Resource, project: Project): boolean => {
  const { patchFiles, overlays } = project.ask(kustomizations);
  return patchFiles.has(source.path) && !overlays.has(source.path);
};

const hasWord = (text: string, pattern: string): boolean => new RegExp(String.raw`\b${pattern}\b`).test(text);

function applyOverlay(resource: Resource, overlay: Overlay | undefined): AppliedResource {
  const { value, kind, source } = resource;
  // A patch file for JSON operations names no kind, so only one that names another is ruled out.
  const patches = overlay?.patches.filter((text) => hasWord(text, kind) || !hasWord(text, 'kind')) ?? [];
  const isPatched = (pattern: string): boolean => patches.some((text) => hasWord(text, pattern));
  const metadata = (key: string): string | undefined =>
    isPatched(`metadata[./]${key}`) ? undefined : stringOf(get(value, 'metadata', key));
  const name = metadata('name');
  return {
    resource,
    root: overlay?.root ?? source.path,
    name: name === undefined ? undefined : `${overlay?.prefix ?? ''}${name}${overlay?.suffix ?? ''}`,
    namespace: overlay?.namespace ?? metadata('namespace'),
    isPatched,
    field: (key) => (isPatched(key) ? undefined : writtenField(resource, key)),
  };
}

function writtenField({ value, schemaFaults }: Resource, key: string): string | undefined {
  if (get(value, 'spec')?.type !== 'map') return undefined;
  const written = get(value, 'spec', key);
  const isFaulty = schemaFaults.some((fault) =>
    fault.type === 'unknown-key' ? fault.meant === key : fault.site.value === written,
  );
  if (isFaulty) return undefined;
  return written ? stringOf(written) : '';
}

/** The resource as each overlay applies it. A patch has no such form, since it is only a part of a resource. */
export function appliedFormsOf(resource: Resource, project: Project): AppliedResource[] {
  if (isPatch(resource, project)) return [];
  const overlays = project.ask(kustomizations).overlays.get(resource.source.path);
  return overlays?.map((overlay) => applyOverlay(resource, overlay)) ?? [applyOverlay(resource, undefined)];
}

/** Every resource of a kind in the project, as each overlay applies it. */
export const appliedResources = (project: Project, kind: Resource['kind']): AppliedResource[] =>
  sourcesOfKind(project, 'operator')
    .flatMap((source) => readOperatorFile(source).resources.filter((resource) => resource.kind === kind))
    .flatMap((resource) => appliedFormsOf(resource, project));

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
      .flatMap((resource) => appliedFormsOf(resource, project))
      .flatMap((applied) => [...rule.check(applied, project)]),
});
