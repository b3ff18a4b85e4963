import { anchor, sourcesOfKind, type Project, type Rule } from '../../core';
import { entryOf, get, stringOf, type Span } from '../../syntax';
import { kustomizations, type Overlay } from '../../render/kustomize';
import { readOperatorFile, type OperatorFile, type Resource } from './model';

/** A resource as one overlay applies it, or as it stands where none includes it. */
export interface Identity {
  readonly resource: Resource;
  /** The overlay's kustomization, or else the file. */
  readonly root: string;
  readonly name: string | undefined;
  /** Unknown where nothing sets it, and then it may be any. */
  readonly namespace: string | undefined;
  /** A field of `spec`: "" where it is not set, and unknown where a template, a fault or a patch hides it. */
  field(name: string): string | undefined;
  isPatched(name: string): boolean;
}

const isPatch = ({ source }: Resource, project: Project): boolean => {
  const { patchFiles, overlays } = project.ask(kustomizations);
  return patchFiles.has(source.path) && !overlays.has(source.path);
};

function identityOf(resource: Resource, overlay: Overlay | undefined): Identity {
  const { value, kind, source, schemaFaults } = resource;
  // A patch file for JSON operations names no kind, so only one that names another is ruled out.
  const patches =
    overlay?.patches.filter((text) => new RegExp(String.raw`\b${kind}\b`).test(text) || !/\bkind\b/.test(text)) ?? [];
  const isPatched = (name: string): boolean => patches.some((text) => new RegExp(String.raw`\b${name}\b`).test(text));
  const own = (key: string): string | undefined =>
    isPatched(`metadata[./]${key}`) ? undefined : stringOf(get(value, 'metadata', key));
  const name = own('name');
  return {
    resource,
    root: overlay?.root ?? source.path,
    name: name === undefined ? undefined : `${overlay?.prefix ?? ''}${name}${overlay?.suffix ?? ''}`,
    namespace: overlay?.namespace ?? own('namespace'),
    isPatched,
    field(key) {
      const [spec, written] = [get(value, 'spec'), get(value, 'spec', key)];
      const isFaulty = schemaFaults.some((fault) =>
        fault.type === 'unknown-key' ? fault.meant === key : written && fault.site.value === written,
      );
      return spec?.type !== 'map' || isFaulty || isPatched(key) ? undefined : written ? stringOf(written) : '';
    },
  };
}

/** None for a patch, which is only a part of a resource. */
export function identitiesOf(resource: Resource, project: Project): Identity[] {
  if (isPatch(resource, project)) return [];
  return (project.ask(kustomizations).overlays.get(resource.source.path) ?? [undefined]).map((overlay) =>
    identityOf(resource, overlay),
  );
}

/** Every resource of a kind in the project, as each overlay applies it. */
export const identitiesIn = (project: Project, kind: Resource['kind']): Identity[] =>
  sourcesOfKind(project, 'operator')
    .flatMap((source) => readOperatorFile(source).resources.filter((resource) => resource.kind === kind))
    .flatMap((resource) => identitiesOf(resource, project));

/** A field's value, or where it would go. */
export function placeOfField({ value }: Resource, name: string): Span {
  const entry = entryOf(get(value, 'spec'), name);
  return entry ? anchor(entry.value, entry.key) : (entryOf(value, 'spec')?.key.node ?? anchor(value));
}

/** Lifts a rule on one applied resource of a kind to a whole file. */
export const forEachIdentity = (kind: Resource['kind'], rule: Rule<Identity>): Rule<OperatorFile> => ({
  ...rule,
  check: ({ resources }, project) =>
    resources
      .filter((resource) => resource.kind === kind)
      .flatMap((resource) => identitiesOf(resource, project))
      .flatMap((identity) => [...rule.check(identity, project)]),
});
