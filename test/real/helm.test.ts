import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { folderWith, run } from '../support/folders';
import { asFarAsKnown, Block, manifestsOf, optional, ourOutput, specs, styles, write } from '../support/manifest-trees';
import { options } from '../support/properties';

/** A small chart that takes the same values as the operator's. */
const CHART = {
  'charts/awx-operator/Chart.yaml': 'apiVersion: v2\nname: awx-operator\nversion: 1.0.0\n',
  'charts/awx-operator/values.yaml':
    'AWX:\n  enabled: false\n  name: awx\n  spec:\n    admin_user: admin\n  postgres:\n    enabled: false\n',
  'charts/awx-operator/templates/all.yaml': `
{{- define "secret" }}
---
{{ dict "apiVersion" "v1" "kind" "Secret" "type" "Opaque" "metadata" .metadata .field .content | toYaml }}
{{- end }}

{{- $awx := .Values.AWX }}
{{- $namespace := .Release.Namespace }}
{{- $added := dict "security_context_settings" (dict "runAsGroup" 0 "runAsUser" 0 "fsGroup" 0 "fsGroupChangePolicy" "OnRootMismatch") }}

{{- if and $awx.enabled $awx.postgres.enabled }}
  {{- $name := $awx.postgres.secretName | default (print $awx.name "-postgres-configuration") }}
  {{- $_ := set $added "postgres_configuration_secret" $name }}
  {{- $content := dict }}
  {{- range list "host" "port" "database" "username" "password" "sslmode" "target_session_attrs" "type" }}
    {{- $_ := set $content . "sample" }}
  {{- end }}
  {{- template "secret" dict "metadata" (dict "name" $name "namespace" $namespace) "field" "stringData" "content" $content }}
{{- end }}

{{- if and (.Values.customSecrets).enabled ((.Values.customSecrets).admin).enabled }}
  {{- $name := $awx.spec.admin_password_secret | default .Values.customSecrets.admin.secretName | default (print $awx.name "-admin-password") }}
  {{- $_ := set $added "admin_password_secret" $name }}
  {{- template "secret" dict "metadata" (dict "name" $name "namespace" $namespace) "field" "data" "content" (dict "password" "c2FtcGxl") }}
{{- end }}

{{- if $awx.enabled }}
  {{- $metadata := dict "name" $awx.name "namespace" $namespace }}
  {{- if $awx.labels }}{{ $_ := set $metadata "labels" $awx.labels }}{{ end }}
  {{- range $key, $value := $awx.spec }}{{ $_ := set $added $key $value }}{{ end }}
---
{{ dict "apiVersion" "awx.ansible.com/v1beta1" "kind" "AWX" "metadata" $metadata "spec" $added | toYaml }}
{{- end }}

{{- range .Values.extraDeploy }}
---
{{ if kindIs "string" . }}{{ . }}{{ else }}{{ toYaml . }}{{ end }}
{{- end }}
`,
};

const one = fc.constantFrom;
const ACCOUNT = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'jobs' } };

const ownFields = fc.record({
  admin_user: optional(one('root', 'null'), 4),
  admin_password_secret: optional(one('own'), 5),
  security_context_settings: optional(one({ runAsUser: 1000 }), 5),
});

const values = fc.record({
  AWX: fc.record({
    enabled: optional(one('true', 'true', 'true', 'yes', 'true', 'false')),
    name: optional(one('central', 'edge')),
    labels: optional(one({ tier: 'a' }, { team: 'b' }), 4),
    spec: fc.tuple(specs('null', 'text'), ownFields).map(([spec, own]) => ({ ...spec, ...own })),
    postgres: optional(fc.record({ enabled: fc.boolean(), secretName: optional(one('database')), port: one(5432) }), 3),
  }),
  customSecrets: optional(
    fc.record({
      enabled: fc.boolean(),
      admin: fc.record({ enabled: fc.boolean(), password: one('sample'), secretName: optional(one('login')) }),
    }),
    3,
  ),
  extraDeploy: optional(
    one([ACCOUNT], [new Block('apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: more\n')]),
    4,
  ),
});

const parameters = fc.record({
  name: one('AWX.spec.set', 'AWX.spec.admin_user', 'AWX.spec.made.a\\.b', 'AWX.spec.items[0].name'),
  value: one('3', '007', 'true', 'yes', '1.5', 'text'),
});

const inputs = fc.record({
  first: values,
  second: values,
  parameter: parameters,
  style: styles,
  mode: one('override', 'merge', 'replace'),
});

const manifest = (apiVersion: string, kind: string, name: string, rest) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...rest,
});

/** The same layers, as Flux and as Argo CD give them to Helm. */
function releasesOf({ first, second, parameter, style }) {
  const data = { 'values.yaml': new Block(write(first, style)), one: `"${parameter.value}"` };
  const flux = manifest('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'awx', {
    spec: {
      chart: { spec: { chart: 'awx-operator' } },
      targetNamespace: 'tools',
      valuesFrom: [
        { kind: 'ConfigMap', name: 'values', valuesKey: 'one', targetPath: parameter.name },
        { kind: 'ConfigMap', name: 'values' },
      ],
      values: second,
    },
  });
  const inline = style.indentsLists ? { valuesObject: second } : { values: new Block(write(second, style)) };
  const helm = { valueFiles: ['$own/first.yaml'], ...inline, parameters: [{ ...parameter, value: data.one }] };
  const argo = manifest('argoproj.io/v1alpha1', 'Application', 'awx', {
    spec: { destination: { namespace: 'tools' }, sources: [{ chart: 'awx-operator', helm }, { ref: 'own' }] },
  });
  return {
    'flux.yaml': `${write(manifest('v1', 'ConfigMap', 'values', { data }), style)}---\n${write(flux, style)}`,
    'argo.yaml': write(argo, style),
  };
}

const byKindAndName = (manifests) =>
  manifests.toSorted((a, b) => `${a.kind} ${a.metadata.name}`.localeCompare(`${b.kind} ${b.metadata.name}`));

function compare(files, path: string, real: { out: string; err: string; code: number }, tally) {
  const input = `${path}\n${Object.values(files).join('#-\n')}${real.err}`;
  expect(real.code, input).toBe(0);
  const ours = byKindAndName(ourOutput(files, path).manifests.filter(({ kind }) => kind !== 'HelmRelease'));
  expect.soft(ours, input).toEqual(asFarAsKnown(byKindAndName(manifestsOf(real.out)), ours, tally));
}

test('all that we know of a Flux or Argo CD release is what Helm makes of the same layers', async () => {
  const helm = join(condaTool('kustomize'), 'bin/helm');
  const tally = { known: 0, unknown: 0 };
  for (const input of fc.sample(inputs, options(40))) {
    const { first, second, parameter, style } = input;
    const files = { 'first.yaml': write(first, style), 'second.yaml': write(second, style) };
    const layers = ['-f', 'first.yaml', '-f', 'second.yaml', '--set', `${parameter.name}=${parameter.value}`];
    const cwd = folderWith({ ...CHART, ...files });
    const real = await run(helm, ['template', 'awx', 'charts/awx-operator', '-n', 'tools', ...layers], { cwd });
    for (const [path, text] of Object.entries(releasesOf(input)))
      compare({ ...files, [path]: text }, path, real, tally);
  }
  console.info(tally);
  expect(tally.known).toBeGreaterThan(5 * tally.unknown);
});

test("all that we know of a kustomization's chart is what Kustomize makes of it", async () => {
  const tools = join(condaTool('kustomize'), 'bin');
  const tally = { known: 0, unknown: 0 };
  for (const { first, second, style, mode } of fc.sample(inputs, options(20))) {
    const chart = { name: 'awx-operator', releaseName: 'awx', valuesFile: 'first.yaml' };
    const more = style.notes
      ? { additionalValuesFiles: ['second.yaml'], namespace: 'own' }
      : { valuesInline: second, valuesMerge: mode };
    const kustomization = { namespace: 'tools', namePrefix: 'p-', helmCharts: [{ ...chart, ...more }] };
    const files = {
      'first.yaml': write(first, style),
      'second.yaml': write(second, style),
      'kustomization.yaml': write(kustomization, style),
    };
    const cwd = folderWith({ ...CHART, ...files });
    const real = await run(
      join(tools, 'kustomize'),
      ['build', '--enable-helm', '--helm-command', join(tools, 'helm')],
      { cwd },
    );
    // Unlike Helm, Kustomize refuses to put a mapping over a single value.
    if (!real.err.includes('could not merge values')) compare(files, 'kustomization.yaml', real, tally);
  }
  console.info(tally);
  expect(tally.known).toBeGreaterThan(5 * tally.unknown);
});
