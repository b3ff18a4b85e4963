import { describe, expect, test } from 'vitest';
import { cli, folderWith } from '../support/folders';
import { allDiagnosticsOf, isLoud, ROOT, workspaceOf } from '../support/workspace';

const loudRulesIn = (files) =>
  allDiagnosticsOf(workspaceOf(files))
    .filter(isLoud)
    .map(({ rule }) => rule);
const coverageOf = (path: string, text: string) => workspaceOf({ [path]: text }).coverage(`${ROOT}/${path}`);

const POD = `apiVersion: v1
kind: Pod
metadata:
  namespace: jobs
spec:
  containers:
    - name: worker
      args:
        - ansible-runner
        - worker
`;

const schemaOf = (head: string) =>
  `${head}\nproperties:\n  is_container_group:\n    type: boolean\n  pod_spec_override:\n    type: string\n`;

describe('a file that only mentions a pod spec', () => {
  test.each([
    ['crd.yml', schemaOf('apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition')],
    ['openapi.yml', schemaOf('title: Instance group')],
    ['templates/setup.py.j2', `import os\n\nSPEC = """\n${POD}"""\nprint(SPEC)\n`],
    ['apply.sh', `set -e\ncat <<EOF\n${POD}EOF\n`],
    ['apply', `#!/bin/sh\ncat <<EOF\n${POD}EOF\n`],
    ['main.tf', `locals {\n  spec = <<EOT\n${POD}EOT\n}\n`],
  ])('%s is not read as one', (path, text) =>
    expect(coverageOf(path, text)).toMatchObject({ kind: undefined, gaps: [] }),
  );
});

describe('a template of an inventory', () => {
  const hosts = (line: string) => `all:\n  hosts:\n    node:\n      ${line}\n`;

  test.each([
    ['app/templates/bundle/inventory.yml', hosts('ansible_host: {{ node.name }}')],
    ['templates/lab/hosts.yml', hosts('ansible_port: ${port}')],
    ['{{cookiecutter.site}}/hosts.yml', hosts('ansible_host: {{ cookiecutter.address }}')],
    ['hosts.yml', 'all:\n  hosts:\n%{ for name in names ~}\n    ${name}:\n%{ endfor ~}\n'],
    ['hosts.ini', '[web]\n<% names.each do |name| %>\nweb1 ansible_host=<%= name %>\n<% end %>\n'],
    ['hosts.ini', '[web]\n{{- range .Nodes }}\n{{ .Name }} ansible_host={{ .IP }}\n{{- end }}\n'],
  ])('%s is a gap, and no fault', (path, text) => {
    expect(loudRulesIn({ [path]: text })).toEqual([]);
    expect(coverageOf(path, text).gaps).toMatchObject([{ cause: 'template' }]);
  });

  test('one that ansible.cfg names is an inventory', () => {
    const config = '[defaults]\ninventory = templates/lab/hosts.yml\n';
    const files = { 'ansible.cfg': config, 'templates/lab/hosts.yml': hosts('ansible_host: {{ address }}') };
    expect(loudRulesIn(files)).toEqual(['syntax/unquoted-template']);
  });
});

describe('a sample', () => {
  const BLANKS = "[web]\nweb1 ansible_user=<user>\nweb2 ansible_host=<the host's name>\nweb3 ansible_port=SSH_PORT\n";

  test.each(['hosts.ini.sample', 'hosts.dist', 'hosts-example.ini', 'examples/hosts'])(
    '%s may have placeholders',
    (path) => {
      expect(loudRulesIn({ [path]: BLANKS })).toEqual([]);
      expect(loudRulesIn({ [path]: `${BLANKS}web4 ansible_port=99999\n` })).toEqual(['inventory/bad-connection-value']);
    },
  );

  test('a folder that is named after a host at example.com is none', () =>
    expect(loudRulesIn({ 'exec1.example.com/hosts.ini': BLANKS })).toHaveLength(3));

  test('a form for configuration as code may have blanks', () => {
    const form = 'controller_instance_groups:\n  - name: ""\n';
    expect(loudRulesIn({ 'samples/groups.yml': form })).toEqual([]);
    expect(loudRulesIn({ 'config/groups.yml': form })).toEqual(['awx/invalid-option']);
  });
});

describe("AAP's group names in other inventories", () => {
  test('another installer has a control plane of its own', () => {
    const text = '[control_nodes]\nc1 node_type=control peers=e1\n[execution_nodes]\ne1 peers=control_nodes\n';
    expect(coverageOf('hosts.ini', text)).toMatchObject({ kind: 'inventory', installer: undefined });
  });

  test("with none of the installer's settings, the layout is no error", () => {
    const text = '[automationcontroller]\nlocalhost\n[automationhub]\nlocalhost\n[automationedacontroller]\neda1\n';
    expect(loudRulesIn({ 'hosts.ini': text })).toEqual([]);
    expect(loudRulesIn({ 'hosts.ini': `${text}[all:vars]\nadmin_password=x\n` })).toContain('inventory/aap-layout');
  });
});

describe('what is meant', () => {
  test('groups with no hosts that are laid over an inventory in another folder', () => {
    const files = { 'common/inventory/hosts': '[web]\nweb1\n', 'site/inventory/groups': '[watched:children]\nweb\n' };
    files['site.yml'] = '- hosts: all\n  tasks:\n    - group_by: key=web\n';
    expect(loudRulesIn(files)).toEqual([]);
    files['site/inventory/groups'] += '[db]\ndb1\n';
    expect(loudRulesIn(files)).toEqual(['inventory/undefined-group']);
  });

  test('an empty group that two parents name', () => {
    const text = 'workers:\n  hosts:\n    w1:\na:\n  children:\n    worker:\nb:\n  children:\n    worker:\n';
    expect(loudRulesIn({ 'hosts.yml': text })).toEqual([]);
  });

  test('one machine that stands in for all hosts', () => {
    const line = (name: string) => `${name} ansible_host=lab.test\n`;
    const text = `[web]\n${line('web1')}${line('web2')}[db]\n${line('db1')}[dns]\n${line('dns1')}`;
    expect(loudRulesIn({ 'hosts.ini': text })).toEqual([]);
  });

  test('an instance that is made under a generated name, and removed again', () => {
    const task = (state: string) =>
      `- awx.awx.instance:\n    hostname: "{{ scratch }}"\n    node_type: execution\n    node_state: ${state}\n`;
    expect(loudRulesIn({ 'tasks.yml': task('installed') })).toContain('awx/state-installed');
    expect(loudRulesIn({ 'tasks.yml': task('installed') + task('deprovisioning') })).toEqual([]);
  });
});

describe('an installed role', () => {
  const ROLE = {
    'roles/acme.web/meta/.galaxy_install_info': '',
    'roles/acme.web/defaults/main.yml': 'web_port: 80\n',
    'roles/acme.web/tests/hosts.ini': '# meshwright: ignore inventory/bad-range\n[web:var]\nh ansible_user=a\n',
    'roles/acme.web/tests/hosts.yml': '- web1\n',
    'roles/acme.web/vars/vault.yml': '$ANSIBLE_VAULT;1.1;AES256\n3031\n',
    'roles/acme.web/files/receptor.conf': '- node:\n    id: exec1\n- tcp-listener:\n    port: 27199\n',
  };

  test('gives its names, but no finding, gap, node or blind spot', () => {
    const own = 'a: "{{ web_port }}"\nb: "{{ web_prot }}"\n';
    const workspace = workspaceOf({ ...ROLE, 'group_vars/all.yml': own });
    expect(allDiagnosticsOf(workspace)).toMatchObject([{ message: expect.stringContaining('mean "web_port"') }]);
    expect(workspace.paths().flatMap((path) => workspace.coverage(path).gaps)).toEqual([]);
    expect(workspace.all('nodes')).toEqual([]);
  });

  test('is not called clean when it is named', async () => {
    const { out } = await cli(['check', 'roles/acme.web'], { cwd: folderWith(ROLE) });
    expect(out).toMatch(/^Checked no file.\nNot read: .*installed role/);
  });
});

describe('a file that has only the name of one of ours', () => {
  test.each([
    ['shop/inventory.json', '{"items": [{"sku": "a1", "left": 3}]}'],
    ['notes/inventory-fix.yaml', 'fixes:\n  - The hosts are now sorted.\n'],
    ['inventory/pytest.ini', '[pytest]\naddopts = -q\n'],
    ['container_groups/account.yml', 'apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: jobs\n'],
    ['receptor.yml', 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: receptor\n'],
    ['container_groups.yml', 'teams:\n  - name: lab\n'],
  ])('%s is not listed', (path, text) => expect(coverageOf(path, text).gaps).toEqual([]));

  test.each([
    ['inventory.yml', 'web:\n  - web1\n  - web2\n', false],
    ['inventory.yml', 'hosts:\n  - name: web1\n', false],
    ['inventory.yml', 'execution_nodes:\n  - exec1\n', true],
  ])('%s with %j is, and hides the mesh only if it mentions one', (path, text, hidesMesh) =>
    expect(coverageOf(path, text).gaps).toMatchObject([{ isWholeFile: true, hidesMesh }]),
  );
});

test('a bare list of hosts is an inventory where its place says so too', () => {
  expect(coverageOf('inventories/lab', 'web[1:3]\n').kind).toBe('inventory');
  expect(coverageOf('hosts', 'web1\n').kind).toBeUndefined();
  expect(workspaceOf({ hosts: 'web1\n', 'group_vars/all': '' }).coverage(`${ROOT}/hosts`).kind).toBe('inventory');
});

test('a gap that two formats share hides the mesh if it does for one', () => {
  const workspace = workspaceOf({ 'group_vars/all.yml': 'controller_instances:\n  - hostname: "exec1\n' });
  expect(workspace.meshGaps(`${ROOT}/group_vars/all.yml`)).toHaveLength(1);
});
