import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { condaTool } from '../../scripts/lib/tools';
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

function commitAll(repository: string) {
  sh(repository, 'git', 'init');
  sh(repository, 'git', 'add', '.');
  sh(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Test');
  return repository;
}

/** A repository with the working tree's files. */
function published() {
  const repository = folderWith();
  const paths = sh('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
    .split('\0')
    .filter(existsSync);
  for (const path of paths) cpSync(path, join(repository, path));
  return commitAll(repository);
}

test('works when installed from a git URL', () => expectToWork(`git+file://${published()}`));

test('the pre-commit hook fails on a fault, and passes once it is mended', () => {
  const repo = published();
  const config = { repos: [{ repo, rev: sh(repo, 'git', 'rev-parse', 'HEAD').trim(), hooks: [{ id: 'meshwright' }] }] };
  const cwd = commitAll(
    folderWith({ '.pre-commit-config.yaml': JSON.stringify(config), 'receptor.conf': '- node: {id: exec1}\n' }),
  );
  const env = { ...process.env, PRE_COMMIT_HOME: folderWith() };
  const hook = () =>
    spawnSync(join(condaTool('pre-commit'), 'bin/pre-commit'), ['run', '--all-files'], { cwd, env, encoding: 'utf8' });
  expect(hook()).toMatchObject({ status: 1, stdout: expect.stringContaining('receptor/no-backend') });
  appendFileSync(join(cwd, 'receptor.conf'), '- tcp-listener: {port: 27199}\n');
  expect(hook()).toMatchObject({ status: 0, stdout: expect.stringContaining('Passed') });
});

test('the extension is under 3 MB, with its icon, listing and notices', () => {
  expect(statSync('meshwright.vsix').size).toBeLessThan(3_000_000);
  expect(sh('.', 'npx', 'vsce', 'ls', '--no-dependencies').split('\n')).toEqual(
    expect.arrayContaining(['client/media/icon.png', 'README.md', 'LICENSE', 'dist/THIRD-PARTY-NOTICES.txt']),
  );
  expect(readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8')).toMatch(/^yaml \S+ \(ISC\)\n\nCopyright/m);
});
