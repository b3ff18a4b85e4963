import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, cli, folderWith, run } from '../support/folders';

const FAULTY = '- tcp-listener: { port: 27199 }\n- ws-listener: { port: 8080, path: mesh }\n';
const FIXED = FAULTY.replace('mesh', '/mesh');
const WRITE_HOOK = resolve('test/support/write-hook.cjs');

const read = (path: string) => readFileSync(path, 'utf8');

test('a file keeps its inode, and so its owner, ACL and hard links', async () => {
  const cwd = folderWith({ 'receptor.conf': FAULTY });
  linkSync(`${cwd}/receptor.conf`, `${cwd}/twin.bin`);
  const { ino } = statSync(`${cwd}/receptor.conf`);
  const { code, err } = await cli(['check', '--fix'], { cwd });
  expect([code, err]).toEqual([0, 'meshwright: fixed 1 finding in receptor.conf\n']);
  expect([read(`${cwd}/twin.bin`), statSync(`${cwd}/receptor.conf`).ino]).toEqual([FIXED, ino]);
  expect(readdirSync(cwd).sort()).toEqual(['receptor.conf', 'twin.bin']);
});

test('a symbolic link stays one, and its target is not taken for changed', async () => {
  const cwd = folderWith({ 'a.conf': FAULTY });
  symlinkSync('a.conf', `${cwd}/b.conf`);
  const { err } = await cli(['check', '--fix'], { cwd });
  expect([read(`${cwd}/a.conf`), lstatSync(`${cwd}/b.conf`).isSymbolicLink()]).toEqual([FIXED, true]);
  expect(err).not.toContain('skipped');
});

test('a link is no way into an installed role', async () => {
  const cwd = folderWith({ 'roles/web/files/a.conf': FAULTY, 'roles/web/meta/.galaxy_install_info': '' });
  symlinkSync('roles/web/files/a.conf', `${cwd}/receptor.conf`);
  const { err } = await cli(['check', '--fix', 'receptor.conf'], { cwd });
  expect(err).toContain('skipped receptor.conf: it belongs to an installed collection or role');
  expect(read(`${cwd}/receptor.conf`)).toBe(FAULTY);
});

test('a read-only file is skipped and still reported, and the others are fixed', async () => {
  const cwd = folderWith({ 'a/receptor.conf': FAULTY, 'b/receptor.conf': FAULTY });
  chmodSync(`${cwd}/a/receptor.conf`, 0o444);
  const { out, err } = await cli(['check', '--fix'], { cwd });
  expect(err).toContain('skipped a/receptor.conf: it is read-only');
  expect(out).toContain('a/receptor.conf:2');
  expect([read(`${cwd}/a/receptor.conf`), read(`${cwd}/b/receptor.conf`)]).toEqual([FAULTY, FIXED]);
});

test('says where it leaves a fix', async () => {
  const config =
    '- control-service: { service: control, filename: /r, permissions: &n 660 }\n- tcp-listener: { port: *n }\n';
  const cwd = folderWith({ 'receptor.conf': config });
  const { err } = await cli(['check', '--fix'], { cwd });
  expect(err).toContain('left some fixes in receptor.conf');
  expect(read(`${cwd}/receptor.conf`)).toBe(config);
});

/** Runs `check --fix` with something that happens at a chosen moment: see the hook. */
const fixWhile = (cwd: string, event: string) =>
  run(process.execPath, ['--require', WRITE_HOOK, CLI, 'check', '--fix'], { cwd, env: { WRITE_HOOK: event } });

test('an edit that is saved meanwhile is kept, and is what gets reported', async () => {
  const cwd = folderWith({ 'receptor.conf': FAULTY });
  const { out, err } = await fixWhile(cwd, 'save');
  expect(err).toContain('skipped receptor.conf: it changed since it was read');
  expect(read(`${cwd}/receptor.conf`)).toBe(`# saved\n${FAULTY}`);
  expect(out).toContain('receptor.conf:3');
});

test('a write that fails half-way is undone', async () => {
  const cwd = folderWith({ 'receptor.conf': FAULTY });
  const { code, err } = await fixWhile(cwd, 'fail-once');
  expect([code, err]).toEqual([2, 'meshwright: cannot write receptor.conf: ENOSPC. It is unchanged.\n']);
  expect([read(`${cwd}/receptor.conf`), readdirSync(cwd)]).toEqual([FAULTY, ['receptor.conf']]);
});

test('where not even that works, the old content is in the copy that the message names', async () => {
  const cwd = folderWith({ 'receptor.conf': FAULTY });
  const { code, err } = await fixWhile(cwd, 'fail');
  expect([code, read(/old content is in (.*)/.exec(err)[1])]).toEqual([2, FAULTY]);
});

// The limit is one block of 512 bytes. The first file reaches it as it grows, and the second is past it already.
test.each([512, 2000])('a file of %i bytes survives a limit on file sizes whole', async (size) => {
  const text = `${FAULTY}#`.padEnd(size, '-');
  const cwd = folderWith({ 'receptor.conf': text });
  const limited = ['-c', 'ulimit -f 1; exec "$@"', 'sh', process.execPath, CLI, 'check', '--fix'];
  const { code, out, err } = await run('sh', limited, { cwd, env: { POSIXLY_CORRECT: '1' } });
  expect([code, err]).toEqual([2, 'meshwright: cannot write receptor.conf: EFBIG. It is unchanged.\n']);
  expect([read(`${cwd}/receptor.conf`), readdirSync(cwd)]).toEqual([text, ['receptor.conf']]);
  expect(out).toContain('receptor.conf:2');
});

test.each(['SIGINT', 'SIGTERM'])(
  '%s in the middle of a write ends the run, once that file is whole',
  async (signal) => {
    const cwd = folderWith({ 'a/receptor.conf': FAULTY, 'b/receptor.conf': FAULTY });
    const child = spawn(process.execPath, ['--require', WRITE_HOOK, CLI, 'check', '--fix'], {
      cwd,
      env: { WRITE_HOOK: signal },
    });
    expect(await once(child, 'exit')).toEqual([null, signal]);
    expect([read(`${cwd}/a/receptor.conf`), read(`${cwd}/b/receptor.conf`)]).toEqual([FIXED, FAULTY]);
    expect(readdirSync(`${cwd}/a`)).toEqual(['receptor.conf']);
  },
);

test.each(['SIGINT', 'SIGTERM'])('%s ends a check at once', async (signal) => {
  const cwd = folderWith({ 'receptor.conf': FAULTY });
  const child = spawn(process.execPath, ['--require', WRITE_HOOK, CLI, 'check'], { cwd, env: { READ_HOOK: signal } });
  let out = '';
  child.stdout.on('data', (chunk) => (out += chunk));
  expect([await once(child, 'close'), out]).toEqual([[null, signal], '']);
});
