// Measures of whole repositories. Each is the CPU time of all threads, or memory.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { FileChangeType } from 'vscode-languageserver/node';
import { PLAIN_ENVIRONMENT, startServer, type Server, type Usage } from '../lib/lsp-client';
import type { Files } from './inputs';
import { EDITS, median, OURS, PAUSE_MS, RUNS } from './measures';
import type { Repository } from './shapes';

export const CHECK: readonly string[] = [resolve('dist/cli.js'), 'check'];

/** One of the benchmark's own programs, bundled and minified as ours is. */
export function bundled(scratch: string, name: string): string {
  const outfile = join(scratch, `${name}.cjs`);
  if (existsSync(outfile)) return outfile;
  buildSync({ entryPoints: [`scripts/bench/${name}.ts`], bundle: true, minify: true, platform: 'node', outfile });
  return outfile;
}

const reportIn = (scratch: string): string => join(scratch, 'report.json');
const readReport = (scratch: string): Usage => JSON.parse(readFileSync(reportIn(scratch), 'utf8')) as Usage;
const uriOf = (folder: string, path: string): string => pathToFileURL(join(folder, path)).href;

/** What some Node programs use, each in its folder. They take turns. */
export function measureUsage(scratch: string, ...runs: { args: readonly string[]; cwd: string }[]): Usage[] {
  const env = { ...PLAIN_ENVIRONMENT, BENCH_REPORT: reportIn(scratch) };
  const preload = ['--require', bundled(scratch, 'report-usage')];
  const rounds = Array.from({ length: RUNS }, () =>
    runs.map(({ args, cwd }) => {
      const { status } = spawnSync(process.execPath, [...preload, ...args], { cwd, env, stdio: 'ignore' });
      // `check` exits 1 on the shape that has errors.
      if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} failed in ${cwd}.`);
      return readReport(scratch);
    }),
  );
  const medianOf = (index: number, figure: keyof Usage): number =>
    median(rounds.map((round) => round[index]?.[figure] ?? NaN));
  return runs.map((_, index) => ({ cpuMs: medianOf(index, 'cpuMs'), megabytes: medianOf(index, 'megabytes') }));
}

/** From the start of the process to the first diagnostics of an open file. */
export async function cpuToFirstDiagnostics(folder: string, files: Files, path: string): Promise<number> {
  const uri = uriOf(folder, path);
  const samples: number[] = [];
  for (let round = 0; round < RUNS; round++) {
    const server = await startServer(OURS, folder);
    await Promise.all([server.published(uri), server.open(uri, files[path] ?? '')]);
    samples.push(server.usage().cpuMs);
    await server.stop();
  }
  return median(samples);
}

/** From the edit that adds a variable until the whole workspace is checked, and a pause has passed. */
export async function cpuOfNewVariable(folder: string, { files, edited }: Repository): Promise<number> {
  const server = await startServer(OURS, folder);
  const uri = uriOf(folder, edited);
  let text = files[edited] ?? '';
  await Promise.all([server.published(uri).then(() => server.checked()), server.open(uri, text)]);
  const samples: number[] = [];
  for (let round = 0; round < EDITS; round++) {
    await setTimeout(PAUSE_MS);
    text += `added_setting_${round}: 1\n`;
    const change = { textDocument: { uri, version: round + 2 }, contentChanges: [{ text }] };
    const before = server.usage().cpuMs;
    await Promise.all([server.checked(), server.connection.sendNotification('textDocument/didChange', change)]);
    await setTimeout(PAUSE_MS);
    samples.push(server.usage().cpuMs - before);
  }
  await server.stop();
  return median(samples);
}

async function announce(server: Server, folder: string, paths: string[], type: FileChangeType): Promise<void> {
  const changes = paths.map((path) => ({ uri: uriOf(folder, path), type }));
  const notified = server.connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
  await Promise.all([server.checked(), notified]);
}

async function comeAndGo(server: Server, folder: string, files: Files): Promise<void> {
  const paths = Object.keys(files);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  await announce(server, folder, paths, FileChangeType.Created);
  for (const path of paths) rmSync(join(folder, path));
  await announce(server, folder, paths, FileChangeType.Deleted);
}

/** The server's heap after a full collection, in megabytes: once some files have come and gone, and before. */
export async function heapAroundVisit(scratch: string, folder: string, visitors: Files): Promise<number[]> {
  const flags = ['--expose-gc', '--require', bundled(scratch, 'report-usage')];
  const server = await startServer(OURS, folder, flags, { BENCH_REPORT: reportIn(scratch) });
  const heap = async (): Promise<number> => {
    rmSync(reportIn(scratch), { force: true });
    process.kill(server.pid, 'SIGUSR2');
    while (!existsSync(reportIn(scratch))) await setTimeout(PAUSE_MS);
    await setTimeout(PAUSE_MS);
    return readReport(scratch).megabytes;
  };
  await server.checked();
  const before = await heap();
  await comeAndGo(server, folder, visitors);
  const after = await heap();
  await server.stop();
  return [after, before];
}
