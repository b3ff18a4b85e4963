import { dataAt, leafAt, textAt, type Data, type Leaf } from '../data/data';
import { CHART_NAME, renderChart } from '../helm/chart';
import { hiddenLayer, layerIn, type Layer } from '../helm/values';
import { fileNamedBy } from './files';
import { leavesAt } from './kustomization';
import { addOperator, type Build } from './state';

/** The manifests of an entry of `helmCharts`, as far as they are known. */
export function inflateChart(build: Build, chart: Data, namespace: Leaf | undefined): Data[] {
  if (textAt(chart, 'name') !== CHART_NAME) {
    build.unseen = 'anything';
    return [];
  }
  addOperator(build);

  const layerOf = (entry: Leaf): Layer => {
    const file = fileNamedBy(build, entry);
    return file ? layerIn(build.report, file, entry.from) : hiddenLayer(entry.from);
  };
  const valuesFile = leafAt(chart, 'valuesFile');
  const inline = dataAt(chart, 'valuesInline');
  const mode = textAt(chart, 'valuesMerge');
  const fromFile = valuesFile ? [layerOf(valuesFile)] : [];
  const fromInline: Layer[] = inline ? [{ values: inline }] : [];
  const weakest = inline && mode === 'replace' ? [] : fromFile;
  const first = mode === 'merge' ? [...fromInline, ...fromFile] : [...weakest, ...fromInline];
  const layers = [...first, ...leavesAt(chart, 'additionalValuesFiles').map(layerOf)];
  if (layers.some(({ isHidden }) => isHidden)) build.unseen = 'anything';
  return renderChart(build.report, { layers, namespace: leafAt(chart, 'namespace') ?? namespace });
}
