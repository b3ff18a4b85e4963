import { dataAt, isUnknown, leafAt, requoted, textAt, unknownLeaf, type Data, type Leaf } from '../data/data';
import { CHART_NAME, renderChart } from '../helm/chart';
import { hiddenLayer, layerIn, type Layer } from '../helm/values';
import { fileNamedBy, manifestsIn } from './files';
import { leavesAt } from './kustomization';
import { mergePatch, type Merging } from './merge';
import { conflictReporter } from './patches';
import { addOperator, type Build } from './state';

/** The manifests of an entry of `helmCharts`, as far as they are known. */
export function inflateChart(build: Build, chart: Data, namespace: Leaf | undefined): Data[] {
  if (textAt(chart, 'name') !== CHART_NAME) {
    build.unseen = 'anything';
    return [];
  }
  addOperator(build);

  const layers = [
    ...firstLayers(build, chart),
    ...leavesAt(chart, 'additionalValuesFiles').map((file) => layerOf(build, file)),
  ];
  if (layers.some(({ isHidden }) => isHidden)) build.unseen = 'anything';
  return renderChart(build.report, { layers, namespace: leafAt(chart, 'namespace') ?? namespace });
}

function layerOf(build: Build, entry: Leaf): Layer {
  const file = fileNamedBy(build, entry);
  return file ? layerIn(build.report, file, entry.from) : hiddenLayer(entry.from);
}

/** Kustomize makes one file of `valuesFile` and `valuesInline`, by the rules of its own patches. */
function firstLayers(build: Build, chart: Data): Layer[] {
  const entry = leafAt(chart, 'valuesFile');
  const inline = dataAt(chart, 'valuesInline');
  const mode = textAt(chart, 'valuesMerge');
  if (!inline) return entry ? [layerOf(build, entry)] : [];
  if (!entry || mode === 'replace') return [{ values: inline }];

  const [fromFile] = manifestsIn(build, fileNamedBy(build, entry)) ?? [unknownLeaf(entry.from)];
  const fileWins = mode === 'merge';
  if (!fromFile) return [{ values: inline }];
  if (isUnknown(fromFile)) {
    const weakestFirst = [hiddenLayer(entry.from), { values: inline }];
    return fileWins ? weakestFirst.toReversed() : weakestFirst;
  }
  const merging: Merging = { lists: 'replaced', onConflict: conflictReporter(build) };
  const values = fileWins
    ? mergePatch(requoted(inline), fromFile, merging)
    : mergePatch(fromFile, requoted(inline), merging);
  return values ? [{ values }] : [];
}
