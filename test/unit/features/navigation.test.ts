import { describe, expect, test } from 'vitest';
import { certificate } from '../../support/certificates';
import { startServer } from '../../support/lsp';
import { parseFixture } from '../../support/workspace';

const unmarked = (fixture) => fixture.replace(/[«»]/g, '');

/** The fixture's files with « and » around each location. It must equal the fixture as written. */
function expectMarked(server, fixture, locations) {
  const changes = {};
  for (const {
    uri,
    range: { start, end },
  } of locations)
    (changes[uri] ??= []).push(
      { range: { start, end: start }, newText: '«' },
      { range: { start: end, end }, newText: '»' },
    );
  expect(server.applyAll({ changes })).toEqual(parseFixture(fixture).files);
}

const finds = (method) => async (_, fixture) => {
  const server = await startServer(unmarked(fixture));
  expectMarked(server, fixture, await server.atCursor(method, { context: { includeDeclaration: false } }));
};

const hop = (id = 'hop1', port = '27199', more = '') =>
  `#- hop1/receptor.conf\n- node: ${id}\n- tcp-listener:\n    port: ${port}\n${more}`;
const worker = (name, address = 'hop1:27199') =>
  `#- ${name}/receptor.conf\n- node: ${name}\n- tcp-peer:\n    address: ${address}\n`;
const pod = (mount, volume) =>
  `spec:\n  containers:\n    - name: worker\n      volumeMounts:\n        - {name: ${mount}, mountPath: /a}\n  volumes:\n    - {name: ${volume}, emptyDir: {}}\n`;
const inTask = (text) =>
  `#- groups.yml\n- awx.awx.instance_group:\n    name: k8s\n    is_container_group: true\n    pod_spec_override: |\n${text.replace(/^(?=.)/gm, '      ')}`;
const resource = (kind, name, spec) =>
  `apiVersion: awx.ansible.com/v1alpha1\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec:\n  ${spec}\n`;

describe('definition', () => {
  test.each([
    [
      'a peer, to its listener',
      hop('hop1', '«27199»', '- tcp-listener:\n    port: 1\n') + worker('exec1', 'ho$0p1:27199'),
    ],
    ['a peer on a wrong port, to its node', hop('«hop1»') + worker('exec1', 'ho$0p1:1')],
    [
      "a bundle's peer",
      `${hop('hop1', '«27199»')}#- b/inventory.yml\nall:\n  hosts:\n    remote-execution: {ansible_host: e}\n#- b/group_vars/all.yml\nreceptor_peers:\n  - {address: "hop$01:27199", protocol: tcp}\n`,
    ],
    [
      'an allowed peer',
      hop('hop1', '1', '    allowedpeers: [ex$0ec1]\n') + worker('exec1').replace('node: exec1', 'node: «exec1»'),
    ],
    [
      'a TLS name',
      '- tls-client: {name: a, cert: "", key: ""}\n- tls-server: {name: «a», cert: c, key: k}\n- tcp-listener: {port: 1, tls: $0a}\n',
    ],
    ['a mount, inside a task', inTask(pod('da$0ta', '«data»'))],
    [
      'a variable',
      '#- hosts.ini\n[a]\nh «port»=1\n#- group_vars/all.yml\n«port»: 2\nurl: "x:{{ po$0rt }}"\nhalf: "{{ oops"\n',
    ],
    [
      "a play's group, in its own environment",
      '#- prod/hosts.ini\n[«web»]\nh ansible_host=a\n#- dev/hosts.ini\n[web]\nh ansible_host=a\n#- prod/site.yml\n- hosts: db:w$0eb\n',
    ],
    [
      'a mesh ingress, to its AWX',
      `#- awx.yml\n${resource('AWX', '«prod»', 'replicas: 1')}#- hop.yml\n${resource('AWXMeshIngress', 'hop', 'deployment_name: pr$0od')}`,
    ],
    [
      "a template's instance group",
      '#- a.yml\ncontroller_instance_groups:\n  - name: «lab»\ncontroller_templates:\n  - {name: t, instance_groups: [l$0ab]}\n',
    ],
  ])('%s', finds('definition'));
});

describe('references', () => {
  test.each([
    [
      'a node ID, to all who dial it',
      hop('ho$0p1') + worker('exec1', '«hop1:27199»') + worker('exec2', '«hop1:1»') + worker('exec3', 'other:1'),
    ],
    [
      'a listener, to its own peers',
      hop('hop1', '27$0199') + worker('exec1', '«hop1:27199»') + worker('exec2', 'hop1:1'),
    ],
    [
      'a variable',
      `#- group_vars/all.yml\npo$0rt: 1\n#- site.yml\n- hosts: all\n  tasks:\n    - debug: {msg: "port {{ «port» | int }} {{ a.port }}"}\n      when:\n        - «port» > 1\n#- roles/a/templates/a.j2\n{% if «port» %}{{ «port» }}{% endif %}\n`,
    ],
    [
      'a group',
      `#- hosts.ini\n[we$0b]\nh\n[all_web:children]\n«web»\n#- group_vars/web.yml\n«»a: "{{ groups['«web»'] }}"\n#- site.yml\n- hosts:\n    - «web»\n    - web2\n  tasks:\n    - name: web\n      when: "'«web»' in group_names"\n`,
    ],
  ])('%s', finds('references'));
});

describe('rename', () => {
  const renames = async (fixture, newName = 'next') => {
    const server = await startServer(fixture);
    await server.atCursor('prepareRename');
    return server.applyAll(await server.atCursor('rename', { newName }));
  };
  test.each([
    [
      'a TLS name, and not its namesake',
      '- tls-server: {name: a, cert: c, key: k}\n- tls-client: {name: "«a»", cert: "", key: ""}\n- tcp-peer: {address: "h:1", tls: «$0a»}\n- tcp-listener: {port: 1, tls: a}\n',
    ],
    [
      'one in the mapping format',
      '#- receptor.yml\nversion: 2\ntls-servers:\n  - {name: «$0a», cert: c, key: k}\ntcp-listeners:\n  - {port: 1, tls: «a»}\n',
    ],
    ['a volume, inside a task', inTask(pod('«da$0ta»', '«data»'))],
    [
      "an AWX resource's volume",
      `#- awx.yml\n${resource('AWX', 'a', 'extra_volumes: |\n    - name: «da$0ta»\n      emptyDir: {}\n  web_extra_volume_mounts: |\n    - name: «data»\n      mountPath: /data')}`,
    ],
    [
      'a group, with its group_vars',
      `#- prod/hosts.ini\n[«we$0b»]\nweb1\n[«web»:vars]\na=1\n[site:children]\n«web»\n#- dev/hosts.yml\nall:\n  children:\n    «web»:\n#- prod/group_vars/«web».yml\nb: "{{ groups.«web»[0] }}"\n#- dev/group_vars/«web»/a.yml\nb: 1\n#- site.yml\n- hosts: «web»:!db\n  roles: [web]\n#- roles/web/templates/a.j2\n{{ groups["«web»"] }}\n`,
    ],
  ])('%s', async (_, fixture) => {
    expect(await renames(unmarked(fixture))).toEqual(parseFixture(fixture.replace(/«.*?»/g, 'next')).files);
  });

  const TLS = '- tls-client: {name: $0a, cert: "", key: ""}\n';
  const WEB = '#- hosts.ini\n[we$0b]\nh ansible_host=a\n';
  test.each([
    [`${TLS}- tcp-peer: {address: "h:1", tls: "{{ x }}"}\n`, 'next', 'template'],
    [`${TLS}- tls-client: {name: b, cert: "", key: ""}\n`, 'b', 'named "b" already'],
    [`${TLS.replace('$0a', '&n $0a')}- node: *n\n`, 'next', 'anchor'],
    [hop('hop1', '27$0199'), 'next', 'TLS names, volumes, groups'],
    [inTask(pod('da$0ta', 'data')), 'Data', 'lower-case'],
    [WEB, 'h', 'A host is named "h"'],
    [`${WEB}#- inventory/aws_ec2.yml\nplugin: amazon.aws.aws_ec2\n`, 'next', 'dynamic'],
    [`${WEB}#- site.yml\n- hosts: we*\n`, 'next', 'site.yml:1'],
    [`${WEB}#- site.yml\n- hosts: "{{ target }}"\n  vars: {target: web}\n`, 'next', 'site.yml:2'],
    [`${WEB}#- deploy.sh\nansible-playbook site.yml --limit web\n`, 'next', 'deploy.sh:1'],
    [`${WEB}#- group_vars/web.yml\na: 1\n#- group_vars/next.yml\na: 1\n`, 'next', 'exists already'],
    [
      '#- inventory\n[automationcon$0troller]\nc ansible_host=a\n[all:vars]\nadmin_password=a\npg_password=a\n',
      'next',
      'fixed meaning',
    ],
  ])('refuses in %j', async (fixture, name, why) => {
    await expect(renames(fixture, name)).rejects.toThrow(why);
  });

  test('quotes a name that YAML would take for something else', async () => {
    expect((await renames(TLS, 'yes')).get('receptor.conf')).toContain('name: "yes"');
  });
});

describe('hover', () => {
  const issuer = certificate('CA');
  const { cert } = certificate('hop1', { issuer, ids: ['hop1'], days: [-9, -2] });
  test.each([
    [hop() + worker('exec1', 'ho$0p1:27199'), /hop node `hop1` on port 27199. \*\*The link forms/],
    [hop() + worker('exec1', 'ho$0p1:1'), /does not form\*\*: `mesh\/no-listener`/],
    [worker('exec1', 'ho$0p1:1'), /No file here defines this node/],
    [
      `${hop('hop1', '1', '- tls-server: {name: a, key: k, cert: /etc/ho$0p1.crt}\n')}#- hop1/hop1.crt\n${cert}`,
      /Node IDs: `hop1`\n\nExpired on \d{4}/,
    ],
  ])('in %j', async (fixture, pattern) => {
    expect((await (await startServer(fixture)).atCursor('hover')).contents.value).toMatch(pattern);
  });
});

describe('the outline', () => {
  const tree = (symbols) =>
    symbols
      .map(
        ({ name, detail, children }) =>
          `${name}${detail ? ` (${detail})` : ''}${children.length > 0 ? ` [${tree(children)}]` : ''}`,
      )
      .join(', ');
  test.each([
    [`$0${worker('exec1').replace(/.*\n/, '')}`, 'node (exec1), tcp-peer (hop1:27199)'],
    [`${inTask(pod('a', 'a'))}$0`, 'k8s (instance group) [worker (container), a (volume)]'],
    ['#- hosts.ini\n[a]\nh[1:2] x=1\n[b:children]\na\n[b:vars]\ny=1\n$0', 'a [h[1:2] [x]], b [a], b (vars) [y]'],
    [
      '#- hosts.yml\nall:\n  children:\n    a:\n      children:\n        b: {hosts: {h: }}\n    c:\n  vars: {x: 1}\n$0',
      'all [a [b [h]], c, x]',
    ],
  ])('of %j', async (fixture, expected) => {
    expect(tree(await (await startServer(fixture)).atCursor('documentSymbol'))).toBe(expected);
  });
});

test('workspace symbols match by letters in order', async () => {
  const server = await startServer(`${hop() + worker('exec1')}#- hosts.ini\n[hop_nodes]\nh ansible_host=a\n`);
  const found = await server.request('workspace/symbol', { query: 'hp' });
  expect(found.map(({ name, containerName }) => `${containerName} ${name}`)).toEqual(['node hop1', 'group hop_nodes']);
});

test.each([
  ['#- ansible.cfg\n[defaults]\ninventory = «hosts»\n$0\n#- hosts\n[a]\nh\n', 'hosts'],
  ['#- site.yml\n- hosts: all\n  vars_files: [«vars/a.yml», vars/none.yml]\n$0\n#- vars/a.yml\na: 1\n', 'vars/a.yml'],
  [
    `${hop('hop1', '1', '- tls-server: {name: a, key: /etc/a.key, cert: «/etc/a.crt»}\n$0')}\n#- hop1/a.key\nx\n#- hop1/tls/a.crt\n${certificate('a').cert}`,
    'hop1/tls/a.crt',
  ],
])('a path is a link in %j', async (fixture, target) => {
  const server = await startServer(unmarked(fixture));
  const links = await server.atCursor('documentLink');
  const uri = server.uri([...server.files.keys()][0]);
  expectMarked(
    server,
    fixture,
    links.map(({ range }) => ({ uri, range })),
  );
  expect(links[0].target).toBe(server.uri(target));
});

test('fix all applies only what is safe, and leaves the document as the editor has it', async () => {
  const text =
    '# a\r\n- tcp-peer: {address: "h:1", tls: nope}\r\n- tcp_listener:\r\n    port: 1\r\n- control-service:\r\n';
  const server = await startServer(`$0${text}`);
  const ask = () => server.atCursor('codeAction', { context: { diagnostics: [], only: ['source.fixAll'] } });
  const actions = await ask();
  expect(server.applyAll(actions[0].edit).get('receptor.conf')).toBe(text.replace('tcp_l', 'tcp-l'));
  expect(await ask()).toEqual(actions);
});

describe('how a file is read', () => {
  test.each([
    ['- local-only:\n', 'receptor.conf', { name: 'receptor configuration', reason: 'Recognised by its content.' }],
    ['a: 1\n', 'values.yml', { reason: expect.stringContaining('none of the formats') }],
    ['', 'receptor.conf', { reason: expect.stringContaining('gets completion') }],
    [
      '- local-only:\n#- .meshwright.yml\nignore: ["*.conf"]\n',
      'receptor.conf',
      { reason: expect.stringContaining('"ignore"') },
    ],
  ])('%j in %s', async (fixture, path, expected) => {
    const server = await startServer(`\n${fixture}`, path);
    expect(await server.request('meshwright/recognition', { uri: server.uri(path) })).toMatchObject(expected);
  });

  test.each([
    ['a.yml', '# meshwright: kind none\na: 1\n', 'a.yml', '# meshwright: kind pod\na: 1\n'],
    ['a.json', '{"a": 1}', '.meshwright.yml', 'kinds:\n  "/a.json": pod\n'],
  ])('can be changed for %s', async (path, text, changed, expected) => {
    const server = await startServer(text, path);
    const edit = await server.request('meshwright/chooseKind', { uri: server.uri(path), kind: 'pod' });
    expect(server.applyAll(edit).get(changed)).toBe(expected);
  });
});
