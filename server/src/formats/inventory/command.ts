import { join } from 'pathe';
import { gather, placeOf, type Project, type Related, type Source } from '../../core';
import { firstContentLine } from '../../syntax';
import { readAnsibleCfg, splitList, type AnsibleCfg } from './ansible-cfg';
import { buildInventory, hostsOf, type Inventory } from './build';
import { IGNORED_BY_DEFAULT } from './ignored-names';
import { CANNOT_READ, type HoldsVariables, type InventoryFile } from './model';
import { filesOf, folderOfSource, siteOf } from './sites';
import { sourceFiles } from './source-files';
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
    inventory: buildInventory(filesOf(project, paths), { stopAtFaults: true }),
    folders: [...new Set([folderOfSource(project, path), cwd])],
    mergesMappings,
  };
}

/** Where the variables of an inventory file's groups and hosts would lie. */
export const varsFoldersOf = (project: Project, path: string): string[] =>
  siteOf(project, path).folders.flatMap((folder) => [join(folder, 'group_vars'), join(folder, 'host_vars')]);

export interface SiteFaults {
  /** An ignore pattern cannot be applied, so no file of the folder was read. */
  readonly hasBadPattern: boolean;
  /** A file that Ansible would open, and we cannot. */
  readonly unread: string | undefined;
  /** A vars file that stops Ansible. */
  readonly fatal: Related | undefined;
  /** Sources whose hosts are missing from the output, in whole or in part. */
  readonly skipped: readonly Related[];
}

const top = (source: Source, message: string): Related => ({ source, at: firstContentLine(source.text), message });

function firstFault({ source, problems, faults, refusedEncodings }: HoldsVariables): Related | undefined {
  if (refusedEncodings.includes(source.encoding)) return top(source, 'Ansible needs this file saved as plain UTF-8.');
  const [fault] = [...problems, ...faults.filter(({ rule }) => rule !== textLost)];
  return fault && { source, at: fault.at, message: fault.message };
}

function whySkipped(file: InventoryFile, { faults }: Inventory): Related | undefined {
  const { source, syntax, steps, schemaFaults } = file;
  if (syntax === 'opaque')
    return top(
      source,
      'This source is dynamic, encrypted or TOML. Meshwright runs nothing, so its hosts are left out.',
    );
  const link = faults.find((fault) => fault.source === source);
  const shape = steps.some(({ type }) => type === 'failure')
    ? schemaFaults.find(({ type }) => type === 'wrong-type')
    : undefined;
  const at = link?.at ?? (shape && placeOf(shape.site));
  return (
    firstFault(file) ?? (at && { source, at, message: `${CANNOT_READ} past this point. "meshwright check" says why.` })
  );
}

export function faultsOfSite(
  { project, inventory, folders }: LoadedInventory,
  path: string,
  { ignored }: AnsibleSettings,
): SiteFaults {
  const sources = sourceFiles(project, path, ignored);
  const pathsIn = (kind: string, names: readonly string[]): string[] =>
    gather(
      folders.map((folder) => `${folder}/${kind}`).filter((folder) => project.list(folder)),
      (folder) => gather(names, (name) => varsPaths(project, folder, name)),
    );
  // A group's files are opened only for a host of that group.
  const groups = [...inventory.groups.values()]
    .filter((group) => group.name === 'all' || group.hosts.size > 0 || hostsOf(group).length > 0)
    .map(({ name }) => name);
  const vars =
    inventory.hosts.size > 0
      ? [...pathsIn('group_vars', groups), ...pathsIn('host_vars', [...inventory.hosts.keys()])]
      : [];
  const files = vars.flatMap((each) => [project.file(each) ?? []].flat().map(readVarsFile));
  const stops = (file: VarsFile): Related | undefined =>
    file.encrypted ? top(file.source, 'This file is encrypted, and Meshwright decrypts nothing.') : firstFault(file);
  return {
    hasBadPattern: sources === undefined,
    unread: [...(sources ?? []), ...vars].find((each) => !project.file(each)),
    fatal: files.map(stops).find(Boolean),
    skipped: inventory.files.flatMap((file) => whySkipped(file, inventory) ?? []),
  };
}
