import {
  flagAt,
  isNull,
  isUnknown,
  itemsAt,
  mapChildren,
  mapFrom,
  textAt,
  withField,
  withValue,
  type Data,
} from '../data/data';
import type { Id } from './resource';

/** A field that a transformer changes. A list on the way stands for each of its items. */
export interface FieldSpec {
  /** Empty for every kind, and likewise for every group. */
  readonly kind: string;
  readonly group?: string | undefined;
  readonly path: readonly string[];
  readonly create?: boolean;
}

/** A field that holds the name of a resource of the kind `refersTo`. */
export interface ReferenceSpec extends FieldSpec {
  readonly refersTo: string;
}

/** Kustomize's own tables, which `configurations` adds to. */
export type FieldSpecs = Readonly<Record<(typeof TABLES)[number], FieldSpec[]> & { nameReference: ReferenceSpec[] }>;

const TABLES = [
  'namespace',
  'namePrefix',
  'nameSuffix',
  'commonLabels',
  'templateLabels',
  'commonAnnotations',
  'images',
  'replicas',
] as const;

const specsOf = (kinds: readonly string[], path: string, create = false): FieldSpec[] =>
  kinds.map((kind) => ({ kind, path: path.split('/'), create }));

const SELECTING = ['Deployment', 'ReplicaSet', 'DaemonSet', 'StatefulSet'];
const TEMPLATED = [...SELECTING, 'ReplicationController', 'Job'];

const metadataSpecs = (field: string): FieldSpec[] => [
  ...specsOf([''], `metadata/${field}`, true),
  ...specsOf(TEMPLATED, `spec/template/metadata/${field}`, true),
  ...specsOf(['CronJob'], `spec/jobTemplate/metadata/${field}`, true),
  ...specsOf(['CronJob'], `spec/jobTemplate/spec/template/metadata/${field}`, true),
];

const TEMPLATE_LABELS = [
  ...metadataSpecs('labels'),
  ...specsOf(['StatefulSet'], 'spec/volumeClaimTemplates[]/metadata/labels', true),
];

const POD_SELECTORS = ['podAffinity', 'podAntiAffinity'].flatMap((affinity) => [
  `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
  `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
]);

const SELECTOR_LABELS = [
  ...specsOf(['Service', 'ReplicationController'], 'spec/selector', true),
  ...specsOf(SELECTING, 'spec/selector/matchLabels', true),
  ...specsOf(['Job', 'PodDisruptionBudget'], 'spec/selector/matchLabels'),
  ...specsOf(['CronJob'], 'spec/jobTemplate/spec/selector/matchLabels'),
  ...['spec', 'spec/ingress/from', 'spec/egress/to'].flatMap((path) =>
    specsOf(['NetworkPolicy'], `${path}/podSelector/matchLabels`),
  ),
  ...[...POD_SELECTORS, 'topologySpreadConstraints'].flatMap((path) =>
    specsOf(['Deployment', 'StatefulSet'], `spec/template/spec/${path}/labelSelector/matchLabels`),
  ),
];

const references = (refersTo: string, kinds: readonly string[], ...paths: readonly string[]): ReferenceSpec[] =>
  paths.flatMap((path) => specsOf(kinds, path)).map((spec) => ({ ...spec, refersTo }));

const podReferences = (refersTo: string, ...paths: readonly string[]): ReferenceSpec[] =>
  paths.flatMap((path) => [
    ...references(refersTo, ['Pod'], `spec/${path}`),
    ...references(refersTo, TEMPLATED, `spec/template/spec/${path}`),
    ...references(refersTo, ['CronJob'], `spec/jobTemplate/spec/template/spec/${path}`),
  ]);

const inContainers = (name: string): string[] =>
  ['containers', 'initContainers'].flatMap((list) => [
    `${list}/env/valueFrom/${name}KeyRef/name`,
    `${list}/envFrom/${name}Ref/name`,
    ...(list === 'containers' ? [`volumes/projected/sources/${name}/name`] : []),
  ]);

const BINDINGS = ['RoleBinding', 'ClusterRoleBinding'];

const REFERENCES = [
  ...podReferences('ConfigMap', 'volumes/configMap/name', ...inContainers('configMap')),
  ...podReferences('Secret', 'volumes/secret/secretName', 'imagePullSecrets/name', ...inContainers('secret')),
  ...podReferences('ServiceAccount', 'serviceAccountName'),
  ...podReferences('PersistentVolumeClaim', 'volumes/persistentVolumeClaim/claimName'),
  ...podReferences('PriorityClass', 'priorityClassName'),
  ...references('ConfigMap', ['Role', 'ClusterRole'], 'rules/resourceNames'),
  ...references('Secret', ['Role', 'ClusterRole'], 'rules/resourceNames'),
  ...references('Secret', ['Ingress'], 'spec/tls/secretName'),
  ...references('Secret', ['ServiceAccount'], 'imagePullSecrets/name'),
  ...references('Service', ['StatefulSet'], 'spec/serviceName'),
  ...references('Service', ['Ingress'], 'spec/rules/http/paths/backend/service/name'),
  ...references('Service', ['Ingress'], 'spec/defaultBackend/service/name'),
  ...references('Role', ['RoleBinding'], 'roleRef/name'),
  ...references('ClusterRole', BINDINGS, 'roleRef/name'),
  ...references('ServiceAccount', BINDINGS, 'subjects'),
  ...references('PersistentVolume', ['PersistentVolumeClaim'], 'spec/volumeName'),
  ...references('StorageClass', ['PersistentVolume', 'PersistentVolumeClaim'], 'spec/storageClassName'),
  ...references('StorageClass', ['StatefulSet'], 'spec/volumeClaimTemplates/spec/storageClassName'),
  ...references('Deployment', ['HorizontalPodAutoscaler'], 'spec/scaleTargetRef/name'),
  ...references('StatefulSet', ['HorizontalPodAutoscaler'], 'spec/scaleTargetRef/name'),
];

export const defaultSpecs = (): FieldSpecs => ({
  namespace: [],
  namePrefix: specsOf([''], 'metadata/name'),
  nameSuffix: specsOf([''], 'metadata/name'),
  commonLabels: [...TEMPLATE_LABELS, ...SELECTOR_LABELS],
  templateLabels: [...TEMPLATE_LABELS],
  commonAnnotations: metadataSpecs('annotations'),
  images: [],
  replicas: specsOf(['Deployment', 'ReplicationController', 'ReplicaSet', 'StatefulSet'], 'spec/replicas', true),
  nameReference: [...REFERENCES],
});

export function readSpecs(list: readonly Data[]): FieldSpec[] {
  return list.map((spec) => ({
    kind: textAt(spec, 'kind') ?? '',
    group: textAt(spec, 'group'),
    // A backslash keeps a slash inside a key.
    path: (textAt(spec, 'path') ?? '')
      .split(/(?<!\\)\//)
      .filter(Boolean)
      .map((step) => step.replaceAll('\\/', '/')),
    create: flagAt(spec, 'create') === true,
  }));
}

function addNew<T extends FieldSpec>(table: T[], specs: readonly T[]): void {
  const keyOf = ({ create, group, ...rest }: T): string => JSON.stringify(rest);
  const known = new Set(table.map(keyOf));
  table.push(...specs.filter((spec) => !known.has(keyOf(spec))));
}

/** Adds what a file of `configurations` says. */
export function addConfiguration(specs: FieldSpecs, configuration: Data): void {
  for (const table of TABLES) addNew(specs[table], readSpecs(itemsAt(configuration, table)));
  for (const entry of itemsAt(configuration, 'nameReference')) {
    const refersTo = textAt(entry, 'kind') ?? '';
    const added = readSpecs(itemsAt(entry, 'fieldSpecs')).map((spec) => ({ ...spec, refersTo }));
    addNew(specs.nameReference, added);
  }
}

export const appliesTo = ({ kind, group }: FieldSpec, id: Id): boolean =>
  (!kind || kind === id.kind) && (!group || group === id.group);

/** Gives the new value of a field, or nothing to leave it. */
export type FieldChange = (old: Data | undefined) => Data | undefined;

export function changeField(data: Data, { path, create }: Omit<FieldSpec, 'kind'>, change: FieldChange): Data {
  if (data.kind === 'list')
    return mapChildren(data, (item) => changeField(item, { path, create: create === true }, change));
  const [step, ...rest] = path;
  if (data.kind !== 'map' || step === undefined) return data;

  const isList = step.endsWith('[]');
  const name = isList ? step.slice(0, -'[]'.length) : step;
  const field = data.fields.get(name);
  const old = isNull(field?.value) ? undefined : field?.value;
  if (isUnknown(old) || (!old && (!create || isList))) return data;

  const below = { path: rest, create: create === true };
  const value = rest.length === 0 ? change(old) : changeField(old ?? mapFrom({}, data.from), below, change);
  if (!value) return data;
  return withField(data, name, field ? withValue(field, value) : { key: value.from, value });
}
