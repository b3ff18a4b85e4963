import { basename, dirname, join } from 'pathe';
import {
  changeTo,
  defineRule,
  fix,
  namesOf,
  nearMiss,
  quote,
  sourcesOfKind,
  type Finding,
  type Fix,
  type Project,
  type Rule,
} from '../../../core';
import { firstContentLine } from '../../../syntax';
import type { AnsibleCfg } from '../ansible-cfg';
import { hidesHosts } from '../blind-spots';
import type { HoldsVariables } from '../model';
import { installersOfFile } from '../installers';
import { varsPathOf, type VarsPath } from '../vars-paths';
import { inventoriesUsing } from '../inventories';
import { varsEntry } from '../variables';
import { isKnown } from './templates';

/** The host that a file is named after by its short name or its address. */
function hostCalled(project: Project, name: string, hosts: readonly string[]): string | undefined {
  const [only, other] = hosts.filter((host) => host.startsWith(`${name}.`) || name.startsWith(`${host}.`));
  const byAddress = project.all('hostAddresses').find(({ address, host }) => address === name && hosts.includes(host));
  return byAddress?.host ?? (other || /\.(?:example|sample|dist|template|old)$/.test(name) ? undefined : only);
}

function whyUnread(
  { base, kind, entry, below }: VarsPath,
  path: string,
  project: Project,
): Omit<Finding, 'at'> | undefined {
  const folder = `${base}/${kind}_vars`;
  const [, name = entry, extension = ''] =
    (below ? null : /^(.+)(\.(?:ya?ml|json|ini|cfg|conf|toml))$/.exec(entry)) ?? [];
  const implied = kind === 'group' ? installersOfFile(project, path).flatMap(({ groups }) => Object.keys(groups)) : [];
  const isYaml = /^(?:\.ya?ml|\.json)?$/.test(extension);
  const renameTo = (meant: string): Fix[] => {
    const to = meant + (isYaml ? extension : '.yml');
    const rename = { from: join(folder, entry), to: join(folder, to) };
    return varsEntry(project, folder, meant) ? [] : [{ title: `Rename to ${to}`, safe: false, edits: [], rename }];
  };
  const inventories = inventoriesUsing(project, base);
  const exists = (each: string): boolean =>
    inventories.some(({ inventory }) => inventory[`${kind}s`].has(each)) || isKnown(project, `${kind}s`, each);
  if (extension && exists(entry)) return undefined;
  if (exists(name) || implied.includes(name)) {
    const read = varsEntry(project, folder, name);
    if (!isYaml)
      return {
        message: `Ansible reads only YAML and JSON here, so it never opens ${quote(entry)}. Write it as ${name}.yml.`,
        fixes: renameTo(name),
      };
    if (!read || read.name === entry) return undefined;
    return {
      message: `Ansible reads ${quote(read.name + (read.isDirectory ? '/' : ''))} for ${quote(name)} and stops there, so it never opens ${quote(entry)}. Merge the two.`,
    };
  }
  const own = inventories.flatMap(({ inventory }) => [...inventory[`${kind}s`].keys()]);

  if (inventories.length === 0 && namesOf(project, `${kind}s`).size === 0) return undefined;
  const meant = nearMiss(name, [...own, ...implied]) ?? (kind === 'host' ? hostCalled(project, name, own) : undefined);
  const isCommentedOut = inventories.some(({ inventory }) =>
    inventory.files.some(({ source }) =>
      source.text.match(/^\s*[#;].*/gm)?.some((line) => line.split(/[^\w.-]+/).includes(name)),
    ),
  );
  if (meant === undefined || isCommentedOut)
    return {
      severity: 'hint',
      message: `No inventory here has a ${kind} ${quote(name)}. This file is read only if one gets it at run time.`,
    };
  return {
    severity: hidesHosts(project) ? 'hint' : undefined,
    message: `No ${kind} is named ${quote(name)}, so Ansible never reads this file. Did you mean ${quote(meant)}?`,
    fixes: renameTo(meant),
  };
}

export const unreadVarsFile: Rule<HoldsVariables> = defineRule({
  id: 'inventory/vars-file-not-read',
  severity: 'warning',
  reason:
    'A vars file must have the exact name of a group or host, and of `NAME`, `NAME.yml`, `NAME.yaml` and `NAME.json` only the first is read. A name that is near no known one may appear at run time, so it gets a hint.',
  bad: '[workers]\nexec1\n#- group_vars/worker.yml\nsite: dmz\n',
  good: '[workers]\nexec1\n#- group_vars/workers.yml\nsite: dmz\n',
  check({ source }, project) {
    const parts = varsPathOf(source.path);
    const finding = parts && whyUnread(parts, source.path, project);
    const isLoadedByName = (): boolean =>
      sourcesOfKind(project, 'ansible').some(({ text }) =>
        text.includes(`${parts?.kind ?? ''}_vars/${parts?.entry ?? ''}`),
      );
    return finding && !isLoadedByName() ? [{ ...finding, at: firstContentLine(source.text) }] : [];
  },
});

/** The path with its first missing part changed to a near miss that exists. */
function nearPath(project: Project, path: string): string | undefined {
  if (dirname(path) === path) return undefined;
  const parent = project.list(dirname(path)) ? dirname(path) : nearPath(project, dirname(path));
  const names = (parent === undefined ? undefined : project.list(parent))?.map(({ name }) => name) ?? [];
  const name = basename(path);
  const stem = (each: string): string => each.replace(/\.(?:ya?ml|ini|json)$/, '');
  const found = names.includes(name)
    ? name
    : (nearMiss(name, names) ?? names.find((each) => stem(each) === stem(name)));
  return parent === undefined || found === undefined ? undefined : join(parent, found);
}

/** In ansible.cfg, only ";" starts a comment after a value. */
function commentOf(written: string): string {
  const hash = written.indexOf('#');
  return hash < 0 ? '' : ` ;${written.slice(hash + 1)}`;
}

export const missingInventory: Rule<AnsibleCfg> = defineRule({
  id: 'inventory/path-not-found',
  severity: 'warning',
  reason:
    'The `inventory` of ansible.cfg names nothing, so Ansible warns and runs with no hosts. Quotes and a `#` comment are part of the path there. A path that is merely missing may be ignored by git, and gets a hint.',
  bad: '[hops]\nhop1\n#- ansible.cfg\n[defaults]\ninventory = host.ini\n',
  good: '[hops]\nhop1\n#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n',
  *check({ source, inventories }, project) {
    for (const { written, at, path } of inventories) {
      const bare = written.replace(/\s*#.*/, '').replace(/^["']|["']$/g, '');
      if (path === undefined || !path.startsWith(`${project.root}/`)) continue;
      if (project.list(dirname(path))?.some(({ name }) => name === basename(path))) continue;
      if (bare !== written) {
        yield {
          at,
          message: `Quotes and "#" are part of the path here, so Ansible finds no inventory. Write ${bare}.`,
          fixes: fix(`Change to ${quote(bare)}`, false, { at, text: `${bare}${commentOf(written)}` }),
        };
        return;
      }
      const meant = nearPath(project, path)?.slice(dirname(source.path).length + 1);
      yield meant && !written.includes('..')
        ? {
            at,
            message: `${quote(written)} does not exist, so Ansible finds no hosts. Did you mean ${quote(meant)}?`,
            fixes: changeTo(at, meant),
          }
        : {
            at,
            severity: 'hint',
            message: `${quote(written)} is not in this project. Without it Ansible finds no hosts.`,
          };
    }
  },
});
