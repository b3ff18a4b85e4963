import {
  defineFormat,
  describedSchema,
  propertyOf,
  syntaxGaps,
  yamlRules,
  type Format,
  type Guide,
  type Schema,
  type Source,
  type YamlModel,
} from '../../core';
import { readAsYaml11 } from '../../render/data/read';
import {
  awxNotEnabled,
  HELM_REFUSAL,
  isHelmFile,
  renderReleases,
  valueFilesOf,
  valueStringsIn,
} from '../../render/helm';
import { unrenderedGap } from '../../render/unrendered';

function readHelmFile(source: Source): YamlModel {
  const { problems, duplicates } = unrenderedGap(source) ? { problems: [], duplicates: [] } : readAsYaml11(source);
  return { source, problems, duplicates, refusal: HELM_REFUSAL };
}

function valuesSchema(): Schema {
  const spec = propertyOf(describedSchema('awx-resource'), 'spec');
  const properties: Record<string, Schema> = {
    enabled: {
      type: 'boolean',
      description: 'Whether the chart makes an AWX beside the operator. It is off by default.',
    },
    name: { type: 'string', description: 'The name of the AWX resource. The default is `awx`.' },
    spec: { ...spec, description: "The AWX resource's `spec`, which the chart copies unchecked." },
    postgres: { type: 'object', description: 'An external database, for which the chart makes a Secret.' },
  };
  return { properties: { AWX: { type: 'object', properties, description: 'The AWX that the chart makes.' } } };
}

/** The values stand at any depth of a release, so the schema starts at their key. */
function rebase(path: readonly (string | number)[]): readonly (string | number)[] | undefined {
  const start = path.indexOf('AWX');
  return start < 0 ? undefined : path.slice(start);
}

const guide = (): Guide => ({ schema: valuesSchema(), rebase, templates: true });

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
  guide,
  inputs: ({ source }, project) => valueFilesOf(source, project),
  render: ({ source }, project) => renderReleases(source, project),
});
