import { basename } from 'pathe';
import { dataAt, isUnknown, itemsAt, leafAt, textAt, unknownLeaf, type Data } from '../data/data';
import { sourceIn } from '../data/read';
import type { Report } from '../report';
import { CHART_NAME, type Release } from './chart';
import { layerIn, setLayer, unreadLayer, type Layer } from './values';

/** The manifests of a kind and a name that may be applied beside a release. */
export type Lookup = (kind: string, name: string) => readonly Data[];

export const isHelmRelease = (manifest: Data): boolean =>
  textAt(manifest, 'kind') === 'HelmRelease' && textAt(manifest, 'apiVersion')?.startsWith('helm.toolkit.') === true;

function isOurChart(manifest: Data, lookup: Lookup): boolean {
  const chart = textAt(manifest, 'spec', 'chart', 'spec', 'chart');
  if (chart !== undefined) return basename(chart) === CHART_NAME;
  const reference = dataAt(manifest, 'spec', 'chartRef');
  const name = textAt(reference, 'name');
  if (name === undefined) return false;
  const [origin] = lookup(textAt(reference, 'kind') ?? '', name);
  return basename(textAt(origin, 'spec', 'url') ?? textAt(origin, 'spec', 'chart') ?? name) === CHART_NAME;
}

/** The release that a Flux `HelmRelease` makes, if it is of our chart. */
export function fluxRelease(report: Report, manifest: Data, lookup: Lookup): Release | undefined {
  if (!isHelmRelease(manifest) || !isOurChart(manifest, lookup)) return undefined;
  const spec = dataAt(manifest, 'spec');
  const ownNamespace = leafAt(manifest, 'metadata', 'namespace');
  const references = itemsAt(spec, 'valuesFrom').map((item) => referredLayer(report, item, ownNamespace?.text, lookup));
  const values = dataAt(spec, 'values');
  const layers = [
    ...references.filter(({ path }) => !path),
    ...(values ? [isUnknown(values) ? unreadLayer(report, values.from) : { values }] : []),
    ...references.filter(({ path }) => path),
  ];
  return { layers, namespace: leafAt(spec, 'targetNamespace') ?? ownNamespace };
}

/** An item of `valuesFrom`. What a Secret holds is never read, since a message could then quote it. */
function referredLayer(report: Report, item: Data, namespace: string | undefined, lookup: Lookup): Layer {
  const { from } = dataAt(item, 'name') ?? item;
  const isInNamespace = (other: Data): boolean => {
    const own = textAt(other, 'metadata', 'namespace');
    return own === undefined || namespace === undefined || own === namespace;
  };
  const candidates = textAt(item, 'kind') === 'ConfigMap' ? lookup('ConfigMap', textAt(item, 'name') ?? '') : [];
  const [configMap, rival] = candidates.filter(isInNamespace);
  const content = rival ? undefined : leafAt(configMap, 'data', textAt(item, 'valuesKey') ?? 'values.yaml');

  const targetPath = textAt(item, 'targetPath');
  if (targetPath) {
    // Flux parses the value as a whole `--set` argument, in which quotes and commas have a meaning.
    const isPlain = content !== undefined && !/["',\n]/.test(content.text);
    return setLayer(targetPath, isPlain ? content : unknownLeaf(from));
  }
  const source = content?.isFile ? content.from.source : sourceIn(content);
  return source ? layerIn(report, source, from) : unreadLayer(report, from);
}
