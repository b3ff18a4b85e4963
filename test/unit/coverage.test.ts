import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compareProjects, describeRecognition } from '../../server/src/features';
import { kubespray } from '../../server/src/formats/inventory/installers/kubespray';
import { cli, folderWith } from '../support/folders';
import { conf, dials, graphIn, listens } from '../support/graphs';
import { applyFix, check, diagnosticsOf, ROOT, workspaceOf } from '../support/workspace';

const SOUND = conf('hop', listens());
const FAULT = '- log-level: warn';
const LOOP = '{% for peer in peers %}\n- tcp-peer: {{ peer }}\n{% endfor %}\n';

const rulesOf = (files) => diagnosticsOf(workspaceOf(files)).map(({ rule }) => rule);
const causesOf = (text, path = 'receptor.conf') =>
  workspaceOf({ [path]: text })
    .coverage(`${ROOT}/${path}`)
    .gaps.map(({ cause }) => cause);
const checkJson = async (cwd) => JSON.parse((await cli(['check', '--format', 'json'], { cwd })).out);

describe('Jinja', () => {
  test.each([
    "# made from {% include 'a.j2' %}",
    '# {% if never closed',
    '# {% if a %}\n# {% endif %}',
    '- work-command: {worktype: a, command: date, params: "{% if a %}-u{% endif %}"}',
  ])('that stays in a comment or a string switches no check off: %s', (line) => {
    expect(rulesOf({ 'receptor.conf': `${SOUND}${line}\n${FAULT}\n` })).toEqual(['receptor/invalid-value']);
  });

  test.each([LOOP, '{{ more_entries }}\n', '# {% if a %}\n- trace:\n# {% else %}\n- trace:\n# {% endif %}\n'])(
    'that shapes a template is a gap: %s',
    (text) => {
      expect(rulesOf({ 'receptor.conf.j2': SOUND + text })).toEqual([]);
      expect(causesOf(SOUND + text, 'receptor.conf.j2')).toEqual(['template']);
    },
  );
});

test.each([
  [SOUND, []],
  [conf('hop', '- tcp-listener: {port: "{{ port }}"}'), ['template']],
  [`${SOUND}- [`, ['syntax']],
])('the gaps of %j', (text, causes) => expect(causesOf(text)).toEqual(causes));

describe('a pasted file', () => {
  const PLAIN = '- node:\n    id: "a"\n- control-service:\n- tcp-peer:\n    address: hop:1\n';

  test.each([
    ['no-break space', PLAIN.replaceAll('    ', '\u00a0'.repeat(4))],
    ['no-break space', PLAIN.replaceAll(' ', '\u00a0')],
    ['no-break space', PLAIN.replace('address: ', 'address:\u00a0')],
    ['en dash', PLAIN.replace(/^-/gm, '\u2013')],
    ['en dash', PLAIN.replaceAll('-', '\u2013')],
    ['zero-width space', `\u200b${PLAIN}`],
    ['zero-width space', PLAIN.replace('tcp-peer', 'tcp-\u200bpeer')],
    ['curly quote', '[{“node”: {“id”: “a”}}, {“control-service”: null}, {“tcp-peer”: {“address”: “hop:1”}}]'],
    ['Markdown', `\`\`\`yaml\n${PLAIN}\`\`\`\n`],
  ])('gets one error that names its %s, and a fix', (name, text) => {
    for (const path of ['receptor.conf', 'a.yml']) {
      const files = new Map([[path, text]]);
      const workspace = workspaceOf(files);
      const found = diagnosticsOf(workspace);
      expect(found).toMatchObject([{ severity: 'error', message: expect.stringContaining(name) }]);
      expect(graphIn(workspace).nodes).toMatchObject([{ id: 'a', starts: false }]);
      expect(rulesOf(applyFix(files, found[0].fixes[0]))).toEqual([]);
    }
  });

  test('with a line in UTF-16 gets one error', () => {
    const text = Buffer.concat([Buffer.from(PLAIN), Buffer.from('- log-level: debug\r\n', 'utf16le')]);
    expect(diagnosticsOf(workspaceOf({ 'receptor.conf': text }))).toMatchObject([
      { message: expect.stringContaining('U+0000') },
    ]);
  });

  test('is not one that has such characters in its comments and values', () =>
    check(`${SOUND}# “a”\u00a0– b\n- work-command:\n    worktype: a\n    command: echo\n    params: “x” – y\u00a0z\n`));
});

describe('a comment that silences', () => {
  test.each([
    [
      'a quoted string',
      `${SOUND}${FAULT}\n- work-command: {worktype: a, command: a, params: "a # meshwright: ignore-file"}\n`,
    ],
    [
      'a block',
      `${SOUND}${FAULT}\n- work-command:\n    worktype: a\n    command: a\n    params: |\n      # meshwright: ignore-file\n      # meshwright: kind none\n`,
    ],
  ])('is none in %s', (_, text) => expect(rulesOf({ 'receptor.conf': text })).toEqual(['receptor/invalid-value']));

  test('is none in a quoted value of an INI inventory', () => {
    const line = '[web]\nh ansible_port=x note=';
    expect(rulesOf({ 'hosts.ini': `${line}"a # meshwright: ignore-file"\n` })).toHaveLength(1);
    expect(rulesOf({ 'hosts.ini': `${line}a # meshwright: ignore inventory/bad-connection-value\n` })).toEqual([]);
  });

  test.each([
    '|\n      spec:\n        # meshwright: ignore pod/unknown-key\n        bogus: 1',
    '| # meshwright: ignore pod/unknown-key\n      spec:\n        bogus: 1',
    '"spec:\\n  bogus: 1 # meshwright: ignore pod/unknown-key\\n"',
  ])('works in an embedded pod spec: %s', (spec) => {
    const groups = `controller_instance_groups:\n  - name: a\n    is_container_group: true\n    pod_spec_override: ${spec}\n`;
    expect(rulesOf({ 'groups.yml': groups })).not.toContain('pod/unknown-key');
    expect(rulesOf({ 'groups.yml': groups.replace('ignore', 'note') })).toContain('pod/unknown-key');
  });

  test.each([
    [`${FAULT} # meshwright: ignore receptor/invalid-vaule`, ['receptor/invalid-value', 'config/unknown-rule']],
    [`${FAULT} # meshwright: ignore receptor/invalid-value as it is patched`, []],
    ['- trace: # meshwright: ignore', ['config/unused-comment']],
    ['# meshwright: ignore-file receptor/no-backend', ['config/unused-comment']],
    ['# meshwright: ignore-file', []],
    ['# meshwright: ignore-file live/peers-differ', []],
    ['- log-level: "{{ a }}" # meshwright: ignore receptor/invalid-value', []],
  ])('%s gives %j', (line, rules) => expect(rulesOf({ 'receptor.conf': `${SOUND}${line}\n` })).toEqual(rules));
});

test('a crash in an export is a finding on its file, with a stack and a gap, and the mesh of the others stands', () => {
  const failing = vi.fn(() => {
    throw new TypeError('secret');
  });
  Object.assign(kubespray, { mesh: { nodes: failing, countLinks: () => 0, variables: [], marker: /kube_node/ } });
  onTestFinished(() => void Object.assign(kubespray, { mesh: undefined }));
  const workspace = workspaceOf({
    'hosts.ini': '[kube_control_plane]\nk\n[kube_node]\nk\n[etcd]\nk\n',
    'hop.conf': SOUND,
    'a.conf': conf('a', dials('hop:2')),
  });
  const found = diagnosticsOf(workspace);
  const crash = found.find(({ message }) => message.includes('collecting its nodes'));
  expect(found.map(({ rule }) => rule)).toContain('mesh/no-listener');
  expect(crash).toMatchObject({ rule: 'internal/crash', source: { path: `${ROOT}/hosts.ini` } });
  expect(crash.stack.join()).toContain('coverage.test.ts');
  expect(JSON.stringify([crash.message, crash.stack])).not.toContain('secret');
  expect(graphIn(workspace).gaps).toMatchObject([{ file: 'hosts.ini' }]);
});

describe('check', () => {
  test('lists each file that looks like ours and was not read', async () => {
    const cwd = folderWith({
      '.gitignore': '*.conf\n',
      'nodes/hop1.conf': SOUND,
      'nginx.conf': 'server {}\n',
      'group_vars/big.yml': '#'.repeat(21 * 2 ** 20),
      'group_vars/web.yml': '$ANSIBLE_VAULT;1.1;AES256\n3061\n',
      'receptor.yml': 'Something else.\n',
      'back\\slash/receptor.yml': SOUND,
    });
    const latin = Buffer.concat([Buffer.from(`${cwd}/caf`), Buffer.from([0xe9])]);
    mkdirSync(latin);
    writeFileSync(Buffer.concat([latin, Buffer.from('/receptor.yml')]), SOUND);
    symlinkSync(folderWith(), join(cwd, 'inventory'));
    const { files, skipped } = await checkJson(cwd);
    expect(files).toEqual([]);
    expect(Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]))).toEqual({
      'back\\slash': expect.stringContaining('backslash'),
      'caf\ufffd': expect.stringContaining('UTF-8'),
      'group_vars/big.yml': expect.stringContaining('20 MB'),
      'group_vars/web.yml': expect.stringContaining('encrypted'),
      inventory: expect.stringContaining('link'),
      'nodes/hop1.conf': expect.stringContaining('Git ignores it'),
      'receptor.yml': expect.stringContaining('not recognised'),
    });
  });

  test('gives the place of each gap, and keeps the summary short', async () => {
    const templates = Object.fromEntries([1, 2, 3, 4].map((n) => [`${n}/receptor.conf.j2`, SOUND + LOOP]));
    const cwd = folderWith({ ...templates, 'hop.conf': `# meshwright: ignore-file security\n${SOUND}` });
    const { files } = await checkJson(cwd);
    expect(files.at(-1)).toMatchObject({ coverage: 'full', gaps: [] });
    expect(files[0]).toMatchObject({
      coverage: 'partial',
      gaps: [{ line: 4, reason: expect.stringContaining('Jinja') }],
    });
    expect((await cli(['check'], { cwd })).out).toMatch(
      /^Checked 5 files: 0 errors, 0 warnings.\nChecked only in part: 4 files.*\n$/,
    );
    expect((await cli(['check', '--verbose'], { cwd })).out).toContain('  4/receptor.conf.j2:4: Jinja');
  });

  test('names the installer', async () => {
    const cwd = folderWith({ 'hosts.ini': '[kube_control_plane]\nk\n[kube_node]\nk\n[etcd]\nk\n' });
    expect((await cli(['check'], { cwd })).out).toContain('Checked 1 file (for kubespray)');
  });
});

describe('diff', () => {
  const compare = (base, head) => compareProjects(workspaceOf(base), workspaceOf(head));

  test('a file that becomes a template loses no node, and is a gap', () => {
    const { changes, gaps } = compare({ 'receptor.conf': SOUND }, { 'receptor.conf': SOUND + LOOP });
    expect(changes).toMatchObject({ removedNodes: [], doubtfulNodes: [{ id: 'hop' }], rollout: [] });
    expect(gaps).toHaveLength(1);
  });

  test('an unchanged template is a gap only where a variable may have changed', () => {
    const files = { 'receptor.conf.j2': SOUND + LOOP, 'group_vars/all.yml': 'peers: []\n' };
    expect(compare(files, { ...files, 'notes.txt': 'a' }).gaps).toEqual([]);
    expect(compare(files, { ...files, 'group_vars/all.yml': 'peers: [a]\n' }).gaps).toHaveLength(1);
  });

  test('never says "nothing" of a changed template, and graph names it too', async () => {
    const cwd = folderWith({ 'base/receptor.conf.j2': SOUND + LOOP, 'head/receptor.conf.j2': LOOP + SOUND });
    const { out } = await cli(['diff', 'base', 'head'], { cwd });
    expect(out).not.toContain('does nothing');
    expect(out).toContain('Not examined\n  head/receptor.conf.j2:1');
    expect((await cli(['graph', 'head'], { cwd })).out).toMatch(/Not examined.*\n.*receptor.conf.j2:1/);
  });
});

test("the editor's status says how much of a file is checked", () => {
  const status = (text) => describeRecognition(workspaceOf({ 'receptor.conf': text }), `${ROOT}/receptor.conf`);
  expect(status(SOUND).coverage).toBe('full');
  expect(status(SOUND + LOOP)).toMatchObject({ coverage: 'partial', reason: expect.stringMatching(/^Line 4: Jinja/) });
});

describe('pod FILE', () => {
  const group = (name) =>
    `  - name: ${name}\n    is_container_group: true\n    pod_spec_override: |\n      metadata: {namespace: ${name}-jobs}\n`;
  const FILES = {
    'one.yml': `controller_instance_groups:\n${group('a')}`,
    'two.yml': `controller_instance_groups:\n${group('b')}${group('c')}`,
    'none.yml': 'controller_instance_groups:\n  - name: d\n',
    'other.yml': 'replicas: 2\n',
  };

  test.each([
    ['one.yml', 0, 'a-jobs'],
    ['two.yml --group c', 0, 'c-jobs'],
    ['two.yml', 2, '--group. It has "b" and "c"'],
    ['two.yml --group x', 2, 'no pod spec for a group named "x"'],
    ['none.yml', 2, 'holds none'],
    ['other.yml', 2, 'holds none'],
  ])('%s exits %i', async (args, exit, text) => {
    const { code, out, err } = await cli(['pod', ...args.split(' ')], { cwd: folderWith(FILES) });
    expect([code, out + err]).toEqual([exit, expect.stringContaining(text)]);
  });
});
