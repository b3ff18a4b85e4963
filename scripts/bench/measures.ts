import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { PublishDiagnosticsParams } from 'vscode-languageserver/node';
import { PLAIN_ENVIRONMENT, startServer } from '../lib/lsp-client';
import { POD_SPEC, type Files, type EditScenario } from './inputs';

export const OURS = 'dist/server.js';

const STARTS = 15;
export const EDITS = 21;
export const RUNS = 5;
/** The pause between edits keeps the work that is left over from one out of the time of the next. */
export const PAUSE_MS = 100;

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export function folderWith(scratch: string, files: Files): string {
  const folder = mkdtempSync(join(scratch, 'files-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

async function timed(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** What each server has used by its first diagnostics on a pod spec. They take turns, so that noise hits all alike. */
export async function measureStart(
  scratch: string,
  scripts: readonly string[],
): Promise<{ cpuMs: number; megabytes: number }[]> {
  const folder = folderWith(scratch, { 'pod-spec.yml': POD_SPEC });
  const uri = pathToFileURL(join(folder, 'pod-spec.yml')).href;
  const samples = scripts.map((script) => ({ script, cpu: [] as number[], memory: [] as number[] }));
  for (let round = 0; round < STARTS; round++) {
    for (const { script, cpu, memory } of samples) {
      const server = await startServer(script, folder);
      await Promise.all([
        server.published(uri, ({ diagnostics }) => !script.endsWith('/server.js') || diagnostics.length > 0),
        server.open(uri, POD_SPEC),
      ]);
      const { cpuMs, megabytes } = server.usage();
      cpu.push(cpuMs);
      memory.push(megabytes);
      await server.stop();
    }
  }
  return samples.map(({ cpu, memory }) => ({ cpuMs: median(cpu), megabytes: median(memory) }));
}

/** The time from an edit to its diagnostics. Our server must report the fault, and finish the whole workspace. */
export async function measureEdits(
  folder: string,
  script: string,
  { files, path, word, fault, rule, key }: EditScenario,
): Promise<{ edit: number; completion: number; hover: number }> {
  const isOurs = script === OURS;
  const server = await startServer(script, folder);
  const uri = pathToFileURL(join(folder, path)).href;
  const document = TextDocument.create(uri, 'yaml', 1, files[path] ?? '');
  const offset = document.getText().indexOf(word);
  const position = document.positionAt(document.getText().lastIndexOf(key, offset) + 2);
  const answered = async (isFaulty: boolean): Promise<void> => {
    if (!isOurs) return server.published(uri);
    const isExpected = ({ diagnostics }: PublishDiagnosticsParams): boolean =>
      diagnostics.some(({ code }) => code === rule) === isFaulty;
    await Promise.all([server.published(uri, isExpected), server.checked()]);
  };
  const replace = (old: string, text: string): Promise<number> => {
    const range = { start: document.positionAt(offset), end: document.positionAt(offset + old.length) };
    const contentChanges = [{ range, text }];
    const version = document.version + 1;
    TextDocument.update(document, contentChanges, version);
    const params = { textDocument: { uri, version }, contentChanges };
    return timed(() =>
      Promise.all([answered(text !== word), server.connection.sendNotification('textDocument/didChange', params)]),
    );
  };
  const ask = async (feature: string): Promise<void> => {
    const params = { textDocument: { uri }, position };
    const answer = await server.connection.sendRequest<{ items?: [] } | null>(`textDocument/${feature}`, params);
    if (Object.keys(answer?.items ?? answer ?? {}).length === 0) throw new Error(`No ${feature} on "${key}".`);
  };

  await Promise.all([answered(false), server.open(uri, document.getText())]);
  const times = { edit: [] as number[], completion: [] as number[], hover: [] as number[] };
  const rounds = isOurs ? EDITS : RUNS;
  for (let round = 0; round < rounds; round++) {
    await setTimeout(PAUSE_MS);
    times.edit.push(await replace(word, fault(round)));
    if (isOurs) {
      times.completion.push(await timed(() => ask('completion')));
      times.hover.push(await timed(() => ask('hover')));
    }
    await setTimeout(PAUSE_MS);
    await replace(fault(round), word);
  }
  await server.stop();
  return { edit: median(times.edit), completion: median(times.completion), hover: median(times.hover) };
}

/** The wall time of each command, which must succeed. They take turns. */
export function measureCommands(...commands: readonly (readonly [string, ...string[]])[]): number[] {
  const rounds = Array.from({ length: RUNS }, () =>
    commands.map(([program, ...args]) => {
      const start = performance.now();
      const { status, stderr } = spawnSync(program, args, {
        env: PLAIN_ENVIRONMENT,
        maxBuffer: Infinity,
        encoding: 'utf8',
      });
      if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${stderr}`);
      return performance.now() - start;
    }),
  );
  return commands.map((_, index) => median(rounds.map((times) => times[index] ?? NaN)));
}
