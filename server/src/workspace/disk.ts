import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
  type Dirent,
  type Stats,
} from 'node:fs';
import { sep } from 'node:path';
import { normalize } from 'pathe';
import { isPrivateKey, isWithin, type DirectoryEntry } from '../core';
import { LIMITS } from '../syntax';

export type Unreadable = 'missing' | 'denied' | 'too-large' | 'private-key' | 'outside';

export const WHY_UNREADABLE: Record<Unreadable, string> = {
  missing: 'It does not exist.',
  denied: 'It could not be read.',
  'too-large': `It is over ${LIMITS.fileBytes / 2 ** 20} MB.`,
  'private-key': 'A file that is named like a private key is never read.',
  outside: 'It is a link that leads out of the project.',
};

/** All that the engine asks of a file system. Paths are absolute, with `/`. */
export interface Disk {
  /** With `firstBytes`, it may leave out the rest. */
  read(path: string, firstBytes?: number): Uint8Array | Unreadable;
  /** Returns nothing if the path is not a folder, or lies outside the project. */
  list(path: string): DirectoryEntry[] | 'denied' | undefined;
}

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE']);

/** Only some errors prove that nothing is there. After any other, something may be, and we cannot see it. */
export const meansAbsent = (error: unknown): boolean => ABSENT.has((error as NodeJS.ErrnoException).code ?? '');

/** The real file system. It opens no private key, and follows no link out of `boundary`, where one is given. */
export function nodeDisk(boundary?: string): Disk {
  const realPath = (path: string): string => normalize(realpathSync.native(path));
  let realBoundary: string | undefined;
  const isOutside = (path: string): boolean => {
    if (boundary === undefined) return false;
    realBoundary ??= realPath(boundary);
    return !isWithin(realBoundary, path);
  };
  /** Where each listed folder really is. To resolve each of its files again would cost more than to read them. */
  const realFolders = new Map<string, string>();
  const resolve = (path: string): { real: string; stats: Stats } => {
    const slash = path.lastIndexOf('/');
    const folder = realFolders.get(path.slice(0, slash));
    const stats = lstatSync(path);
    if (folder !== undefined && !stats.isSymbolicLink()) return { real: folder + path.slice(slash), stats };
    const real = realPath(path);
    return { real, stats: statSync(real) };
  };
  return {
    read(path, firstBytes = Infinity) {
      try {
        const { real, stats } = resolve(path);
        if (isPrivateKey(path) || isPrivateKey(real)) return 'private-key';
        if (isOutside(real)) return 'outside';
        // Reading a pipe or a device would never end.
        if (!stats.isFile()) return 'missing';
        if (stats.size > LIMITS.fileBytes) return 'too-large';
        return stats.size > firstBytes ? readStart(real, firstBytes) : readFileSync(real);
      } catch (error) {
        return meansAbsent(error) ? 'missing' : 'denied';
      }
    },
    list(path) {
      realFolders.delete(path);
      try {
        const real = realPath(path);
        if (isOutside(real)) return undefined;
        const entries = readdirSync(path, { withFileTypes: true });
        realFolders.set(path, real);
        return entries.map((entry) => toEntry(path, entry));
      } catch (error) {
        return meansAbsent(error) ? undefined : 'denied';
      }
    },
  };
}

function readStart(path: string, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

function toEntry(folder: string, entry: Dirent): DirectoryEntry {
  const { name } = entry;
  if (!entry.isSymbolicLink()) return { name, isLink: false, isDirectory: entry.isDirectory() };
  const link = `${folder}/${name}`;
  return { name, isLink: true, isDirectory: leadsToFolder(link), linksTo: targetOf(link) };
}

function targetOf(link: string): string | undefined {
  try {
    return readlinkSync(link).replaceAll(sep, '/');
  } catch {
    return undefined;
  }
}

function leadsToFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    return false;
  }
}
