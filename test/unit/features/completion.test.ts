import { describe, expect, test } from 'vitest';
import { complete, definitions, hover, outline } from '../../../server/src/features';
import { readFiles } from '../../support/folders';
import { startServer } from '../../support/lsp';
import { ROOT, workspaceOf } from '../../support/workspace';

const HOP =
  '#- hop1/receptor.conf\n- node: hop1\n- tls-server: {name: s, cert: c, key: k}\n- tcp-listener: {port: 27199, tls: s, cost: 2}\n- ws-listener: {port: 8080, path: /mesh}\n';
const HOSTS = '#- hosts.ini\n[web]\nweb1.example.com app_port=1\n';
const own = (text) =>
  `${HOP}#- exec1/receptor.conf\n- node: exec1\n- tls-client: {name: mesh, cert: "", key: ""}\n${text}\n`;

describe('a name from the workspace', () => {
  test.each([
    [own('- tcp-peer:\n    address: $0'), 'hop1:27199', 'address: hop1:27199\n'],
    [own('- tcp-peer:\n    address: "hop1:2$0"'), 'hop1:27199', 'address: "hop1:27199"\n'],
    [own('- ws-peer: {address: w$0}'), 'ws://hop1:8080/mesh', '{address: ws://hop1:8080/mesh}'],
    [own('- tcp-p$0'), 'tcp-peer hop1:27199', '- tcp-peer:\n    address: hop1:27199\n    tls: mesh\n    cost: 2\n'],
    [own('tcp-l$0'), 'tcp-listener', '\n- tcp-listener:\n    port: '],
    [own('- tcp-peer:\n    tls: $0'), 'mesh', 'tls: mesh\n'],
    [own('- tcp-listener:\n    allowedpeers:\n      - $0'), 'hop1', '      - hop1\n'],
    [own('- tcp-listener:\n    nodecost:\n      h$0'), 'hop1', '      hop1: \n'],
    ['#- receptor.yml\nversion: 2\ntls-servers:\n  - name: s\ntcp-listeners:\n  - tls: $0\n', 's', '- tls: s\n'],
    [
      '#- a.yml\ncontroller_instance_groups:\n  - name: k\n    pod_spec_override: |\n      spec:\n        volumes: [{name: data}]\n        containers:\n          - volumeMounts:\n              - name: d$0\n',
      'data',
      '- name: data\n',
    ],
    [`${HOSTS}[site:children]\n$0\n`, 'web', 'children]\nweb\n'],
    [`${HOSTS}[db]\nwe$0\n`, 'web1.example.com', '[db]\nweb1.example.com\n'],
    [`${HOSTS}h2 app$0\n`, 'app_port', 'h2 app_port=\n'],
    [`${HOSTS}h2 url="x {{ app$0 }}"\n`, 'app_port', '"x {{ app_port }}"'],
    [`${HOSTS}#- group_vars/all.yml\nurl: "{{ app$0\n`, 'app_port', '"{{ app_port\n'],
    [`${HOSTS}#- group_vars/all.yml\na: "{{ groups['$0'] }}"\n`, 'web', "groups['web']"],
    [`${HOSTS}#- group_vars/all.yml\na: 1\nap$0\n`, 'app_port', '\napp_port: \n'],
    [`${HOSTS}#- site.yml\n- hosts: db:w$0\n`, 'web', 'hosts: db:web\n'],
    [`${HOSTS}#- site.yml\n- hosts:\n    - w$0\n`, 'web', '    - web\n'],
    [`${HOSTS}#- site.yml\n- ping:\n  when: "'w$0' in group_names"\n`, 'web', "'web' in"],
    [`${HOSTS}#- site.yml\n- ping:\n  when: group_names is contains('w$0\n`, 'web', "contains('web\n"],
    [`${HOSTS}#- site.yml\n- ping:\n  until: app$0\n`, 'app_port', 'until: app_port\n'],
    [`${HOSTS}#- site.yml\n- ping:\n  delegate_to: $0\n`, 'web1.example.com', 'to: web1.example.com\n'],
    [`${HOSTS}#- a.j2\n{% if a %}\n{% elif app$0\n`, 'app_port', 'elif app_port\n'],
    [`${HOSTS}#- inventory.yml\nall:\n  children:\n    $0\n`, 'web', '    web: \n'],
    [`${HOSTS}#- inventory.yml\nall:\n  hosts:\n    a.b:\n      $0\n`, 'app_port', '      app_port: \n'],
    [`${HOP}#- group_vars/all.yml\nreceptor_peers:\n  - address: $0\n`, 'hop1:27199', 'address: hop1:27199\n'],
    [`${HOP}#- a.yml\ncontroller_instances:\n  - hostname: e\n    peers: [$0]\n`, 'hop1', 'peers: [hop1]'],
    [
      '#- a.yml\ncontroller_instance_groups:\n  - name: lab\ncontroller_templates:\n  - instance_groups:\n      - $0\n',
      'lab',
      '      - lab\n',
    ],
    [
      '#- a.yml\napiVersion: awx.ansible.com/v1alpha1\nkind: AWX\nmetadata: {name: prod}\n---\napiVersion: awx.ansible.com/v1alpha1\nkind: AWXMeshIngress\nspec:\n  deployment_name: $0\n',
      'prod',
      'deployment_name: prod\n',
    ],
    [
      '#- a.yml\napiVersion: awx.ansible.com/v1alpha1\nkind: AWX\nspec:\n  extra_volumes: |\n    - name: data\n  ee_extra_volume_mounts: |\n    - name: $0\n',
      'data',
      'mounts: |\n    - name: data\n',
    ],
    [
      '#- a.yml\nkind: Secret\n---\napiVersion: aap.ansible.com/v1alpha1\nkind: AnsibleAutomationPlatform\nspec:\n  controller:\n    task_rep$0\n',
      'task_replicas',
      '    task_replicas: ',
    ],
    [
      '#- a.yml\napiVersion: aap.ansible.com/v1alpha1\nkind: AnsibleAutomationPlatform\nspec:\n  controller:\n    extra_volumes: |\n      - name: data\n    ee_extra_volume_mounts: |\n      - name: $0\n',
      'data',
      'mounts: |\n      - name: data\n',
    ],
  ])('in %j', async (fixture, label, expected) => {
    const server = await startServer(fixture);
    const items = await server.atCursor('completion');
    expect(items.map((item) => item.label)).toContain(label);
    const { textEdit } = items.find((item) => item.label === label);
    const path = [...server.files.keys()].at(-1);
    expect(server.apply(path, [textEdit])).toContain(expected);
  });

  test('a peer is offered only listeners of its own protocol', async () => {
    const server = await startServer(own('- udp-peer:\n    address: $0'));
    expect(await server.atCursor('completion')).toEqual([]);
  });

  test.each(['- acme.logs.shipper:\n    hosts: w$0', '- debug: {msg: "{{ a | $0 }}"}'])('none in %j', async (text) => {
    const server = await startServer(`${HOSTS}#- site.yml\n${text}\n`);
    expect(await server.atCursor('completion')).toEqual([]);
  });

  test('of thousands, only those that fit the typed text', async () => {
    const server = await startServer('[a]\nh[0001:3000] ansible_user=a\n[b]\nh299$0\n', 'hosts.ini');
    const { isIncomplete, items } = await server.atCursor('completion');
    expect([isIncomplete, items.length]).toEqual([true, 10]);
  });
});

describe('cut at every position', () => {
  const files = readFiles('examples');
  files.set(
    'groups.yml',
    'controller_instance_groups:\n  - name: "k"\n    instances: [a]\n    pod_spec_override: |\n      spec:\n        containers: [{name: worker}]\n',
  );
  files.set('awx.yml', 'apiVersion: awx.ansible.com/v1alpha1\nkind: AWX\nspec:\n  extra_volumes: |\n    - name: a\n');
  files.set('hosts.yml', 'all:\n  hosts:\n    a: {x: "{{ groups[\'a\'] }}"}\n  children:\n    b:\n');
  files.set('site.yml', '- hosts: a\n  tasks:\n    - debug: {msg: "{{ x }}"}\n      when: y\n');
  test.each([...files.keys()].filter((path) => !path.endsWith('.md')))(
    '%s gives answers that lie inside it',
    (path) => {
      const [workspace, full, text] = [workspaceOf(files), `${ROOT}/${path}`, files.get(path)];
      const outside = [];
      let answers = 0;
      for (let offset = 0; offset <= text.length; offset++)
        for (const version of [text.slice(0, offset), text]) {
          workspace.setText(full, version);
          const places = [
            ...complete(workspace, full, offset).items,
            hover(workspace, full, offset) ?? [],
            ...definitions(workspace, full, offset),
          ].flat();
          const spans = outline(workspace, full).map(({ whole }) => ({ at: whole, source: { text: version } }));
          answers += places.length;
          outside.push(
            ...[...places, ...spans].filter(
              ({ at, source }) => !(0 <= at.start && at.start <= at.end && at.end <= source.text.length),
            ),
          );
        }
      expect(outside).toEqual([]);
      expect(answers > 0).toBe(path !== 'ansible.cfg');
    },
  );
});
