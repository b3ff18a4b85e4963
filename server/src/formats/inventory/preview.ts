import type { Project } from '../../core';
import type { Host } from './build';
import { installerOf } from './installers';
import { receptorInstaller } from './installers/receptor';
import { generatedConfig } from './installers/receptor/config';
import { nodeHosts } from './installers/receptor/nodes';
import { InstallerInventory } from './installers/installer-inventory';
import { inventoriesOfFile } from './inventories';
import { layering, type LoadedInventory } from './variables';

/** The receptor.conf of the host at or above an offset. In a vars file, of the first host that the file applies to. */
export function generatedConfigAt(project: Project, path: string, offset: number): string | undefined {
  const loaded = inventoriesOfFile(project, path).find((each) => installerOf(each) === receptorInstaller);
  if (!loaded) return undefined;
  const inventory = new InstallerInventory(loaded);
  const host = hostAbove(loaded, path, offset) ?? firstNodeUsing(inventory, path);
  if (!host) return undefined;
  return `# What ansible.receptor writes for ${JSON.stringify(host.name)}\n${generatedConfig(inventory, host)}`;
}

function hostAbove({ inventory }: LoadedInventory, path: string, offset: number): Host | undefined {
  const steps = inventory.files.find(({ source }) => source.path === path)?.steps ?? [];
  const step = steps.filter((each) => each.type === 'hosts').findLast(({ at }) => at.start <= offset);
  return inventory.hosts.get(step?.names[0] ?? '');
}

/** The first node that a vars file applies to, or else the first node of all. */
function firstNodeUsing(inventory: InstallerInventory, path: string): Host | undefined {
  const { ofHost } = layering(inventory.loaded);
  const nodes = nodeHosts(inventory);
  return nodes.find((host) => ofHost(host).some(({ file }) => file?.source.path === path)) ?? nodes[0];
}
