import { relative } from 'pathe';
import { defineRule, quote, series, type Project, type Rule, type Source } from '../../../core';
import { firstContentLine, LIMITS } from '../../../syntax';
import { configAt, configNaming, sourcesOf } from '../configuration/configs';
import { endlessLinksBelow } from '../folder-links';
import { varsFoldersOfInventory } from '../inventories';
import type { InventoryFile } from '../model';

/** The links that are not followed, among the folders that Ansible loads with an inventory file. */
export function endlessLinksOf({ path }: Source, project: Project): string[] {
  const config = configAt(project, configNaming(project, path));
  const varsFolders = varsFoldersOfInventory(project, path).flatMap((base) => [
    `${base}/group_vars`,
    `${base}/host_vars`,
  ]);
  const folders = [...(config ? sourcesOf(config) : []), ...varsFolders];
  return [...new Set(folders.flatMap((folder) => project.ask(endlessLinksBelow, folder)))];
}

export const endlessFolderLink: Rule<InventoryFile> = defineRule({
  id: 'limit/folders',
  severity: 'warning',
  reason: `A symbolic link in an inventory folder, \`group_vars\` or \`host_vars\` leads round in a circle, or to more than ${LIMITS.foldersBehindLink} folders. Meshwright does not follow it. Ansible does, and may then take very long.`,
  // An example cannot hold a symbolic link.
  bad: '',
  good: '',
  *check({ source }, project) {
    const links = endlessLinksOf(source, project).map((link) => quote(relative(project.root, link)));
    if (links.length === 0) return;
    yield {
      at: firstContentLine(source.text),
      message: `Nothing behind ${series(links, 'and', 3)} is checked: a symbolic link there leads round in a circle, or to more than ${LIMITS.foldersBehindLink} folders. Remove it, or point it at less.`,
    };
  },
});
