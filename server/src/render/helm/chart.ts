import type { Place, Source } from '../../core';
import {
  bareLeaf,
  dataAt,
  fieldsOf,
  flagAt,
  isNull,
  isUnknown,
  itemsAt,
  leafAt,
  mapFrom,
  mapLeaves,
  requoted,
  textLeaf,
  unknownLeaf,
  UNKNOWN_TEXT,
  withFields,
  type Data,
  type DataMap,
  type Leaf,
} from '../data/data';
import { readAsYaml11, sourceIn } from '../data/read';
import type { Report } from '../report';
import { awxNotEnabled } from './rules';
import { isOn, named, secretsOf } from './secrets';
import { mergeLayers, type Layer } from './values';

export const CHART_NAME = 'awx-operator';

/** One installation of the chart. */
export interface Release {
  /** The weakest first. */
  readonly layers: readonly Layer[];
  readonly namespace: Leaf | undefined;
}

/** The manifests that the awx-operator chart makes of its values. Those of the operator itself are left out. */
export function renderChart(report: Report, { layers, namespace }: Release): Data[] {
  const first = layers.find(({ values, path }) => !path && dataAt(values, 'AWX')) ?? layers[0];
  if (!first) return [];
  const from = fieldsOf(first.values).get('AWX')?.key ?? first.values.from;
  const defaults = { enabled: bareLeaf('false', from), name: 'awx', spec: mapFrom({ admin_user: 'admin' }, from) };
  const values = mergeLayers(mapFrom({ AWX: mapFrom(defaults, from) }, from), layers);
  const extras = itemsAt(values, 'extraDeploy').flatMap((item) => extraManifests(report, item));

  const awx = dataAt(values, 'AWX');
  const enabled = dataAt(awx, 'enabled');
  // Only what a file has written has a node.
  const hasOwnSpec = dataAt(awx, 'spec')?.node !== undefined;
  if (enabled === defaults.enabled && hasOwnSpec) {
    const message = 'The chart makes no AWX unless "AWX.enabled" is true, so these values have no effect.';
    report.fault(awxNotEnabled, from, { message });
  }
  const isEnabled = isUnknown(enabled) ? hasOwnSpec : isOn(enabled);
  const release = { values, from, namespace: namespace && { ...namespace, isIntact: false } };
  const secrets = secretsOf(release, isEnabled);
  if (!awx || !isEnabled) return [...secrets.manifests, ...extras].map(requoted);

  const added = { ...storageFields(values, from), ...secrets.specFields, ...securityDefaults(from) };
  // This key tells the rules that the mapping may have more fields than it shows.
  const more = layers.some(({ isHidden }) => isHidden) ? { [UNKNOWN_TEXT]: unknownLeaf(from) } : {};
  const metadata = {
    name: dataAt(awx, 'name'),
    namespace: release.namespace,
    labels: unlessEmpty(dataAt(awx, 'labels')),
    annotations: unlessEmpty(dataAt(awx, 'annotations')),
  };
  const resource = {
    apiVersion: 'awx.ansible.com/v1beta1',
    kind: 'AWX',
    metadata: mapFrom(metadata, from),
    spec: withDefaults(dataAt(awx, 'spec'), mapFrom({ ...added, ...more }, from)),
  };
  return [...secrets.manifests, mapFrom(resource, from), ...extras].map(requoted);
}

const unlessEmpty = (data: Data | undefined): Data | undefined => (fieldsOf(data).size > 0 ? data : undefined);

function withDefaults(spec: Data | undefined, defaults: DataMap): Data {
  if (spec?.kind !== 'map') return spec ?? defaults;
  const missing = [...defaults.fields].filter(([name]) => !spec.fields.has(name));
  // A null takes the chart's own default away.
  const own = [...spec.fields].filter(([name, { value }]) => !(name === 'admin_user' && isNull(value)));
  return withFields(spec, new Map([...missing, ...own]));
}

function securityDefaults(from: Place): Record<string, Data> {
  const root = bareLeaf('0', from);
  const settings = { runAsGroup: root, runAsUser: root, fsGroup: root, fsGroupChangePolicy: 'OnRootMismatch' };
  return { security_context_settings: mapFrom(settings, from) };
}

/** The fields that point AWX at the volumes of `customVolumes`. */
function storageFields(values: Data, from: Place): Record<string, Data | undefined> {
  const spec = dataAt(values, 'AWX', 'spec');
  const postgres = dataAt(values, 'customVolumes', 'postgres');
  const projects = dataAt(values, 'customVolumes', 'projects');
  const hasOwnDatabase =
    flagAt(values, 'AWX', 'postgres', 'enabled') === true || dataAt(spec, 'postgres_configuration_secret');
  const forProjects = isOn(dataAt(spec, 'projects_persistence')) && isOn(dataAt(projects, 'enabled'));
  const claim = forProjects ? { projects_existing_claim: named(values, 'projects-claim', from) } : {};
  if (hasOwnDatabase || !isOn(dataAt(postgres, 'enabled'))) return claim;

  const size = leafAt(postgres, 'size');
  const requests = mapFrom({ storage: size ? textLeaf(size.text, size.from) : '8Gi' }, from);
  return {
    ...claim,
    postgres_storage_class: dataAt(postgres, 'storageClassName') ?? named(values, 'postgres-volume', from),
    postgres_storage_requirements: mapFrom({ requests }, from),
  };
}

/** An item of `extraDeploy` is a manifest, or a string of them. The chart runs each as a template. */
function extraManifests(report: Report, item: Data): readonly Data[] {
  const source = item.kind === 'leaf' ? sourceIn(item) : undefined;
  const manifests = source ? manifestsInString(report, source) : [item];
  const withoutActions = (leaf: Leaf): Leaf => (leaf.text.includes('{{') ? unknownLeaf(leaf.from) : leaf);
  return manifests.filter(({ kind }) => kind === 'map').map((manifest) => mapLeaves(manifest, withoutActions));
}

/** An action such as `{{ .Release.Namespace }}` that stands after a key. It hides no more than that value. */
const VALUE_ACTION = /: .*\{\{ *\$?\.[\w.]+ *\}\}/g;

function manifestsInString(report: Report, source: Source): readonly Data[] {
  const { documents, problems } = readAsYaml11(source);
  const keepsShape = problems.length === 0 && !source.text.replace(VALUE_ACTION, '').includes('{{');
  return keepsShape ? documents : (report.read(source, readAsYaml11) ?? []);
}
