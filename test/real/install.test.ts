import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, run } from '../support/folders';

const sh = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Installs the package in an empty project, and checks a file that needs the parts that load late. */
async function expectToWork(spec: string) {
  const cwd = folderWith({
    'package.json': '{}',
    'receptor.conf': '- local-only:\n- node: { firewallrules: [{ action: drop, tonode: /(/ }] }\n',
  });
  sh(cwd, 'npm', 'install', spec);
  expect(await run(join(cwd, 'node_modules/.bin/meshwright'), ['check'], { cwd })).toMatchObject({
    code: 1,
    out: expect.stringContaining('not valid RE2'),
  });
}

test('works when installed from the tarball', async () => {
  const folder = folderWith();
  sh('.', 'npm', 'pack', '--pack-destination', folder);
  await expectToWork(join(folder, readdirSync(folder)[0]));
});

test('works when installed from a git URL', async () => {
  const repository = folderWith();
  const paths = sh('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
    .split('\0')
    .filter(existsSync);
  for (const path of paths) cpSync(path, join(repository, path));
  sh(repository, 'git', 'init');
  sh(repository, 'git', 'add', '.');
  sh(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Test');
  await expectToWork(`git+file://${repository}`);
});
