import { dataAt, flagAt, itemsAt, leafAt, sizeOf, textAt, type Data } from '../data/data';
import { readAsYaml11 } from '../data/read';
import { readSpecs, type FieldSpec } from './field-specs';
import { fileNamedBy, manifestsIn, textNamedBy } from './files';
import { leavesAt } from './kustomization';
import { applyPatchEntry, applyPatchText } from './patches';
import { applyReplacement } from './replacements';
import type { Resource } from './resource';
import { loseTrack, spend, type Build } from './state';
import { addAffixes, addPairs, setImage, setNamespace, setReplicas } from './transformers';

const OWN_LABELS: FieldSpec = { kind: '', path: ['metadata', 'labels'], create: true };

function labelSpecs({ specs }: Build, entry: Data): FieldSpec[] {
  const own = readSpecs(itemsAt(entry, 'fields'));
  if (flagAt(entry, 'includeSelectors')) return [...own, ...specs.commonLabels];
  return [...own, ...(flagAt(entry, 'includeTemplates') ? specs.templateLabels : [OWN_LABELS])];
}

function applyMergePatches(build: Build, resources: Resource[], settings: Data, key: string): Resource[] {
  return leavesAt(settings, key).reduce(
    (left, entry) => applyPatchText(build, left, textNamedBy(build, entry)),
    resources,
  );
}

function applyPatches(build: Build, resources: Resource[], settings: Data, key: string): Resource[] {
  const isLegacy = key === 'patchesJson6902';
  return itemsAt(settings, key).reduce((left, entry) => applyPatchEntry(build, left, entry, isLegacy), resources);
}

function applyReplacements(build: Build, resources: readonly Resource[], settings: Data): void {
  for (const entry of itemsAt(settings, 'replacements')) {
    const path = leafAt(entry, 'path');
    const file = path && fileNamedBy(build, path);
    const [content] = path ? ((file && build.report.read(file, readAsYaml11)) ?? []) : [entry];
    if (!content) loseTrack(build, resources);
    else
      for (const each of content.kind === 'list' ? content.items : [content]) applyReplacement(build, resources, each);
  }
}

/** Applies what a kustomization says to the resources that it has gathered, in Kustomize's order. */
export function transform(build: Build, gathered: Resource[], settings: Data): Resource[] {
  const { specs } = build;
  let resources = applyMergePatches(build, gathered, settings, 'patchesStrategicMerge');
  resources = applyPatches(build, resources, settings, 'patches');

  const namespace = leafAt(settings, 'namespace');
  for (const resource of resources) {
    if (namespace?.text) setNamespace(resource, namespace, specs.namespace);
    addAffixes(resource, textAt(settings, 'namePrefix') ?? '', '', specs.namePrefix);
    addAffixes(resource, '', textAt(settings, 'nameSuffix') ?? '', specs.nameSuffix);
    for (const entry of itemsAt(settings, 'labels'))
      addPairs(resource, dataAt(entry, 'pairs'), labelSpecs(build, entry));
    addPairs(resource, dataAt(settings, 'commonLabels'), specs.commonLabels);
    addPairs(resource, dataAt(settings, 'commonAnnotations'), specs.commonAnnotations);
  }

  resources = applyPatches(build, resources, settings, 'patchesJson6902');
  for (const resource of resources) {
    for (const entry of itemsAt(settings, 'replicas')) setReplicas(resource, entry, specs.replicas);
    for (const entry of itemsAt(settings, 'images')) {
      spend(build, sizeOf(resource.data) / 10);
      setImage(resource, entry, specs.images);
    }
  }
  applyReplacements(build, resources, settings);

  for (const entry of leavesAt(settings, 'transformers')) {
    const configurations = manifestsIn(build, textNamedBy(build, entry));
    if (!configurations) loseTrack(build, resources);
    for (const configuration of configurations ?? []) resources = runTransformer(build, resources, configuration);
  }
  return resources;
}

/** Runs an entry of `transformers`. Kustomize's own are the steps above under other names, and any other is a plugin. */
function runTransformer(build: Build, resources: Resource[], configuration: Data): Resource[] {
  const kind = textAt(configuration, 'apiVersion') === 'builtin' ? textAt(configuration, 'kind') : undefined;
  if (kind === 'PatchTransformer' || kind === 'PatchJson6902Transformer') {
    return applyPatchEntry(build, resources, configuration, kind !== 'PatchTransformer');
  }
  if (kind === 'PatchStrategicMergeTransformer' && !dataAt(configuration, 'patches')) {
    return applyMergePatches(build, resources, configuration, 'paths');
  }
  if (kind === 'ReplacementTransformer') {
    applyReplacements(build, resources, configuration);
    return resources;
  }
  const change = changeBy(kind, configuration);
  if (change) {
    resources.forEach(change);
  } else {
    const reason = 'This transformer is not run, so the resources that it may change are not checked.';
    build.report.gap((dataAt(configuration, 'kind') ?? configuration).from, 'dynamic', reason);
    loseTrack(build, resources);
  }
  return resources;
}

function changeBy(kind: string | undefined, configuration: Data): ((resource: Resource) => void) | undefined {
  const specs = readSpecs(itemsAt(configuration, 'fieldSpecs'));
  const namespace = leafAt(configuration, 'metadata', 'namespace');
  const prefix = textAt(configuration, 'prefix') ?? '';
  const suffix = textAt(configuration, 'suffix') ?? '';
  switch (kind) {
    case 'NamespaceTransformer':
      return namespace && ((resource) => setNamespace(resource, namespace, specs, configuration));
    case 'PrefixTransformer':
    case 'SuffixTransformer':
    case 'PrefixSuffixTransformer':
      return (resource) => addAffixes(resource, prefix, suffix, specs);
    case 'LabelTransformer':
      return (resource) => addPairs(resource, dataAt(configuration, 'labels'), specs);
    case 'AnnotationsTransformer':
      return (resource) => addPairs(resource, dataAt(configuration, 'annotations'), specs);
    case 'ImageTagTransformer':
      return (resource) => setImage(resource, dataAt(configuration, 'imageTag'), specs);
    case 'ReplicaCountTransformer':
      return (resource) => setReplicas(resource, dataAt(configuration, 'replica'), specs);
    default:
      return undefined;
  }
}
