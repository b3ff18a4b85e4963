import { bestBy, type Project } from '../../core';
import { installerOf } from './installers';
import { receptorInstaller } from './installers/receptor';
import { generatedConfig } from './installers/receptor/config';
import { nodeHosts } from './installers/receptor/nodes';
import { InstallerInventory } from './installers/installer-inventory';
import { inventoriesOfFile } from './inventories';
import { layering } from './variables';

/** The receptor.conf of the host at or above an offset. In a vars file, of the first host that the file applies to. */
export function generatedConfigAt(project: Project, path: string, offset: number): string | undefined {
  const loaded = inventoriesOfFile(project, path).find((each) => installerOf(each) === receptorInstaller);
  if (!loaded) return undefined;
  const [inventory, { ofHost }] = [new InstallerInventory(loaded), layering(loaded)];
  const steps = loaded.inventory.files.find(({ source }) => source.path === path)?.steps ?? [];
  const name = steps.filter((step) => step.type === 'hosts').findLast(({ at }) => at.start <= offset)?.names[0];
  const [first] = bestBy(nodeHosts(inventory), (host) =>
    Number(ofHost(host).some(({ file }) => file?.source.path === path)),
  );
  const host = loaded.inventory.hosts.get(name ?? '') ?? first;
  return host && `# What ansible.receptor writes for ${JSON.stringify(host.name)}\n${generatedConfig(inventory, host)}`;
}
