import { basename, join } from 'pathe';
import { isPrivateKey, type Project, type Tree, type TreeEntry } from '../core';
import { isBinaryName, isIgnoredByGit, isSearchedFolder } from '../workspace';

/** Every folder, link and text file of the project. A link to a folder is listed, but not followed. */
export function treeOf(project: Project): Tree {
  return () => {
    const entries: TreeEntry[] = [];
    addEntries(project, project.root, false, entries);
    // A file that was never saved is in the index alone.
    const listed = new Set(entries.map(({ path }) => path));
    for (const path of project.paths()) {
      if (listed.has(path)) continue;
      entries.push({ path, name: basename(path), isDirectory: false, isLink: false, isIgnoredByGit: false });
    }
    return entries;
  };
}

function addEntries(project: Project, folder: string, isFolderIgnored: boolean, entries: TreeEntry[]): void {
  for (const entry of project.list(folder) ?? []) {
    const path = join(folder, entry.name);
    const isWanted = entry.isDirectory ? isSearchedFolder(project, path) : !isBinaryName(path) && !isPrivateKey(path);
    if (!isWanted) continue;
    const isIgnored = isFolderIgnored || isIgnoredByGit(project, path, entry.isDirectory);
    entries.push({ ...entry, path, isIgnoredByGit: isIgnored });
    if (entry.isDirectory && !entry.isLink) addEntries(project, path, isIgnored, entries);
  }
}
