import { bestBy, type Project } from '../../core';
import { profileOfSite } from './installers';
import { receptorProfile } from './installers/receptor';
import { generatedConfig } from './installers/receptor/config';
import { nodeHosts } from './installers/receptor/nodes';
import { Resolved } from './installers/resolved';
import { sitesOfFile } from './sites';
import { layering } from './variables';

/** The receptor.conf of the host at or above an offset. In a vars file, of the first host that the file applies to. */
export function generatedConfigAt(project: Project, path: string, offset: number): string | undefined {
  const site = sitesOfFile(project, path).find((each) => profileOfSite(each) === receptorProfile);
  if (!site) return undefined;
  const [view, { ofHost }] = [new Resolved(site), layering(site)];
  const steps = site.inventory.files.find(({ source }) => source.path === path)?.steps ?? [];
  const name = steps.filter((step) => step.type === 'hosts').findLast(({ at }) => at.start <= offset)?.names[0];
  const [first] = bestBy(nodeHosts(view), (host) =>
    Number(ofHost(host).some(({ file }) => file?.source.path === path)),
  );
  const host = site.inventory.hosts.get(name ?? '') ?? first;
  return host && `# What ansible.receptor writes for ${JSON.stringify(host.name)}\n${generatedConfig(view, host)}`;
}
