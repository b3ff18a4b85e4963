import { describe, expect, test } from 'vitest';
import { definitions, refactor, rename } from '../../server/src/features';
import { meshesOf } from '../../server/src/mesh';
import { Workspace } from '../../server/src/workspace';
import { atCursor, awx, examine, fixed, hop, indent, rendered } from '../support/gitops';
import { applyFix, diagnosticsOf, memoryDisk, parseFixture, relative, ROOT, workspaceOf } from '../support/workspace';

const base = (text: string) => `#- base/kustomization.yaml\nresources: [all.yaml]\n#- base/all.yaml\n${text}`;
const overlay = (settings = '', name = 'prod') => `#- ${name}/kustomization.yaml\nresources: [../base]\n${settings}\n`;
const patchFile = (text: string, name = 'prod') =>
  `${overlay('patches: [{ path: patch.yaml }]', name)}#- ${name}/patch.yaml\n${text}`;
const inline = (text: string, target = '') => overlay(`patches:\n  - patch: |-\n${indent(text, 6)}\n${target}`);
const operations = (text: string) => inline(text, '    target: { kind: AWX }');

const SOUND = base(awx('replicas: 1'));
const ROUTE = 'deployment_name: awx\ningress_type: Route';
const OPERATOR = 'github.com/ansible/awx-operator/config/default?ref=2.19.1';

describe('a finding', () => {
  test('of a base is given once, with the overlays that have it', () => {
    const faulty = base(awx('receptor_log_level: loud'));
    const { findings, messages } = examine(
      faulty + overlay() + overlay('', 'edge') + patchFile(awx('receptor_log_level: info'), 'lab'),
    );
    expect(findings).toEqual(['base/all.yaml:6 operator/fails-after-apply']);
    expect(messages[0]).toMatch(/^In edge and prod: "loud"/);
  });

  test('stands though a comment in a patch names its field', () => {
    const patch = patchFile(hop('# external_hostname comes later\ningress_class_name: nginx'));
    const { findings } = examine(
      base(hop('deployment_name: awx\ningress_type: Ingress\ningress_controller: nginx')) + patch,
    );
    expect(findings).toEqual(['base/all.yaml:7 operator/no-external-hostname']);
  });

  test.each([
    ['a patch file', patchFile(awx('replica: 2')), 'prod/patch.yaml:6'],
    ['an inline patch', inline(awx('replica: 2')), 'prod/kustomization.yaml:9'],
    ['an operation', operations('- op: add\n  path: /spec/replica\n  value: 2'), 'prod/kustomization.yaml:5'],
  ])('lands on %s', (_, patch, place) => {
    expect(examine(base(awx('service_type: ClusterIP')) + patch).findings).toEqual([`${place} operator/unknown-field`]);
  });

  test('is silenced by a comment where it is written', () => {
    const patch = patchFile(awx('receptor_log_level: loud # meshwright: ignore operator/fails-after-apply'));
    expect(examine(SOUND + patch).findings).toEqual([]);
  });

  test('is made in a pod spec inside a block', () => {
    const setting = `extra_settings:
  - setting: DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE
    value: >-
      {"spec": {"nodeSelecter": {"zone": "a"}}}`;
    expect(examine(base(awx(setting)) + overlay('namespace: a')).findings).toEqual(
      examine(`#- base/all.yaml\n${awx(setting)}`).findings,
    );
    expect(examine(base(awx(setting))).findings).toContain('base/all.yaml:9 pod/unknown-key');
  });

  test('says that a bare "yes" is text', () => {
    const fixture = base(awx('projects_persistence: yes')) + overlay();
    expect(examine(fixture).messages).toEqual([expect.stringMatching(/is a string.*Write true/)]);
    expect(fixed(fixture)).toEqual({ 'base/all.yaml': awx('projects_persistence: true') });
  });

  test('follows an alias to its anchor', () => {
    const spec = 'web_resource_requirements: &size\n  limits: { cpu: 2 }\ntask_resource_requirements: *size';
    const { findings } = examine(
      base(awx(spec)) + patchFile(awx('task_resource_requirements:\n  limits: { memory: 1Gi }')),
    );
    expect(new Set(findings)).toEqual(new Set(['base/all.yaml:7 operator/invalid-field']));
  });
});

describe('a fix', () => {
  const traefik = 'deployment_name: awx\ningress_type: IngressRouteTCP\nexternal_hostname: mesh.example.com';
  const api = '\ningress_api_version: traefik.io/v1alpha1';

  test('adds a line to a base', () => {
    expect(fixed(base(hop(traefik)) + overlay('namespace: a'))).toEqual({ 'base/all.yaml': hop(traefik + api) });
  });

  test('keeps the line breaks of its file', () => {
    const crlf = (text: string) => text.replaceAll('\n', '\r\n');
    expect(fixed(base(crlf(hop(traefik))) + overlay('namespace: a'))).toEqual({
      'base/all.yaml': crlf(hop(traefik + api)),
    });
  });

  test('adds a line to the patch that calls for it', () => {
    const change = 'ingress_type: IngressRouteTCP\nexternal_hostname: mesh.example.com';
    const after = fixed(base(hop(ROUTE)) + inline(hop(change)));
    expect(after['prod/kustomization.yaml']).toContain(indent(change + api, 8));
  });

  test('changes a value in an operation', () => {
    const after = fixed(SOUND + operations('- { op: add, path: /spec/image_pull_policy, value: always }'));
    expect(after['prod/kustomization.yaml']).toContain('value: Always }');
  });

  test('adds no line where the indent would be wrong', () => {
    const patch = hop('').replace(
      /spec:\n.*/s,
      'spec:\n    ingress_type: IngressRouteTCP\n    external_hostname: a.example.com\n',
    );
    expect(fixed(base(hop(ROUTE)) + patchFile(patch))).toBeUndefined();
  });

  test('corrects a path', () => {
    const fixture = `${SOUND}${overlay('patches: [{ path: pacth.yaml }]')}#- prod/patch.yaml\n${awx('replicas: 2')}`;
    expect(examine(fixture).messages[0]).toContain('Did you mean "patch.yaml"?');
    expect(fixed(fixture)['prod/kustomization.yaml']).toContain('path: patch.yaml');
  });
});

describe('what stops the build', () => {
  test.each([
    [
      'an unmatched patch',
      patchFile(awx('image: a', 'awx-prod')),
      'prod/patch.yaml:4 kustomize/unmatched-patch',
      '"awx"',
    ],
    [
      'a missing key',
      operations('- { op: remove, path: /spec/gone }'),
      'prod/kustomization.yaml:4 kustomize/failed-patch',
      '"/spec/gone"',
    ],
    ['a list over a number', patchFile(awx('replicas: [1]')), 'prod/patch.yaml:6 kustomize/failed-patch', '"replicas"'],
    ['a patch that does not parse', patchFile(awx('replicas: "2')), 'prod/patch.yaml:6 syntax/invalid-yaml', ''],
    [
      'operations that do not parse',
      patchFile('- op: "add\n'),
      'prod/patch.yaml:1 syntax/invalid-yaml',
      'Kustomize stops',
    ],
    [
      'a repeated key',
      patchFile(awx('replicas: 2\nreplicas: 3')),
      'prod/patch.yaml:7 syntax/duplicate-key',
      '"replicas"',
    ],
    [
      'a broken kustomization',
      overlay('namespace: "a'),
      'prod/kustomization.yaml:2 syntax/invalid-yaml',
      'Kustomize stops',
    ],
    [
      'a missing file',
      overlay('patches: [{ path: scale.yaml }]'),
      'prod/kustomization.yaml:2 kustomize/missing-file',
      '"scale.yaml"',
    ],
  ])('is one finding for %s', (_, files, finding, word) => {
    const { findings, messages } = examine(SOUND + files);
    expect(findings).toEqual([finding]);
    expect(messages[0]).toContain(word);
  });

  test('is a circle of kustomizations', () => {
    const { findings } = examine(`${SOUND.replace('all.yaml]', 'all.yaml, ../prod]')}${overlay()}`);
    expect(findings).toEqual([
      'base/kustomization.yaml:1 kustomize/circle',
      'prod/kustomization.yaml:1 kustomize/circle',
    ]);
  });

  test('is not a file that git ignores, or that has a sample', () => {
    const settings = `#- kustomization.yaml\nresources: [awx.yaml, secret.yaml, login.yaml]\n#- awx.yaml\n${awx('replicas: 1')}`;
    const { findings, gaps } = examine(`${settings}#- .gitignore\nsecret.yaml\n#- login.yaml.example\n`);
    expect(findings).toEqual([]);
    expect(gaps).toEqual(Array(2).fill(expect.stringContaining('cannot be read')));
  });
});

describe('what we cannot know', () => {
  const incomplete = hop('external_hostname: SET:LATER');

  test("leaves the rest checked beside the operator's own base", () => {
    const deployment = 'apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: awx-operator-controller-manager }\n';
    const fixture = base(awx('replica: 1')).replace('[all.yaml]', `[${OPERATOR}, all.yaml]`) + patchFile(deployment);
    expect(examine(fixture)).toMatchObject({ findings: ['base/all.yaml:6 operator/unknown-field'], gaps: [] });
  });

  test.each([
    ['a remote patch', 'patches: [{ path: "https://example.com/patch.yaml" }]', 'It is remote'],
    ['a remote component', 'components: [github.com/example/parts/mesh]', 'It is remote'],
    ['a plugin', 'transformers: ["{apiVersion: example.com/v1, kind: Filler}"]', 'is not run'],
  ])('is a gap behind %s', (_, settings, reason) => {
    const { findings, gaps } = examine(base(incomplete) + overlay(settings));
    expect(findings).toEqual([]);
    expect(gaps).toEqual([expect.stringMatching(/^base\/all.yaml/), expect.stringContaining(reason)]);
  });

  test.each([
    ['of a remote base', patchFile(incomplete).replace('../base', 'github.com/example/mesh/base')],
    ['of a component that nothing includes', patchFile(incomplete).replace('resources: [../base]', 'kind: Component')],
    [
      'whose target matches nothing',
      SOUND + patchFile(incomplete).replace('patch.yaml }', 'patch.yaml, target: { name: other } }'),
    ],
  ])('is a gap in a patch %s', (_, fixture) => {
    const { findings, gaps } = examine(fixture);
    expect(findings).toEqual([]);
    expect(gaps).toContainEqual(expect.stringMatching(/^prod\/patch.yaml:4 What this patch is for/));
  });

  test('is a gap in an overlay that doubles at each level', () => {
    const levels = Array.from({ length: 30 }, (_, level) => {
      const below = level === 0 ? '../base' : `../both-${level - 1}`;
      const side = (name) => `#- ${name}-${level}/kustomization.yaml\nresources: [${below}]\nnamePrefix: ${name}\n`;
      return `${side('a')}${side('b')}#- both-${level}/kustomization.yaml\nresources: [../a-${level}, ../b-${level}]\n`;
    });
    const { findings, gaps } = examine(SOUND + levels.join(''));
    expect(findings).toEqual([]);
    expect(gaps).toContainEqual(expect.stringMatching(/^base\/all.yaml:1 .*past a size limit/));
  });
});

describe('a Secret', () => {
  const generated = `${base(awx('admin_password_secret: login'))}${overlay(`secretGenerator:
  - name: login
    literals: [password=hunter2]
  - name: tls
    files: [tls.key]`)}#- prod/tls.key\nhunter3\n`;

  test('that is generated has its hash, and never shows its values', () => {
    const text = rendered(generated, 'prod/kustomization.yaml');
    expect(text).toMatch(/name: login-[2-9bcdfghkmt]{10}\n/);
    expect(text).toContain('name: tls-xxxxxxxxxx\n');
    expect(text).toContain('password: "{{ unknown }}"');
    expect(text).not.toMatch(/hunter|aHVudGVy/);
    expect(examine(generated).findings).toEqual(['base/all.yaml:6 operator/near-object-name']);
  });

  test('that is generated from a private key leaves that file closed', () => {
    const disk = memoryDisk(parseFixture(generated).files);
    const opened = [];
    const read = (path: string) => (opened.push(relative(path)), disk.read(path));
    diagnosticsOf(new Workspace({ ...disk, read }, ROOT));
    expect(opened).not.toContain('prod/tls.key');
  });

  test('that is written hides its values and comments, also from a replacement', () => {
    const secret =
      'apiVersion: v1\nkind: Secret\nmetadata:\n  name: db # was hunter1\nstringData:\n  password: hunter2\n  port: 5432\n';
    const replacement = `replacements:
  - source: { kind: Secret, fieldPath: stringData.password }
    targets: [{ select: { kind: AWX }, fieldPaths: [spec.admin_user] }]`;
    const text = rendered(
      base(`${secret}---\n${awx('admin_user: a')}`) + overlay(replacement),
      'prod/kustomization.yaml',
    );
    expect(text).not.toContain('hunter');
    expect(text).toContain('port: 5432');
  });
});

describe('in the editor', () => {
  test.each([
    ['a base', base(awx('replicas: 1\ntask_rep$0')) + overlay()],
    ['a patch file', SOUND + patchFile(awx('task_rep$0'))],
    ['an inline patch', SOUND + inline(awx('task_rep$0'))],
  ])('%s has completion', (_, fixture) => {
    expect(atCursor(fixture).labels).toContain('task_replicas');
  });

  test("an operation's value has hover", () => {
    const patch = operations('- op: add\n  path: /spec\n  value:\n    ingress_$0type: Route');
    expect(atCursor(SOUND + patch).hover).toContain('web UI');
  });

  test('an edit of a base reaches the findings of a patch', () => {
    const { workspace } = parseFixture(SOUND + patchFile(awx('replicas: 2')));
    expect(diagnosticsOf(workspace)).toEqual([]);
    workspace.setText(`${ROOT}/base/all.yaml`, awx('replicas: 1', 'other'));
    expect(diagnosticsOf(workspace).map(({ rule }) => rule)).toEqual(['kustomize/unmatched-patch']);
  });

  test('a mesh ingress leads to the AWX that an overlay renames', () => {
    const files = base(`${awx('replicas: 1')}---\n${hop('deployment_name: p-a$0wx')}`) + overlay('namePrefix: p-');
    const { workspace, cursor } = parseFixture(files);
    expect(definitions(workspace, cursor.path, cursor.offset).map(({ source }) => source.path)).toEqual([cursor.path]);
  });

  test('a volume is renamed only where no patch has a part of it', () => {
    const volumes = base(awx('extra_volumes: |\n  - name: da$0ta\nweb_extra_volume_mounts: |\n  - name: data'));
    const renamed = (fixture: string) => {
      const { workspace, cursor } = parseFixture(fixture);
      return rename(workspace, cursor.path, cursor.offset, 'files');
    };
    expect(renamed(volumes + overlay('namespace: a'))).toMatchObject({ edits: [{}, {}] });
    expect(renamed(volumes + patchFile(awx('task_extra_volume_mounts: |\n  - name: data')))).toHaveProperty('refusal');
  });

  test.each(['renameNode', 'retireNode'] as const)(
    '%s works on a mesh ingress in an overlay as on one alone',
    (kind) => {
      const text = hop(`${ROUTE}\nexternal_hostname: mesh.example.com`);
      const resultOf = (fixture: string) => {
        const { workspace, files } = parseFixture(fixture);
        const turn = refactor(workspace, kind, { path: `${ROOT}/base/all.yaml`, offset: 0 }, ['edge']);
        return 'result' in turn ? [applyFix(files, turn.result).get('base/all.yaml'), turn.result.notes] : turn;
      };
      expect(resultOf(base(text) + overlay('namespace: a'))).toEqual(resultOf(`#- base/all.yaml\n${text}`));
    },
  );
});

test('each overlay is its own mesh', () => {
  const { workspace } = parseFixture(base(hop(ROUTE)) + overlay('', 'east') + overlay('', 'west'));
  expect(workspace.ask(meshesOf).map(({ name }) => name)).toEqual(['east', 'west']);
});

test('a receptor configuration that a generator takes is one node', () => {
  const generator = overlay('configMapGenerator: [{ name: receptor, files: [receptor.conf] }]');
  const { workspace } = parseFixture(
    `${SOUND}${generator}#- prod/receptor.conf\n- node:\n    id: a\n- tcp-listener:\n    port: 1\n`,
  );
  expect(workspace.all('nodes').map(({ source }) => relative(source.path))).toEqual(['prod/receptor.conf']);
});

test('kustomizations with nothing of ours are not checked, whatever is wrong with them', () => {
  const files = new Map<string, string>();
  for (let app = 0; app < 100; app++) {
    files.set(`${app}/kustomization.yaml`, 'resources: [secret.yaml, gone.yaml, .]\n');
    files.set(`${app}/secret.yaml`, 'apiVersion: v1\nkind: Secret\nmetadata: { name: "a }\n');
  }
  const workspace = workspaceOf(files);
  expect(diagnosticsOf(workspace)).toEqual([]);
  expect(workspace.paths().filter((path) => workspace.coverage(path).kind)).toEqual([]);
});

describe('a deployer that patches a kustomization', () => {
  const placeholder = base(hop(`${ROUTE}\nexternal_hostname: SET:LATER`));
  const patches = (host: string) =>
    `patches:\n  - target: { kind: AWXMeshIngress }\n    patch: |\n      - { op: add, path: /spec/external_hostname, value: "${host}" }`;
  const flux = (changes: string) =>
    `#- clusters/prod.yaml\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  path: ./base\n${indent(changes, 2)}\n`;
  const argo = (changes: string) =>
    `#- clusters/prod.yaml\napiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    path: base\n    kustomize:\n${indent(changes, 6)}\n`;

  test.each([
    ['Flux', flux],
    ['Argo CD', argo],
  ])('completes it, as %s does', (_, deployer) => {
    expect(examine(placeholder + deployer(patches('a.example.com')))).toMatchObject({ findings: [], gaps: [] });
    expect(examine(placeholder + deployer(patches('a.example.com:443'))).findings).toEqual([
      expect.stringMatching(/^clusters\/prod.yaml:\d+ operator\/bad-external-address/),
    ]);
    const component = `#- part/kustomization.yaml\nkind: Component\n${patches('a.example.com')}\n`;
    expect(examine(placeholder + deployer('components: [../part]') + component).findings).toEqual([]);
  });
});

test("another overlay's AWX is not the one that a mesh ingress names", () => {
  const withHop = `#- east/kustomization.yaml\nresources: [../base, hop.yaml]\nnamePrefix: east-\n#- east/hop.yaml\n${hop(ROUTE)}`;
  expect(examine(SOUND + withHop + overlay()).findings).toEqual(['east/hop.yaml:6 operator/undefined-awx']);
});

test('a Secret of a build with nothing of ours counts as it is built, and that build is not judged', () => {
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: { name: awx-login }\nstringData: { user: a }\n';
  const server = `#- awx.yaml\n${awx('admin_password_secret: awx-login')}`;
  const patch = (key: string) =>
    overlay(`patches: [{ target: { kind: Secret }, patch: '[{ op: add, path: /stringData/${key}, value: a }]' }]`);
  const files = (key: string) => server + base(secret).replace('all.yaml]', 'all.yaml, gone.yaml]') + patch(key);
  expect(examine(files('password'))).toMatchObject({ findings: [], gaps: [] });
  expect(examine(files('password')).checked).not.toContain('base/kustomization.yaml');
  expect(examine(files('pass')).findings).toEqual(['awx.yaml:6 operator/missing-secret-key']);
});

test.each([
  ['the settings ignore', '#- .meshwright.yml\nignore: [prod/patch.yaml]\n', ''],
  ['says that it is not ours', '', '# meshwright: kind none\n'],
])('nothing is reported in a file that %s', (_, settings, comment) => {
  expect(examine(settings + SOUND + patchFile(comment + awx('replica: "{{ a }}"')))).toMatchObject({
    findings: [],
    gaps: [],
  });
});

test('a base is shown as its overlays build it', () => {
  expect(rendered(SOUND + overlay('namePrefix: p-'), 'base/kustomization.yaml')).toContain('name: p-awx');
});
