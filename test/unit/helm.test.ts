import { describe, expect, test } from 'vitest';
import { atCursor, examine, fixed, hop, indent, rendered } from '../support/gitops';
import { diagnosticsOf, parseFixture, workspaceOf } from '../support/workspace';

const values = (spec: string, more = 'enabled: true') => `AWX:\n${indent(more, 2)}\n  spec:\n${indent(spec, 4)}\n`;

const flux = (
  spec: string,
  chart = 'chart: { spec: { chart: awx-operator } }',
) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: awx, namespace: awx }
spec:
  ${chart}
${indent(spec, 2)}
`;

const argo = (helm: string) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: awx }
spec:
  destination: { namespace: awx }
  source:
    chart: awx-operator
    helm:
${indent(helm, 6)}
`;

const under = (key: string, text: string) => `${key}\n${indent(text, 2)}`;
const configMap = (text: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: values }\ndata:\n${indent(under('values.yaml: |', text), 2)}`;
const FROM_MAP = 'valuesFrom: [{ kind: ConfigMap, name: values }]';

const GENERATED = `#- kustomization.yaml
namespace: awx
resources: [release.yaml]
configurations: [references.yaml]
configMapGenerator: [{ name: values, files: [values.yaml=own.yaml] }]
#- references.yaml
nameReference: [{ kind: ConfigMap, fieldSpecs: [{ kind: HelmRelease, path: spec/valuesFrom/name }] }]
#- release.yaml
${flux(FROM_MAP)}`;

const CHART = '#- kustomization.yaml\nhelmCharts:\n  - name: awx-operator\n';

/** Each way of giving values to the chart. They always stand in own.yaml, or in the kustomization. */
const HOLDERS: [string, (text: string) => string][] = [
  ['a file', (text) => `#- own.yaml\n${text}`],
  ["another chart's file", (text) => `#- own.yaml\n${under('awx-operator:', text)}`],
  ['a Flux release', (text) => `#- own.yaml\n${flux(under('values:', text))}`],
  [
    'a Flux release by reference',
    (text) => `#- own.yaml\n${flux(under('values:', text), 'chartRef: { kind: OCIRepository, name: awx-operator }')}`,
  ],
  [
    'a Flux release in a kustomization',
    (text) =>
      `#- kustomization.yaml\nresources: [own.yaml]\nnamespace: a\n#- own.yaml\n${flux(under('values:', text))}`,
  ],
  ["a Flux release's ConfigMap", (text) => `#- release.yaml\n${flux(FROM_MAP)}#- own.yaml\n${configMap(text)}`],
  ['a generated ConfigMap', (text) => `${GENERATED}#- own.yaml\n${text}`],
  ["Argo CD's object", (text) => `#- own.yaml\n${argo(under('valuesObject:', text))}`],
  ["Argo CD's string", (text) => `#- own.yaml\n${argo(under('values: |', text))}`],
  [
    "Argo CD's string in a kustomization",
    (text) => `#- kustomization.yaml\nresources: [own.yaml]\n#- own.yaml\n${argo(under('values: |', text))}`,
  ],
  ["Argo CD's file", (text) => `#- apps/awx.yaml\n${argo('valueFiles: [$repo/own.yaml]')}#- own.yaml\n${text}`],
  ["a kustomization's file", (text) => `${CHART}    valuesFile: own.yaml\n#- own.yaml\n${text}`],
  ['a kustomization', (text) => CHART + indent(under('valuesInline:', text), 4)],
];

describe.each(HOLDERS)('values in %s', (_, holding) => {
  test('are clean where they are sound', () => {
    expect(examine(holding(values('replicas: 2')))).toMatchObject({ findings: [], gaps: [] });
  });

  test('get one finding, and its fix', () => {
    const fixture = holding(values('replica: 2'));
    expect(examine(fixture).findings).toEqual([
      expect.stringMatching(/^(own|kustomization).yaml:\d+ operator\/unknown-field/),
    ]);
    expect(fixture.replace('replica:', 'replicas:')).toContain(Object.values(fixed(fixture))[0]);
  });

  test('take a fix that adds a line', () => {
    const after = fixed(holding(values('image: example.com/awx:24.6.1')));
    expect(holding(values('image: example.com/awx\nimage_version: 24.6.1'))).toContain(Object.values(after)[0]);
  });

  test('get one finding where they do not parse', () => {
    expect(examine(holding(values('hostname: "a'))).findings).toEqual([expect.stringContaining('syntax/invalid-yaml')]);
  });

  test('never show a password when they are rendered', () => {
    const secrets = 'customSecrets:\n  enabled: true\n  secretKey: { enabled: true, key: hunter2 }\n';
    const fixture = holding(values('replicas: 2', 'enabled: true\npostgres: { password: hunter2 }') + secrets);
    const output = [...parseFixture(fixture).files.keys()].map((path) => rendered(fixture, path)).join('');
    expect(output).toContain('secret_key_secret: awx-secret-key');
    expect(output).not.toContain('hunter2');
  });

  test('have completion and hover', () => {
    expect(atCursor(holding(values('replicas: 2\ntask_rep$0'))).labels).toContain('task_replicas');
    expect(atCursor(holding(values('ingress_$0type: Route'))).hover).toBeDefined();
  });
});

test('an overlay patches a release before it is rendered', () => {
  const { findings, messages } = examine(`#- base/kustomization.yaml
resources: [release.yaml]
#- base/release.yaml
${flux(under('values:', values('receptor_log_level: per-cluster')))}#- prod/kustomization.yaml
resources: [../base]
patches: [{ path: release.yaml }]
#- prod/release.yaml
${flux(under('values:', values('receptor_log_level: loud')), 'interval: 5m')}`);
  expect(findings).toEqual(['prod/release.yaml:10 operator/fails-after-apply']);
  expect(messages[0]).toMatch(/^In prod: "loud"/);
});

test('the AWX of a release is the one that a mesh ingress must name', () => {
  const release = flux(under('values:', values('replicas: 1', 'enabled: true\nname: central')));
  const { findings } = examine(`#- all.yaml\n${release}---\n${hop('deployment_name: awx\ningress_type: Route')}`);
  expect(findings).toEqual([expect.stringContaining('operator/undefined-awx')]);
});

test('Argo CD ignores its string beside an object, and a parameter wins over both', () => {
  const helm = [
    under('values: |', values('replica: 1')),
    under('valuesObject:', values('receptor_log_level: later')),
    'parameters: [{ name: AWX.spec.receptor_log_level, value: debug }]',
  ];
  expect(examine(`#- app.yaml\n${argo(helm.join(''))}`).findings).toEqual([]);
});

test('a variant of values.yaml is laid over it', () => {
  const files = `#- values.yaml\n${values('image: example.com/awx')}#- values-prod.yaml\nAWX:\n  spec:\n    image_version: "1"\n`;
  expect(examine(files)).toMatchObject({ findings: [], gaps: [], checked: ['values-prod.yaml', 'values.yaml'] });
});

describe('what is not known', () => {
  test('may supply any field, and name the AWX', () => {
    const release = flux(
      `valuesFrom: [{ kind: Secret, name: more }]\n${under('values:', values('image: a\nreplica: 1'))}`,
    );
    const { findings, gaps } = examine(
      `#- all.yaml\n${release}---\n${hop('deployment_name: central\ningress_type: Route')}`,
    );
    expect(findings).toEqual(['all.yaml:12 operator/unknown-field']);
    expect(gaps).toContainEqual(expect.stringContaining('all.yaml:6 These values are not in the files'));
  });

  test("is a variable of Flux's", () => {
    const { findings, gaps } = examine(`#- all.yaml\n${flux(under('values:', values('replicas: ${COUNT}')))}`);
    expect({ findings, gaps }).toEqual({ findings: [], gaps: ['all.yaml:10 A templated value is not checked.'] });
  });

  test('is whether a lone file without "enabled" is ever used', () => {
    const { findings, gaps } = examine(`#- values.yaml\n${values('replica: 1', 'name: awx')}`);
    expect(findings).toEqual(['values.yaml:1 helm/awx-not-enabled']);
    expect(gaps).toEqual([expect.stringContaining('make no AWX')]);
  });
});

test.each([
  ['an AWX that is switched off', `#- values.yaml\n${values('replica: 1', 'enabled: false')}`],
  [
    'another chart',
    `#- app.yaml\n${flux(under('values:', values('replica: 1')), 'chart: { spec: { chart: exporter } }')}`,
  ],
  ["another chart's values", `#- values.yaml\n${values('replica: 1', 'enabled: true\nurl: a')}`],
  ["Ansible's variables", `#- group_vars/all.yml\n${values('replica: 1')}`],
])('nothing is reported of %s', (_, fixture) => {
  expect(examine(fixture).findings).toEqual([]);
});

test("the chart's Secrets have their keys, and never their values", () => {
  const text = `${values('replicas: 1', 'enabled: true\npostgres: { enabled: true, port: 5432, password: hunter2 }')}customSecrets:
  enabled: true
  admin: { enabled: true, password: hunter2 }
`;
  expect(examine(`#- values.yaml\n${text}`)).toMatchObject({ findings: [], gaps: [] });
  const output = rendered(`#- values.yaml\n${text}`, 'values.yaml');
  expect(output).toContain('admin_password_secret: awx-admin-password');
  expect(output).not.toContain('hunter2');
});

test('a mesh ingress in "extraDeploy" is checked', () => {
  const extra = `extraDeploy:\n${indent(under('- |', hop('deployment_name: other\ningress_type: Route\nexternal_hostname: {{ .Values.host }}')), 2)}`;
  expect(examine(`#- values.yaml\n${values('replicas: 1')}${extra}`).findings).toEqual([
    'values.yaml:12 operator/undefined-awx',
  ]);
});

test('values that a tab spoils get a finding', () => {
  const found = diagnosticsOf(workspaceOf({ 'values.yaml': 'AWX:\n\tenabled: true\n' }));
  expect(found.map(({ rule }) => rule)).toEqual(['syntax/tab']);
});
