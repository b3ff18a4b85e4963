import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { newFolder, writeFiles } from './files';

export { readFiles } from './files';

export const CLI = resolve('dist/cli.js');

/** A folder with these files, which goes when the test ends. */
export function folderWith(files = {}) {
  const folder = newFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return writeFiles(folder, files);
}

/** Runs a program with none of our own environment but PATH, so that no real connection can leak into a test. */
export function run(program: string, args: string[], { cwd = '.', env = {}, input = '' } = {}) {
  return new Promise<{ code: number; out: string; err: string }>((done) => {
    const options = { cwd, env: { PATH: process.env.PATH, ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(program, args, options, (error, out, err) =>
      done({ code: Number(error?.code ?? 0), out, err }),
    );
    child.stdin.on('error', () => undefined).end(input);
  });
}

export const cli = (args: string[], options = {}) => run(process.execPath, [CLI, ...args], options);
