import { symlinkSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { noBackend } from '../../server/src/formats/receptor/rules/no-backend';
import { kindOf, nodeDisk, Workspace } from '../../server/src/workspace';
import { folderWith } from '../support/folders';
import { check, diagnosticsOf, memoryDisk, relative, ROOT, workspaceOf } from '../support/workspace';

const LONELY = '- node:\n    id: exec1\n- control-service:\n';
const rules = (workspace) => diagnosticsOf(workspace).map(({ source, rule }) => `${relative(source.path)} ${rule}`);

describe('recognition', () => {
  test.each([
    ['any/name.txt', LONELY, 'receptor'],
    ['tmpfiles.d/receptor.conf', 'D /run/receptor 0750 awx awx -\n', undefined],
    ['README.md', LONELY, undefined],
    ['install.sh', `#!/bin/sh\ncat <<EOF\n${LONELY}EOF\n`, undefined],
    ['jobs.json', '{"spec": {"containers": [{"args": ["ansible-runner", "worker"]}]}}', 'pod'],
    [
      'chart/pod.yaml',
      'kind: Pod\nmetadata:\n  name: {{ .Release.Name }}\nspec:\n  containers:\n    - name: worker\n      image: {{ .Values.image }}\n',
      undefined,
    ],
    ['prod', '[web]\nweb1 ansible_host=192.0.2.1\n', 'inventory'],
    ['workflow.yml', 'jobs:\n  test:\n    run: |\n      [all:vars]\n      a ansible_host=b\n', undefined],
    ['lab.yml', 'all:\n  vars:\n    ansible_user: awx\nhops:\n  hosts:\n    hop1:\n', 'inventory'],
    ['notes.txt', '# meshwright: kind pod\nspec: {}\n', 'pod'],
    ['receptor.conf', `# meshwright: kind none\n${LONELY}`, undefined],
  ])('%s', (path, text, kind) => {
    expect(kindOf(workspaceOf({ [path]: text }), `${ROOT}/${path}`)).toBe(kind);
  });

  test('a pod that receptor starts as it is gets none of the rules for AWX', () =>
    check(`
#- receptor.conf
- local-only:
- work-kubernetes: { worktype: job, namespace: jobs, pod: /etc/receptor/job.yml }
#- job.yml
kind: Pod
spec:
  restartPolicy: OnFailure
  containers: [{ name: worker, image: job }]
`));
});

describe('the index', () => {
  test('honours nested .gitignore files and their exceptions', () => {
    const files = {
      '.gitignore': '*.conf\nbuild/\n',
      'a.conf': LONELY,
      'build/b.yml': LONELY,
      'kept/.gitignore': '!c.conf\n',
      'kept/c.conf': LONELY,
    };
    expect(rules(workspaceOf(files))).toEqual(['kept/c.conf receptor/no-backend']);
  });

  test('checks an ignored file while it is open', () => {
    const workspace = workspaceOf({ '.gitignore': '*.conf\n', 'a.conf': LONELY });
    workspace.setText(`${ROOT}/a.conf`, LONELY);
    expect(rules(workspace)).toEqual(['a.conf receptor/no-backend']);
    workspace.setText(`${ROOT}/a.conf`, undefined);
    expect(rules(workspace)).toEqual([]);
  });

  test('follows a folder that is renamed', () => {
    const files = new Map([['old/deep/receptor.conf', LONELY]]);
    const workspace = workspaceOf(files);
    expect(rules(workspace)).toHaveLength(1);
    files.clear();
    files.set('new/deep/receptor.conf', LONELY);
    for (const folder of ['old', 'new']) workspace.changed(`${ROOT}/${folder}`);
    expect(rules(workspace)).toEqual(['new/deep/receptor.conf receptor/no-backend']);
  });

  test('rechecks a file only when something that it asked about changes', () => {
    const workspace = workspaceOf({
      'receptor.conf': LONELY,
      'group_vars/a.yml': 'x: "{{ outside }}"\n',
      'group_vars/b.yml': 'y: 1\n',
    });
    const results = () => ['receptor.conf', 'group_vars/a.yml'].map((path) => workspace.diagnostics(`${ROOT}/${path}`));
    const [receptor, vars] = results();
    workspace.setText(`${ROOT}/group_vars/b.yml`, '# moved\ny: 2\n');
    expect(results()[0]).toBe(receptor);
    expect(results()[1]).toBe(vars);
    workspace.setText(`${ROOT}/group_vars/b.yml`, 'outside: 2\n');
    expect(results()[0]).toBe(receptor);
    expect([vars.length, results()[1].length]).toEqual([1, 0]);
  });

  test('never opens a private key', () => {
    const disk = memoryDisk(
      new Map(
        Object.entries({
          'tls/receptor.key': LONELY,
          id_rsa: LONELY,
          'ansible.cfg': '[defaults]\ninventory = id_rsa\n',
        }),
      ),
    );
    const read = vi.spyOn(disk, 'read');
    diagnosticsOf(new Workspace(disk, ROOT));
    expect(
      read.mock.calls
        .map(([path]) => path)
        .map(relative)
        .filter((path) => path !== '.meshwright.yml'),
    ).toEqual(['ansible.cfg']);
  });

  test('follows no link to a key or out of the project, and survives loops', () => {
    const folder = folderWith({ 'outside.conf': LONELY, 'project/node.key': LONELY, 'project/own.conf': LONELY });
    const root = `${folder}/project`;
    for (const [link, target] of Object.entries({
      'a.conf': '../outside.conf',
      'b.conf': 'node.key',
      loop: '.',
      self: 'self',
    }))
      symlinkSync(target, `${root}/${link}`);
    expect(diagnosticsOf(new Workspace(nodeDisk(root), root)).map(({ source }) => source.path)).toEqual([
      `${root}/own.conf`,
    ]);
  });

  test('a rule that crashes is one finding, and the others still report', ({ onTestFinished }) => {
    const spy = vi.spyOn(noBackend, 'check').mockImplementation(() => {
      throw new TypeError('secret');
    });
    onTestFinished(() => spy.mockRestore());
    const found = diagnosticsOf(workspaceOf({ 'receptor.conf': `${LONELY}- log-level: warn\n` }));
    expect(found.map(({ rule }) => rule)).toEqual(['internal/crash', 'receptor/invalid-value']);
    expect(found[0].message).toMatch(/^(?!.*secret).*receptor\/no-backend/);
  });

  test('a file over the limit is one finding, and its neighbours are checked', () => {
    const root = folderWith({ 'hosts.ini': Buffer.alloc(21 * 2 ** 20, 'a\n'), 'receptor.conf': LONELY });
    expect(diagnosticsOf(new Workspace(nodeDisk(root), root)).map(({ rule }) => rule)).toEqual([
      'limit/file-size',
      'receptor/no-backend',
    ]);
  });

  test('UTF-16 is read as receptor reads it, and refused as Ansible refuses it', () => {
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
    const workspace = workspaceOf({ 'receptor.conf': utf16(LONELY), 'hosts.yml': utf16('all:\n  hosts:\n    a:\n') });
    expect(rules(workspace)).toEqual(['hosts.yml syntax/encoding', 'receptor.conf receptor/no-backend']);
  });
});

describe('silencing', () => {
  test('by a comment on the line, above it, or for the file', () =>
    check(`
#- a/receptor.conf
- local-only:
- log-level: warn # meshwright: ignore receptor/invalid-value -- patched build
# meshwright: ignore pod/unknown-key, receptor/*
# More about it.
- tcp-peer: hop1
- tcp-peer: hop2 # meshwright: ignore receptor/no-backend
#           ^^^^ error: has no port
#                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: silences no finding
#- b/receptor.conf
- log-level: warn
# meshwright: ignore-file receptor
`));

  test('by .meshwright.yml, which also sets severities, kinds and ignored paths', () =>
    check(`
#- .meshwright.yml
rules:
  receptor/*: off
  receptor/invalid-value: warning
ignore: [vendor/]
kinds:
  "specs/*.yml": pod
overrides:
  - files: [lab/]
    rules: { receptor/invalid-value: off }
#- receptor.conf
- log-level: warn
#            ^^^^ warning: Did you mean "warning"?
#- lab/receptor.conf
- log-level: warn
#- vendor/hosts.ini
[a:var]
x ansible_host=b
#- specs/small.yml
spec:
  nodeSelectors: {}
# ^^^^^^^^^^^^^ warning: Did you mean "nodeSelector"?
`));

  test('a faulty setting is reported and skipped, and the rest applies', () =>
    check(`
#- .meshwright.yml
rules:
  receptor/no-backend: off
  receptor/invalid-value: quiet
#                         ^^^^^ error: Use off, hint, information, warning or error.
#- receptor.conf
- log-level: warn
#            ^^^^ error
`));
});
