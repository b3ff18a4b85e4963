import { join } from 'pathe';
import { gather, placeOf, type Project, type Related, type Source } from '../../core';
import { firstContentLine, type Span } from '../../syntax';
import { readAnsibleCfg, splitList, type AnsibleCfg } from './ansible-cfg';
import { buildInventory, hostsOf, type Inventory } from './build';
import { IGNORED_BY_DEFAULT } from './ignored-names';
import { CANNOT_READ, firstFailureIn, type HoldsVariables, type InventoryFile } from './model';
import { folderOfSource, inventoryOf } from './inventories';
import { readAsAnsible } from './read';
import { sourceFiles, sourcesAt } from './source-files';
import { varsPaths, type LoadedInventory } from './variables';
import { readVarsFile, type VarsFile } from './vars-file';
import { textLost } from './rules/syntax';

export type AnsibleSettings = Pick<AnsibleCfg, 'ignored' | 'mergesMappings'>;

/** What an ansible.cfg sets, unless the environment sets it too. */
export function ansibleSettings(
  project: Project,
  configPath: string | undefined,
  environment: Readonly<Partial<Record<string, string>>> = {},
): AnsibleSettings {
  const source = configPath === undefined ? undefined : project.file(configPath);
  const config = source ? readAnsibleCfg(source) : { ignored: IGNORED_BY_DEFAULT, mergesMappings: false };
  const extensions = environment.ANSIBLE_INVENTORY_IGNORE;
  const patterns = environment.ANSIBLE_INVENTORY_IGNORE_REGEX;
  const hashBehaviour = environment.ANSIBLE_HASH_BEHAVIOUR;
  return {
    ignored: {
      extensions: extensions === undefined ? config.ignored.extensions : splitList(extensions),
      patterns: patterns === undefined ? config.ignored.patterns : splitList(patterns),
    },
    mergesMappings: hashBehaviour === undefined ? config.mergesMappings : hashBehaviour === 'merge',
  };
}

/** The inventory that `ansible-inventory -i path` loads when it is run in `cwd`. */
export function loadAsAnsible(
  project: Project,
  path: string,
  cwd: string,
  { ignored, mergesMappings }: AnsibleSettings = ansibleSettings(project, join(cwd, 'ansible.cfg')),
): LoadedInventory {
  const paths = sourceFiles(project, path, ignored) ?? [];
  return {
    project,
    inventory: buildInventory(sourcesAt(project, paths).map(readAsAnsible), { stopAtFaults: true }),
    folders: [...new Set([folderOfSource(project, path), cwd])],
    mergesMappings,
  };
}

/** Where the variables of an inventory file's groups and hosts would lie. */
export const varsFoldersOf = (project: Project, path: string): string[] =>
  inventoryOf(project, path).folders.flatMap((folder) => [join(folder, 'group_vars'), join(folder, 'host_vars')]);

export interface InventoryFaults {
  /** An ignore pattern cannot be applied, so no file of the folder was read. */
  readonly hasBadPattern: boolean;
  /** A file that Ansible would open, and we cannot. */
  readonly unread: string | undefined;
  /** A vars file that stops Ansible. */
  readonly fatal: Related | undefined;
  /** Sources whose hosts are missing from the output, in whole or in part. */
  readonly skipped: readonly Related[];
}

const atTop = (source: Source, message: string): Related => ({ source, at: firstContentLine(source.text), message });

function firstFault({ source, problems, faults, refusedEncodings }: HoldsVariables): Related | undefined {
  if (refusedEncodings.includes(source.encoding)) return atTop(source, 'Ansible needs this file saved as plain UTF-8.');
  const [fault] = [...problems, ...faults.filter(({ rule }) => rule !== textLost)];
  return fault && { source, at: fault.at, message: fault.message };
}

function whySkipped(file: InventoryFile, inventory: Inventory): Related | undefined {
  const { source } = file;
  if (file.syntax === 'opaque') {
    return atTop(
      source,
      'This source is dynamic, encrypted or TOML. Meshwright runs nothing, so its hosts are left out.',
    );
  }
  const fault = firstFault(file);
  if (fault) return fault;
  const at = inventory.faults.find((each) => each.source === source)?.at ?? wrongShapeIn(file);
  return at && { source, at, message: `${CANNOT_READ} past this point. "meshwright check" says why.` };
}

/** The place of a list or a text that stands for a mapping, where that stops Ansible. */
function wrongShapeIn(file: InventoryFile): Span | undefined {
  if (!firstFailureIn(file)) return undefined;
  const fault = file.schemaFaults.find(({ type }) => type === 'wrong-type');
  return fault && placeOf(fault.site);
}

function whyFatal(file: VarsFile): Related | undefined {
  if (file.encrypted) return atTop(file.source, 'This file is encrypted, and Meshwright decrypts nothing.');
  return firstFault(file);
}

/** The vars files that Ansible opens. It opens a group's files only for a host of that group. */
function openedVarsPaths({ project, inventory, folders }: LoadedInventory): string[] {
  if (inventory.hosts.size === 0) return [];
  const pathsIn = (kind: 'group_vars' | 'host_vars', names: readonly string[]): string[] => {
    const existing = folders.map((folder) => `${folder}/${kind}`).filter((folder) => project.list(folder));
    return gather(existing, (folder) => gather(names, (name) => varsPaths(project, folder, name)));
  };
  const groupsWithHosts = [...inventory.groups.values()]
    .filter((group) => group.name === 'all' || group.hosts.size > 0 || hostsOf(group).length > 0)
    .map(({ name }) => name);
  return [...pathsIn('group_vars', groupsWithHosts), ...pathsIn('host_vars', [...inventory.hosts.keys()])];
}

export function faultsOfInventory(
  loaded: LoadedInventory,
  path: string,
  { ignored }: AnsibleSettings,
): InventoryFaults {
  const { project, inventory } = loaded;
  const sources = sourceFiles(project, path, ignored);
  const vars = openedVarsPaths(loaded);
  return {
    hasBadPattern: sources === undefined,
    unread: [...(sources ?? []), ...vars].find((each) => !project.file(each)),
    fatal: sourcesAt(project, vars).map(readVarsFile).map(whyFatal).find(Boolean),
    skipped: inventory.files.flatMap((file) => whySkipped(file, inventory) ?? []),
  };
}
