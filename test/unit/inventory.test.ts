import { expect, test } from 'vitest';
import { check as checkAny, checkFix, diagnosticsOf, workspaceOf } from '../support/workspace';

const check = (fixture) => checkAny(fixture, 'hosts.ini');

test('every bad line is reported, and a refused header still declares its group', () =>
  check(`
[hops] ; relays
#< error: Only "#" starts a comment
hop1 ansible_host = 192.0.2.1
#                ^^^ error: no spaces around "="
hop[1:]
#< error: it needs an end
[mesh:children]
hops
`));

test('a group from a sibling that sorts earlier is accepted, and one from a later sibling is not', () =>
  check(`
#- inventory/a.ini
[hops]
hop1
[first:children]
workers
#< error: No group is named "workers"
#- inventory/b.ini
[workers]
exec1
[second:children]
hops
`));

test('a misspelt name is a warning, unless it is guarded, far from any, or may be in a vault', () =>
  check(`
#- group_vars/all.yml
mesh_domain: example.com
a: "{{ mesh_domian }}"
#      ^^^^^^^^^^^ warning: Did you mean "mesh_domain"?
b: "{{ mesh_domian | default('x') }}"
c: "{{ survey_answer }}"
#      ^^^^^^^^^^^^^ hint: No file here defines
d: !unsafe "{{ mesh_domian }}"
`));

test('beside an encrypted file, a near miss is not reported', () =>
  check(`
#- group_vars/all/vars.yml
mesh_domain: example.com
a: "{{ mesh_domian }}"
#- group_vars/all/vault.yml
$ANSIBLE_VAULT;1.1;AES256
6337
`));

test('a name counts as defined in a vars file that git ignores', () =>
  check(`
#- .gitignore
secrets.yml
#- group_vars/all/vars.yml
db_password: x
all_of_them: "{{ db_passwords }}"
#- group_vars/all/secrets.yml
db_passwords: []
`));

test.each([
  ['vars_prompt', '- hosts: all\n  vars_prompt: [{ name: hop_names }]\n'],
  ['a role parameter', '- hosts: all\n  roles: [{ role: mesh, hop_names: [] }]\n'],
  ['set_fact with words', '- hosts: all\n  tasks:\n    - block:\n        - set_fact: hop_names={{ a | list }} b=1\n'],
  ['a loop variable', '- hosts: all\n  tasks:\n    - debug:\n      loop_control: { loop_var: hop_names }\n'],
  ['a templated vars file', '- hosts: all\n  vars_files: ["env/{{ stage }}.yml"]\n#- env/lab.yml\nhop_names: []\n'],
])('a name may come from %s', (_, playbook) =>
  check(`#- group_vars/all.yml\nhop_name: a\nb: "{{ hop_names }}"\n#- site.yml\n${playbook}`),
);

test('a vars file that Ansible never opens is left alone', () =>
  check('#- group_vars/NOTES\nOne file: for each: group\n'));

test('no message holds a password', () => {
  const files = {
    'hosts.ini':
      '[a]\nh ansible_password=hunter two\ni ansible_password=hunter#two\nj ansible_password="hunter{{two"\n',
    'group_vars/a.yml': 'password: *hunter\n',
  };
  const found = diagnosticsOf(workspaceOf(files));
  expect(found.length).toBeGreaterThanOrEqual(4);
  expect(JSON.stringify(found.map(({ message, fixes }) => [message, fixes.map(({ title }) => title)]))).not.toMatch(
    /hunter|two/,
  );
});

test('a template on a host line is quoted whole', () =>
  checkFix(
    '[a]\nh x=1 ansible_user={{ "b" }}-c y=2\n',
    'quotes',
    '[a]\nh x=1 ansible_user="{{ \\"b\\" }}-c" y=2\n',
    'hosts.ini',
  ));
