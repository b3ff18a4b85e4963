import { describe, expect, test } from 'vitest';
import { cli, folderWith } from '../support/folders';
import { diagnosticsOf, parseFixture } from '../support/workspace';

const HOSTS = '#- hosts.ini\n[hops]\nhop1\n';
const VAULT = '#- group_vars/hops/vault.yml\n$ANSIBLE_VAULT;1.1;AES256\n3031\n';
const DYNAMIC = '#- inventory/aws_ec2.yml\nplugin: amazon.aws.aws_ec2\n';
const USES = '#- group_vars/all.yml\nlogin: "{{ vault_login }}"\nagain: "{{ vault_login }}"\nurl: "{{ base_url }}"\n';

const foundIn = (fixture: string) => diagnosticsOf(parseFixture(fixture).workspace);
const messagesIn = (fixture: string) => foundIn(fixture).map(({ message }) => message);

describe('no hint where something unread may hold the answer', () => {
  test.each([
    ['a vault', VAULT],
    ['a vault that git ignores', `${VAULT}#- .gitignore\nvault.yml\n`],
    ['a vars file that git ignores', '#- group_vars/hops.yml\nvault_login: a\nbase_url: b\n#- .gitignore\nhops.yml\n'],
    ['a dynamic inventory', DYNAMIC],
    ['a role that is not installed', '#- site.yml\n- hosts: hops\n  roles: [acme.web]\n'],
  ])('%s may define a variable', (_, rest) => expect(messagesIn(HOSTS + USES + rest)).toEqual([]));

  test("the project's own role hides nothing", () => {
    const role = '#- site.yml\n- hosts: hops\n  roles: [web]\n#- roles/web/tasks/main.yml\n- ping:\n';
    expect(messagesIn(HOSTS + USES + role)).toHaveLength(1);
  });

  test('a dynamic inventory may have any group', () =>
    expect(messagesIn(`${HOSTS}${DYNAMIC}#- group_vars/tag_web.yml\na: "{{ groups['Hops'] }}"\n`)).toEqual([]));

  test('a playbook may fill an empty group', () =>
    expect(messagesIn(`${HOSTS}[new]\n#- site.yml\n- hosts: all\n  tasks:\n    - group_by: key=new\n`)).toEqual([]));

  test('Ansible may be set not to warn of a group name', () =>
    expect(messagesIn('#- hosts.ini\n[a-b]\nh\n#- ansible.cfg\n[defaults]\nforce_valid_group_names=ignore\n')).toEqual(
      [],
    ));
});

test('a switch or a placeholder is no password in clear text', () =>
  expect(messagesIn('#- group_vars/all.yml\nask_password: "false"\ndb_password: <secret>\n')).toEqual([]));

describe('one hint for a repeated cause', () => {
  const DASHES = '#- hosts.ini\n[a-1]\nh\n[a-2]\nh\n[a-3]\nh\n[spare]\n';

  test('each cause keeps its own, and links the others', () =>
    expect(foundIn(DASHES)).toMatchObject([
      { message: expect.stringMatching(/"a-1".*2 more like it/), related: [{}, {}] },
      { message: expect.stringContaining('"spare" has no hosts'), related: [] },
    ]));

  test('a name counts once, however often it is used', () =>
    expect(messagesIn(HOSTS + USES)).toEqual([expect.stringMatching(/"vault_login".*1 more like it/)]));

  test('a rule that is raised to a warning reports each place', () =>
    expect(foundIn(`${DASHES}#- .meshwright.yml\nrules:\n  inventory/group-advice: warning\n`)).toHaveLength(4));

  test('the vars files of one folder that match no host', () => {
    const files = ['retired/a.yml', 'retired/b.yml', 'sold.yml', 'hop1.yml', 'new.yml.example'];
    const fixture = HOSTS + files.map((name) => `#- host_vars/${name}\na: 1\n`).join('');
    expect(messagesIn(fixture)).toEqual([expect.stringContaining('the hosts "retired" and "sold"')]);
  });
});

test('the text counts hints, and lists them with --verbose; JSON keeps them', async () => {
  const cwd = folderWith({ 'hosts.ini': '[eu-hops]\nhop1\n' });
  const outOf = async (...args: string[]) => (await cli(['check', ...args], { cwd })).out;
  expect(await outOf()).toBe('Checked 1 file: 0 errors, 0 warnings, 1 hint. --verbose lists hints.\n');
  expect(await outOf('--verbose')).toContain('hosts.ini:1:2: hint:');
  expect(JSON.parse(await outOf('--format', 'json')).diagnostics).toHaveLength(1);
});
