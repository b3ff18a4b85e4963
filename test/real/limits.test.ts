import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/files';
import { CLI, folderWith, run } from '../support/folders';

const address = (index) => `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`;
/** The last host has the address of the first, which only the whole inventory shows. */
const hosts = (line) =>
  Array.from({ length: 250_000 }, (_, index) => line(`h${index}`, address(index % 249_999))).join('');

async function check(name, text, prepare = () => undefined) {
  const cwd = folderWith({
    [name]: text,
    'other/receptor.conf': '- node: {id: a}\n- control-service: {filename: /a}\n',
  });
  prepare(cwd);
  const { out, err } = await run(process.execPath, ['--max-old-space-size=512', CLI, 'check', '--format', 'json'], {
    cwd,
  });
  expect(err).toBe('');
  return JSON.parse(out)
    .diagnostics.map(({ rule }) => rule)
    .sort();
}

test.each([
  [
    'inventory.yml',
    () =>
      `all:\n  hosts:\n${hosts((name, at) => `    ${name}:\n      ansible_host: ${at}\n      rack: r1\n      slot: 12\n`)}`,
  ],
  [
    'inventory.json',
    () =>
      `{"all": {"hosts": {${hosts((name, at) => `"${name}": {"ansible_host": "${at}"},`)} "last": {}}}}`.replace(
        ', "last": {}',
        '',
      ),
  ],
  [
    'hosts',
    () =>
      `[all_sites]\n${hosts((name, at) => `${name} ansible_host=${at} ansible_port=22 rack=r1 slot=12 env=production\n`)}`,
  ],
])('250,000 hosts in %s are checked in a 512 MB heap', async (name, text) => {
  expect(await check(name, text())).toEqual(['inventory/same-address', 'receptor/no-backend']);
});

test.each([
  ['limit/yaml', 'receptor.conf', () => '- a\n'.repeat(4_000_000)],
  [
    'limit/yaml',
    'inventory.yml',
    () => `all:\n  hosts: {\n${hosts((name, at) => `    ${name}: {ansible_host: ${at}},\n`)}  }\n`,
  ],
  ['limit/yaml', 'inventory.json', () => `{"all": {"hosts": [${'1,'.repeat(9_000_000)}1]}}`],
  ['limit/yaml', 'receptor.yml', () => '['.repeat(100_000)],
  ['limit/hosts', 'hosts', () => `[web]\n${hosts((name) => `${name} ansible_user=a${' a=1'.repeat(12)}\n`)}`],
  ['limit/hosts', 'hosts', () => `[web]\n${hosts((name) => `${name}\n`)}one-more ansible_user=a\n`],
  ['limit/hosts', 'hosts', () => '[web]\nweb[1:9999][1:9999] ansible_user=a\n'],
])('past a limit there is one %s in %s, and its neighbour is checked', async (rule, name, text) => {
  expect((await check(name, text())).filter((id) => id !== 'inventory/group-advice')).toEqual([
    rule,
    'receptor/no-backend',
  ]);
});

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('');
const POD = 'apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - &worker\n      name: worker\n';
const LONG_STRING = () => `"${'x'.repeat(19_000_000)}"`;
const scrambled = (index) =>
  ((index * 2654435761) % 2 ** 32).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
const withInventory = (cwd) => writeFiles(cwd, { 'hosts.ini': '[web]\nweb1 ansible_user=a\n' });
const withoutNeighbour = (rules) => [...new Set(rules)].filter((rule) => rule !== 'receptor/no-backend');

test.each([
  [
    'aliases within aliases',
    'pod.yml',
    () => `${POD}      env: [&e {name: a}${', *e'.repeat(1000)}]\n${'    - *worker\n'.repeat(600)}`,
    ['limit/yaml'],
  ],
  ['a 19 MB string in a pod spec', 'pod.yml', () => `${POD}      args: [${LONG_STRING()}]\n`, ['limit/yaml']],
  ['a 19 MB string on a host line', 'hosts', () => `[web]\nweb1 ansible_user=${LONG_STRING()}\n`, ['limit/hosts']],
  [
    'a group whose nodes all dial each other',
    'inventory',
    () => '[automationcontroller]\nc1 peers=execution_nodes\n[execution_nodes]\ne[1:500] peers=execution_nodes\n',
    ['limit/links'],
  ],
  [
    'a chain of 10,000 groups',
    'hosts',
    () => `${lines(10_000, (index) => `[g${index}:children]\ng${index + 1}\n`)}[g10000]\nweb1 ansible_user=a\n`,
    ['limit/hosts'],
  ],
])('%s: the file is refused', async (_, name, text, rules) => {
  expect(withoutNeighbour(await check(name, text()))).toEqual(rules);
});

test.each([
  ['a million keys', () => lines(1_000_000, (index) => `k${index}: ${index}\n`), ['limit/yaml']],
  ['a 19 MB string', () => `a: ${LONG_STRING()}\n`, ['limit/yaml']],
  ['25,000 unclosed quotes', () => lines(25_000, (index) => `k${index}: "v\n`), ['syntax/invalid-yaml']],
  [
    'thousands of undefined names',
    () => lines(8000, (index) => `own_${scrambled(index)}: "{{ other_${scrambled(index)} }}"\n`),
    ['inventory/undefined-variable', 'limit/findings'],
  ],
])('a vars file with %s gets an answer', async (_, text, rules) => {
  expect(withoutNeighbour(await check('group_vars/web.yml', text(), withInventory))).toEqual(rules);
});

test('two links from a vars folder to itself are not followed', async () => {
  const withLoops = (cwd) => {
    withInventory(cwd);
    for (const name of ['one', 'two']) symlinkSync('.', `${cwd}/group_vars/web/${name}`);
  };
  expect(withoutNeighbour(await check('group_vars/web/main.yml', 'a: 1\n', withLoops))).toEqual(['limit/folders']);
});
