import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
import { folderWith, run } from '../support/folders';
import {
  asFarAsKnown,
  Block,
  manifestsOf,
  optional,
  ourOutput,
  scalars,
  specs,
  styles,
  write,
} from '../support/manifest-trees';
import { options } from '../support/properties';

const AWX = { apiVersion: 'awx.ansible.com/v1beta1', kind: 'AWX' };
const RBAC = 'rbac.authorization.k8s.io';
const one = fc.constantFrom;
const few = (arbitrary, oneIn = 2) => optional(fc.array(arbitrary, { minLength: 1, maxLength: 2 }), oneIn);

const deploymentOf = (spec) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: { template: { spec } },
});

const NEIGHBOURS = [
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'tools' } },
  { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'runner' } },
  { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' }, spec: { type: 'ClusterIP' } },
  { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'plain' }, stringData: { port: 5432, password: 'sample' } },
  { apiVersion: `${RBAC}/v1`, kind: 'Role', metadata: { name: 'jobs' }, rules: [{ resourceNames: ['admin'] }] },
  ...['RoleBinding', 'ClusterRoleBinding'].map((kind) => ({
    apiVersion: `${RBAC}/v1`,
    kind,
    metadata: { name: 'jobs' },
    roleRef: { apiGroup: RBAC, kind: kind.replace('Binding', ''), name: 'jobs' },
    subjects: [
      { kind: 'ServiceAccount', name: 'runner' },
      { kind: 'ServiceAccount', name: 'runner', namespace: 'default' },
      { kind: 'ServiceAccount', name: 'runner', namespace: 'other' },
      { kind: 'ServiceAccount', name: 'default', namespace: 'other' },
      { kind: 'ServiceAccount', name: 'awx', namespace: 'default' },
    ],
  })),
  deploymentOf({
    serviceAccountName: 'runner',
    containers: [
      {
        name: 'web',
        image: 'web:1',
        env: [{ name: 'A', value: 'a' }],
        envFrom: [{ configMapRef: { name: 'settings' } }],
      },
      { name: 'side', image: 'registry:5000/side' },
    ],
    volumes: [{ name: 'admin', secret: { secretName: 'admin' } }],
  }),
];

const targets = fc.record({
  kind: one('AWX', 'AWX', 'AWX.*', 'Other'),
  name: optional(one('awx', 'a.*', 'p-awx', 'second'), 3),
  namespace: optional(one('default', 'one'), 6),
  labelSelector: optional(one('tier=a', 'tier!=a', 'tier in (a,b)', '"!tier"'), 5),
});

const pointers = one(
  ...['one', 'two', 'one', 'two', 'new', 'list', 'list/-', 'list/0', 'map/one', 'map/map'].map((key) => `/spec/${key}`),
  '/metadata/annotations/a~1b',
);

const operations = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      op: one('add', 'replace'),
      path: one('/spec/one', '/spec/two', '/spec/new'),
      value: scalars,
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      op: one('add', 'replace'),
      path: one('/spec/list/-', '/spec/list/0', '/spec/map/one'),
      value: fc.oneof(scalars, specs()),
    }),
  },
  fc.record({ op: one('remove'), path: pointers }),
  fc.record({ op: one('add'), path: one('/metadata/annotations/a~1b', '/metadata/name'), value: one('second-name') }),
  fc.record({ op: one('copy', 'move'), from: one('/spec/one', '/spec/map'), path: one('/spec/new') }),
  fc.record({ op: one('test'), path: one('/spec/admin_password_secret'), value: one('admin', 'admin', 'other') }),
);

const mergePatches = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      apiVersion: one(AWX.apiVersion),
      kind: one(AWX.kind),
      metadata: fc.record({ name: one('awx', 'awx', 'awx', 'second'), labels: optional(one({ tier: 'b' }), 4) }),
      spec: specs('null'),
    }),
  },
  one(
    { ...AWX, metadata: { name: 'second' }, $patch: 'delete' },
    { ...AWX, metadata: { name: 'awx' }, spec: { map: { $patch: 'replace', two: 2 } } },
    { ...AWX, metadata: { name: 'awx' }, spec: { map: { $patch: 'delete' } } },
    { ...AWX, metadata: { name: 'awx' }, spec: { one: ['a'] } },
    { ...AWX, metadata: { name: 'awx' }, spec: { $patch: 'replace', one: 1 } },
    { ...AWX, metadata: { name: 'awx' }, $patch: 'replace', spec: { one: 1 } },
    { ...AWX, metadata: { name: 'awx', namespace: 'one' }, spec: { one: 7 } },
    deploymentOf({
      containers: [
        { name: 'side', args: ['-v'] },
        { name: 'web', env: [{ name: 'B', value: 'b' }] },
      ],
    }),
    deploymentOf({
      containers: [
        { name: 'third', image: 'web' },
        { name: 'side', $patch: 'delete' },
      ],
    }),
  ),
);

/** The older field adds to annotations only where there are some, which we do not tell. */
const suitsOlderField = ({ target, body }) =>
  target.name !== undefined && body.every(({ path }) => !path.includes('annotations'));

const jsonPatches = fc.record({ target: targets, body: fc.array(operations, { minLength: 1, maxLength: 2 }) });

const patches = fc.tuple(
  fc.oneof(fc.record({ target: optional(targets), body: mergePatches }), jsonPatches),
  fc.boolean(),
);

const replacements = fc.record({
  source: one(
    { kind: 'Service', name: 'web' },
    { kind: 'ConfigMap', name: 'settings', fieldPath: 'data.count' },
    { kind: 'Deployment', fieldPath: 'spec.template.spec.containers.[name=web].image', options: { delimiter: '":"' } },
  ),
  targets: fc.tuple(
    fc.record({
      select: one({ kind: 'AWX' }, { kind: 'AWX', name: 'awx' }),
      reject: optional(one([{ name: 'second' }]), 4),
      fieldPaths: fc.tuple(one('spec.one', 'spec.map.one', 'spec.made.here', 'spec.items.[name=a].value')),
      options: one({ create: true }, { create: true, delimiter: '"0"', index: 1 }),
    }),
  ),
});

const layers = fc.record({
  style: styles,
  patches: few(patches),
  patchesJson6902: few(fc.tuple(jsonPatches.filter(suitsOlderField), fc.boolean()), 8),
  patchesStrategicMerge: few(mergePatches, 8),
  settings: fc.record({
    namespace: optional(one('one', 'two'), 4),
    namePrefix: optional(one('p-', 'q-'), 3),
    nameSuffix: optional(one('-s'), 5),
    commonLabels: optional(one({ team: 'a' }), 6),
    commonAnnotations: optional(one({ owner: '"1"' }), 6),
    labels: few(
      fc.record({ pairs: one({ tier: 'a' }), includeSelectors: fc.boolean(), includeTemplates: fc.boolean() }),
      6,
    ),
    images: few(
      one({ name: 'web', newTag: '"2"' }, { name: 'registry:5000/side', newName: 'side', digest: 'sha256:ab' }),
      6,
    ),
    replicas: optional(one([{ name: 'web', count: 3 }]), 8),
    replacements: few(replacements, 4),
  }),
  generator: optional(
    fc.record({
      name: one('settings'),
      behavior: one('merge', 'replace'),
      literals: one(['count=3', 'mark=<a&b>'], ['count="4"']),
      options: optional(one({ disableNameSuffixHash: true }, { labels: { made: 'here' } })),
    }),
    4,
  ),
});

/** The files of one kustomization. */
function filesOf(folder: string, { style, settings, generator, ...layer }, head) {
  const files = {};
  const stored = (body) => {
    const name = `patch-${Object.keys(files).length}.yaml`;
    files[`${folder}/${name}`] = write(body, style);
    return name;
  };
  // Kustomize cuts the last line break off an inline patch, and with it that of a block at its end.
  const inline = (body) => new Block(`${write(body, style)}# The end.`);
  const entryOf = ([{ target, body }, isInline]) =>
    isInline ? { target, patch: inline(body) } : { target, path: stored(body) };
  const kustomization = {
    configMapGenerator: generator && [generator],
    ...settings,
    ...head,
    patches: layer.patches?.map(entryOf),
    patchesJson6902: layer.patchesJson6902?.map(entryOf),
    patchesStrategicMerge: layer.patchesStrategicMerge?.map(stored),
  };
  return { ...files, [`${folder}/kustomization.yaml`]: write(kustomization, style) };
}

const REFERENCES = {
  nameReference: [{ kind: 'Secret', fieldSpecs: [{ kind: 'AWX', path: 'spec/admin_password_secret' }] }],
};

const TRANSFORMERS = [
  { kind: 'LabelTransformer', labels: { by: 'file' }, fieldSpecs: [{ path: 'metadata/labels', create: true }] },
  { kind: 'PrefixSuffixTransformer', prefix: 't-', fieldSpecs: [{ path: 'metadata/name' }] },
  { kind: 'NamespaceTransformer', unsetOnly: true, setRoleBindingSubjects: 'allServiceAccounts' },
  { kind: 'PatchTransformer', target: { kind: 'AWX' }, patch: `'[{"op": "add", "path": "/spec/new", "value": 1}]'` },
].map((each) => ({ apiVersion: 'builtin', metadata: { name: 'own', namespace: 'three' }, ...each }));

const projects = fc
  .record({
    first: specs(),
    second: specs(),
    base: layers,
    component: optional(layers),
    overlay: layers,
    followsSecret: fc.boolean(),
    transformer: optional(one(...TRANSFORMERS), 5),
  })
  .map(({ first, second, base, component, overlay, followsSecret, transformer }) => {
    const awx = (name, spec) => ({ ...AWX, metadata: { name }, spec: { admin_password_secret: 'admin', ...spec } });
    const documents = [awx('awx', first), awx('second', second), ...NEIGHBOURS];
    return {
      'base/all.yaml': documents.map((each) => write(each, base.style)).join('---\n'),
      'base/notes.txt': 'first\n\n  second é\n',
      'base/admin.env': '# A comment.\nuser=admin\n',
      'base/references.yaml': write(REFERENCES, base.style),
      ...filesOf('base', base, {
        resources: ['all.yaml'],
        configurations: followsSecret ? ['references.yaml'] : undefined,
        configMapGenerator: [{ name: 'settings', literals: ['count=2'], files: ['notes.txt', 'other=notes.txt'] }],
        secretGenerator: [{ name: 'admin', literals: ['password=sample'], envs: ['admin.env'] }],
      }),
      ...(component &&
        filesOf('component', component, {
          apiVersion: 'kustomize.config.k8s.io/v1alpha1',
          kind: 'Component',
          commonAnnotations: { part: 'a' },
        })),
      ...(transformer && { 'overlay/transformer.yaml': write(transformer, overlay.style) }),
      ...filesOf('overlay', overlay, {
        resources: ['../base'],
        components: component && ['../component'],
        transformers: transformer && ['transformer.yaml'],
      }),
    };
  });

test('all that we know of an overlay is what Kustomize builds, and we stop where it stops', async () => {
  const kustomize = join(condaTool('kustomize'), 'bin/kustomize');
  const tally = { built: 0, stopped: 0, known: 0, unknown: 0 };
  for (const files of fc.sample(projects, options(80))) {
    const { out, err, code } = await run(kustomize, ['build', 'overlay'], { cwd: folderWith(files) });
    const { manifests, faults, gaps } = ourOutput(files, 'overlay/kustomization.yaml');
    const shown = Object.entries(files).map(([path, text]) => `#- ${path}\n${text}`);
    const input = `${shown.join('')}\n${err}`;
    if (code !== 0) {
      tally.stopped++;
      expect.soft(faults.length + gaps.length, input).toBeGreaterThan(0);
      continue;
    }
    tally.built++;
    expect
      .soft(
        faults.map(({ finding }) => finding.message),
        input,
      )
      .toEqual([]);
    if (faults.length === 0) expect.soft(manifests, input).toEqual(asFarAsKnown(manifestsOf(out), manifests, tally));
  }
  console.info(tally);
  expect(tally.built).toBeGreaterThan(tally.stopped);
  expect(tally.known).toBeGreaterThan(20 * tally.unknown);
}, 600_000);
