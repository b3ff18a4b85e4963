import { defineFormat, type Format, type Source } from '../../core';
import { valuesGuide } from '../../render/helm/guide';
import {
  inlinePatchesOf,
  inputsOf,
  isKustomizeFile,
  KUSTOMIZE_RULES,
  renderKustomizeFile,
} from '../../render/kustomize';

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
  guide: ({ text }) => (text.includes('valuesInline') ? valuesGuide() : undefined),
  inputs: inputsOf,
  render: renderKustomizeFile,
});
