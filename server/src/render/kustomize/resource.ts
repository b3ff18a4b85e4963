import { mapChildren, textAt, unknownLeaf, type Data } from '../data/data';

export interface Id {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly name: string;
  /** `default` where none is set, and empty for a kind that has none. */
  readonly namespace: string;
}

/** One object of a build. The steps of the build change it in place. */
export interface Resource {
  data: Data;
  /** What it was called before, the oldest first. Patches and references may still use these names. */
  readonly earlierIds: Id[];
  /** The prefixes and suffixes that its name has gained, which tell two copies of one base apart. */
  affixes: string;
  needsHash: boolean;
  /** A step that we cannot follow may have changed it. */
  isHidden: boolean;
  readonly isFromChart?: boolean;
}

export const resourceOf = (data: Data): Resource => ({
  data,
  earlierIds: [],
  affixes: '',
  needsHash: false,
  isHidden: false,
});

const CLUSTER_KINDS = new Set([
  'APIService',
  'CSIDriver',
  'CSINode',
  'CertificateSigningRequest',
  'ClusterRole',
  'ClusterRoleBinding',
  'CustomResourceDefinition',
  'IngressClass',
  'MutatingWebhookConfiguration',
  'Namespace',
  'Node',
  'PersistentVolume',
  'PodSecurityPolicy',
  'PriorityClass',
  'RuntimeClass',
  'StorageClass',
  'ValidatingWebhookConfiguration',
  'VolumeAttachment',
]);

/** Kustomize knows the schemas of Kubernetes' own groups, and of no other. */
export const isBuiltIn = (group: string): boolean => !group.includes('.') || group.endsWith('.k8s.io');

export function idOf(data: Data): Id {
  const apiVersion = textAt(data, 'apiVersion') ?? '';
  const slash = apiVersion.indexOf('/');
  const group = apiVersion.slice(0, Math.max(slash, 0));
  const kind = textAt(data, 'kind') ?? '';
  const hasNamespace = !isBuiltIn(group) || !CLUSTER_KINDS.has(kind);
  return {
    group,
    version: apiVersion.slice(slash + 1),
    kind,
    name: textAt(data, 'metadata', 'name') ?? '',
    namespace: hasNamespace ? textAt(data, 'metadata', 'namespace') || 'default' : '',
  };
}

export const idsOf = ({ earlierIds, data }: Resource): Id[] => [...earlierIds, idOf(data)];

export const keyOf = ({ group, version, kind, namespace, name }: Id): string =>
  `${group}/${version} ${kind} ${namespace}/${name}`;

/** The resources that have or had an id. */
export function withId(resources: readonly Resource[], id: Id): Resource[] {
  const key = keyOf(id);
  const mayMatch = ({ earlierIds, data }: Resource): boolean =>
    textAt(data, 'metadata', 'name') === id.name || earlierIds.some(({ name }) => name === id.name);
  return resources.filter((resource) => mayMatch(resource) && idsOf(resource).some((each) => keyOf(each) === key));
}

/** Call this before a step that may rename the resource. */
export function rememberId(resource: Resource): void {
  const id = idOf(resource.data);
  const last = resource.earlierIds.at(-1);
  if (!last || keyOf(last) !== keyOf(id)) resource.earlierIds.push(id);
}

const IDENTITY = ['apiVersion', 'kind', 'metadata'];

/** Makes all that a resource says unknown. It keeps its name, so that what refers to it still finds it. */
export function hide(resource: Resource): void {
  resource.isHidden = true;
  resource.data = mapChildren(resource.data, (child, name) =>
    IDENTITY.includes(name) ? child : unknownLeaf(child.from),
  );
}
