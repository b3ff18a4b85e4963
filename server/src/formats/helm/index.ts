import { defineFormat, syntaxGaps, yamlRules, type Format, type Source, type YamlModel } from '../../core';
import { readAsYaml11 } from '../../render/data/read';
import {
  awxNotEnabled,
  HELM_REFUSAL,
  isHelmFile,
  renderReleases,
  valueFilesOf,
  valueStringsIn,
} from '../../render/helm';
import { valuesGuide } from '../../render/helm/guide';
import { unrenderedGap } from '../../render/unrendered';

function readHelmFile(source: Source): YamlModel {
  const { problems, duplicates } = unrenderedGap(source) ? { problems: [], duplicates: [] } : readAsYaml11(source);
  return { source, problems, duplicates, refusal: HELM_REFUSAL };
}

/** Values of the awx-operator chart: a file of them, a Flux `HelmRelease` or an Argo CD `Application`. */
export const helmFormat: Format = defineFormat({
  kind: 'helm',
  title: 'Helm release',
  role: 'context',
  exampleFile: 'values.yaml',
  recognise: isHelmFile,
  read: readHelmFile,
  rules: [...yamlRules, { ...awxNotEnabled, check: () => [] }],
  embedded: ({ source }) => valueStringsIn(source).map((inner) => ({ kind: 'helm', source: inner })),
  gaps({ source, problems }) {
    const template = unrenderedGap(source);
    return template ? [template] : syntaxGaps(problems);
  },
  guide: valuesGuide,
  inputs: ({ source }, project) => valueFilesOf(source, project),
  render: ({ source }, project) => renderReleases(source, project),
});
