import { quote, sharing, type Source } from '../../core';
import { LIMITS } from '../../syntax';
import { dataAt, isUnknown, itemsAt, leafAt, sizeOf, textAt, type Data, type Leaf } from '../data/data';
import { readAsYaml11 } from '../data/read';
import { inflateChart } from './charts';
import { addConfiguration } from './field-specs';
import { fileNamedBy, isRemote, manifestsIn, reportUnread } from './files';
import { generate } from './generators';
import { kustomizationIn, leavesAt, pathOf, settingsOf } from './kustomization';
import { idOf, keyOf, resourceOf, type Resource } from './resource';
import { circle, duplicateResource } from './rules';
import { addOperator, loseTrack, spend, TooLarge, type Build } from './state';
import { transform } from './steps';

/** The operator's own manifests, which nearly every deployment takes from its repository. */
const OPERATOR_BASE = /[/:]ansible\/awx-(?:resource-)?operator(?:\.git)?\/+config\//;

/** What it costs to open a kustomization, counted in values. */
const COST_OF_INCLUDE = 200;

/** The way down to a kustomization. */
interface Trail {
  readonly paths: readonly string[];
  /** The namespace of the nearest kustomization that has one. A chart is installed there. */
  readonly namespace: Leaf | undefined;
}

export const START: Trail = { paths: [], namespace: undefined };

/** Builds one kustomization. A component is given the resources of the kustomization that includes it. */
export function buildKustomization(
  build: Build,
  source: Source,
  outer: Trail,
  given: Resource[] = [],
  settings = settingsOf(source),
): Resource[] {
  spend(build, COST_OF_INCLUDE + given.length);
  if (outer.paths.length > LIMITS.nesting) throw new TooLarge();
  const isSound = build.report.read(source, readAsYaml11) !== undefined;
  if (!isSound) build.unseen = 'anything';
  if (!settings) return given;

  const trail = { paths: [...outer.paths, source.path], namespace: leafAt(settings, 'namespace') ?? outer.namespace };
  const included = leavesAt(settings, 'resources', 'bases').flatMap((entry) => include(build, entry, trail));
  let resources = withoutDuplicates(build, [...given, ...included]);
  configure(build, settings);
  runGenerators(build, resources, settings, trail);
  for (const entry of leavesAt(settings, 'components')) {
    const component = innerKustomization(build, entry, trail);
    if (component) resources = buildKustomization(build, component, trail, resources);
    else loseTrack(build, resources);
  }
  resources = transform(build, resources, settings);
  if (!isSound) loseTrack(build, resources);
  return withoutDuplicates(build, resources);
}

function innerKustomization(build: Build, entry: Leaf, trail: Trail): Source | undefined {
  const inner = kustomizationIn(build.project, pathOf(entry));
  if (!inner) reportUnread(build, entry);
  if (!inner || !trail.paths.includes(inner.path)) return inner;
  const message = `${quote(entry.text)} includes this kustomization in its turn, so Kustomize stops. Remove one of the entries.`;
  build.report.fault(circle, entry.from, { message });
  return undefined;
}

/** The resources that an entry of `resources` stands for. */
function include(build: Build, entry: Leaf, trail: Trail): Resource[] {
  if (isRemote(entry) && OPERATOR_BASE.test(entry.text)) {
    addOperator(build);
    return [];
  }
  const isFolder = build.project.list(pathOf(entry)) !== undefined;
  const inner = isFolder ? innerKustomization(build, entry, trail) : undefined;
  if (inner) return buildKustomization(build, inner, trail);

  const manifests = isFolder ? undefined : manifestsIn(build, fileNamedBy(build, entry));
  if (!manifests) build.unseen = 'anything';
  return resourcesOf(build, manifests ?? []);
}

function resourcesOf(build: Build, manifests: readonly Data[]): Resource[] {
  for (const manifest of manifests) {
    spend(build, sizeOf(manifest));
    if (isUnknown(dataAt(manifest, 'metadata', 'name'))) build.unseen = 'anything';
  }
  return manifests.filter(({ kind }) => kind === 'map').map(resourceOf);
}

function withoutDuplicates(build: Build, resources: readonly Resource[]): Resource[] {
  const nameOf = ({ data }: Resource): Leaf | undefined => leafAt(data, 'metadata', 'name');
  const named = resources.filter((resource) => nameOf(resource)?.type === 'string');
  const repeats = new Set<Resource>();
  for (const [first, ...others] of sharing(named, ({ data }) => keyOf(idOf(data)))) {
    const original = first && nameOf(first);
    for (const repeat of others) {
      const { kind, name } = idOf(repeat.data);
      repeats.add(repeat);
      build.report.fault(duplicateResource, (nameOf(repeat) ?? repeat.data).from, {
        message: `The ${kind} ${quote(name)} is in this build twice, so Kustomize stops. If one is meant to change the other, list it under "patches".`,
        related: original ? [{ ...original.from, message: 'First included from here' }] : [],
      });
    }
  }
  return resources.filter((resource) => !repeats.has(resource));
}

/** Reads the settings that change how the steps work. */
function configure(build: Build, settings: Data): void {
  for (const entry of leavesAt(settings, 'configurations')) {
    for (const each of manifestsIn(build, fileNamedBy(build, entry)) ?? []) addConfiguration(build.specs, each);
  }
  for (const variable of itemsAt(settings, 'vars')) build.variables.add(textAt(variable, 'name') ?? '');
  if (dataAt(settings, 'openapi', 'path')) build.hasOwnSchema = true;
}

function runGenerators(build: Build, resources: Resource[], settings: Data, trail: Trail): void {
  const shared = dataAt(settings, 'generatorOptions');
  for (const each of itemsAt(settings, 'configMapGenerator')) generate(build, resources, 'ConfigMap', each, shared);
  for (const each of itemsAt(settings, 'secretGenerator')) generate(build, resources, 'Secret', each, shared);
  for (const chart of itemsAt(settings, 'helmCharts')) {
    const inflated = resourcesOf(build, inflateChart(build, chart, trail.namespace));
    resources.push(...inflated.map((resource) => ({ ...resource, isFromChart: true })));
  }
  for (const entry of [...leavesAt(settings, 'generators'), ...itemsAt(settings, 'helmChartInflationGenerator')]) {
    build.report.gap(entry.from, 'dynamic', 'This generator is not run, so what it adds is not checked.');
    build.unseen = 'anything';
  }
}
