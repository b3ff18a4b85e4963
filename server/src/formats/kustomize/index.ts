import { defineFormat, type Format, type Guide, type Source } from '../../core';
import { valuesGuide } from '../../render/helm/guide';
import {
  inlinePatchesOf,
  inputsOf,
  isKustomizeFile,
  KUSTOMIZE_RULES,
  renderKustomizeFile,
} from '../../render/kustomize';

/** A message may show the values of these keys. Other tools complete them. */
const PATH_KEYS = { resources: {}, bases: {}, components: {}, patchesStrategicMerge: {}, path: {}, valuesFile: {} };

/** It completes only the values of our chart, under `valuesInline`. */
function guide(): Guide {
  const ofValues = valuesGuide();
  return { ...ofValues, schema: { properties: { ...ofValues.schema.properties, ...PATH_KEYS } } };
}

/** A kustomization is judged by what it builds. The build itself finds the faults that would stop it. */
export const kustomizeFormat: Format = defineFormat({
  kind: 'kustomization',
  title: 'kustomization',
  role: 'context',
  exampleFile: 'kustomization.yaml',
  recognise: isKustomizeFile,
  read: (source: Source) => source,
  rules: KUSTOMIZE_RULES.map((rule) => ({ ...rule, check: () => [] })),
  // These give completion and hover. Their findings come from the resources that they are applied to.
  embedded: (source) => inlinePatchesOf(source).map((patch) => ({ kind: 'operator', source: patch })),
  guide,
  inputs: inputsOf,
  render: renderKustomizeFile,
});
