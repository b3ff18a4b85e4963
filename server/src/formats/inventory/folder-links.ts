import { join } from 'pathe';
import { defineQuery, sameItems, type DirectoryEntry, type Project, type Query } from '../../core';
import { LIMITS } from '../../syntax';

/** Ansible skips hidden folders, both in an inventory and among vars files. */
const subfoldersOf = (project: Project, folder: string): DirectoryEntry[] =>
  (project.list(folder) ?? []).filter(({ name, isDirectory }) => isDirectory && !name.startsWith('.'));

const leadsTooFar: Query<boolean> = defineQuery({
  compute(project, link) {
    const reached = [link];
    for (const folder of reached) {
      for (const { name } of subfoldersOf(project, folder)) reached.push(join(folder, name));
      if (reached.length > LIMITS.foldersBehindLink) return true;
    }
    return false;
  },
});

/** Whether an entry is a link that is not followed, since it leads round in a circle or to too many folders. */
export function isEndlessLink(project: Project, folder: string, { name, isLink }: DirectoryEntry): boolean {
  return isLink && project.ask(leadsTooFar, join(folder, name));
}

/** The links in and below a folder that are not followed. */
export const endlessLinksBelow: Query<readonly string[]> = defineQuery({
  compute: (project, folder) =>
    subfoldersOf(project, folder).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!entry.isLink) return project.ask(endlessLinksBelow, path);
      return isEndlessLink(project, folder, entry) ? [path] : [];
    }),
  same: sameItems,
});
