export type Files = Readonly<Record<string, string>>;

/** Some files, and a one-word edit of one of them. The edit makes a fault that only a check of them all can find. */
export interface EditScenario {
  readonly files: Files;
  readonly path: string;
  /** The word to replace, which occurs once in the file. */
  readonly word: string;
  /** What to put in its place in each round. */
  readonly fault: (round: number) => string;
  readonly rule: string;
  /** The key before the word, on which completion and hover are asked for. */
  readonly key: string;
}

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
export const address = (index: number): string => `10.${(index >> 16) & 255}.${(index >> 8) & 255}.${index & 255}`;
const host = (index: number): string => `web${index}.example.com`;

const groupsOf = (hosts: number, size: number): number[][] =>
  range(hosts / size).map((group) => range(size).map((index) => group * size + index));

export function yamlInventory(hosts: number, groupSize: number): string {
  const entry = (index: number): string => `        ${host(index)}:\n          ansible_host: ${address(index)}\n`;
  const groups = groupsOf(hosts, groupSize).map(
    (members, group) => `    site${group}:\n      hosts:\n${members.map(entry).join('')}`,
  );
  return `all:\n  vars:\n    ansible_user: ops\n  children:\n${groups.join('')}`;
}

export function iniInventory(hosts: number): string {
  const line = (index: number): string => `${host(index)} ansible_host=${address(index)}\n`;
  const groups = groupsOf(hosts, 100).map((members, group) => `[site${group}]\n${members.map(line).join('')}\n`);
  return `${groups.join('')}[all:vars]\nansible_user=ops\n`;
}

/** A host in the middle gets the address of another in its group. */
export const inventoryScenario = (hosts: number, groupSize: number): EditScenario => ({
  files: { 'inventory.yml': yamlInventory(hosts, groupSize) },
  path: 'inventory.yml',
  word: `${address(hosts / 2 + 50)}\n`,
  fault: (round) => `${address(hosts / 2 + round)}\n`,
  rule: 'inventory/same-address',
  key: 'ansible_host',
});

const runs = (type: string): string =>
  `- work-command:\n    worktype: ${type}\n    command: ansible-runner\n    params: worker\n    allowruntimeparams: true\n`;
const dials = (name: string): string => `- tcp-peer:\n    address: ${name}.example.com:27199\n`;

/** A control node that dials one hop for each 50 nodes, which the execution nodes dial. */
export function mesh(nodes: number): Files {
  const hops = range(nodes / 50).map((index) => `hop${index}`);
  const file = (name: string, rest: string): [string, string] => [
    `nodes/${name}/receptor.conf`,
    `- node:\n    id: ${name}.example.com\n- control-service:\n    filename: /run/receptor.sock\n${rest}`,
  ];
  return Object.fromEntries([
    file('control', hops.map(dials).join('') + runs('local')),
    ...hops.map((hop) => file(hop, '- tcp-listener:\n    port: 27199\n')),
    ...range(nodes - hops.length - 1).map((index) =>
      file(`exec${index}`, dials(`hop${index % hops.length}`) + runs('ansible-runner')),
    ),
  ]);
}

/** The same mesh, as one template and an inventory. */
export function templatedMesh(nodes: number): Files {
  const hops = range(nodes / 50).map((index) => `hop${index}.example.com`);
  const workers = range(nodes - hops.length - 1).map(
    (index) => `exec${index}.example.com uplink=hop${index % hops.length}`,
  );
  return {
    'hosts.ini': ['[control]', 'control.example.com', '[hops]', ...hops, '[workers]', ...workers, ''].join('\n'),
    'site.yml': '- hosts: all\n  roles: [mesh]\n',
    'roles/mesh/defaults/main.yml': 'port: 27199\n',
    'roles/mesh/tasks/main.yml': '- template: {src: receptor.conf.j2, dest: /etc/receptor/receptor.conf}\n',
    'roles/mesh/templates/receptor.conf.j2': `- node:
    id: {{ inventory_hostname }}
- control-service:
    filename: /run/receptor.sock
{% if 'control' in group_names %}
{% for hop in groups['hops'] %}
- tcp-peer:
    address: {{ hop }}:{{ port }}
{% endfor %}
${runs('local')}{% elif 'hops' in group_names %}
- tcp-listener:
    port: {{ port }}
{% else %}
${dials('{{ uplink }}')}${runs('ansible-runner')}{% endif %}
`,
  };
}

/** An execution node dials a port on which its hop does not listen. */
export const meshScenario = (nodes: number): EditScenario => ({
  files: mesh(nodes),
  path: 'nodes/exec500/receptor.conf',
  word: '27199',
  fault: (round) => String(28_000 + round),
  rule: 'mesh/no-listener',
  key: 'address',
});

/** This pod spec has a misspelt field, so that its first diagnostics need the schema. */
export const POD_SPEC = `apiVersion: v1
kind: Pod
metadata:
  namespace: awx
spec:
  serviceAccountName: default
  automountServiceAccountToken: false
  containers:
    - image: quay.io/ansible/awx-ee:24.6.1
      name: worker
      args: [ansible-runner, worker, --private-data-dir=/runner]
      resource:
        requests: { cpu: 250m, memory: 100Mi }
`;
