import { basename, dirname, join } from 'pathe';
import type { Project, Source } from '../../core';
import { dataAt, fieldsOf, type Data } from '../data/data';
import { readAsYaml11 } from '../data/read';
import type { Report } from '../report';
import { CHART_NAME, type Release } from './chart';
import { layerIn, type Layer } from './values';

const AWX_KEYS = ['enabled', 'name', 'spec', 'postgres', 'labels', 'annotations'];

/** A chart that has ours as a dependency keeps our values under its name. */
const ownValues = (values: Data | undefined): Data | undefined => dataAt(values, CHART_NAME) ?? values;

/** Whether these are values of our chart. Other charts have a key `AWX` too, with other keys below it. */
export function areChartValues(values: Data | undefined): boolean {
  const awx = dataAt(ownValues(values), 'AWX');
  const keys = [...fieldsOf(awx).keys()];
  const hasCore = keys.includes('spec') || keys.includes('enabled');
  const isComplete = ['enabled', 'name', 'spec'].every((key) => keys.includes(key));
  return !dataAt(values, 'kind') && hasCore && (isComplete || keys.every((key) => AWX_KEYS.includes(key)));
}

const awxIn = (source: Source): Data | undefined => dataAt(ownValues(readAsYaml11(source).documents[0]), 'AWX');

/** The `values.yaml` beside a file such as `values-prod.yaml`, if that file alone would not make an AWX of its own. */
export function baseValuesOf(source: Source, project: Project): Source | undefined {
  const standsAlone = ['enabled', 'name'].every((key) => dataAt(awxIn(source), key));
  const isVariant = /^values[-._].+\.ya?ml$|.[-._]values\.ya?ml$/.test(basename(source.path));
  if (standsAlone || !isVariant) return undefined;
  const files = ['values.yaml', 'values.yml'].flatMap((name) => project.file(join(dirname(source.path), name)) ?? []);
  return files.find((file) => areChartValues(readAsYaml11(file).documents[0]));
}

/** The release of a values file that nothing names, and that is given to Helm on a command line. */
export function fileRelease(report: Report, source: Source, values: Data): Release {
  const base = baseValuesOf(source, report.project);
  const layers = [...(base ? [base] : []), source].map((file): Layer => {
    const layer = layerIn(report, file, values.from);
    return { ...layer, values: ownValues(layer.values) ?? layer.values };
  });
  if (!layers.some((layer) => layer.isHidden ?? dataAt(layer.values, 'AWX', 'enabled'))) {
    report.gap(values.from, 'dynamic', 'These values alone make no AWX, so they are not checked.');
  }
  return { layers, namespace: undefined };
}
