import type { RuleInfo } from '../../core';

const awx = (name: string, spec: string): string =>
  `apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: ${name}\nspec:\n  ${spec}\n`;

const example = (settings: string, more = ''): string =>
  `#- kustomization.yaml\n${settings}\n#- awx.yaml\n${awx('awx', 'replicas: 1')}${more}`;

export const missingFile: RuleInfo = {
  id: 'kustomize/missing-file',
  severity: 'error',
  reason:
    'Kustomize stops at a resource, a component or a patch that does not exist. With no similar name beside it this is a warning, since a pipeline may write the file. One that git ignores is not reported.',
  bad: example('resources:\n  - awx.yaml\n  - hop.yml', '#- hop.yaml\n# No hop yet.\n'),
  good: example('resources:\n  - awx.yaml\n  - hop.yaml', '#- hop.yaml\n# No hop yet.\n'),
};

const withPatchFile = (list: string, name: string): string =>
  example(`resources:\n  - awx.yaml\n${list}`, `#- scale.yaml\n${awx(name, 'replicas: 2')}`);

export const unmatchedPatch: RuleInfo = {
  id: 'kustomize/unmatched-patch',
  severity: 'error',
  reason:
    'A patch with no `target` must have the `apiVersion`, kind, name and namespace of a resource, or Kustomize stops. Nothing is reported where a remote base or a plugin may supply the resource.',
  bad: withPatchFile('patches:\n  - path: scale.yaml', 'awx-prod'),
  good: withPatchFile('patches:\n  - path: scale.yaml', 'awx'),
};

const withOperation = (path: string, value: string): string =>
  example(`resources:
  - awx.yaml
patches:
  - target:
      kind: AWX
    patch: |-
      - op: add
        path: ${path}
        value: ${value}`);

export const failedPatch: RuleInfo = {
  id: 'kustomize/failed-patch',
  severity: 'error',
  reason:
    'Kustomize stops at a JSON patch that removes a missing key, adds to a missing list or mapping, or fails its `test`. It also stops at a merge of a list or a mapping with something else.',
  bad: withOperation('/spec/image_pull_secrets/-', 'registry'),
  good: withOperation('/spec/image_pull_secrets', '[registry]'),
};

export const duplicateResource: RuleInfo = {
  id: 'kustomize/duplicate-resource',
  severity: 'error',
  reason:
    'Two resources of one build cannot share a kind, a name and a namespace. Often the second is a patch that is listed as a resource.',
  bad: withPatchFile('  - scale.yaml', 'awx'),
  good: withPatchFile('patches:\n  - path: scale.yaml', 'awx'),
};

export const circle: RuleInfo = {
  id: 'kustomize/circle',
  severity: 'error',
  reason: 'A kustomization cannot include itself, or one that includes it.',
  bad: example('resources:\n  - awx.yaml\n  - .'),
  good: example('resources:\n  - awx.yaml'),
};

export const KUSTOMIZE_RULES: readonly RuleInfo[] = [
  missingFile,
  unmatchedPatch,
  failedPatch,
  duplicateResource,
  circle,
];
