import { describe, expect, test } from 'vitest';
import { launchedPod, launchedPodText } from '../../server/src/formats/pod';
import { kindOf, rangeOf } from '../../server/src/workspace';
import { diagnosticsOf, isLoud, ROOT, workspaceOf } from '../support/workspace';

/** What is said of the first file. A gap is its line, a "!" if it may hide a part of the mesh, and its reason. */
function examine(files: Record<string, string>) {
  const workspace = workspaceOf(files);
  const path = `${ROOT}/${Object.keys(files)[0]}`;
  const gaps = workspace
    .coverage(path)
    .gaps.map((gap) => `${rangeOf(gap).start.line + 1}${gap.hidesMesh ? '!' : ''} ${gap.reason}`);
  const findings = diagnosticsOf(workspace).filter(isLoud);
  return {
    kind: kindOf(workspace, path),
    gaps,
    rules: findings.map(({ rule }) => rule),
    message: findings[0]?.message,
  };
}

const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

const POD = `apiVersion: v1
kind: Pod
metadata:
  labels:
    team: ops
spec:
  containers:
    - name: worker
      args:
        - ansible-runner
        - worker
      env:
        - name: GREETING
          value: "hello"
`;
const POD_JSON = JSON.stringify({ kind: 'Pod', spec: { containers: [{ name: 'worker' }] } }, undefined, 2) + '\n';

const group = (override: string) =>
  `controller_instance_groups:\n  - name: pods\n    is_container_group: true\n    pod_spec_override: ${override}\n`;
const block = (text: string) => group(`|\n${text.replace(/^(?=.)/gm, '      ')}`);

const AWX = 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\nspec:\n  replicas: 1\n';
const INGRESS = `apiVersion: awx.ansible.com/v1alpha1
kind: AWXMeshIngress
metadata:
  name: hop
spec:
  deployment_name: awx
  ingress_type: Route
  external_hostname: mesh.example.com
`;

describe('the gaps of a pod spec', () => {
  test.each([
    ['nothing hidden', POD, []],
    ['Jinja statements', `${POD}{% if a %}\n  hostPID: true\n{% endif %}\n`, [/^15 Jinja statements/]],
    ['a Jinja statement on its first line', `{% set a = 1 %}\n${POD}`, []],
    ['Helm templating', POD.replace('ops', '{{ .Values.team }}'), [/^5 Helm templating/]],
    ['a Helm condition around it', `{{- if .Values.on }}\n${POD}{{- end }}\n`, [/^1 Helm templating/]],
    ["Go's templates inside a string", POD.replace('"hello"', '"{{ .Data.key }}"'), [/^14 A templated value/]],
    ['a templated value', POD.replace('ops', '{{ team }}'), [/^5 A templated value/]],
    ['a templated key', POD.replace('team', '"{{ label }}"'), [/^5 A templated value/]],
    ["a pipeline's variable", POD.replace('ops', '${TEAM}'), [/^5 A templated value/]],
    ['a templated image, which AWX overwrites', `${POD}      image: "{{ image }}"\n`, []],
  ])('with %s', (_, text, gaps) => {
    expect(examine({ 'pod-spec.yml': text })).toMatchObject({ kind: 'pod', rules: [], gaps: matching(...gaps) });
  });

  test('with a syntax error', () => {
    expect(examine({ 'pod-spec.yml': `${POD}  dnsPolicy: "None\n` })).toMatchObject({
      rules: ['syntax/invalid-yaml'],
      gaps: matching(/^15 It does not parse/),
    });
  });

  test.each([
    ['Jinja statements', block('spec:\n{% if a %}\n  hostPID: true\n{% endif %}\n'), /^6 Jinja statements/],
    ['a syntax error', block('spec:\n  a: [\n'), /^6 It does not parse/],
    ['folded lines', group('>\n      kind: Pod\n      spec: {}'), /joins its lines/],
    ['a templated value', block('spec:\n  nodeName: {{ node }}\n'), /^6 A templated value/],
    ['a vaulted value', group('\n      spec:\n        nodeName: !vault abc'), /^6 An encrypted value/],
    ['a vault in its place', group('!vault abc'), /^4 An encrypted value/],
    ['one expression in its place', group('"{{ spec | to_yaml }}"'), /^4 A template supplies this pod spec/],
    ['a lookup of a missing file', group(`"{{ lookup('file', 'a.yml') }}"`), /^4 The file .* was not found/],
  ])('that is embedded, with %s', (_, text, gap) => {
    expect(examine({ 'groups.yml': text }).gaps).toEqual(matching(gap));
  });

  test('are its own where a lookup finds it', () => {
    expect(examine({ 'groups.yml': group(`"{{ lookup('file', 'a.yml') }}"`), 'a.yml': POD }).gaps).toEqual([]);
  });
});

describe('the name of a pod spec', () => {
  const CONTAINERS = 'spec:\n  containers:\n    - name: ee\n';

  test.each(['pod-spec.yml', 'pod_spec.yaml', 'batch-podspec.yml', 'pod_spec.yml.j2'])('%s is enough', (name) => {
    expect(examine({ [name]: CONTAINERS }).rules).toEqual(['pod/no-worker']);
  });

  test('podspec.json is enough', () => {
    expect(examine({ 'podspec.json': '{"spec": {"containers": [{"name": "ee"}]}}' }).rules).toEqual(['pod/no-worker']);
  });

  test.each([
    ['a named Pod', `kind: Pod\nmetadata:\n  name: web\n${CONTAINERS}`],
    ['a Deployment', 'kind: Deployment\nspec:\n  template:\n    spec:\n      containers: [{ name: worker }]\n'],
    ["a CI agent's Pod", `kind: Pod\n${CONTAINERS}`],
    ["a chart's named Pod", `kind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n${CONTAINERS}`],
    ["a chart's Job", `{{- if .Values.on }}\nkind: Job\n${CONTAINERS}{{- end }}\n`],
  ])('does not claim %s', (_, text) => {
    expect(examine({ 'pod-spec.yml': text })).toMatchObject({ kind: undefined, rules: [] });
  });

  test.each([
    'Charts.podspec.json',
    'container-groups/notes.txt',
    'container-groups/kustomization.yaml',
    'roles/azure/tasks/container_group.yml',
  ])('is not that of %s, which is not listed as unread', (name) => {
    expect(examine({ [name]: '{"name": "a"}\n' }).gaps).toEqual([]);
  });
});

describe('a pasted pod spec', () => {
  const IGNORED = 'ignores the whole pod spec';
  const DROPPED = 'damaged keys are dropped';
  const REFUSED = 'no job can start';
  const noBreakIndent = (text: string) => text.replace(/^ +/gm, (indent) => '\u00a0'.repeat(indent.length));
  const curly = (text: string) => text.replace(/"([^"]*)"/g, '“$1”');

  describe.each([
    ['every indent as no-break spaces', noBreakIndent(POD), 'U+00A0', IGNORED],
    ['one indent as no-break spaces', `${POD}\u00a0\u00a0hostPID: true\n`, 'U+00A0', DROPPED],
    ['every space as a no-break space', POD.replaceAll(' ', '\u00a0'), 'U+00A0', IGNORED],
    ['a no-break space after a colon', POD.replace('kind: ', 'kind:\u00a0'), 'U+00A0', IGNORED],
    ['en dashes', POD.replaceAll('- ', '– '), 'U+2013', IGNORED],
    ['an en dash before a lone container', 'kind: Pod\nspec:\n  containers:\n    – name: worker\n', 'U+2013', REFUSED],
    ['a zero-width space in a key', POD.replace('env', '\u200benv'), 'U+200B', DROPPED],
    ['a zero-width space in "spec"', POD.replace('spec', 'spec\u200b'), 'U+200B', DROPPED],
    ["curly quotes around a label's key", POD.replace('team', '“team”'), 'U+201C', REFUSED],
    ['its fence', `\`\`\`yaml\n${POD}\`\`\`\n`, 'Markdown', IGNORED],
    ['its closing fence', `${POD}\`\`\`\n`, 'Markdown', IGNORED],
    ['curly quotes, in JSON', curly(POD_JSON), 'U+201C', DROPPED],
    ['no-break spaces, in JSON', noBreakIndent(POD_JSON), 'U+00A0', ''],
    ['its fence, in JSON', `\`\`\`json\n${POD_JSON}\`\`\`\n`, 'Markdown', IGNORED],
  ])('with %s', (_, text, character, consequence) => {
    test.each([
      ['alone', { 'a.yml': text }],
      ['with CRLF', { 'a.yml': text.replaceAll('\n', '\r\n') }],
      ['embedded', { 'groups.yml': block(text) }],
    ])('gets one error and a gap, %s', (_, files) => {
      const { rules, gaps, message } = examine(files);
      expect({ rules, gaps }).toEqual({ rules: ['syntax/pasted-text'], gaps: matching(/Pasted characters/) });
      expect(message).toContain(character);
      expect(message).toContain(consequence);
    });

    test('has a pod that names the character', () => {
      const launched = launchedPod({ path: '/a.yml', text, encoding: 'utf-8' });
      expect(launched.ignored?.message ?? launchedPodText(launched)).toContain(character);
    });
  });

  test('that is a mapping is judged apart from the rest of its file', () => {
    const other = 'teams:\n  Ops – East: 1\n';
    expect(examine({ 'groups.yml': other + group('\n      spec:\n        hostPID: true') }).rules).toEqual([]);
    const { rules, message } = examine({ 'groups.yml': other + group('\n      spec:\n        “hostPID”: true') });
    expect([rules, message]).toEqual([['syntax/pasted-text'], expect.stringContaining('U+201C')]);
  });

  test.each([
    ['a.yml', POD],
    ['a.json', POD_JSON],
    ['groups.yml', block(POD)],
  ])('%s with a line in UTF-16 gets one error', (name, text) => {
    const { rules, gaps, message } = examine({ [name]: text + '  hostPID: true\r\n'.replace(/[^]/g, '$&\0') });
    expect({ rules, gaps }).toEqual({ rules: ['syntax/invalid-yaml'], gaps: matching(/does not parse/) });
    expect(message).toContain('U+0000');
  });

  test.each([
    'value: “hello”',
    'value: ’tis a – b',
    'value: Note\u00a0:\u00a0one',
    'value: –',
    'value: "a:\u00a0b\u200b"',
    'value: a # – “b”:\u00a0c',
    'value: one\n            – two',
    'value: |\n            ```\n            – a:\u00a0b\n            ```',
    'value: a\n      command:\n        - Note:\u00a0one\n        - –v',
  ])('is not one that works and has %j', (line) => {
    const text = POD.replace('value: "hello"', line);
    expect(examine({ 'a.yml': text })).toMatchObject({ kind: 'pod', rules: [], gaps: [] });
    expect(examine({ 'groups.yml': block(text) })).toMatchObject({ rules: [], gaps: [] });
  });

  test('is not a note that quotes one', () => {
    expect(examine({ 'notes.txt': `Paste this:\n\n\`\`\`\n${POD_JSON}\`\`\`\n` }).kind).toBeUndefined();
  });
});

describe('the gaps of an operator resource', () => {
  test.each([
    ['nothing hidden', `${AWX}---\n${INGRESS}`, []],
    ['a templated value', AWX.replace(': 1', ': "{{ replicas }}"'), [/^6 A templated value/]],
    ['a placeholder for a host name', INGRESS.replace('mesh.example.com', '<host>'), [/^8! A templated value/]],
    ['a templated ingress type', INGRESS.replace('Route', '${TYPE}'), [/^7 A templated value/]],
    [
      'statements in a string',
      `${AWX}  tolerations: |\n    {% if a %}\n    - key: a\n    {% endif %}\n`,
      [/^7 A templ/],
    ],
    ['Jinja statements', `{% if a %}\n${AWX}{% endif %}\n`, [/^1 Jinja statements/]],
    ['Jinja statements around a hop', `{% for a in b %}\n---\n${INGRESS}{% endfor %}\n`, [/^1! Jinja statements/]],
    ['Helm templating', `{{- with .Values.AWX }}\n${AWX}  a: b: c\n{{- end }}\n`, [/^1 Helm templating/]],
  ])('with %s', (_, text, gaps) => {
    expect(examine({ 'awx.yaml': text })).toMatchObject({ kind: 'operator', rules: [], gaps: matching(...gaps) });
  });

  test.each([
    ['an open quote', `${INGRESS}  a: "b\n`, 'syntax/invalid-yaml'],
    ['a stray first line', `oops\n${INGRESS}`, 'syntax/invalid-yaml'],
    ['no-break spaces', INGRESS.replaceAll('  ', '\u00a0\u00a0'), 'syntax/pasted-text'],
    ['its fence', `\`\`\`yaml\n${INGRESS}\`\`\`\n`, 'syntax/pasted-text'],
    ['a zero-width space before "kind"', INGRESS.replace('kind', '\u200bkind'), 'syntax/pasted-text'],
  ])('that is spoilt by %s', (_, text, rule) => {
    expect(examine({ 'hop.yaml': text })).toMatchObject({ rules: [rule], gaps: matching(/^\d+! /) });
  });

  test('are none for a dash in a key that may be anything', () => {
    const text = `${AWX}  extra_settings:\n    - setting: TEAM_MAP\n      value:\n        Ops – East: 1\n`;
    expect(examine({ 'awx.yaml': text })).toMatchObject({ rules: [], gaps: [] });
  });
});

describe('the gaps of configuration as code', () => {
  const task = (more: string, hostname = 'exec1') =>
    `- awx.awx.instance:\n    hostname: ${hostname}\n    listener_port: 27199\n    peers_from_control_nodes: true\n${more}`;

  test.each([
    ['a templated password', task('    controller_password: "{{ password }}"\n'), []],
    ['a templated peer', task('    peers: ["{{ hop }}"]\n'), [/^5! A templated value/]],
    ['a templated flag', task('    enabled: "{{ on }}"\n'), [/^5 A templated value/]],
    ['a loop over a list', task('  loop: [exec1]\n', '"{{ item }}"'), []],
    [
      'a loop over something unknown',
      task('  loop: "{{ groups.a }}"\n', '"{{ item }}"'),
      [/^5! The items of this loop/],
    ],
    ["a loop over a role's variable", task('  loop: "{{ controller_instances }}"\n', '"{{ item.hostname }}"'), []],
    ['options from a variable', '- awx.awx.instance: "{{ options }}"\n', [/^1! A template supplies/]],
    ['instances from a variable', 'controller_instances: "{{ a + b }}"\n', [/^1! A template supplies/]],
    ['encrypted instances', 'controller_instances: !vault abc\n', [/^1! Encrypted options/]],
    ['a group from a variable', 'controller_instance_groups:\n  - "{{ a }}"\n', [/^2 A template supplies/]],
    ["a job template's templated group", 'controller_templates:\n  - instance_groups: ["{{ a }}"]\n', [/^2 A templ/]],
    ['Jinja statements', 'controller_instances:\n{% for a in b %}\n  - hostname: a\n{% endfor %}\n', [/^2! Jinja/]],
  ])('with %s', (_, text, gaps) => {
    expect(examine({ 'awx.yml': text })).toMatchObject({ kind: 'awx', rules: [], gaps: matching(...gaps) });
  });

  test.each([
    ['awx.yml', ['syntax/invalid-yaml']],
    ['group_vars/all.yml', ['syntax/invalid-yaml']],
    ['roles/awx/templates/awx.yml', []],
  ])('in %s, which does not parse', (name, rules) => {
    const text = 'controller_instances:\n  - hostname: "exec1\n';
    const gaps = expect.arrayContaining(matching(/^2! .* its instances are missing/));
    expect(examine({ [name]: text })).toMatchObject({ rules, gaps });
  });

  test('are none in a broken file of another tool', () => {
    expect(examine({ 'gcp.yml': '- instance_group:\n    name: "a\n' })).toMatchObject({ kind: undefined, gaps: [] });
  });
});
