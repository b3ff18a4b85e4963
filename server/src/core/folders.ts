import { dirname, isAbsolute, join, normalize } from 'pathe';

/** The length of the folder path that two files share, with its last slash. */
export function sharedLength(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return a.lastIndexOf('/', at - 1) + 1;
}

/** The sibling folders in which two files' paths part, if both go on through one. */
export function partingFolders(a: string, b: string): [string, string] | undefined {
  const shared = sharedLength(a, b);
  const [endOfA, endOfB] = [a.indexOf('/', shared), b.indexOf('/', shared)];
  return endOfA < 0 || endOfB < 0 ? undefined : [a.slice(0, endOfA), b.slice(0, endOfB)];
}

export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** Where a written path leads from a folder. `pathe`'s own `resolve` drops one slash of a Windows share's two. */
export const pathFrom = (folder: string, written: string): string =>
  (isAbsolute(written) ? normalize(written) : join(folder, written)).replace(/(?<=[^/:])\/$/, '');

/** The folders that hold a file, from its own up to the root. */
export function foldersAbove(path: string, root: string): string[] {
  const folder = dirname(path);
  return folder.length < root.length || folder === dirname(folder) ? [] : [folder, ...foldersAbove(folder, root)];
}
