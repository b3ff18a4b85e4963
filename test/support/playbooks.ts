import fc from 'fast-check';

/** Each way to write a play's hosts, as the lines that start the play. */
const PLAY_HEADS = [
  '- hosts: web',
  '- hosts: web:!db',
  '- hosts: "all:&web"',
  '- hosts: web[0]',
  '- hosts: web1:webs',
  '- hosts:\n    - db # not web\n    - web',
  '- hosts: [\n    web,\n    db ]',
  '- hosts: >-\n    db:\n    web',
  '- hosts: "{{ target | default(\'web\') }}"',
  '- hosts: "{{ groups.web | first }}"',
  '- hosts: all\n  vars_files: [inventory/group_vars/web.yml]',
  '- hosts: all',
];

const CONDITIONS = [
  "'web' in group_names",
  "'web' not in group_names",
  "inventory_hostname in groups['web']",
  "inventory_hostname in groups.get('web', [])",
  "group_names is contains('web')",
  "group_names | intersect(['web', 'webs']) | length > 0",
  "group_names | select('in', ['web']) | list | length > 0",
  "'web' in hostvars[inventory_hostname].group_names",
  "inventory_hostname in ['web', 'db'] | map('extract', groups) | flatten",
  "inventory_hostname in query('inventory_hostnames', 'all:!web')",
  'port | default(0) == 80',
];

/** Tasks that print a result. The last four hold the word, and must print it as before. */
const ACTIONS = [
  'debug: msg="{{ groups.web | join }}"',
  "debug:\n        msg: \"{{ lookup('template', 'settings.py') }}\"",
  'debug:\n        msg: "{{ item }}"\n      with_inventory_hostnames: [web]',
  'debug:\n        msg: "{{ search.hosts }}"',
  'debug:\n        msg: { tls: [{ hosts: [web] }] }',
  'debug:\n        msg: |\n          hosts: web',
  'debug: msg="the web tier"',
];

const task = fc
  .tuple(fc.constantFrom(...ACTIONS), fc.option(fc.constantFrom(...CONDITIONS), { freq: 4 }))
  .map(([action, condition]) => `    - ${action}\n${condition ? `      when: >\n        ${condition}\n` : ''}`);

const play = fc
  .tuple(fc.constantFrom(...PLAY_HEADS), fc.array(task, { minLength: 2, maxLength: 4 }))
  .map(([head, tasks]) => `${head}\n  name: play\n  gather_facts: false\n  tasks:\n${tasks.join('')}`);

const INVENTORIES = [
  ['hosts.ini', '[web]\nweb1\nweb2\n\n[db]\ndb1\nweb2\n\n[webs]\nother1\n\n[app:children]\nweb\n'],
  [
    'hosts.yml',
    'all:\n  children:\n    web:\n      hosts: { web1: , web2: }\n    db:\n      hosts: { db1: , web2: }\n    webs:\n      hosts: { other1: }\n',
  ],
];

/** Projects whose playbook uses the group "web" in many ways, and the word for other things too. All hosts are local. */
export const playbookProjects = fc
  .tuple(fc.constantFrom(...INVENTORIES), fc.array(play, { minLength: 3, maxLength: 5 }))
  .map(([[name, inventory], plays]) => ({
    [`inventory/${name}`]: inventory,
    'inventory/group_vars/all.yml': 'ansible_connection: local\nsearch:\n  hosts: web:9200\n',
    'inventory/group_vars/web.yml': 'port: 80\n',
    'templates/settings.py': "WEB = '{{ groups['web'] | join(',') }}'  # The web servers.\n",
    'site.yml': plays.join('\n'),
  }));
