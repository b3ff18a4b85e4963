import { bestBy, type Project } from '../../core';
import { lineAt } from '../../syntax';
import { installerOf } from './installers';
import { receptorInstaller } from './installers/receptor';
import { generatedConfig } from './installers/receptor/config';
import { nodeHosts } from './installers/receptor/nodes';
import { InstallerInventory } from './installers/installer-inventory';
import { inventoriesOfFile } from './inventories';
import type { HostsStep, Step } from './model';
import { layering } from './variables';

/** The files that `ansible.receptor` writes for the hosts of an inventory. */
export interface GeneratedConfigs {
  /** The hosts. */
  readonly names: readonly string[];
  /** The host that an offset is about. In a vars file, that is the first node which the file applies to. */
  indexAt(offset: number): number;
  textOf(index: number): string;
}

/** Nothing unless the file is a part of an inventory for `ansible.receptor`. */
export function generatedConfigsIn(project: Project, path: string): GeneratedConfigs | undefined {
  const loaded = inventoriesOfFile(project, path).find((each) => installerOf(each) === receptorInstaller);
  if (!loaded) return undefined;
  const inventory = new InstallerInventory(loaded);
  const hosts = [...loaded.inventory.hosts.values()];
  const names = hosts.map(({ name }) => name);
  const file = loaded.inventory.files.find(({ source }) => source.path === path);
  return {
    names,
    indexAt(offset) {
      const written = file && hostsAt(file.steps, file.source.text, offset);
      const name = written?.names[0] ?? firstNodeUsing(inventory, path);
      return Math.max(0, names.indexOf(name ?? ''));
    },
    textOf(index) {
      const host = hosts[index];
      if (!host) return '';
      return `# What ansible.receptor writes for ${JSON.stringify(host.name)}\n${generatedConfig(inventory, host)}`;
    },
  };
}

/** The host on the cursor's line, or whose variables the cursor is in. In a group's other lines, its first host. */
function hostsAt(steps: readonly Step[], text: string, offset: number): HostsStep | undefined {
  const line = lineAt(text, offset);
  const hostSteps = steps.filter((step) => step.type === 'hosts');
  const onLine = hostSteps.filter(({ at }) => line.start <= at.start && at.start <= line.end);
  if (onLine.length > 0) return onLine.findLast(({ at }) => at.start <= offset) ?? onLine[0];

  const earlier = steps.filter((step) => startOf(step) <= line.end);
  const [above] = bestBy(earlier, startOf);
  if (above?.type === 'hosts') return above;
  const group = above && groupOf(above);
  return hostSteps.find((step) => step.group === group) ?? hostSteps.find(({ at }) => at.start > offset);
}

const startOf = (step: Step): number => (step.type === 'variable' ? step.assignment.at.start : step.at.start);

function groupOf(step: Step): string | undefined {
  if (step.type === 'failure') return undefined;
  return step.type === 'group' || step.type === 'child' ? step.name : step.group;
}

/** The first node that a vars file applies to, or else the first node of all. */
function firstNodeUsing(inventory: InstallerInventory, path: string): string | undefined {
  const { ofHost } = layering(inventory.loaded);
  const nodes = nodeHosts(inventory);
  const user = nodes.find((host) => ofHost(host).some(({ file }) => file?.source.path === path));
  return (user ?? nodes[0])?.name;
}
