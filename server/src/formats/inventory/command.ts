import { dirname, join } from 'pathe';
import { gather, pathFrom, placeOf, quote, type Project, type Related, type Source } from '../../core';
import { firstContentLine, type Span } from '../../syntax';
import { buildInventory, hostsOf, type Inventory } from './build';
import { folderOfSource, varsFoldersOfInventory } from './inventories';
import { CANNOT_READ, firstFailureIn, type HoldsVariables, type InventoryFile } from './model';
import { readAsAnsible } from './read';
import { lackingReaderMessage, syntaxFaultsOf, versionNote } from './rules/configuration';
import { textLost } from './rules/syntax';
import { readAnsibleCfg } from './configuration/ansible-cfg';
import { givenSettings, invalidChoices, isOn, type Environment, type GivenSettings } from './configuration/given';
import { inventoryUnder, lacksReader, varsFileUnder } from './configuration/reading';
import { settingsFrom } from './configuration/settings';
import { unmodelledSettings } from './configuration/unmodelled';
import { sourceFiles, sourcesAt } from './source-files';
import { varsFolders, type LoadedInventory } from './variables';
import { readVarsFile, type VarsFile } from './vars-file';
import { varsPaths } from './vars-lookup';

/** All that a run of ansible-inventory is given besides its arguments. */
export interface Invocation {
  readonly cwd: string;
  readonly config: Source | undefined;
  readonly environment: Environment;
}

const givenIn = ({ config, environment }: Invocation): GivenSettings =>
  givenSettings(config && readAnsibleCfg(config).parsed, environment);

/** The folder that stands in for a playbook's. A path in the file starts at the file's folder. */
function playbookFolderOf(invocation: Invocation): string {
  const { cwd, config } = invocation;
  const given = givenIn(invocation).get('playbookFolder');
  if (!given?.text) return cwd;
  const isFromFile = given.at !== undefined && config !== undefined;
  return pathFrom(isFromFile ? dirname(config.path) : cwd, given.text.replace('{{CWD}}', cwd));
}

/** The inventory that `ansible-inventory -i path` loads. */
export function loadAsAnsible(project: Project, path: string, invocation: Invocation): LoadedInventory {
  const settings = settingsFrom(givenIn(invocation));
  const files = sourcesAt(project, sourceFiles(project, path, settings.ignored) ?? [])
    .map((source) => inventoryUnder(settings, readAsAnsible(source)))
    .map((file) => (lacksReader(file, settings) ? refusedWhole(file) : file));
  return {
    project,
    inventory: buildInventory(files, { stopAtFaults: true }),
    ...varsFolders([folderOfSource(project, path)], playbookFolderOf(invocation)),
    settings,
  };
}

function refusedWhole(file: InventoryFile): InventoryFile {
  const at = firstContentLine(file.source.text);
  const problems = [{ code: 'invalid', at, message: lackingReaderMessage(file) } as const];
  return { ...file, problems, steps: [{ type: 'failure', at }] };
}

/** Where the variables of an inventory file's groups and hosts would lie. */
export const varsFoldersOf = (project: Project, path: string): string[] =>
  varsFoldersOfInventory(project, path).flatMap((folder) => [join(folder, 'group_vars'), join(folder, 'host_vars')]);

/** Why Ansible does not start with these settings, if it does not. One from the environment has no place. */
export function refusedSetting(invocation: Invocation): { at: Span | undefined; message: string } | undefined {
  const config = invocation.config && readAnsibleCfg(invocation.config);
  if (config?.refusedEncodings.includes(config.source.encoding)) return atTop(config.source, NEEDS_UTF_8);
  const faults = [...(config ? syntaxFaultsOf(config) : []), ...invalidChoices(givenIn(invocation))];
  return faults[0];
}

export interface InventoryFaults {
  /** An ignore pattern cannot be applied, so no file of the folder was read. */
  readonly hasBadPattern: boolean;
  /** A file or folder that Ansible would open, and we cannot. */
  readonly unread: string | undefined;
  /** A vars file that stops Ansible. */
  readonly fatal: Related | undefined;
  /** Sources whose hosts are missing from the output, in whole or in part. */
  readonly skipped: readonly Related[];
  /** The one of those that stops Ansible, where it is set not to go on. */
  readonly fatalSource: Related | undefined;
  /** A sentence for each setting that we do not follow, so that Ansible's output may differ. */
  readonly unmodelled: readonly string[];
  readonly versionNote: string | undefined;
}

const NEEDS_UTF_8 = 'Ansible needs this file saved as plain UTF-8.';

const atTop = (source: Source, message: string): Related => ({ source, at: firstContentLine(source.text), message });

function firstFault({ source, problems, faults, refusedEncodings }: HoldsVariables): Related | undefined {
  if (refusedEncodings.includes(source.encoding)) return atTop(source, NEEDS_UTF_8);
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
function openedVarsPaths({ project, inventory, folders, settings }: LoadedInventory): string[] {
  if (inventory.hosts.size === 0 || settings.varsExtensions.length === 0) return [];
  const pathsIn = (folder: string, kind: string, names: readonly string[]): string[] => {
    const varsFolder = join(folder, kind);
    if (project.list(varsFolder))
      return gather(names, (name) => varsPaths(project, varsFolder, name, settings.varsExtensions));
    const isClosedFolder = project.list(folder)?.some(({ name, isDirectory }) => name === kind && isDirectory);
    return isClosedFolder ? [varsFolder] : [];
  };
  const groups = [...inventory.groups.values()]
    .filter((group) => group.name === 'all' || group.hosts.size > 0 || hostsOf(group).length > 0)
    .map(({ name }) => name);
  const hosts = [...inventory.hosts.keys()];
  return gather(folders, (folder) => [
    ...pathsIn(folder, 'group_vars', groups),
    ...pathsIn(folder, 'host_vars', hosts),
  ]);
}

function fatalSourceOf({ inventory, settings }: LoadedInventory): Related | undefined {
  const refused = inventory.files
    .filter(({ syntax }) => syntax !== 'opaque')
    .flatMap((file) => whySkipped(file, inventory) ?? []);
  const areAllRefused = refused.length === inventory.files.length;
  const stops = settings.stopsAtUnparsed === 'any' || (settings.stopsAtUnparsed === 'all' && areAllRefused);
  return stops ? refused[0] : undefined;
}

function unmodelledIn(given: GivenSettings): string[] {
  // Only a playbook's tasks follow this setting.
  const relevant = new Map([...given].filter(([id]) => id !== 'playbookVarsRoot'));
  const messages = unmodelledSettings(relevant).map(({ message }) => message);
  const exported = given.get('export');
  if (!exported || !isOn(exported)) return messages;
  return [
    ...messages,
    `Meshwright does not follow ${quote(exported.name)}, and gives each host its groups' variables.`,
  ];
}

export function faultsOfInventory(loaded: LoadedInventory, path: string, invocation: Invocation): InventoryFaults {
  const { project, inventory, settings } = loaded;
  const given = givenIn(invocation);
  const sources = sourceFiles(project, path, settings.ignored);
  const vars = openedVarsPaths(loaded);
  const varsFiles = sourcesAt(project, vars).map((source) => varsFileUnder(settings, readVarsFile(source)));
  return {
    hasBadPattern: sources === undefined,
    unread: [...(sources ?? []), ...vars].find((each) => !project.file(each)),
    fatal: varsFiles.map(whyFatal).find(Boolean),
    skipped: inventory.files.flatMap((file) => whySkipped(file, inventory) ?? []),
    fatalSource: fatalSourceOf(loaded),
    unmodelled: unmodelledIn(given),
    versionNote: versionNote([path], sources ?? [], given),
  };
}
