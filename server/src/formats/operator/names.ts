import {
  anchor,
  embedString,
  fileOf,
  mention,
  offersOf,
  placeKey,
  templatedYamlOf,
  type Mention,
  type Offer,
  type OutlineItem,
  type Project,
  type RenamePlan,
  type RenameRequest,
  type Slot,
  type Source,
} from '../../core';
import { child, entriesOf, get, itemsOf, stringOf, textOf, type Entry, type Scalar } from '../../syntax';
import { appliedResources, placeOfName } from './applied';
import type { OperatorFile, Resource } from './model';

const VOLUME_FIELD = /^(?:\w+_)?extra_volume(?:s|_mounts)$/;
const HIDES_NAMES = /\{%|name:\s*["']?\{\{|^\{\{/;

/** The `name`s in a string that holds a YAML list. */
function namesInside(inner: Source): Scalar[] {
  return itemsOf(templatedYamlOf(inner).documents[0]?.root)
    .map((item) => child(item, 'name'))
    .filter((name) => name?.kind === 'scalar');
}

export function mentionsIn({ source, resources }: OperatorFile, project: Project): Mention[] {
  return resources.flatMap((resource) => [
    ...awxDefinitions(resource, project),
    ...mention(source, get(resource.value, 'spec', 'deployment_name'), { kind: 'AWX', defines: false }),
    ...volumeMentions(resource),
  ]);
}

/** An AWX is defined under each name that an overlay gives it. A patch defines none. */
function awxDefinitions(resource: Resource, project: Project): Mention[] {
  if (resource.kind !== 'AWX') return [];
  const written = mention(resource.source, get(resource.value, 'metadata', 'name'), { kind: 'AWX', defines: true });
  if (!project.isConsumed(resource.source.path)) return written;
  const keyOfName = (each: Resource): string => placeKey({ source: each.source, at: placeOfName(each) });
  const forms = appliedResources(project, 'AWX').filter((each) => keyOfName(each.resource) === keyOfName(resource));
  return forms.flatMap(({ name }) => written.map((each) => ({ ...each, name: name ?? each.name })));
}

const volumeFieldsOf = ({ value }: Resource): Entry[] =>
  entriesOf(get(value, 'spec')).filter(({ name }) => VOLUME_FIELD.test(name));

/** Whether a build takes some volumes or mounts of a resource from this file, and others from another. */
function isSplitByPatch({ source }: Resource, project: Project): boolean {
  return appliedResources(project, 'AWX').some(({ resource }) => {
    const files = volumeFieldsOf(resource).map(({ key }) => fileOf({ source: resource.source, at: anchor(key) }));
    return files.includes(source.path) && files.some((file) => file !== source.path);
  });
}

function* volumeMentions(resource: Resource): Generator<Mention> {
  for (const { name: field, value } of entriesOf(get(resource.value, 'spec'))) {
    if (!VOLUME_FIELD.test(field) || value.node?.kind !== 'scalar') continue;
    const source = embedString(resource.source, value.node);
    const defines = field.endsWith('volumes');
    // The database's pod has volumes of its own, so they get another object as their scope.
    const scope = field.startsWith('postgres_') ? resource.value : resource;
    for (const at of namesInside(source)) yield { source, at, name: at.text, kind: 'volume', defines, scope };
  }
}

export function planRename(
  { resources }: OperatorFile,
  { mention: { kind, scope } }: RenameRequest,
  project: Project,
): RenamePlan | undefined {
  const resource = resources.find((each) => each === scope || each.value === scope);
  if (kind !== 'volume' || !resource) return undefined;
  const fields = volumeFieldsOf(resource);
  if (isSplitByPatch(resource, project))
    return { refusal: 'A kustomize patch has a part of these volumes and mounts.' };
  if (fields.some(({ value }) => HIDES_NAMES.test(textOf(value.node) ?? ''))) {
    return { refusal: "A template hides a volume's or a mount's name, which may be this one." };
  }
  return { moves: [] };
}

export const outlineOf = ({ resources }: OperatorFile): OutlineItem[] =>
  resources.map((resource) => ({
    name: stringOf(get(resource.value, 'metadata', 'name')) ?? resource.written.name,
    detail: resource.written.name,
    kind: 'entry',
    at: placeOfName(resource),
    whole: resource.value.node,
  }));

export function offersIn({ path, before, isKey, chain: [root] }: Slot, project: Project): Iterable<Offer> {
  if (path === 'spec.deployment_name' && !isKey) {
    const names = appliedResources(project, 'AWX').map(({ name }) => name);
    return offersOf(names, 'AWX');
  }
  if (!path.endsWith('extra_volume_mounts') || !/\bname:\s*$/.test(before)) return [];
  const field = path.endsWith('.postgres_extra_volume_mounts') ? 'postgres_extra_volumes' : 'extra_volumes';
  const spec = child(root, 'spec');
  const holder = child(path.startsWith('spec.controller.') ? child(spec, 'controller') : spec, field);
  const names = namesInside({ path: '', text: textOf(holder) ?? '', encoding: 'utf-8' }).map(({ text }) => text);
  return offersOf(names, 'volume');
}
