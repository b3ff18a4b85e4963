import { basename, extname, join } from 'pathe';
import {
  cached,
  defineQuery,
  defineRule,
  gather,
  groupBy,
  namesOf,
  nearMiss,
  quote,
  sameItems,
  sourcesOfKind,
  type Exports,
  type Finding,
  type Fix,
  type IndexDefinition,
  type Project,
  type Query,
  type Rule,
  type Source,
} from '../../../core';
import { firstContentLine } from '../../../syntax';
import { hidesHosts } from '../blind-spots';
import { YAML_EXTENSIONS } from '../file-types';
import type { Inventory } from '../build';
import type { HoldsVariables, InventoryFile } from '../model';
import { membersLike } from '../near-members';
import { installersOfFile } from '../installers';
import { varsPathOf, type VarsPath } from '../vars-paths';
import { inventoriesUsing, varsSettingsIn } from '../inventories';
import { validGroupName } from '../configuration/reading';
import type { AnsibleSettings } from '../configuration/settings';
import type { LoadedInventory } from '../variables';
import { varsEntry, withDot } from '../vars-lookup';
import { isKnown } from './templates';

const filesByAddress: IndexDefinition = {
  files: (project) => [...project.filesOfKind('inventory'), ...project.filesOfKind('inventory-vars')],
  keysOf: (project, path) => addressesIn(project, path).map(({ address }) => address),
};

function addressesIn(project: Project, path: string): Exports['hostAddresses'][] {
  return project.documents(path).flatMap((document) => [...document.exported('hostAddresses', project)]);
}

/** The starts of a name that end before a dot: "a.b.c" has "a" and "a.b". */
const shortFormsOf = (name: string): string[] => [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index));

const hostsByShortForm = cached(({ hosts }: Inventory) => {
  const forms = gather(hosts.keys(), (host) => shortFormsOf(host).map((form) => ({ form, host })));
  return groupBy(forms, ({ form }) => form);
});

/** The host that a file is named after by its short name or its address. */
function hostCalled(project: Project, name: string, inventories: readonly Inventory[]): string | undefined {
  const isHost = (host: string): boolean => inventories.some(({ hosts }) => hosts.has(host));
  const addresses = gather(project.index(filesByAddress).filesWith(name), (path) => addressesIn(project, path));
  const byAddress = addresses.find(({ address, host }) => address === name && isHost(host));
  if (byAddress) return byAddress.host;

  const isCopy = /\.(?:example|sample|dist|template|old)$/.test(name);
  const longer = gather(inventories, (inventory) => hostsByShortForm(inventory).get(name) ?? []);
  const [only, other] = new Set([...longer.map(({ host }) => host), ...shortFormsOf(name).filter(isHost)]);
  return isCopy || other !== undefined ? undefined : only;
}

/** A file or folder in `group_vars` or `host_vars`. */
interface VarsEntry extends VarsPath {
  readonly folder: string;
  /** The entry without its extension. */
  readonly name: string;
  readonly extension: string;
  /** Those that Ansible is set to read. */
  readonly readExtensions: readonly string[];
}

type Explanation = Omit<Finding, 'at'>;

const MISTAKEN_EXTENSIONS = ['.ini', '.cfg', '.conf', '.toml'];

function entryOf(parts: VarsPath, { varsExtensions }: AnsibleSettings): VarsEntry {
  const { base, kind, entry, below } = parts;
  const readExtensions = varsExtensions.map(withDot);
  const known = [...readExtensions, ...YAML_EXTENSIONS, ...MISTAKEN_EXTENSIONS];
  const ending = known.find((each) => each !== '' && each !== entry && entry.endsWith(each));
  const extension = below === undefined ? (ending ?? '') : '';
  const name = entry.slice(0, entry.length - extension.length);
  return { ...parts, folder: `${base}/${kind}_vars`, name, extension, readExtensions };
}

const hasReadExtension = ({ extension, readExtensions }: VarsEntry): boolean => readExtensions.includes(extension);

const usualExtension = ({ readExtensions }: VarsEntry): string => readExtensions.find((each) => each !== '') ?? '';

function renameFix(vars: VarsEntry, meant: string, project: Project): Fix[] {
  const { folder, entry, extension, readExtensions } = vars;
  if (varsEntry(project, folder, meant, readExtensions)) return [];
  const to = meant + (hasReadExtension(vars) ? extension : usualExtension(vars));
  const rename = { from: join(folder, entry), to: join(folder, to) };
  return [{ title: `Rename to ${to}`, safe: false, edits: [], rename }];
}

function whyUnread(vars: VarsEntry, path: string, project: Project): Explanation | undefined {
  const { base, kind, entry, name, extension } = vars;
  const inventories = inventoriesUsing(project, base);
  const exists = (each: string): boolean =>
    inventories.some(({ inventory }) => inventory[`${kind}s`].has(each)) || isKnown(project, `${kind}s`, each);
  // A host's own name may end in what looks like an extension.
  if (extension && exists(entry)) return undefined;

  const installerGroups =
    kind === 'group' ? installersOfFile(project, path).flatMap(({ groups }) => Object.keys(groups)) : [];
  if (exists(name) || installerGroups.includes(name)) return whyPassedOver(vars, project);
  const knowsNoNames = inventories.length === 0 && namesOf(project, `${kind}s`).size === 0;
  return knowsNoNames ? undefined : explainUnknownName(vars, inventories, installerGroups, project);
}

/** Why Ansible does not read a file that is named after a real group or host, if it does not. */
function whyPassedOver(vars: VarsEntry, project: Project): Explanation | undefined {
  const { folder, entry, name, below, readExtensions } = vars;
  const fileName = basename(below ?? entry);
  const isYaml = YAML_EXTENSIONS.includes(extname(fileName));
  if (isYaml && !readExtensions.includes(extname(fileName)) && fileName !== name) {
    return {
      message: `"yaml_valid_extensions" does not list ${quote(extname(fileName))}, so Ansible never opens ${quote(fileName)}. Add it there, or rename the file.`,
      fixes: below === undefined ? renameFix(vars, name, project) : [],
    };
  }
  if (!hasReadExtension(vars)) {
    return {
      message: `Ansible reads only YAML and JSON here, so it never opens ${quote(entry)}. Write it as ${name}${usualExtension(vars)}.`,
      fixes: renameFix(vars, name, project),
    };
  }
  const first = varsEntry(project, folder, name, readExtensions);
  if (!first || first.name === entry) return undefined;
  const shown = first.isDirectory ? `${first.name}/` : first.name;
  return {
    message: `Ansible reads ${quote(shown)} for ${quote(name)} and stops there, so it never opens ${quote(entry)}. Merge the two.`,
  };
}

function explainUnknownName(
  vars: VarsEntry,
  inventories: readonly LoadedInventory[],
  installerGroups: readonly string[],
  project: Project,
): Explanation {
  const { kind, name } = vars;
  const valid = validGroupName(name);
  const isRenamed = ({ settings, inventory }: LoadedInventory): boolean =>
    settings.makesGroupNamesValid && inventory.groups.has(valid);
  if (kind === 'group' && inventories.some(isRenamed)) {
    return {
      message: `"force_valid_group_names" changes the group ${quote(name)} to ${quote(valid)}, so Ansible never reads this file. Give it that name.`,
      fixes: renameFix(vars, valid, project),
    };
  }

  const members = inventories.flatMap(({ inventory }) => membersLike(inventory[`${kind}s`], name));
  let meant = nearMiss(name, [...members, ...installerGroups]);
  if (kind === 'host')
    meant ??= hostCalled(
      project,
      name,
      inventories.map(({ inventory }) => inventory),
    );

  if (meant === undefined || isCommentedOut(name, inventories)) {
    return {
      severity: 'hint',
      message: `No inventory here has a ${kind} ${quote(name)}. This file is read only if one gets it at run time.`,
    };
  }
  return {
    severity: hidesHosts(project) ? 'hint' : undefined,
    message: `No ${kind} is named ${quote(name)}, so Ansible never reads this file. Did you mean ${quote(meant)}?`,
    fixes: renameFix(vars, meant, project),
  };
}

const wordsInComments = cached(({ source }: InventoryFile) => {
  const comments = source.text.match(/^[ \t]*[#;].*/gm) ?? [];
  return new Set(comments.flatMap((comment) => comment.split(/[^\w.-]+/)));
});

function isCommentedOut(name: string, inventories: readonly LoadedInventory[]): boolean {
  return inventories.some(({ inventory }) => inventory.files.some((file) => wordsInComments(file).has(name)));
}

const playbooksNamingVars: Query<readonly Source[]> = defineQuery({
  compute: (project) => sourcesOfKind(project, 'ansible').filter(({ text }) => text.includes('_vars/')),
  same: sameItems,
});

/** A playbook may load the file by its path, with `vars_files` or `include_vars`. */
const isNamedByPlaybook = ({ kind, entry }: VarsPath, project: Project): boolean =>
  project.ask(playbooksNamingVars).some(({ text }) => text.includes(`${kind}_vars/${entry}`));

export const unreadVarsFile: Rule<HoldsVariables> = defineRule({
  id: 'inventory/vars-file-not-read',
  severity: 'warning',
  reason:
    'A vars file must have the exact name of a group or host, and of `NAME`, `NAME.yml`, `NAME.yaml` and `NAME.json` only the first is read. A name that is near no known one may appear at run time, so it gets a hint.',
  bad: '[workers]\nexec1\n#- group_vars/worker.yml\nsite: dmz\n',
  good: '[workers]\nexec1\n#- group_vars/workers.yml\nsite: dmz\n',
  *check({ source }, project) {
    const parts = varsPathOf(source.path);
    if (!parts) return;
    const settings = varsSettingsIn(project, parts.base);
    // Another plugin may read files by any name. Where Ansible reads none at all, ansible.cfg has the finding.
    if (settings.otherVarsPlugins.length > 0 || settings.varsExtensions.length === 0) return;
    const explanation = whyUnread(entryOf(parts, settings), source.path, project);
    if (explanation && !isNamedByPlaybook(parts, project)) yield { ...explanation, at: firstContentLine(source.text) };
  },
});
