// Keeps keys, certificates and receptor's verdicts in the folder that MESH_VERDICTS names, or else for this run only.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.env.MESH_VERDICTS;
const inMemory = new Map();

const nameOf = (key: unknown) => `${createHash('sha256').update(JSON.stringify(key)).digest('hex')}.json`;

export function recall(key: unknown) {
  const name = nameOf(key);
  const isOnlyOnDisk = !inMemory.has(name) && folder && existsSync(join(folder, name));
  if (isOnlyOnDisk) inMemory.set(name, JSON.parse(readFileSync(join(folder, name), 'utf8')));
  return inMemory.get(name);
}

export function remember<T>(key: unknown, value: T): T {
  const name = nameOf(key);
  inMemory.set(name, value);
  if (!folder) return value;
  // Another run may read the folder at the same time, and must not see half a file.
  const draft = join(folder, `${name}.${process.pid}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(draft, JSON.stringify(value));
  renameSync(draft, join(folder, name));
  return value;
}

export const makeOnce = <T>(key: unknown, make: () => T): T => recall(key) ?? remember(key, make());
