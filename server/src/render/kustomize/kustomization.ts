import { basename, dirname, join } from 'pathe';
import { defineQuery, gather, pathFrom, sameJson, type Project, type Query, type Source } from '../../core';
import { itemsAt, leafAt, textAt, type Data, type Leaf } from '../data/data';
import { readAsYaml11, sourceIn } from '../data/read';
import { CHART_NAME } from '../helm/chart';
import { bindsAwx } from './bindings';

export const KUSTOMIZATION_NAMES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** How the API groups of the operators end. */
export const OPERATOR_GROUPS = '.ansible.com';

/** A built manifest has the path of its kustomization, and is none. */
export const isKustomization = ({ path, rendering }: Source): boolean =>
  !rendering && KUSTOMIZATION_NAMES.includes(basename(path));

export function kustomizationIn(project: Project, folder: string): Source | undefined {
  const name = project.list(folder)?.find((entry) => KUSTOMIZATION_NAMES.includes(entry.name))?.name;
  return name === undefined ? undefined : project.file(join(folder, name));
}

export const settingsOf = (source: Source): Data | undefined => readAsYaml11(source).documents[0];

export const leavesAt = (settings: Data | undefined, ...keys: readonly string[]): Leaf[] =>
  keys.flatMap((key) => itemsAt(settings, key)).flatMap((item) => leafAt(item) ?? []);

/** Where a path that a kustomization names leads. */
export const pathOf = (entry: Leaf, written = entry.text): string => pathFrom(dirname(entry.from.source.path), written);

/** Some lists take a path or the text itself. */
export const isInlineText = ({ text }: Leaf): boolean => text.includes('\n') || text.startsWith('{');

/** An entry of a generator's `files` is `path` or `key=path`. */
export function generatedFileOf(entry: Leaf): { key: string; path: string } {
  const equals = entry.text.indexOf('=');
  const written = entry.text.slice(equals + 1);
  return { key: equals < 0 ? basename(written) : entry.text.slice(0, equals), path: pathOf(entry, written) };
}

/** The merge patches for the operator's resources that a kustomization holds as strings. */
export function inlinePatchesOf(source: Source): Source[] {
  if (!isKustomization(source) || !source.text.includes(OPERATOR_GROUPS)) return [];
  const settings = settingsOf(source);
  const inEntries = itemsAt(settings, 'patches').flatMap((entry) => leafAt(entry, 'patch') ?? []);
  return [...inEntries, ...leavesAt(settings, 'patchesStrategicMerge').filter(isInlineText)]
    .flatMap((patch) => (patch.text.includes(OPERATOR_GROUPS) ? (sourceIn(patch) ?? []) : []))
    .filter((patch) => settingsOf(patch)?.kind !== 'list');
}

/** What one kustomization names. */
interface Links {
  readonly kustomizations: readonly string[];
  /** The files that would be rendered by themselves, if it did not take them in. */
  readonly helmFiles: readonly string[];
  /** The files that we check. It is one itself if it holds a patch or a chart of ours. */
  readonly ourFiles: readonly string[];
  /** It names or generates Secrets, roles and their like, which AWX may depend on. */
  readonly hasObjects: boolean;
}

const OUR_KINDS = ['operator', 'helm', 'receptor-configmap'];

export const OBJECT_KINDS: readonly string[] = ['manifest', 'namespace'];

export const hasKind = (project: Project, path: string, kinds: readonly string[]): boolean =>
  project.documents(path).some(({ format }) => kinds.includes(format.kind));

export const isOurs = (project: Project, path: string): boolean => hasKind(project, path, OUR_KINDS);

function filesNamedIn(settings: Data | undefined): string[] {
  const patchFiles = itemsAt(settings, 'patches').flatMap((patch) => leafAt(patch, 'path') ?? []);
  const valueFiles = itemsAt(settings, 'helmCharts').flatMap((chart) => [
    ...[leafAt(chart, 'valuesFile')].filter((file) => file !== undefined),
    ...leavesAt(chart, 'additionalValuesFiles'),
  ]);
  const named = [...leavesAt(settings, 'resources', 'patchesStrategicMerge'), ...patchFiles, ...valueFiles];
  const generated = ['configMapGenerator', 'secretGenerator']
    .flatMap((key) => itemsAt(settings, key))
    .flatMap((generator) => leavesAt(generator, 'files'));
  return [
    ...named.filter((entry) => !isInlineText(entry)).map((entry) => pathOf(entry)),
    ...generated.map((entry) => generatedFileOf(entry).path),
  ];
}

/** A repository may have thousands of Secrets and roles. Those for AWX name it, or its namespace, somewhere. */
const NAMES_AWX = /awx|aap|ansible|automation|tower/i;

function hasObjectsForAwx(project: Project, path: string, settings: Data | undefined, files: string[]): boolean {
  const objectFiles = files.filter((file) => hasKind(project, file, OBJECT_KINDS));
  if (objectFiles.length === 0 && itemsAt(settings, 'secretGenerator').length === 0) return false;
  const namesAwx = (file: string): boolean =>
    NAMES_AWX.test(file.slice(project.root.length)) || NAMES_AWX.test(project.file(file)?.text ?? '');
  return [path, ...objectFiles].some(namesAwx);
}

const linksOf: Query<Links> = defineQuery({
  compute(project, path) {
    const source = project.file(path);
    const settings = source && settingsOf(source);
    const folders = leavesAt(settings, 'resources', 'bases', 'components').map((entry) => pathOf(entry));
    const files = filesNamedIn(settings);
    const hasChart = itemsAt(settings, 'helmCharts').some((chart) => textAt(chart, 'name') === CHART_NAME);
    return {
      kustomizations: folders.flatMap((folder) => kustomizationIn(project, folder)?.path ?? []),
      helmFiles: files.filter((file) => hasKind(project, file, ['helm'])),
      ourFiles: [
        ...(hasChart ? [path] : []),
        ...[path, ...files].filter((file) => isOurs(project, file) || bindsAwx(project, file)),
      ],
      hasObjects: hasObjectsForAwx(project, path, settings, files),
    };
  },
  same: sameJson,
});

/** A kustomization, and all that it includes at any depth. */
function reachedFrom(project: Project, path: string): Set<string> {
  const reached = new Set([path]);
  for (const each of reached) {
    for (const inner of project.ask(linksOf, each).kustomizations) reached.add(inner);
  }
  return reached;
}

/** This parses only kustomizations, so that those of other applications cost next to nothing. */
export const ourFilesBelow = (project: Project, path: string): string[] =>
  gather(reachedFrom(project, path), (each) => project.ask(linksOf, each).ourFiles);

export const leadsToObjects = (project: Project, path: string): boolean =>
  [...reachedFrom(project, path)].some((each) => project.ask(linksOf, each).hasObjects);

/** What is built only as a part of this kustomization. In a circle each is built by itself, and finds the circle. */
export function includedBy({ path }: Source, project: Project): string[] {
  const { kustomizations, helmFiles } = project.ask(linksOf, path);
  return [...kustomizations.filter((inner) => !reachedFrom(project, inner).has(path)), ...helmFiles];
}

/** Whether it builds on other kustomizations, and so is one of possibly several ways to deploy them. */
export const isOverlay = (project: Project, path: string): boolean =>
  project.ask(linksOf, path).kustomizations.length > 0;

export const isComponent = (settings: Data | undefined): boolean => textAt(settings, 'kind') === 'Component';
