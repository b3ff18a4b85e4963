import { basename, join } from 'pathe';
import { foldersAbove, type Project, type Source } from '../../core';
import { dataAt, flagAt, itemsAt, leafAt, textAt, textLeaf, unknownLeaf, type Data } from '../data/data';
import { sourceIn } from '../data/read';
import type { Report } from '../report';
import { CHART_NAME, type Release } from './chart';
import { layerIn, setLayer, unreadLayer, type Layer } from './values';

/** The sources of an Argo CD `Application` that install our chart. */
export function chartSourcesOf(manifest: Data): Data[] {
  const isApplication =
    textAt(manifest, 'kind') === 'Application' && textAt(manifest, 'apiVersion')?.startsWith('argoproj.io/');
  if (!isApplication) return [];
  const several = itemsAt(manifest, 'spec', 'sources');
  const sources = several.length > 0 ? several : [dataAt(manifest, 'spec', 'source')];
  return sources.filter((source): source is Data => {
    const url = textAt(source, 'repoURL') ?? '';
    const chart = textAt(source, 'chart') ?? (url.startsWith('oci://') ? url : '');
    return basename(chart) === CHART_NAME;
  });
}

/**
 * The file that an item of `valueFiles` names. `$name/` is the root of a repository, which we take for this one if a
 * folder above the application has such a file. Any other path lies in the chart.
 */
export function valueFileOf(project: Project, item: Data): Source | undefined {
  const [reference, ...steps] = textAt(item)?.split('/') ?? [];
  if (!reference?.startsWith('$')) return undefined;
  const roots = foldersAbove(item.from.source.path, project.root).toReversed();
  return roots.map((root) => project.file(join(root, ...steps))).find((file) => file !== undefined);
}

function fileLayers(report: Report, item: Data): Layer[] {
  const file = valueFileOf(report.project, item);
  if (file) return [layerIn(report, file, item.from)];
  // The chart's own file holds its defaults.
  return textAt(item) === 'values.yaml' ? [] : [unreadLayer(report, item.from)];
}

/** With `valuesObject`, Argo CD ignores `values` whole. */
function inlineLayers(report: Report, helm: Data | undefined): Layer[] {
  const values = dataAt(helm, 'valuesObject') ?? dataAt(helm, 'values');
  if (values?.kind !== 'leaf') return values ? [{ values }] : [];
  const source = sourceIn(values);
  return [source ? layerIn(report, source, values.from) : unreadLayer(report, values.from)];
}

function parameterLayer(parameter: Data): Layer {
  const written = leafAt(parameter, 'value') ?? textLeaf('', parameter.from);
  // Argo CD fills in its own variables, and the content of a file parameter.
  const isFilledIn = written.text.includes('$') || dataAt(parameter, 'path') !== undefined;
  const value = isFilledIn ? unknownLeaf(written.from) : written;
  return setLayer(textAt(parameter, 'name') ?? '', value, flagAt(parameter, 'forceString'));
}

export function argoReleases(report: Report, manifest: Data): Release[] {
  return chartSourcesOf(manifest).map((source) => {
    const helm = dataAt(source, 'helm');
    const layers = [
      ...itemsAt(helm, 'valueFiles').flatMap((item) => fileLayers(report, item)),
      ...inlineLayers(report, helm),
      ...[...itemsAt(helm, 'parameters'), ...itemsAt(helm, 'fileParameters')].map(parameterLayer),
    ];
    return { layers, namespace: leafAt(helm, 'namespace') ?? leafAt(manifest, 'spec', 'destination', 'namespace') };
  });
}
