import { readdirSync, readFileSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { basename, normalize } from 'pathe';
import { isWithin, type DirectoryEntry } from '../core';
import { LIMITS } from '../syntax';

export type Unreadable = 'missing' | 'denied' | 'too-large' | 'private-key' | 'outside';

/** All that the engine asks of a file system. Paths are absolute, with `/`. */
export interface Disk {
  read(path: string): Uint8Array | Unreadable;
  /** Nothing if the path is no folder that we may read. */
  list(path: string): DirectoryEntry[] | undefined;
}

export const isPrivateKey = (path: string): boolean => /\.key$|^id_|(?:priv|key).*\.pem$/i.test(basename(path));

/** The real file system. It opens no private key, and follows no link out of `boundary`, where one is given. */
export function nodeDisk(boundary?: string): Disk {
  const realPath = (path: string): string => normalize(realpathSync.native(path));
  let realBoundary: string | undefined;
  const isOutside = (path: string): boolean =>
    boundary !== undefined && !isWithin((realBoundary ??= realPath(boundary)), path);
  return {
    read(path) {
      try {
        const real = realPath(path);
        if (isPrivateKey(path) || isPrivateKey(real)) return 'private-key';
        if (isOutside(real)) return 'outside';
        const stats = statSync(real);
        // Reading a pipe or a device would never end.
        if (!stats.isFile()) return 'missing';
        return stats.size > LIMITS.fileBytes ? 'too-large' : readFileSync(real);
      } catch (error) {
        return /^(?:ENOENT|ENOTDIR|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? '') ? 'missing' : 'denied';
      }
    },
    list(path) {
      try {
        if (isOutside(realPath(path))) return undefined;
        return readdirSync(path, { withFileTypes: true }).map((entry) => toEntry(path, entry));
      } catch {
        return undefined;
      }
    },
  };
}

function toEntry(folder: string, entry: Dirent): DirectoryEntry {
  const isLink = entry.isSymbolicLink();
  return {
    name: entry.name,
    isLink,
    isDirectory: isLink ? leadsToFolder(`${folder}/${entry.name}`) : entry.isDirectory(),
  };
}

function leadsToFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    return false;
  }
}
