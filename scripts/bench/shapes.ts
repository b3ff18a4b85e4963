// Generated repositories of the shapes that real ones have: many small files that refer to each other.
import { address, range, type Files } from './inputs';

export interface Repository {
  readonly files: Files;
  /** A vars file, at whose end an edit adds a variable. */
  readonly edited: string;
}

type File = readonly [path: string, text: string];

const linesOf = (count: number, line: (index: number) => string): string =>
  range(count)
    .map((index) => `${line(index)}\n`)
    .join('');

/** The first file is the one to edit. */
function repositoryOf(files: readonly File[]): Repository {
  return { files: Object.fromEntries(files), edited: files[0]?.[0] ?? '' };
}

const NOUNS = (
  'address backup bucket cache cert domain folder group image key level limit ' +
  'mode name owner path plugin port queue region schema timeout token user'
).split(' ');
const SOUNDS = 'an bi cu do el fa go hu ir jo ka lu me no ox'.split(' ');
const ENCRYPTED = `$ANSIBLE_VAULT;1.1;AES256\n${linesOf(20, () => '6162'.repeat(20))}`;
const STAGES = ['staging', 'production'];
const ALL_VARS: File = ['group_vars/all.yml', 'time_server: time.example.com\n'];

/** Names that look made up by people, so that many are a few letters from each other. */
function applicationName(index: number): string {
  const digits = index.toString(SOUNDS.length).padStart(3, '0');
  return digits.replace(/./g, (digit) => SOUNDS[parseInt(digit, SOUNDS.length)] ?? '');
}

function variableName(application: string, index: number): string {
  const first = NOUNS[index % NOUNS.length] ?? '';
  const second = NOUNS[(7 * index + 1 + Math.floor(index / NOUNS.length)) % NOUNS.length] ?? '';
  return `${application}_${first}_${second}`;
}

function roleFiles(name: string): File[] {
  const variable = (index: number): string => variableName(name, index);
  const task = (index: number): string =>
    [
      `- name: Write file ${index} of ${name}`,
      '  ansible.builtin.template:',
      `    src: file${index % 8}.conf.j2`,
      `    dest: "/opt/${name}/{{ ${variable(index)} }}"`,
      '    mode: "0640"',
      `  when: ${variable(index + 1)} is defined`,
      `  register: ${name}_file_${index}`,
    ].join('\n');
  const tasks = range(8).map((file): File => [
    `roles/${name}/tasks/${file === 0 ? 'main' : `more${file}`}.yml`,
    linesOf(6, (index) => task(6 * file + index)),
  ]);
  const templates = range(8).map((file): File => [
    `roles/${name}/templates/file${file}.conf.j2`,
    linesOf(20, (index) => `setting${index} = {{ ${variable(index)} }}`),
  ]);
  return [
    [`roles/${name}/defaults/main.yml`, linesOf(30, (index) => `${variable(index)}: usual-${index}`)],
    [`roles/${name}/meta/main.yml`, `dependencies: []\ngalaxy_info:\n  role_name: ${name}\n`],
    [`roles/${name}/README.md`, linesOf(21, () => `How to use ${name}.`)],
    ...tasks,
    ...templates,
  ];
}

/** An inventory file, a playbook, a role, and variables for two stages. Every sixth comes from an encrypted file. */
function applicationFiles(name: string): File[] {
  const variable = (index: number): string => variableName(name, index);
  const groupOf = (stage: string): string =>
    `[${name}_${stage}]\n${linesOf(2, (index) => `${name}-${stage}${index}.example.com`)}`;
  const parent = `[${name}:children]\n${STAGES.map((stage) => `${name}_${stage}\n`).join('')}`;
  const stageVars = STAGES.map((stage): File => {
    const valueOf = (index: number): string =>
      index % 6 === 0 ? `"{{ vault_${stage}_${variable(index)} }}"` : `${stage}-${index}`;
    return [`group_vars/${name}_${stage}.yml`, linesOf(24, (index) => `${variable(index)}: ${valueOf(index)}`)];
  });
  return [
    [`inventory/${name}.ini`, STAGES.map(groupOf).join('') + parent],
    [`group_vars/${name}/main.yml`, linesOf(10, (index) => `${variable(24 + index)}: "{{ ${variable(index)} }}"`)],
    [`group_vars/${name}/vault.yml`, ENCRYPTED],
    ...stageVars,
    [`playbooks/${name}.yml`, `- hosts: ${name}\n  become: true\n  roles:\n    - ${name}\n`],
    ...roleFiles(name),
  ];
}

/** Each application has 25 files. */
export const brownfield = (applications: number): Repository =>
  repositoryOf([
    ALL_VARS,
    ['ansible.cfg', '[defaults]\ninventory = inventory\nroles_path = roles\n'],
    ...range(applications).map(applicationName).flatMap(applicationFiles),
  ]);

function groupsInventory(groups: number, children: string): File {
  const sections = linesOf(groups, (index) => `[g${index}]\nh${index}.example.com ansible_host=${address(index + 1)}`);
  return ['hosts.ini', `${sections}[top:children]\n${children}`];
}

const webInventory = (hosts: number): File => [
  'hosts.ini',
  `[web]\n${linesOf(hosts, (index) => `web-${index}.example.com`)}`,
];

function groupVars(groups: number): Repository {
  const varsOf = (index: number): File => [
    `group_vars/g${index}.yml`,
    `v${index}: 1\nweb_port: ${index}\nurl: "{{ v${index} }}"\n`,
  ];
  const children = linesOf(groups, (index) => `g${index}`);
  return repositoryOf([...range(groups).map(varsOf), groupsInventory(groups, children)]);
}

function hostVars(hosts: number): Repository {
  const varsOf = (index: number): File => [
    `host_vars/web-${index}.example.com.yml`,
    `ansible_host: ${address(index + 1)}\nweb_port: ${index}\n`,
  ];
  const shared: File = ['group_vars/all.yml', linesOf(50, (index) => `k${index}: "{{ web_port }}"`)];
  return repositoryOf([...range(hosts).map(varsOf), webInventory(hosts), shared]);
}

function staleHostVars(hosts: number): Repository {
  const varsOf = (index: number): File => [
    `host_vars/old-${index}.example.com.yml`,
    `ansible_host: ${address(index + 1)}\n`,
  ];
  return repositoryOf([...range(hosts / 10).map(varsOf), webInventory(hosts)]);
}

function undefinedChildren(groups: number): Repository {
  const children = linesOf(groups / 10, (index) => `gx${index}`);
  return repositoryOf([ALL_VARS, groupsInventory(groups, children)]);
}

function inventories(count: number): Repository {
  const filesOf = (index: number): File[] => {
    const hosts = linesOf(20, (host) => `w${host}.e${index}.example.com`);
    return [
      [`inventories/e${index}/group_vars/web.yml`, `web_port: ${index}\n`],
      [`inventories/e${index}/hosts.ini`, `[web]\n${hosts}[db]\nd.e${index}.example.com\n`],
      [`playbooks/p${index}.yml`, '- hosts: web\n  tasks:\n    - ansible.builtin.debug:\n        var: web_port\n'],
    ];
  };
  return repositoryOf(range(count).flatMap(filesOf));
}

export interface Shape {
  /** What its size counts. */
  readonly unit: string;
  readonly size: number;
  readonly make: (size: number) => Repository;
  /** The number of its files grows with its size. */
  readonly hasManyFiles: boolean;
}

export const SHAPES: readonly Shape[] = [
  { unit: 'applications', size: 10, make: brownfield, hasManyFiles: true },
  { unit: 'groups with vars files', size: 300, make: groupVars, hasManyFiles: true },
  { unit: 'hosts with vars files', size: 500, make: hostVars, hasManyFiles: true },
  { unit: 'hosts, and a tenth as many stale vars files', size: 500, make: staleHostVars, hasManyFiles: true },
  { unit: 'groups, and a tenth as many undefined ones', size: 500, make: undefinedChildren, hasManyFiles: false },
  { unit: 'inventories', size: 30, make: inventories, hasManyFiles: true },
];
