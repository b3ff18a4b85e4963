import { defineFormat, embedString, yamlOf, type Embedded, type Format, type Source } from '../../core';
import { child, pairsOf, textOf } from '../../syntax';
import { isReceptorConfig } from './recognise';

function embeddedConfigs(file: Source): Embedded[] {
  return yamlOf(file)
    .documents.filter(({ root, problems }) => problems.length === 0 && textOf(child(root, 'kind')) === 'ConfigMap')
    .flatMap(({ root }) => pairsOf(child(root, 'data')))
    .flatMap(({ value }) => (value.kind === 'scalar' && value.text.includes('\n') ? [embedString(file, value)] : []))
    .filter((source) => isReceptorConfig(source, false))
    .map((source) => ({ kind: 'receptor', source }));
}

/** A Kubernetes manifest with a receptor configuration among a ConfigMap's values, under any key. */
export const configMapFormat: Format = defineFormat({
  kind: 'receptor-configmap',
  title: 'ConfigMap',
  role: 'context',
  exampleFile: 'configmap.yaml',
  recognise: (file) => file.text.includes('ConfigMap') && embeddedConfigs(file).length > 0,
  read: embeddedConfigs,
  rules: [],
  embedded: (configs) => configs,
});
