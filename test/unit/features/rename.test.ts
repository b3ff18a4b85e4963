import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../../server/src/core';
import { rename } from '../../../server/src/features';
import { folderWith, readFiles } from '../../support/folders';
import { startServer } from '../../support/lsp';
import { applyRename, planRename } from '../../support/rename';
import { parseFixture, relative } from '../../support/workspace';

const INVENTORY = '#- hosts.ini\n[«we$0b»]\nweb1 ansible_host=a\n[db]\ndb1\n';
const unmarked = (fixture) => fixture.replace(/[«»‹›⟦⟧]/g, '');

function renamed(fixture, next = 'next') {
  const { workspace, cursor } = parseFixture(unmarked(fixture));
  return rename(workspace, cursor.path, cursor.offset, next);
}

/** «This» is renamed, ‹this› is offered unticked, ⟦this⟧ is marked for a look, and all else is left alone. */
function check(fixture, inventory = INVENTORY) {
  const result = renamed(inventory + fixture);
  if ('refusal' in result) throw new Error(result.refusal);
  const written = ({ source, at }) => source.text.slice(at.start, at.end);
  const edits = [
    ...result.edits.map((edit) => ({ ...edit, text: `«${written(edit)}»` })),
    ...result.doubtful.map((edit) => ({
      ...edit,
      text: edit.text === written(edit) ? `⟦${written(edit)}⟧` : `‹${written(edit)}›`,
    })),
  ];
  const marked = [...parseFixture(unmarked(inventory + fixture)).files].map(([path, text]) => {
    const move = result.moves.find(({ from }) => `${path}/`.startsWith(`${relative(from)}/`));
    const own = edits.filter(({ source }) => relative(source.path) === path);
    return [move ? path.replace('group_vars/web', 'group_vars/«web»') : path, applyEdits(text, own)] as const;
  });
  expect(new Map(marked)).toEqual(parseFixture(inventory + fixture).files);
}

const play = (text) => `#- site.yml\n${text}\n`;
const task = (text) => play(`- hosts: all\n  tasks:\n    - ${text.replaceAll('\n', '\n      ')}`);
const VARS = '#- group_vars/«web».yml\na: 1\n';

describe("a play's hosts", () => {
  test.each([
    '- hosts: «web»:!db',
    '- hosts: "db, &«web»"',
    '- hosts: «web»[0]:«web»[1:2]',
    '- hosts: db «web»',
    '- hosts: [\n    «web»,\n    db ]',
    '- hosts: >-\n    db:\n    «web»',
    '- hosts:\n    - db   # not web\n    - «web»',
    '- { hosts: «web», tasks: [] }',
    '[{ "hosts": "«web»" }]',
    '- hosts: "db,\\\n    «web»"',
    '- hosts: web1:web.example.com:web-old:webs',
    '- hosts: web:9200',
    '- hosts: "{{ target | default(\'«web»:db\') }}"',
    "- hosts: \"{{ '«web»' if a else 'db' }}:!«web»\"",
    '- hosts: "{% if a %}‹web›{% else %}db{% endif %}"',
    '- hosts: &tier «web»\n- hosts: *tier',
    '- name: &tier ‹web›\n  hosts: *tier',
    '- hosts: "⟦w{{ rest }}⟧"',
    '- hosts: ⟦next⟧',
    '- hosts: "*"\n- hosts: ~.*e',
    '- name: web\n  hosts: db\n  tags: web\n  roles: [web, { role: web }]',
    '- hosts: [‹web›]\n  secretName: a',
  ])('%s', (text) => check(play(text)));
});

describe('Jinja', () => {
  test.each([
    "'«web»' in group_names",
    "'«web»' not in groups",
    "'«web»' in groups.keys() | list",
    "inventory_hostname in groups.«web» | default([]) + groups.get('«web»', [])",
    "group_names is contains('«web»')",
    "'«web»' is in group_names",
    "group_names | intersect(['«web»', 'db'])",
    "['«web»'] | difference(group_names)",
    "group_names | select('in', ['«web»']) | list",
    "'«web»' in hostvars[h].group_names and '«web»' in hostvars[h]['group_names']",
    "hostvars[h].groups['«web»']",
    "['«web»', 'db'] | map('extract', groups)",
    "hostvars.values() | selectattr('group_names', 'contains', '«web»')",
    "query('ansible.builtin.inventory_hostnames', 'all:!«web»')",
    "groups[chosen | default('«web»')]",
    "groups[⟦'w' ~ rest⟧]",
    "⟦group_names | select('match', 'w.b')⟧",
    "hostvars['web'] and web and web.port and path == '/srv/web'",
    "tier == '‹web›' or ports.‹web› or ports['‹web›']",
    "user.groups['‹web›']",
  ])('%s', (condition) => check(task(`debug:\nwhen: >\n  ${condition}`)));

  test.each([
    '{% for h in groups["«web»"] %}web {{ h }}{% endfor %}{# groups.web #}',
    '{% set groups = other %}{{ groups.‹web› }}',
    '{{ groups.‹web› \n{{ groups.«web» }}',
    'upstream web {}\nansible ‹web› -m ping',
    '[‹web›]\n{{ a }}',
  ])('in a template of any name: %s', (text) => check(`#- roles/app/templates/settings.py\n${text}\n`));
});

describe('a task', () => {
  test.each([
    'debug: msg="{{ groups.«web» | length }} web"',
    'debug: { var: groups.«web» }',
    'assert:\n  that: ["\'«web»\' in group_names"]\n  msg: web',
    'block:\n  - ping:\n    until: groups.«web»\n    when: "{{ groups.«web» }}"',
    'add_host: name=web9 groups=db,«web»',
    'local_action: add_host name=h groups="«web»"',
    'add_host: { name: h }\nargs: { groups: [«web»] }',
    'group_by: { key: «web» }',
    'group_by: { key: "{{ ⟦fact⟧ }}" }',
    'ping:\nwith_inventory_hostnames: [«web»]',
    'ping:\nloop: [‹web›, db, /srv/web]',
    'acme.logs.shipper: { hosts: web }',
    'file: { path: web, group: web }',
    'kubernetes.core.k8s:\n  definition: { spec: { tls: [{ hosts: [web] }] } }',
    'copy:\n  content: |\n    hosts: web',
    'set_fact:\n  output: { hosts: ["web:5044"] }',
    'shell: ansible ‹web› -m ping',
    'command: { argv: [ansible, ‹web›] }',
    'awx.awx.job_template: { limit: ‹web› }',
    'debug: { msg: !unsafe "{{ groups.‹web› }}" }',
  ])('%s', (text) => check(task(text)));
});

describe("a variable's value", () => {
  const TIER = '#- group_vars/all.yml\ntier: ‹web›\n';
  test.each([
    ['an address', '#- roles/a/defaults/main.yml\nsearch:\n  hosts: web:9200\nurl: http://web/\nnote: the web tier\n'],
    ['one that is only printed', unmarked(TIER) + task('debug: { msg: "{{ tier }}" }')],
    ['one that selects hosts', TIER + play('- hosts: "{{ tier }}"')],
    ['one that is tested', TIER + task('ping:\nwhen: tier in group_names')],
    ['one that a missing role may read', TIER + play('- hosts: all\n  roles: [acme.cluster]')],
    ['one that a computed name may read', TIER + task('debug: { msg: "{{ lookup(\'vars\', a) }}" }')],
    ['one whose plays are elsewhere', TIER],
    ['a key, and a list', '#- group_vars/all.yml\nweb: 1\nports: { ‹web›: 80 }\nall_of: ‹web›,db\n'],
    ['one that is put together', '#- group_vars/all.yml\ntarget: "⟦we{{ rest }}⟧"\n'],
    ['peers, with no installer', '#- group_vars/all.yml\npeers: ‹web›\n'],
    ['in INI', "#- inventory\n[db]\nd ansible_host=b l=\"['webs', '‹web›']\" n=\"{{ groups['«web»'] }}\" # web\n"],
    ['in a loaded file', `#- config.yml\na: "{{ groups.«web» }}"\n${play('- hosts: all\n  vars_files: config.yml')}`],
  ])('%s', (_, fixture) => check(fixture));

  test("peers, in an installer's inventory", () =>
    check(
      '#- inventory\n[automationcontroller]\nc peers=«web»\n[«we$0b»]\ne\n[execution_nodes:children]\n«web»\n[all:vars]\nadmin_password=a\npg_password=a\n',
      '',
    ));
});

describe('other files', () => {
  test.each([
    ['vars_files', VARS + play('- hosts: all\n  vars_files: [group_vars/«web».yml, "{{ a }}/group_vars/«web».yml"]')],
    ['a file in a moved folder', `#- group_vars/«web»/a.yml\na: 1\n${task('include_vars: group_vars/«web»/a.yml')}`],
    ['a lookup', VARS + task("debug: { msg: \"{{ lookup('file', 'group_vars/«web».yml') }}\" }")],
    ['a namesake', `${VARS}#- vars/web.yml\na: 1\n${task('include_vars: web.yml')}`],
    ['a path that may lead there', VARS + task('include_vars: "{{ folder }}/‹web›.yml"')],
    [
      'a file chosen by group',
      `#- vars/web.yml\na: 1\n${task('include_vars: "{{ item }}.yml"\nloop: "{{ ⟦group_names⟧ }}"')}`,
    ],
    [
      'an inventory that git ignores',
      '#- .gitignore\nmine/\n#- mine/hosts.ini\n[«web»]\nh\n#- mine/group_vars/«web»\na: 1\n',
    ],
    ['a YAML inventory', '#- dev/hosts.yml\nall:\n  children:\n    "«web»": # web\n      hosts: { h: }\n'],
    ['a script, and prose', '#- run.py\nGROUP = "‹web›"\n#- README.md\nThe web tier.\n\n    ansible ‹web› -m ping\n'],
    ['a file that does not parse', '#- group_vars/all.yml\na: [\nb: ‹web›\n'],
    ['a dynamic inventory', '#- inventory/aws_ec2.yml\n⟦plugin: amazon.aws.aws_ec2⟧\n'],
    [
      'an installed collection',
      `#- collections/ansible_collections/a/b/playbooks/p.yml\n- hosts: web\n#- collections/ansible_collections/a/b/tests/group_vars/web.yml\na: 1\n`,
    ],
    [
      'an installed role that a play uses',
      `#- collections/ansible_collections/a/b/roles/c/tasks/main.yml\n- ping:\n  when: groups.web\n${play('- hosts: all\n  roles: [⟦a.b.c⟧]')}`,
    ],
  ])('%s', (_, fixture) => check(fixture));

  test('a host of the same name', () =>
    check(`#- inventory\n[db]\nweb ansible_host=a\n${play('- hosts: ‹web›\n  vars: { a: "{{ groups.«web» }}" }')}`));

  test('CRLF and other scripts move nothing', () =>
    check(play('- name: 网站 🚀\r\n  hosts: >\r\n    db,\r\n    «web»\r\n  vars: { é: "🚀 {{ groups.«web» }}" }\r')));
});

describe('a refusal', () => {
  const SHARED = '#- inventory\n[db]\nh ansible_host=a\n[web]\nh\n[db:vars]\nport=1\n[web:vars]\nport=2\n';
  test.each([
    [play('- hosts: w?b'), 'next', '"w?b" at site.yml:1 selects "web" but not "next"'],
    [play('- hosts: all:!~n.xt'), 'next', 'selects "next" but not "web"'],
    ['#- dev/group_vars/next/a.yml\na: 1\n', 'next', 'dev/group_vars/next exists already'],
    [SHARED, 'app', 'set "port" for "h"'],
    ['', 'items', 'for a method'],
    ['', 'no', 'YAML does not read'],
  ])('of %j to %s', (fixture, next, why) => {
    expect(renamed(INVENTORY + fixture, next)).toEqual({ refusal: expect.stringContaining(why) });
  });

  test('is not given where the order of groups stays, or decides nothing', () => {
    expect(renamed(INVENTORY + SHARED, 'next')).not.toHaveProperty('refusal');
    expect(renamed(INVENTORY + SHARED.replace('port=2', 'port=1'), 'app')).not.toHaveProperty('refusal');
  });
});

describe('links', () => {
  const FILES = {
    'hosts.ini': '[web]\nh ansible_host=a\n',
    'group_vars/web.yml': 'a: "{{ groups.web }}"\n',
    'shared.yml': 'b: "{{ groups.web }}"\n',
    'dev/group_vars/all.yml': '',
    'plays/site.yml': '- hosts: web\n  vars_files: [group_vars/web.yml]\n',
  };

  test('a file is changed and moved once, by whatever links it is reached', () => {
    const folder = folderWith(FILES);
    symlinkSync('../group_vars', join(folder, 'plays/group_vars'));
    symlinkSync('site.yml', join(folder, 'plays/again.yml'));
    symlinkSync('../../shared.yml', join(folder, 'dev/group_vars/web.yml'));
    const plan = planRename(folder, 'web', 'frontend');
    expect(plan).toMatchObject({ doubtful: [], edits: { length: 5 }, moves: { length: 2 } });
    applyRename(plan);
    const files = readFiles(folder);
    for (const [path, text] of Object.entries(FILES))
      expect(files.get(path.replace('web', 'frontend'))).toBe(text.replaceAll('web', 'frontend'));
    expect(lstatSync(join(folder, 'dev/group_vars/frontend.yml')).isSymbolicLink()).toBe(true);
  });

  test('one that would lead nowhere is named', () => {
    const folder = folderWith(FILES);
    symlinkSync('../../group_vars/web.yml', join(folder, 'dev/group_vars/db.yml'));
    expect(planRename(folder, 'web', 'next')).toEqual({ refusal: expect.stringContaining('dev/group_vars/db.yml') });
  });
});

describe('a doubtful place', () => {
  const FIXTURE = unmarked(`${INVENTORY}#- deploy.sh\nansible-playbook site.yml --limit web\n`);

  test('needs confirmation in an editor with a preview', async () => {
    const server = await startServer(FIXTURE, undefined, { hasPreview: true });
    const { documentChanges, changeAnnotations } = await server.atCursor('rename', { newName: 'next' });
    const asks = documentChanges.map(({ textDocument, edits: [edit] }) => [
      textDocument.uri,
      changeAnnotations[edit.annotationId]?.needsConfirmation,
    ]);
    expect(asks).toEqual([
      [server.uri('hosts.ini'), undefined],
      [server.uri('deploy.sh'), true],
    ]);
  });

  test('is named in a refusal in any other', async () => {
    const server = await startServer(FIXTURE);
    await expect(server.atCursor('rename', { newName: 'next' })).rejects.toThrow('deploy.sh:1');
  });
});

test('references reach a template that is not indexed', async () => {
  const server = await startServer(unmarked(`${INVENTORY}#- roles/a/templates/a.py\nA = {{ groups['web'] }}\n`));
  const found = await server.atCursor('references', { context: { includeDeclaration: false } });
  expect(found.map(({ uri }) => uri)).toEqual([server.uri('roles/a/templates/a.py')]);
});
