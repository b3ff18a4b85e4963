import { dirname, join, relative } from 'pathe';
import {
  defineQuery,
  defineRule,
  isWithin,
  pathFrom,
  quote,
  sourcesOfKind,
  type Project,
  type Query,
  type Rule,
} from '../../../core';
import { firstContentLine } from '../../../syntax';
import { inventoriesUsing, varsSettingsIn } from '../inventories';
import type { HoldsVariables } from '../model';
import { isPlaybookFolder, playbookFoldersIn } from '../playbook-folders';
import { hasInventoryName } from '../recognise';
import { CONFIG_NAME, configAt } from '../configuration/configs';
import { isVarsPath, varsPathOf } from '../vars-paths';

/** An inventory that git ignores, or that is still to be copied from a sample, shows only by a name. */
function mayHoldInventory(project: Project, folder: string): boolean {
  const hasLikelyFile = project
    .list(folder)
    ?.some(({ name, isDirectory }) => !isDirectory && hasInventoryName(`/${name}`));
  const named = configAt(project, join(folder, CONFIG_NAME))?.inventories ?? [];
  const isNamed = named.some(({ path }) => path === undefined || path === folder || dirname(path) === folder);
  return hasLikelyFile === true || isNamed || inventoriesUsing(project, folder).length > 0;
}

/** Whether a link leads to the folder or into it, or a playbook loads its files by their path. */
function isLoadedFromElsewhere(project: Project, varsFolder: string): boolean {
  const name = varsFolder.slice(dirname(varsFolder).length);
  if (sourcesOfKind(project, 'ansible').some(({ text }) => text.includes(`${name.slice(1)}/`))) return true;
  const folders = new Set(project.paths().map((path) => dirname(path)));
  return [...folders]
    .flatMap((folder) => [folder, folder + name])
    .some((folder) =>
      project.list(folder)?.some(({ linksTo }) => linksTo && isWithin(varsFolder, pathFrom(folder, linksTo))),
    );
}

/** The first file of a `group_vars` or `host_vars` that no playbook and no inventory loads. */
const firstStrayFile: Query<string | undefined> = defineQuery({
  compute(project, varsFolder) {
    const folder = dirname(varsFolder);
    if (isPlaybookFolder(project, folder) || mayHoldInventory(project, folder)) return undefined;
    if (playbookFoldersIn(project, folder).length === 0) return undefined;
    if (varsSettingsIn(project, folder).hasOtherVarsRoot) return undefined;
    // With no inventory in sight, the one that is used may be put right here.
    if (!sourcesOfKind(project, 'inventory').some(({ path }) => isWithin(folder, path))) return undefined;
    if (isLoadedFromElsewhere(project, varsFolder)) return undefined;
    return project.paths().find((path) => isWithin(varsFolder, path) && isVarsPath(path));
  },
});

const LAYOUT = '#- inventory/hosts.ini\n[hops]\nhop1\n#- playbooks/site.yml\n- hosts: hops\n';

export const strayVarsFolder: Rule<HoldsVariables> = defineRule({
  id: 'inventory/vars-folder-not-read',
  severity: 'warning',
  reason:
    "`ansible-playbook` loads the `group_vars` and `host_vars` beside the inventory, and those in the playbook's own folder. It looks in no folder above. `ansible` and `ansible-inventory` also load those in the working directory, which hides the fault.",
  bad: `${LAYOUT}#- group_vars/hops.yml\nsite: dmz\n`,
  good: `${LAYOUT}#- inventory/group_vars/hops.yml\nsite: dmz\n`,
  *check({ source }, project) {
    const parts = varsPathOf(source.path);
    if (!parts) return;
    const name = `${parts.kind}_vars`;
    if (project.ask(firstStrayFile, join(parts.base, name)) !== source.path) return;
    const [playbooks = ''] = playbookFoldersIn(project, parts.base);
    yield {
      at: firstContentLine(source.text),
      message: `No playbook and no inventory lies beside this ${quote(name)}, so the playbooks in ${quote(relative(parts.base, playbooks))} load none of its files. Move it there, or beside the inventory.`,
    };
  },
});
