import {
  bareLeaf,
  dataAt,
  fieldsOf,
  flagAt,
  leafAt,
  mapChildren,
  mapFrom,
  setAt,
  textAt,
  textLeaf,
  unknownLeaf,
  type Data,
  type Leaf,
} from '../data/data';
import { appliesTo, changeField, type FieldChange, type FieldSpec } from './field-specs';
import { idOf, idsOf, rememberId, type Resource } from './resource';

function changeFields(resource: Resource, specs: readonly FieldSpec[], change: FieldChange): void {
  const id = idOf(resource.data);
  for (const spec of specs) {
    if (appliesTo(spec, id)) resource.data = changeField(resource.data, spec, change);
  }
}

/** A string that the build sets. It cannot be edited as the field's own, since other resources have it too. */
const setting = ({ text, from, type }: Leaf): Leaf => ({
  ...textLeaf(text, from),
  type: type === 'unknown' ? type : 'string',
});

const NAMESPACE_PATH = ['metadata', 'namespace'];

/** `options` is the configuration of a NamespaceTransformer, where one is used. */
export function setNamespace(resource: Resource, namespace: Leaf, specs: readonly FieldSpec[], options?: Data): void {
  rememberId(resource);
  const id = idOf(resource.data);
  const keepsOwn = flagAt(options, 'unsetOnly') === true;
  const change: FieldChange = (old) => {
    const isKept = textAt(old) === namespace.text || (keepsOwn && Boolean(textAt(old)));
    if (isKept) return undefined;
    // Kustomize 5.8 leaves a chart's namespaces alone, and earlier versions overwrite them.
    return resource.isFromChart ? unknownLeaf(namespace.from) : setting(namespace);
  };
  const own = { path: NAMESPACE_PATH, create: !resource.isFromChart };
  if (id.namespace !== '') resource.data = changeField(resource.data, own, change);
  if (id.kind === 'Namespace' && id.group === '' && !options) {
    resource.data = changeField(resource.data, { path: ['metadata', 'name'] }, change);
  }
  changeFields(resource, specs, change);
  if (id.kind !== 'RoleBinding' && id.kind !== 'ClusterRoleBinding') return;

  const mode = textAt(options, 'setRoleBindingSubjects');
  const follows = (subject: Data): boolean => {
    if (mode === 'allServiceAccounts') return textAt(subject, 'kind') === 'ServiceAccount';
    return mode !== 'none' && textAt(subject, 'name') === 'default';
  };
  const move = (subject: Data): Data =>
    follows(subject) ? changeField(subject, { path: ['namespace'], create: true }, change) : subject;
  resource.data = changeField(resource.data, { path: ['subjects'] }, (old) => old && mapChildren(old, move));
}

const NEVER_RENAMED = ['CustomResourceDefinition', 'APIService', 'Namespace'];

export function addAffixes(resource: Resource, prefix: string, suffix: string, specs: readonly FieldSpec[]): void {
  if (prefix + suffix === '' || NEVER_RENAMED.includes(idOf(resource.data).kind)) return;
  rememberId(resource);
  resource.affixes += `${prefix}*${suffix} `;
  changeFields(resource, specs, (old) =>
    old?.kind === 'leaf' ? textLeaf(prefix + old.text + suffix, old.from) : undefined,
  );
}

/** Adds labels or annotations. */
export function addPairs(resource: Resource, pairs: Data | undefined, specs: readonly FieldSpec[]): void {
  for (const [name, { value }] of fieldsOf(pairs)) {
    if (value.kind !== 'leaf') continue;
    changeFields(resource, specs, (old) => setAt(old ?? mapFrom({}, value.from), [name], setting(value)));
  }
}

export function setReplicas(resource: Resource, entry: Data | undefined, specs: readonly FieldSpec[]): void {
  const count = leafAt(entry, 'count');
  const isNamed = idsOf(resource).some(({ name }) => name === textAt(entry, 'name'));
  if (count && isNamed) changeFields(resource, specs, () => bareLeaf(count.text, count.from));
}

/** The name, the tag and the digest of an image. A colon before the last slash belongs to the registry's port. */
const IMAGE = /^(.*?)(?::([^:/@]*))?(?:@(.*))?$/s;

function changedImage(old: Data | undefined, entry: Data): Data | undefined {
  if (old?.kind !== 'leaf') return undefined;
  const [, name, oldTag, oldDigest] = IMAGE.exec(old.text) ?? [];
  if (name === undefined || name !== textAt(entry, 'name')) return undefined;
  const newTag = textAt(entry, 'newTag');
  const newDigest = textAt(entry, 'digest');
  const isPinned = newTag !== undefined || newDigest !== undefined;
  const tag = isPinned ? newTag : oldTag;
  const digest = isPinned ? newDigest : oldDigest;
  const parts = [textAt(entry, 'newName') ?? name, tag && `:${tag}`, digest && `@${digest}`];
  return textLeaf(parts.join(''), entry.from);
}

/** Kustomize looks for containers at any depth of any kind. */
function withImages(data: Data, change: FieldChange): Data {
  return mapChildren(data, (child, name) => {
    const holdsContainers = child.kind === 'list' && (name === 'containers' || name === 'initContainers');
    return holdsContainers ? changeField(child, { path: ['image'] }, change) : withImages(child, change);
  });
}

export function setImage(resource: Resource, entry: Data | undefined, specs: readonly FieldSpec[]): void {
  if (!entry || idOf(resource.data).kind === 'CustomResourceDefinition') return;
  const change: FieldChange = (old) => changedImage(old, entry);
  resource.data = withImages(resource.data, change);
  changeFields(resource, specs, change);
}

/** Whether a resource only serves the build, and is left out of its result. */
export function isLocal({ data }: Resource): boolean {
  const mark = textAt(dataAt(data, 'metadata', 'annotations'), 'config.kubernetes.io/local-config');
  return mark !== undefined && mark !== 'false';
}
