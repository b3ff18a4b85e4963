import { chmodSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { awxWith } from '../support/awx';
import { newFolder } from '../support/files';
import { CLI, folderWith, run } from '../support/folders';

const NODE = '- node: { id: exec1 }\n- tcp-listener: { port: 27199 }\n- control-service: { service: control }\n';
const INVENTORY = { 'inventory/hosts.ini': '[web]\nh1\n', 'inventory/group_vars/web.yml': 'a: 1\n' };

describe.skipIf(process.platform === 'win32')('what cannot be read', () => {
  // Root reads everything, so the command gives up its rights first. It runs from a copy that anyone may read.
  let copy: string;
  beforeAll(() => {
    copy = newFolder();
    cpSync(dirname(CLI), copy, { recursive: true });
    writeFileSync(
      join(copy, 'as-nobody.cjs'),
      'if (process.getuid() === 0) { process.setgid(65534); process.setuid(65534); }',
    );
    chmodSync(copy, 0o755);
  });
  afterAll(() => rmSync(copy, { recursive: true }));

  function withClosed(closed: string, files, command: string, env = {}) {
    const cwd = folderWith({ '.git/HEAD': '', ...files });
    chmodSync(cwd, 0o755);
    chmodSync(join(cwd, closed), 0);
    onTestFinished(() => chmodSync(join(cwd, closed), 0o755));
    const args = ['--require', join(copy, 'as-nobody.cjs'), join(copy, 'cli.js'), ...command.split(' ')];
    return run(process.execPath, args, { cwd, env });
  }

  describe.each(['head/exec1', 'head/exec1/node.yml'])('such as %s', (closed) => {
    const files = { 'base/exec1/node.yml': NODE, 'head/exec1/node.yml': NODE };
    const complaint = expect.stringMatching(new RegExp(`^meshwright: cannot read ${closed}: permission denied.*\n$`));

    test('makes check incomplete, which still reports the rest', async () => {
      const out = expect.stringContaining('Incomplete: 1 path could not be read. Checked 1 file');
      expect(await withClosed(closed, files, 'check')).toEqual({ code: 2, out, err: complaint });
    });

    test.each(['graph', 'diff base head', 'diff head base', 'drift head'])('stops %s', async (command) => {
      const awx = await awxWith();
      expect(await withClosed(closed, files, command, awx.env)).toEqual({ code: 2, out: '', err: complaint });
    });

    test.each([
      ['.gitignore', 'head/exec1/\n'],
      ['.meshwright.yml', 'ignore: [head/exec1/]\n'],
    ])('is no fault where %s leaves it out', async (name, text) => {
      expect(await withClosed(closed, { ...files, [name]: text }, 'check')).toMatchObject({ code: 0, err: '' });
    });

    test('is only a warning outside the named paths', async () => {
      expect(await withClosed(closed, files, 'check base')).toMatchObject({ code: 0, err: complaint });
    });
  });

  test('is named in each format of check', async () => {
    const outputIn = async (format: string) =>
      (await withClosed('a', { 'a/node.yml': NODE }, `check --format ${format}`)).out;
    expect(JSON.parse(await outputIn('json')).skipped).toEqual([{ path: 'a', reason: 'It could not be read.' }]);
    expect(JSON.parse(await outputIn('sarif')).runs[0].invocations).toMatchObject([{ executionSuccessful: false }]);
    expect(await outputIn('github')).toContain('::error::cannot read a: permission denied');
  });

  test.each([
    ['inventory/group_vars', 'check inventory/hosts.ini'],
    ['inventory/group_vars/web.yml', 'graph inventory/hosts.ini'],
    ['inventory/group_vars', 'inventory inventory/hosts.ini --list'],
    ['inventory/group_vars/web.yml', 'inventory inventory --list'],
    ['inventory/more', 'inventory inventory --graph'],
    ['inventory', 'inventory inventory --graph'],
    ['ansible.cfg', 'inventory inventory --graph'],
  ])('is part of an inventory: %s in %s', async (closed, command) => {
    const files = { ...INVENTORY, 'inventory/more/hosts': 'h2\n', 'ansible.cfg': '' };
    const err = expect.stringContaining(`cannot read ${closed}: permission denied`);
    expect(await withClosed(closed, files, command)).toMatchObject({ code: 2, err });
  });
});
