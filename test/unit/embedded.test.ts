import { describe, expect, test } from 'vitest';
import { kindOf } from '../../server/src/workspace';
import { startServer } from '../support/lsp';
import { check, checkFix, diagnosticsOf, workspaceOf } from '../support/workspace';

const task = (override) =>
  `- awx.awx.instance_group:\n    name: pods\n    is_container_group: true\n    pod_spec_override: ${override}\n`;
const setting = (value) =>
  `apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata: { name: awx }\nspec:\n  extra_settings:\n    - setting: DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE\n      value: ${value}\n`;

const PLACES = {
  'a block string in a task': (key) => task(`|\n      spec:\n        ${key}: {}`),
  'a mapping in a task': (key) => task(`\n      spec:\n        ${key}: {}`),
  'an item of a loop': (key) =>
    `${task('"{{ item.pod }}"')}  loop:\n    - pod: |\n        spec:\n          ${key}: {}\n`,
  'a saved API object': (key) =>
    `{"results": [{"is_container_group": true, "pod_spec_override": "spec:\\n  ${key}: {}\\n"}]}`,
  "the operator's setting, as a mapping": (key) => setting(`{ spec: { ${key}: {} } }`),
  "the operator's setting, as a Python string": (key) => setting(`"'spec:\\\\n  ${key}: {}'"`),
};

describe.each(Object.entries(PLACES))('a pod spec in %s', (_, place) => {
  test('has its finding and its fix on the right characters', () => {
    const text = place('nodeselector');
    const [{ at }, other] = diagnosticsOf(workspaceOf({ 'awx.yml': text }));
    expect([text.slice(at.start, at.end), other]).toEqual(['nodeselector', undefined]);
    checkFix(text, 'nodeSelector', place('nodeSelector'), 'awx.yml');
  });

  test('has hover, completion and an effective pod', async () => {
    const server = await startServer(place('node$0Selector'), 'awx.yml');
    expect((await server.atCursor('hover')).contents.value).toContain('NodeSelector is a selector');
    expect((await server.atCursor('completion')).map(({ label }) => label)).toContain('tolerations');
    const pod = await server.request('meshwright/effectivePod', {
      textDocument: { uri: server.uri('awx.yml') },
      position: { line: 0, character: 0 },
    });
    expect(pod.text).toMatch(/name: worker.*nodeSelector: \{\}/s);
  });
});

test('a lookup in a role finds its template, whatever that looks like', () =>
  check(`
#- roles/awx/tasks/main.yml
${task(`"{{ lookup('template', 'pod.j2') }}"`)}
#- roles/awx/templates/pod.j2
spec:
  serviceAccountName: {{ account }}
  hostNetwork: "yes"
#              ^^^^^ error: true or false
`));

test('a loop over a variable of another file is reported on the loop', () =>
  check(`
#- group_vars/all.yml
nodes: [exec1, exec_2]
#- site.yml
- hosts: localhost
  collections: [awx.awx]
  tasks:
    - instance: hostname={{ item }} listener_port=27199 peers_from_control_nodes=yes
      loop: "{{ nodes }}"
#           ^^^^^^^^^^^^^ error: "exec_2"
`));

test('two lists for different environments never conflict', () =>
  check(`
#- config.yml
controller_instances_dev:
  - { hostname: exec1, listener_port: 1 }
  - { hostname: hop1, listener_port: 1, peers_from_control_nodes: true, peers: [exec1] }
controller_instances_prod:
  - { hostname: hop1, listener_port: 2, peers_from_control_nodes: true }
  - { hostname: exec1, peers: [hop1] }
`));

test("kustomize's prefix renames the AWX, but not the field that names it", () =>
  check(`
#- kustomization.yaml
namePrefix: lab-
resources: [awx.yaml]
#- awx.yaml
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata: { name: awx }
---
apiVersion: awx.ansible.com/v1alpha1
kind: AWXMeshIngress
metadata: { name: hop }
spec:
  ingress_type: Route
  deployment_name: awx
#                  ^^^ error: The project has "lab-awx"
  tolerations: |
    - operator: exists
#               ^^^^^^ error: Did you mean "Exists"?
`));

test.each([
  ["'ldaps://ldap.example.com'", true],
  ["LDAPSearch('ou=users', ldap.SCOPE_SUBTREE, '(uid=%(user)s)')", true],
  ["os.getenv('URL', default='')", true],
  ["{'a': [1, True], 'b': 60 * 60}", true],
  ['true', false],
  ['10m', false],
  ['/var/lib/awx', false],
  ['{"a": false}', false],
  ['ldap.example.com', false],
])('the setting %s is Python: %s', (value, isValid) => {
  const text = setting(JSON.stringify(value)).replace('DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE', 'OTHER');
  expect(diagnosticsOf(workspaceOf({ 'awx.yml': text })).map(({ rule }) => rule)).toEqual(
    isValid ? [] : ['operator/setting-not-python'],
  );
});

test('manifests, charts and playbooks that have nothing to do with AWX are not ours', () => {
  const workspace = workspaceOf({
    'job.yml':
      'kind: Job\nspec:\n  template:\n    spec:\n      containers: [{ name: worker, args: [ansible-runner, worker] }]\n',
    'chart/templates/pod.yaml':
      'kind: Pod\nmetadata:\n  name: {{ .Release.Name }}\nspec:\n  containers: [{ name: worker }]\n',
    'airflow.yml': 'executor:\n  pod_spec_override: "a: b: c"\n',
    'site.yml':
      '- hosts: all\n  tasks:\n    - amazon.aws.ec2_instance: { name: a }\n    - instance_group: { name: a, size: 3 }\n',
  });
  expect(workspace.paths().map((path) => kindOf(workspace, path))).toEqual([
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
});
