import { describe, expect, test } from 'vitest';
import { maskSecrets, quote } from '../../server/src/core';
import { explainText } from '../../server/src/diagnosis';
import { awxWith } from '../support/awx';
import { cli, folderWith } from '../support/folders';
import { diagnosticsOf, workspaceOf } from '../support/workspace';

const findingsIn = (path: string, text: string) =>
  diagnosticsOf(workspaceOf({ 'hosts.ini': '[web]\nh1\n', [path]: text }));
const pod = (lines: string) => `apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - name: worker\n${lines}\n`;

describe('an excerpt', () => {
  test.each([
    [
      'hosts.ini',
      '[a]\nh1 ansible_usr=x anything=abc ansible_host=h.test',
      'h1 ansible_usr=• anything=••• ansible_host=••••••',
    ],
    ['hosts.ini', '[a]\nh1 ansible_port=ssh anything=abc # old', 'h1 ansible_port=ssh anything=••• # •••'],
    ['hosts.ini', '[a]\nh1 anything=my own words', 'h1 anything=•• ••• •••••'],
    ['hosts.ini', '[a]\nh1\n[a:vars]\nkube_version=1.30', 'kube_version=1.30'],
    ['hosts.ini', '[a]\nh1\n[a:vars]\nanything: abc', 'anything: •••'],
    [
      'group_vars/all.yml',
      'hop_name: a\nb: "x{{ hop_names | default_to(\'abc\') }}"',
      'b: "•{{ hop_names | default_to(\'•••\') }}"',
    ],
    ['group_vars/all.yml', 'passwords:\n  db: 1234\n  db: 4321', '  db: ••••'],
    ['group_vars/all.yml', 'anything: "abc', 'anything: "•••'],
    ['group_vars/all.yml', 'anything: abc: def', 'anything: •••: •••'],
    ['group_vars/all.yml', 'anything: *abc', 'anything: *•••'],
    ['pod-spec.yml', pod('      env: [{ name: ANY, value: 1234 }]'), '      env: [{ name: ANY, value: •••• }]'],
    ['pod-spec.yml', pod('      resources: { limits: { cpu: lots } }'), '      resources: { limits: { cpu: lots } }'],
    ['pod-spec.yml', pod('      imagePullPolicy: always'), '      imagePullPolicy: always'],
    [
      'receptor.conf',
      '- tcp-peer: { address: "u:p@hop.test", cost: 1 }',
      '- tcp-peer: { address: "•••@hop.test", cost: 1 }',
    ],
    ['receptor.conf', '- tcp-listener:\n\tport: 27199', '\tport: •••••'],
  ])('of %s with %j', (path, text, expected) => {
    expect(findingsIn(path, text).map(({ excerpt }) => excerpt.text)).toContain(expected);
  });

  test('of an embedded pod spec follows the pod, and keeps the key that holds it', () => {
    const task = '- awx.awx.instance_group:\n    name: a\n    is_container_group: true\n    pod_spec_override: ';
    const spec = '"spec: { containers: [{ name: worker, env: [{ name: A, value: 1234 }] }] }"';
    expect(findingsIn('groups.yml', task + spec).map(({ excerpt }) => excerpt.text)).toContainEqual(
      expect.stringMatching(/^ {4}pod_spec_override: .spec: .*name: worker.*name: A, value: •••• /),
    );
  });

  test('of a file that is one long line shows the part near the fault', async () => {
    const hosts = Array.from({ length: 2000 }, (_, index) => [`h${index}`, { anything: 'hunter2' }]);
    const inventory = { all: { hosts: { ...Object.fromEntries(hosts), last: { ansible_port: 'ssh' } } } };
    const { out } = await cli(['check'], { cwd: folderWith({ 'hosts.json': JSON.stringify(inventory) }) });
    expect(out).toContain('"•••••••"},"last":{"ansible_port":"ssh"}');
  });
});

describe('a message', () => {
  const messageFor = (first: string, second: string) =>
    findingsIn('hosts.ini', `[a]\nh1 ${first}\nh1 ${second}\n`)[0].message;

  test('names values that cannot be secrets', () => {
    expect(messageFor('ansible_user=ann', 'ansible_user=bob')).toContain('set to "ann". This value, "bob"');
    expect(messageFor('http_port=80', 'http_port=8080')).toContain('set to 80. This value, 8080');
  });

  test("hides a value of the user's own, whatever its name", () => {
    expect(messageFor('anything=hunter', 'anything=92929292')).toContain('set to "••••••". This value, ••••••••,');
  });

  test.each(['ansible', 'password', 'clear text'])('keeps its own words where the secret is %j', (secret) => {
    expect(findingsIn('group_vars/all.yml', `ansible_password: ${secret}\n`)[0].message).toBe(
      '"ansible_password" is in clear text. Consider "ansible-vault encrypt_string".',
    );
  });

  test('names a group that a hidden value happens to equal', () => {
    const [finding] = findingsIn('hosts.ini', '[one]\nh1\n[two]\nh1\n[one:vars]\nsite=one\n[two:vars]\nsite=two\n');
    expect(finding.message).toContain('both "one" and "two"');
  });

  test.each([
    ['https://token@git.test/a', '"https://•••••@git.test/a"'],
    ['user:p@ss/w@host:22', '"•••••••••••@host:22"'],
    ['wss://hop.test/?join=abc', '"wss://hop.test/?join=•••"'],
    ['ann@corp.test', '"ann@corp.test"'],
    ['quay.io/ee:1@sha256:abc', '"quay.io/ee:1@sha256:abc"'],
  ])('quotes %s as %s', (text, expected) => expect(quote(text)).toBe(expected));

  test('of the inventory command is held to the same rule', async () => {
    const cwd = folderWith({ 'hosts.ini': '[a]\nh1\nanything=hunter2[1-\n["hunter2", "b"]\n' });
    const { code, err } = await cli(['inventory', 'hosts.ini', '--graph'], { cwd });
    expect(code).toBe(1);
    expect(err).toContain('hosts.ini:');
    expect(err).not.toContain('hunter2');
  });
});

describe('an error text', () => {
  test.each([
    'Secret in version "v1" cannot be handled as a Secret: illegal base64 data at input byte 4',
    'Secret in version "v1" cannot be handled as a Secret: v1.Secret.Data: decode base64: illegal data',
    'failed to fetch oauth token: unexpected status: 401 Unauthorized',
    'could not read the password: no such file',
    'error getting credentials: exec: executable not found',
    'failed to get token: Unauthorized',
    'password: "{{ vault_password }}"',
  ])('keeps its words: %s', (text) => expect(maskSecrets(text)).toBe(text));

  test.each([
    ['login with password=hunter2 failed: refused', 'login with password=••••••• failed: refused'],
    ['{"adminPass": "a b", "msg": "refused"}', '{"adminPass": "• •", "msg": "refused"}'],
    ['{\\"token\\":\\"a b\\"} is refused', '{\\"token\\":\\"• •\\"} is refused'],
    ['{"name":"API_TOKEN","value":"abc"} is refused', '{"name":"API_TOKEN","value":"•••"} is refused'],
    ['  rootpw: two words', '  rootpw: ••• •••••'],
    ['sent Authorization: Bearer abc, got 401', 'sent Authorization: •••••• •••• got 401'],
    ['bad token: a1b2c3 was refused', 'bad token: •••••• was refused'],
    ['login with password: hunter', 'login with password: ••••••'],
    ['join --token abc failed', 'join --token ••• failed'],
    ['clone https://abc@git.test/a failed', 'clone https://•••@git.test/a failed'],
    ['-----BEGIN PRIVATE KEY-----\nabc\nd==\n-----END', '-----BEGIN PRIVATE KEY-----\n•••\n•••\n-----END'],
  ])('loses only its secret: %j', (text, expected) => expect(maskSecrets(text)).toBe(expected));

  test('is evidence with its cause intact', () => {
    const text = 'error: this cannot be handled as a Secret: illegal base64 data';
    expect(explainText(text).causes[0].evidence).toEqual([text]);
  });

  test('of an instance has no secret in any command', async () => {
    const errors = 'cannot pull https://hunter2@registry.test: password=hunter2 is refused';
    const awx = await awxWith({
      checkMs: 0,
      instances: [{ hostname: 'exec1', errors, checkErrors: [errors, errors] }],
    });
    for (const command of [
      'instances',
      'instances --format json',
      'health',
      'health --format json',
      'graph --live --format json',
    ]) {
      const { out, err } = await cli(command.split(' '), { cwd: folderWith(), env: awx.env });
      expect(out).toContain('exec1');
      expect(out + err).not.toContain('hunter2');
    }
  });
});
