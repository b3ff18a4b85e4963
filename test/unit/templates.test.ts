import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { complete, hover, refactor, renderedViewsOf } from '../../server/src/features';
import { FILTER_NAMES } from '../../server/src/render/jinja/filters';
import { TEST_NAMES } from '../../server/src/render/jinja/tests';
import { rangeOf } from '../../server/src/workspace';
import { cli, folderWith } from '../support/folders';
import { graphIn } from '../support/graphs';
import {
  allDiagnosticsOf,
  check,
  checkFix,
  diagnosticsOf,
  isLoud,
  parseFixture,
  relative,
  ROOT,
  workspaceOf,
} from '../support/workspace';

const TEMPLATE = 'roles/mesh/templates/receptor.conf.j2';
const NODE = '- node:\n    id: {{ inventory_hostname }}\n- control-service:\n    service: control\n';
const LISTENER = '- tcp-listener:\n    port: 27199\n';

const alone = (text) => `#- ${TEMPLATE}\n${NODE}${text}`;

const SITE = '#- site.yml\n- hosts: mesh\n  roles: [mesh]\n';
const TASK = '#- roles/mesh/tasks/main.yml\n- template: {src: receptor.conf.j2, dest: /etc/receptor/receptor.conf}\n';
const HOSTS = '#- hosts.ini\n[mesh]\nhop1\nexec1 uplink=hop1\n[db]\ndb1\n';
const DEFAULTS = '#- roles/mesh/defaults/main.yml\nport: 27199\nlistens: true\n';
const BODY = `{% if listens %}
- tcp-listener:
    port: {{ port }}
{% endif %}
{% if uplink is defined %}
- tcp-peer:
    address: {{ uplink }}:{{ port }}
{% endif %}
`;
const project = ({ site = SITE, task = TASK, hosts = HOSTS, more = '', body = BODY } = {}) =>
  site + task + hosts + DEFAULTS + more + alone(body);

const viewsOf = (fixture) => renderedViewsOf(parseFixture(fixture).workspace, `${ROOT}/${TEMPLATE}`);
const hostsOf = (fixture) => viewsOf(fixture).flatMap(({ name }) => name ?? []);
const gapsOf = (fixture) =>
  parseFixture(fixture)
    .workspace.coverage(`${ROOT}/${TEMPLATE}`)
    .gaps.map(({ reason }) => reason);

describe('a template by itself', () => {
  test('a slip is found in each arm, in a loop and in a conditional value', () =>
    check(
      alone(`{% if a %}
- tcp-listener:
    port: 27199
    cots: 2
#   ^^^^ error: cots
{% elif b %}
- udp-listener:
    port: 99999
#         ^^^^^ error: 99999
{% endif %}
{% for peer in peers %}
- tcp-peer:
    address: {{ peer }}
    tls: {{ 'clinet' if c else other }}
#            ^^^^^^ error: clinet
{% endfor %}
`),
    ));

  test.each([
    [
      'two conditions exclude each other',
      `{% if t == 'a' %}\n${LISTENER}{% endif %}\n{% if t == 'b' %}\n${LISTENER}{% endif %}\n`,
    ],
    [
      'another arm defines the name',
      `${LISTENER}{% if a %}\n    tls: own\n{% endif %}\n{% if b %}\n{% elif c %}\n- tls-server: {name: own, cert: /c, key: /k}\n{% endif %}\n`,
    ],
    [
      'a loop gives the fields',
      '- tcp-listener:\n{% for key, value in fields.items() %}\n    {{ key }}: {{ value }}\n{% endfor %}\n',
    ],
    ['a filter gives the fields', '- tcp-listener:\n    {{ fields | to_nice_yaml | indent(4) }}\n'],
    ['a filter gives more fields', '- tcp-listener:\n    cost: 1\n{{ fields | to_nice_yaml | indent(4, true) }}\n'],
    ['a filter gives the backends', '{{ backends | to_nice_yaml }}\n'],
    ['a missing file gives the backends', "{% include 'backends.j2' %}\n"],
    ['a sign takes the indent', `${LISTENER}    {% if a -%}\n    cost: 2\n    {%- endif %}\n\n`],
  ])('nothing is said where %s', (_, text) => check(alone(text)));

  test('the fields of a peer are checked though its protocol is not known', () =>
    check(
      alone(`- {{ protocol }}-peer:
    address: ws://hop1:27199
    tls: absent
#        ^^^^^^ error: absent
`),
    ));

  test('what no arm can supply is missing', () => {
    const found = diagnosticsOf(parseFixture(alone('{% if a %}\n- log-level: debug\n{% endif %}\n')).workspace);
    expect(found.map(({ rule }) => rule)).toEqual(['receptor/no-backend']);
  });

  test('a slip in an included file lands there', () =>
    check(`${alone("{% include 'part.j2' %}\n")}#- roles/mesh/templates/part.j2
- tcp-listener:
    port: 27199
    cots: 2
#   ^^^^ error: cots
`));

  const INDENTED = `${LISTENER}    {% if a %}\n    cost: 2\n    {% endif %}\n    bindaddr: 0.0.0.0\n`;

  test('an indented tag is named, and its fix moves it', () =>
    checkFix(alone(INDENTED), 'margin', alone(INDENTED.replaceAll('    {%', '{%'))));

  test.each([
    ['the task strips it', TASK.replace('dest:', 'lstrip_blocks: true, dest:') + alone(INDENTED)],
    [
      'some task may',
      `#- site.yml\n- template: {src: "{{ item }}", lstrip_blocks: true}\n  loop: []\n${alone(INDENTED)}`,
    ],
    ['another program may render it', `#- receptor.conf.jinja\n${NODE}${INDENTED}`],
  ])('an indented tag is no fault where %s', (_, fixture) => check(fixture));

  test('a fix edits the literal text, and is never applied unasked', () => {
    const fixture = (key) => alone(`{% if a %}\n${LISTENER}    ${key}: 0.0.0.0\n{% endif %}\n`);
    checkFix(fixture('bind_addr'), 'bindaddr', fixture('bindaddr'));
    const fixes = diagnosticsOf(parseFixture(fixture('bind_addr')).workspace).flatMap((each) => each.fixes);
    expect(fixes.filter(({ safe }) => safe)).toEqual([]);
  });

  test('a comment in the template silences a finding', () =>
    check(alone(`{% if a %}\n${LISTENER}    # meshwright: ignore receptor\n    cots: 2\n{% endif %}\n`)));

  test('completion and hover work inside an arm', () => {
    const at = (text) => {
      const { workspace, cursor } = parseFixture(
        alone(`{% if a %}\n${LISTENER}{% else %}\n- tcp-peer:\n${text}\n{% endif %}\n`),
      );
      return [workspace, cursor.path, cursor.offset] as const;
    };
    expect(complete(...at('    address: a:1\n    red$0')).items.map(({ label }) => label)).toContain('redial');
    expect(hover(...at('    add$0ress: a:1')).markdown).toContain('address');
  });

  test('an operator resource is checked in its arms', () =>
    check(`#- templates/awx.yml.j2
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: {{ name }}
spec:
{% if a %}
  service_type: ClusterIP
{% else %}
  service_typ: NodePort
# ^^^^^^^^^^^ error: service_type
{% endif %}
`));

  test('an inventory is checked in its literal text, and its unknown parts pass', () =>
    check(`#- templates/hosts.ini.j2
[web]
{% for host in hosts %}
{{ host.name }} ansible_host={{ host.address }} {{ host.more }}
{% endfor %}
{% if a %}
[{{ name }}:children]
web
[db:var]
#< error
{% endif %}
`));
});

describe('a template for each host', () => {
  test('each host of the play is a node, with its links', () => {
    const { workspace } = parseFixture(project());
    const mesh = graphIn(workspace);
    expect(mesh.nodes.map(({ id }) => id).sort()).toEqual(['exec1', 'hop1']);
    expect(mesh.links).toMatchObject([{ from: 'exec1', to: 'hop1' }]);
    expect(gapsOf(project())).toEqual([]);
  });

  test('a link rule names the host', () => {
    const found = diagnosticsOf(parseFixture(project({ more: '#- host_vars/hop1.yml\nport: 2222\n' })).workspace);
    expect(found.filter(isLoud)).toMatchObject([
      { rule: 'mesh/no-listener', message: expect.stringMatching(/^For exec1: .*2222/) },
    ]);
  });

  test("a variable's fault lands on it once, with all its hosts", () =>
    check(
      project({
        more: '#- group_vars/mesh.yml\nport: "99999"\n#      ^^^^^ error: For hop1 and exec1: \n',
        hosts: HOSTS.replace(' uplink=hop1', ''),
      }),
    ));

  test("one host's fix is not written into the template of all", () => {
    const found = diagnosticsOf(parseFixture(project({ more: '#- host_vars/hop1.yml\nlistens: false\n' })).workspace);
    expect(found.find(({ rule }) => rule === 'receptor/no-backend')).toMatchObject({ fixes: [] });
  });

  test('a refactoring refuses a node that a template makes', () => {
    const { workspace } = parseFixture(project({ hosts: '#- hosts.ini\n[mesh]\nhop1\n' }));
    const turn = refactor(workspace, 'retireNode', { path: `${ROOT}/${TEMPLATE}`, offset: 0 }, []);
    expect(turn).toMatchObject({ refusal: expect.stringContaining('A template makes "hop1"') });
  });

  test('two inventories are two meshes', () => {
    const hosts = HOSTS.replace('hosts.ini', 'inventory-a.ini') + HOSTS.replace('hosts.ini', 'inventory-b.ini');
    check(project({ hosts }));
    expect(graphIn(parseFixture(project({ hosts })).workspace).meshes).toHaveLength(2);
  });

  test.each([
    ['a pattern', { site: SITE.replace('hosts: mesh', 'hosts: all:!db:!hop*') }, ['exec1']],
    ["the task's condition", { task: `${TASK}  when: uplink is defined\n` }, ['exec1']],
    ["the role's condition", { site: SITE.replace('[mesh]', '[{role: mesh, when: uplink is undefined}]') }, ['hop1']],
    ['an included role', { site: '#- site.yml\n- hosts: db\n  tasks:\n    - include_role: {name: mesh}\n' }, ['db1']],
    [
      'an included file of tasks',
      {
        task: `${TASK.replace('main', 'conf')}#- roles/mesh/tasks/main.yml\n- import_tasks: conf.yml\n  when: inventory_hostname == 'hop1'\n`,
      },
      ['hop1'],
    ],
    ['a templated pattern', { site: SITE.replace('hosts: mesh', 'hosts: "{{ target }}"') }, []],
    ['a loop', { task: `${TASK}  loop: [1, 2]\n` }, []],
  ])('%s decides the hosts', (_, parts, hosts) => expect(hostsOf(project(parts))).toEqual(hosts));

  test.each([
    ['a task sets the variable', { task: `${TASK}- set_fact: {listens: false}\n` }],
    ['an encrypted file may', { more: '#- group_vars/mesh.yml\n$ANSIBLE_VAULT;1.1;AES256\n6162\n' }],
    ['a lookup does', { more: `#- group_vars/mesh.yml\nlistens: "{{ lookup('pipe', 'true') }}"\n` }],
    [
      'a fact decides whether the task runs',
      { task: `${TASK}  when: ansible_os_family == 'RedHat'\n`, more: '#- group_vars/mesh.yml\nlistens: false\n' },
    ],
  ])('where %s, there is a gap and no finding', (_, parts) => {
    check(project(parts));
    expect(gapsOf(project(parts)).join()).toContain('"hop1" and "exec1"');
  });

  test('a comment that Ansible writes leaves each host a node', () => {
    const { workspace } = parseFixture(project({ body: `{{ ansible_managed | comment }}\n${BODY}` }));
    expect(graphIn(workspace).links).toHaveLength(1);
  });

  test.each(['\r\n', '\n'])('line ends of %j and a byte order mark change nothing', (end) => {
    const { files } = parseFixture(project({ more: '#- host_vars/hop1.yml\nport: 2222\n' }));
    const workspace = workspaceOf(
      new Map(
        [...files].map(([path, text]) => [path, (path === TEMPLATE ? '\ufeff' : '') + text.replaceAll('\n', end)]),
      ),
    );
    expect(diagnosticsOf(workspace).filter(isLoud)).toMatchObject([{ rule: 'mesh/no-listener' }]);
  });

  test("a pod spec that a local play looks up gets that play's variables", () =>
    check(`#- groups.yml
- hosts: localhost
  vars:
    memory: 4GB
#           ^^^ error: For localhost
  tasks:
    - awx.awx.instance_group:
        name: batch
        is_container_group: true
        pod_spec_override: "{{ lookup('template', 'pod.yml.j2') }}"
#- templates/pod.yml.j2
spec:
  containers:
    - name: worker
      args: [ansible-runner, worker, --private-data-dir=/runner]
      resources:
        limits:
          memory: {{ memory }}
          cpu: {{ cpu }}
`));

  test('a thousand hosts may each search a few large groups', () => {
    const conditions =
      "{% if inventory_hostname in groups['mesh'] and groups.all | length > 1 %}\n{% endif %}\n".repeat(4);
    const fixture = project({ hosts: '#- hosts.ini\n[mesh]\nexec[1:1000].example.com\n', body: conditions + LISTENER });
    expect(hostsOf(fixture)).toHaveLength(1000);
  });

  test('a list that a method changes is unknown', () => {
    const body = '{% set all = [] %}\n{% set _ = all.append(1) %}\n{% for each in all %}\n- local-only\n{% endfor %}\n';
    check(project({ body }));
  });

  test('a secret reaches no message and no preview', () => {
    const fixture = project({
      more: '#- group_vars/all.yml\nmesh_token: hunter2\nother: "a{{ mesh_token }}"\n',
      body: `${LISTENER}    tls: {{ other }}\n`,
    });
    const messages = allDiagnosticsOf(parseFixture(fixture).workspace).map(({ message }) => message);
    expect(JSON.stringify([messages, viewsOf(fixture)])).not.toContain('hunter2');
  });

  test('an edit to a variable reaches the findings', () => {
    const { workspace } = parseFixture(project());
    expect(diagnosticsOf(workspace)).toEqual([]);
    workspace.setText(`${ROOT}/roles/mesh/defaults/main.yml`, 'listens: true\nport: many\n');
    const places = diagnosticsOf(workspace).map((each) => `${relative(each.source.path)}:${rangeOf(each).start.line}`);
    expect(places).toContain('roles/mesh/defaults/main.yml:1');
  });

  test.each([
    ['a macro that calls itself', '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}'],
    ['loops in loops', '{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}'],
    ['a text that doubles', `{% set a = 'ab' %}${'{% set a = a ~ a %}'.repeat(60)}`],
    ['a list that doubles', `{% set a = [1] %}${'{% set a = [a, a] %}'.repeat(60)}{{ a }}`],
  ])('%s is refused', (_, text) => {
    const found = diagnosticsOf(parseFixture(alone(`${LISTENER}${text}\n`)).workspace);
    expect(found.map(({ rule }) => rule)).toEqual(['limit/template']);
  });
});

test('the manual lists each filter and test that is evaluated', () => {
  const manual = readFileSync('docs/templates.md', 'utf8');
  expect([...FILTER_NAMES, ...TEST_NAMES].filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test('a check of the template alone reports the variable that spoils its result', async () => {
  const cwd = folderWith(parseFixture(project({ more: '#- host_vars/hop1.yml\nport: many\n' })).files);
  expect(await cli(['check', TEMPLATE], { cwd })).toMatchObject({
    code: 1,
    out: expect.stringContaining('host_vars/hop1.yml:1'),
  });
});

describe('meshwright render', () => {
  const cwd = () => folderWith(parseFixture(project()).files);

  test('prints the file of one host', async () => {
    const { code, out } = await cli(['render', TEMPLATE, '--host', 'hop1'], { cwd: cwd() });
    expect([code, out]).toEqual([0, NODE.replace('{{ inventory_hostname }}', 'hop1') + LISTENER]);
  });

  test('prints each host under its name', async () => {
    expect((await cli(['render', TEMPLATE], { cwd: cwd() })).out).toMatch(/# "hop1"\n[^]*# "exec1"\n[^]*hop1:27199\n$/);
  });

  test.each([
    [[TEMPLATE, '--host', 'db1'], '"hop1" and "exec1"'],
    [['site.yml'], 'no template'],
  ])('%j cannot run', async (args, reason) => {
    expect(await cli(['render', ...args], { cwd: cwd() })).toMatchObject({
      code: 2,
      err: expect.stringContaining(reason),
    });
  });
});
