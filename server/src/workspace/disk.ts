import {
  closeSync,
  constants,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
  type Dirent,
} from 'node:fs';
import { sep } from 'node:path';
import { normalize } from 'pathe';
import { fileNameOf, folderOf, isPrivateKey, isWithin, type DirectoryEntry } from '../core';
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

/** Most files are shorter. Node cuts buffers of this size from a pool. */
const SHORT_FILE = 4000;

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
  /** The plain files of each listed folder, and where it really is. To look each up again would cost more than to read it. */
  const listed = new Map<string, { real: string; files: ReadonlySet<string> }>();
  const plainFileAt = (path: string): string | undefined => {
    const folder = listed.get(folderOf(path));
    const name = fileNameOf(path);
    return folder?.files.has(name) ? `${folder.real}/${name}` : undefined;
  };
  return {
    read(path, firstBytes = Infinity) {
      try {
        if (isPrivateKey(path)) return 'private-key';
        const plainFile = plainFileAt(path);
        const start = plainFile === undefined ? undefined : readStart(plainFile, SHORT_FILE);
        if (start && start.length < SHORT_FILE) return start;

        const real = realPath(path);
        const stats = statSync(real);
        if (isPrivateKey(real)) return 'private-key';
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
      listed.delete(path);
      try {
        const real = realPath(path);
        if (isOutside(real)) return undefined;
        const entries = readdirSync(path, { withFileTypes: true });
        const files = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
        listed.set(path, { real, files: new Set(files) });
        return entries.map((entry) => toEntry(path, entry));
      } catch (error) {
        return meansAbsent(error) ? undefined : 'denied';
      }
    },
  };
}

function readStart(path: string, length: number): Uint8Array {
  const bytes = Buffer.allocUnsafe(length);
  // The file may have become a link or a pipe since its folder was listed.
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    // A read may give less than the file has, so only an empty one proves its end.
    let filled = 0;
    let count: number;
    do {
      count = readSync(file, bytes, filled, length - filled, null);
      filled += count;
    } while (count > 0 && filled < length);
    return bytes.subarray(0, filled);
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
