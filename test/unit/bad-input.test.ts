import { expect, onTestFinished, test, vi } from 'vitest';
import { kubespray } from '../../server/src/formats/inventory/installers/kubespray';
import { LINK_RULES, WHOLE_MESH_RULES } from '../../server/src/mesh/rules';
import { catalogue, FORMATS, Workspace } from '../../server/src/workspace';
import { diagnosticsOf, memoryDisk, ROOT, workspaceOf } from '../support/workspace';

const LONELY = '- node: {id: a}\n- control-service: {filename: /run/a.sock}\n';
const rulesOf = (workspace) => diagnosticsOf(workspace).map(({ rule }) => rule);
const exampleOf = (rule) => new Map(catalogue().find(({ id }) => id === rule).badFiles);

function breaking(rule, method) {
  const spy = vi.spyOn(rule, method).mockImplementation(() => {
    throw new TypeError('secret');
  });
  onTestFinished(() => spy.mockRestore());
}

test.each([
  ['on a link', () => breaking(LINK_RULES[0], 'judge'), 'mesh/no-listener'],
  ['on the whole mesh', () => breaking(WHOLE_MESH_RULES[0], 'check'), 'mesh/duplicate-id'],
  ['of an installer', () => breaking(kubespray.rules.at(-1), 'check'), kubespray.rules[0].id],
])('a crash in a rule %s is one finding, and the others still report', (_, sabotage, other) => {
  const before = rulesOf(workspaceOf(exampleOf(other)));
  sabotage();
  expect(before).toContain(other);
  expect(rulesOf(workspaceOf(exampleOf(other))).sort()).toEqual([...before, 'internal/crash'].sort());
});

test('a crash while a file is recognised is one finding too', () => {
  breaking(
    FORMATS.find(({ kind }) => kind === 'receptor'),
    'recognise',
  );
  expect(rulesOf(workspaceOf({ 'receptor.conf': LONELY }))).toEqual(['internal/crash']);
});

test.each(['missing', 'denied', Buffer.from([0x7f, 0x45, 0, 0xff, 0xfe, 0]), Buffer.alloc(999, 0xc3)])(
  'a listed file that has gone, is forbidden or is binary leaves its neighbours checked: %#',
  (content) => {
    const names = ['hosts', 'b/receptor.conf', 'group_vars/all.yml', 'ansible.cfg', '.gitignore', 'pod-spec.yml'];
    const disk = memoryDisk(new Map([['a/receptor.conf', LONELY], ...names.map((name) => [name, ''] as const)]));
    const read = (path) => (path.endsWith('a/receptor.conf') ? disk.read(path) : content);
    const rules = rulesOf(new Workspace({ ...disk, read }, ROOT));
    expect(rules).toContain('receptor/no-backend');
    expect(rules).not.toContain('internal/crash');
  },
);

test('a rule stops at 2,000 findings in a file, and says so unless it is off', () => {
  const hosts = `[web]\n${Array.from({ length: 2_050 }, (_, index) => `h${index} ansible_host=h${index}:22\n`).join('')}`;
  const rules = rulesOf(workspaceOf({ hosts }));
  expect([rules.length, rules.at(-1)]).toEqual([2_001, 'limit/findings']);
  expect(rulesOf(workspaceOf({ hosts, '.meshwright.yml': 'rules:\n  inventory/bad-address: off\n' }))).toEqual([]);
});

// Fuzzing found these. A careless reader overflows its stack on them, or takes quadratic time.
test.each([
  ['a long sum', 'hosts', `[all:vars]\nz=1\nx={{ z${'+z'.repeat(200_000)} }}\n`, []],
  ['stray brackets', 'hosts.yml', `all:\n  hosts:\n    ${'[a:f]]'.repeat(30_000)}`, ['syntax/invalid-yaml']],
  ['unclosed comments', 'receptor.conf', `${LONELY}# ${'{#'.repeat(390_000)}`, ['receptor/no-backend']],
  ['a line of endless keys', 'hosts.yml', `all:\n  hosts:\n    ${' is ::'.repeat(8000)}\n[g]\n`, ['limit/yaml']],
])('%s is checked to its end', (_, path, text, rules) => {
  expect(rulesOf(workspaceOf({ [path]: text }))).toEqual(rules);
});
