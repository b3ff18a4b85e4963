import { NOT_RENDERED, sourcesOfKind, type Project, type Rendered, type Source } from '../../core';
import { dataAt, fieldsOf, itemsAt, leafAt, textAt, type Data } from '../data/data';
import { readAsYaml11, sourceIn } from '../data/read';
import { builtOf, writeManifests } from '../manifests';
import { Report } from '../report';
import { argoReleases, chartSourcesOf, valueFileOf } from './argo';
import { CHART_NAME, renderChart, type Release } from './chart';
import { fluxRelease, isHelmRelease, type Lookup } from './flux';
import { areChartValues, baseValuesOf, fileRelease } from './value-files';

export { awxNotEnabled } from './rules';

export const HELM_REFUSAL = 'The chart cannot be installed.';

const documentsOf = (source: Source): readonly Data[] => readAsYaml11(source).documents;

/** The strings of a manifest that hold values of our chart. */
function valueStringsOf(manifest: Data): Source[] {
  const ofArgo = chartSourcesOf(manifest).flatMap((source) => sourceIn(leafAt(source, 'helm', 'values')) ?? []);
  if (textAt(manifest, 'kind') !== 'ConfigMap') return ofArgo;
  return [...fieldsOf(dataAt(manifest, 'data')).values()]
    .flatMap(({ value }) => (value.kind === 'leaf' && value.text.includes('AWX:') ? (sourceIn(value) ?? []) : []))
    .filter((source) => areChartValues(documentsOf(source)[0]));
}

export const valueStringsIn = (source: Source): Source[] => documentsOf(source).flatMap(valueStringsOf);

/** A patch of a release names no chart, and is known by its values. */
function mayBeOurRelease(manifest: Data): boolean {
  const spec = dataAt(manifest, 'spec');
  const chart = textAt(spec, 'chart', 'spec', 'chart');
  if (chart !== undefined) return chart.endsWith(CHART_NAME);
  return areChartValues(dataAt(spec, 'values')) || (textAt(spec, 'chartRef', 'name')?.includes('awx') ?? false);
}

/** A tab or a pasted character spoils the tree, so such a file is told by its lines. */
function areDamagedValues(source: Source): boolean {
  const hasChartKeys = /^AWX:/m.test(source.text) && /^\s+(?:enabled|spec):/m.test(source.text);
  return hasChartKeys && readAsYaml11(source).problems.length > 0;
}

/** Whether a file holds values of the awx-operator chart, or installs that chart. */
export function isHelmFile(source: Source): boolean {
  const { path, text } = source;
  const mayHoldValues = /\bAWX["']?:/.test(text);
  const mayInstall = text.includes('awx') && /HelmRelease|argoproj\.io/.test(text);
  const isYaml = /\.(?:ya?ml|json)$/i.test(path) || source.rendering !== undefined;
  if (!isYaml || (!mayHoldValues && !mayInstall) || /\/(?:group|host)_vars\//.test(path)) return false;
  if (areDamagedValues(source)) return true;
  return documentsOf(source).some(
    (document) =>
      areChartValues(document) ||
      (isHelmRelease(document) && mayBeOurRelease(document)) ||
      chartSourcesOf(document).length > 0 ||
      valueStringsOf(document).length > 0,
  );
}

/** The values files that count only as a part of this file's releases. */
export function valueFilesOf(source: Source, project: Project): string[] {
  if (source.embedding) return [];
  const items = documentsOf(source)
    .flatMap(chartSourcesOf)
    .flatMap((each) => itemsAt(each, 'helm', 'valueFiles'));
  const files = [baseValuesOf(source, project), ...items.map((item) => valueFileOf(project, item))];
  return files.flatMap((file) => file?.path ?? []);
}

/** What is built or written beside a release comes first. Only a ConfigMap of our values is looked for further off. */
function lookupFor(source: Source, project: Project): Lookup {
  return (kind, name) => {
    const isIt = (manifest: Data): boolean =>
      textAt(manifest, 'kind') === kind && textAt(manifest, 'metadata', 'name') === name;
    const near = (builtOf(source)?.siblings ?? documentsOf(source)).filter(isIt);
    if (near.length > 0 || source.rendering) return near;
    return sourcesOfKind(project, 'helm').flatMap(documentsOf).filter(isIt);
  };
}

function releasesIn(report: Report, source: Source): Release[] {
  const built = builtOf(source);
  const documents = built ? [built.manifest] : documentsOf(source);
  const values = documents.find(areChartValues);
  if (values) return [fileRelease(report, source, values)];
  const lookup = lookupFor(source, report.project);
  return documents.flatMap((manifest) => fluxRelease(report, manifest, lookup) ?? argoReleases(report, manifest));
}

/** What `helm template` makes of the releases in a file. A string of values is rendered by the release that takes it. */
export function renderReleases(source: Source, project: Project): Rendered {
  if (source.embedding || readAsYaml11(source).problems.length > 0) return NOT_RENDERED;
  const report = new Report(project, HELM_REFUSAL);
  const manifests = releasesIn(report, source).flatMap((release) => renderChart(report, release));
  const { name, scope } = source.rendering ?? {};
  return report.result(writeManifests(manifests, source.path, { name, scope }));
}
