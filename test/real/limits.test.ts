import { expect, test } from 'vitest';
import { CLI, folderWith, run } from '../support/folders';

const address = (index) => `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`;
/** The last host has the address of the first, which only the whole inventory shows. */
const hosts = (line) =>
  Array.from({ length: 250_000 }, (_, index) => line(`h${index}`, address(index % 249_999))).join('');

async function check(name, text) {
  const cwd = folderWith({
    [name]: text,
    'other/receptor.conf': '- node: {id: a}\n- control-service: {filename: /a}\n',
  });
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
