import { expect, test } from 'vitest';
import { complete, generatedConfigAt, hover } from '../../server/src/features';
import { cli, folderWith } from '../support/folders';
import { startServer } from '../support/lsp';
import { diagnosticsOf, isLoud, parseFixture, ROOT, workspaceOf } from '../support/workspace';

function at(feature, fixture) {
  const { files, cursor } = parseFixture(fixture, 'hosts.ini');
  return feature(workspaceOf(files), cursor.path, cursor.offset);
}
const hovered = (fixture) => at(hover, fixture)?.markdown;
const labels = (fixture) => at(complete, fixture).items.map(({ label }) => label);

const INVENTORY = `[web]
web[1:2]
web3 ansible_host=192.0.2.3 ansible_port=2222 port=3

[web:vars]
port=1
#- group_vars/all.yml
port: 2
url: "http://x:{{ port }}/"
`;

test('a variable shows the value that wins for each host, and what it overrode', () => {
  expect(hovered(INVENTORY.replace('port=1', 'po$0rt=1'))).toBe(
    [
      'For `web1` and `web2`:',
      '- `2` from `group_vars/all.yml:1`, `group all`',
      '- overrides `1` from `hosts.ini:6`, `group web`',
      '',
      'For `web3`:',
      '- `3` from `hosts.ini:3`, `host web3`',
      '- overrides `2` from `group_vars/all.yml:1`, `group all`',
      '- overrides `1` from `hosts.ini:6`, `group web`',
    ].join('\n'),
  );
  expect(hovered(INVENTORY.replace(' port=3', ' po$0rt=3'))).not.toContain('web1');
  expect(hovered(INVENTORY.replace('{{ port', '{{ po$0rt'))).toContain('For `web3`:\n- `3`');
});

test('a host shows its address and groups, a range its hosts, and a group its members', () => {
  expect(hovered(INVENTORY.replace('web3', 'we$0b3'))).toMatch(/`192.0.2.3`, port `2222`.*`web` and `all`/s);
  expect(hovered(INVENTORY.replace('web[1', 'we$0b[1'))).toContain('2 hosts: `web1`, `web2`');
  expect(hovered(INVENTORY.replace('[web]', '[w$0eb]'))).toContain('3 hosts');
});

test.each([
  'db_pass$0word: s3cret',
  'd$0b: { user: a, password: s3cret }',
  'd$0b: [{ name: API_TOKEN, value: s3cret }]',
  'd$0b: postgres://a:s3cret@db/',
  'd$0b: --token s3cret',
  'd$0b: "a: 1\\ntoken: s3cret"',
  'd$0b: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  s3cret',
])('the secret in %j is never shown', async (line) => {
  const fixture = `[web]\nweb1\n#- group_vars/web.yml\n${line}\n`;
  const cwd = folderWith(Object.fromEntries(parseFixture(fixture, 'hosts.ini').files));
  const { out } = await cli(['inventory', 'hosts.ini', '--host', 'web1', '--explain'], { cwd });
  for (const text of [hovered(fixture), out]) {
    expect(text).toContain('group_vars/web.yml:1');
    expect(text).not.toContain('s3cret');
  }
});

test('--explain prints each chain, and an unknown host is one clear line', async () => {
  const cwd = folderWith(Object.fromEntries(parseFixture(INVENTORY, 'hosts.ini').files));
  expect((await cli(['inventory', 'hosts.ini', '--host', 'web1', '--explain'], { cwd })).out).toContain(
    'port = 2\n  from group_vars/all.yml:1 (group all)\n  overrides 1 from hosts.ini:6 (group web)\n',
  );
  expect(await cli(['inventory', 'hosts.ini', '--host', 'wbe1'], { cwd })).toMatchObject({
    code: 2,
    err: expect.stringContaining('Did you mean "web1"?'),
  });
});

const KUBESPRAY = '[kube_control_plane]\nnode1\n\n[etcd]\nnode1\n';

test("an installer's groups and variables have completion and hover, and only in its inventories", () => {
  expect(labels(`${KUBESPRAY}\n[kube_n$0`)).toContain('kube_node');
  expect(labels(`${KUBESPRAY}\n[all:vars]\nhelm_enabled=$0`)).toEqual(['True', 'False']);
  expect(labels(`${KUBESPRAY}#- group_vars/all.yml\nkube_network_plugin: $0`)).toContain('cilium');
  expect(labels('[web]\nweb1\n#- group_vars/all.yml\nkube_$0')).not.toContain('kube_version');
  expect(hovered(KUBESPRAY.replace('etcd', 'et$0cd'))).toContain('an odd number');
  expect(hovered(`${KUBESPRAY}#- group_vars/k8s_cluster.yml\ndns_mo$0de: manual`)).toMatch(
    /cluster's DNS.*For `node1`/s,
  );
  const yaml =
    '#- hosts.yml\nall:\n  children:\n    etcd:\n    kube_control_plane:\n      hosts:\n        node1:\n          acc$0\n';
  expect(labels(yaml)).toContain('access_ip');
});

const MESH = `#- hosts.yml
all:
  vars: { receptor_tls: true, receptor_verify: true }
  hosts:
    hop1:
      receptor_port: 2222
    exec1:
      receptor_listener: false$0
      receptor_peers: [{ host: hop1, port: 2222, protocol: tcp }]
      receptor_work_commands:
        ansible-runner: { command: ansible-runner, params: worker, allowruntimeparams: true, verifysignature: true }
`;

test('the generated receptor.conf is that of the host at the cursor, and passes our own checks', async () => {
  const { text } = at(generatedConfigAt, MESH);
  expect(text).toContain('- tcp-peer:\n    address: hop1:2222\n    redial: true\n    tls: tls_client');
  expect(text).toContain('cert: /etc/receptor/tls/exec1.crt');
  expect(text).not.toContain('listener');
  const workspace = workspaceOf({ 'receptor.conf': text });
  expect(workspace.documents(`${ROOT}/receptor.conf`)).toHaveLength(1);
  expect(diagnosticsOf(workspace).filter(isLoud)).toEqual([]);
  const server = await startServer(MESH);
  const position = { line: 3, character: 5 };
  const textDocument = { uri: server.uri('hosts.yml') };
  expect((await server.request('meshwright/generatedConfig', { textDocument, position })).text).toContain(
    '- tcp-listener:\n    port: 2222',
  );
});
