// eslint-disable-next-line no-restricted-imports -- it reads only our own build
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as V8 from 'node:v8';
import { Script } from 'node:vm';

const require = createRequire(import.meta.url);
const loaded = new Map<string, unknown>();

export const distPath = (name: string): string => require.resolve(`#dist/${name}`);

/** Where the build leaves a bundle's compiled code, which only the V8 that made it can use. */
export const codeCacheOf = (path: string): string => `${path}.${process.versions.v8}.cache`;

function load(path: string): unknown {
  if (!existsSync(codeCacheOf(path))) return require(path);
  const cachedData = readFileSync(codeCacheOf(path));
  // `require` cannot be given a code cache, so the module is wrapped and run here as Node would do it.
  const source = `(function (exports, require, module, __filename) {${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  const module = { exports: {} };
  (script.runInThisContext() as (...scope: unknown[]) => void)(module.exports, require, module, path);
  return module.exports;
}

/**
 * Starts a program. Its cached queries call each other in long chains, and V8 would spend a third of a first check on
 * inlining those. The setting comes after the load, since it makes V8 refuse the code caches that were made without it.
 */
export function startProgram(name: string): void {
  loadLate(name);
  (require('node:v8') as typeof V8).setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
}

/** Loads a file that the build wrote to `dist`, on first use. This keeps code that few runs need out of start-up. */
export function loadLate(name: string): unknown {
  if (!loaded.has(name)) loaded.set(name, load(distPath(name)));
  return loaded.get(name);
}
