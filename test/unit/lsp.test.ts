import { readFileSync, renameSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/files';
import { startServer } from '../support/lsp';

const LONELY = '- control-service:\n';

describe('diagnostics', () => {
  test('come for every version of an open file, even when there are none', async () => {
    const server = await startServer('#- notes.yml\na: 1\n');
    await server.open('notes.yml');
    expect((await server.shows('notes.yml', [])).version).toBe(1);
    await server.edit('notes.yml', LONELY);
    expect((await server.shows('notes.yml', ['receptor/no-backend'])).version).toBe(2);
    await server.close('notes.yml');
    await server.shows('notes.yml', []);
  });

  test("link to their rule's page", async () => {
    const server = await startServer(LONELY);
    const [diagnostic] = (await server.shows('receptor.conf', ['receptor/no-backend'])).diagnostics;
    expect(diagnostic.source).toBe('meshwright');
    expect(readFileSync(fileURLToPath(diagnostic.codeDescription.href), 'utf8')).toMatch(/^# receptor\/no-backend\n/);
  });

  test('follow an unsaved edit in another file', async () => {
    const server = await startServer('#- group_vars/a.yml\nx: "{{ hop_names }}"\n#- group_vars/b.yml\nhop_name: a\n');
    await server.shows('group_vars/a.yml', ['inventory/undefined-variable']);
    await server.open('group_vars/b.yml', 'hop_names: a\n');
    await server.shows('group_vars/a.yml', []);
  });

  test('follow a file that is created, renamed and deleted', async () => {
    const server = await startServer('#- keep\n');
    writeFiles(server.folder, { 'a/one.yml': LONELY });
    await server.changedOnDisk('a/one.yml');
    await server.shows('a/one.yml', ['receptor/no-backend']);
    renameSync(`${server.folder}/a`, `${server.folder}/b`);
    await server.changedOnDisk('a', 'b');
    await server.shows('a/one.yml', []);
    await server.shows('b/one.yml', ['receptor/no-backend']);
    rmSync(`${server.folder}/b/one.yml`);
    await server.changedOnDisk('b/one.yml');
    await server.shows('b/one.yml', []);
  });

  test('come for an untitled document, in UTF-16 columns', async () => {
    const server = await startServer('#- keep\n');
    await server.open('untitled:Untitled-1', '- tcp-peer: { tls: "", address: "😀:1", cots: 2 }\n- control-service:\n');
    const [{ range }] = (await server.shows('untitled:Untitled-1', ['receptor/unknown-field'])).diagnostics;
    expect([range.start.character, range.end.character]).toEqual([40, 44]);
  });
});

describe('completion', () => {
  const proposals = async (fixture, path?) => (await (await startServer(fixture, path)).atCursor('completion')) ?? [];
  const labels = async (fixture, path?) => (await proposals(fixture, path)).map(({ label }) => label);
  const textOf = async (fixture, label, path?) =>
    (await proposals(fixture, path)).find((item) => item.label === label).textEdit.newText;

  test('writes an entry with its required fields, on a half-typed line', async () => {
    expect(await textOf('- local-only:\n- tcp-p$0\n', 'tcp-peer')).toBe('tcp-peer:\n    address: $1');
  });

  test('adds the dash in an empty file with a likely name', async () => {
    expect(await textOf('$0', 'tcp-listener')).toBe('- tcp-listener:\n    port: ${1:27199}');
  });

  test('offers the fields that are left, in any letter case', async () => {
    expect(await labels('- udp-peer:\n    Address: a:1\n    $0\n')).toEqual(['redial', 'cost', 'allowedpeers']);
  });

  test('offers values', async () => {
    expect(await labels('- local-only:\n- log-level: $0\n')).toEqual(['error', 'warning', 'info', 'debug']);
    expect(await labels('spec:\n  tolerations:\n    - operator: $0\n', 'container-group.yml')).toEqual([
      'Equal',
      'Exists',
    ]);
  });

  test('works in JSON, in a ConfigMap and in INI', async () => {
    expect(await textOf('[{"tcp-listener": {"po$0": 1}}]', 'port')).toBe('port');
    expect(await textOf('kind: ConfigMap\ndata:\n  a: |\n    - local-only:\n    - ws-$0\n', 'ws-peer', 'map.yml')).toBe(
      'ws-peer:\n        address: $1',
    );
    expect(await labels('[a]\nh ansible_host=b $0\n', 'hosts.ini')).toContain('ansible_user');
  });

  test('offers nothing in a comment, or in a file that is not ours', async () => {
    expect([await labels('- local-only:\n# tcp$0\n'), await labels('a:\n  $0\n', 'values.yaml')]).toEqual([[], []]);
  });
});

test.each([
  ['- tcp-peer:\n    co$0st: 1\n', 'receptor.conf', /\*\*`cost`\*\* · number · default `1`\n\nThe link's weight/],
  ['spec:\n  restart$0Policy: Never\n', 'container-group.yml', /In AWX:.*Restart policy for all containers/s],
  ['all:\n  chil$0dren:\n', 'hosts.yml', /Groups whose hosts/],
  ['[a]\nh ansible_u$0ser=b\n', 'hosts.ini', /account to log in/],
  ['ru$0les:\n', '.meshwright.yml', /Severities by rule id/],
])('hover in %j', async (fixture, path, expected) => {
  expect((await (await startServer(fixture, path)).atCursor('hover')).contents.value).toMatch(expected);
});

test('a finding offers its fix, then the ways to silence it', async () => {
  const server = await startServer('- tcp-listener:\n    pr$0ot: 27199\n');
  const actions = await server.atCursor('codeAction', { context: { diagnostics: [] } });
  expect(actions.map(({ edit }) => server.apply('receptor.conf', edit.changes[server.uri('receptor.conf')]))).toEqual([
    '- tcp-listener:\n    port: 27199\n',
    '- tcp-listener:\n    # meshwright: ignore receptor/unknown-field\n    prot: 27199\n',
    '# meshwright: ignore-file receptor/unknown-field\n- tcp-listener:\n    prot: 27199\n',
  ]);
});
