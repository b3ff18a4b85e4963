import { YAML_EXTENSIONS } from '../file-types';
import { isOn, listIn, type Given, type GivenSettings } from './given';
import { IGNORED_BY_DEFAULT, type IgnoredNames } from './ignored-names';

/** The steps in which group variables are laid over one another, in their default order. */
export const PRECEDENCE_STEPS = [
  'all_inventory',
  'groups_inventory',
  'all_plugins_inventory',
  'all_plugins_play',
  'groups_plugins_inventory',
  'groups_plugins_play',
] as const;
export type PrecedenceStep = (typeof PRECEDENCE_STEPS)[number];

/** How Ansible is set to load inventories. It is plain data, so that an edit that changes none of it rechecks nothing. */
export interface AnsibleSettings {
  readonly ignored: IgnoredNames;
  readonly mergesMappings: boolean;
  readonly makesGroupNamesValid: boolean;
  readonly warnsOfGroupNames: boolean;
  readonly refusesDuplicateKeys: boolean;
  /** Weakest first. A step that is left out is not loaded. */
  readonly precedence: readonly PrecedenceStep[];
  /** In the order in which they are tried. It is empty where Ansible reads no vars file. */
  readonly varsExtensions: readonly string[];
  /** The inventories with these extensions may be YAML. */
  readonly inventoryExtensions: readonly string[];
  readonly inventoryPlugins: readonly string[];
  /** The enabled plugins that we do not know, which may read a file of any kind. */
  readonly unknownInventoryPlugins: readonly string[];
  readonly otherVarsPlugins: readonly string[];
  /** Which sources must fail to parse for Ansible to stop. By default it only warns. */
  readonly stopsAtUnparsed: 'any' | 'all' | undefined;
  /** Vars files beside a role or an included file count too. */
  readonly hasOtherVarsRoot: boolean;
  readonly hasJinjaExtensions: boolean;
}

const DEFAULT_INVENTORY_PLUGINS = ['host_list', 'script', 'auto', 'yaml', 'ini', 'toml'];

/** Each of these takes only a list of hosts, or a file that names the plugin under `plugin`. */
const SELECTIVE_PLUGIN =
  /(?:^|\.)(?:advanced_host_list|constructed|generator|aws_ec2|aws_rds|azure_rm|gcp_compute|openstack|proxmox|foreman|nb_inventory|vmware_vm_inventory)$/;

/** The plugin that reads `group_vars` and `host_vars`. */
export const VARS_FILE_PLUGIN = 'host_group_vars';

export function settingsFrom(given: GivenSettings): AnsibleSettings {
  const inventoryPlugins = pluginsIn(given.get('inventoryPlugins')) ?? DEFAULT_INVENTORY_PLUGINS;
  const varsPlugins = pluginsIn(given.get('varsPlugins')) ?? [VARS_FILE_PLUGIN];
  const groupNames = given.get('groupNames')?.text;
  return {
    ignored: {
      extensions: listIn(given.get('ignoredExtensions')) ?? IGNORED_BY_DEFAULT.extensions,
      patterns: listIn(given.get('ignoredPatterns')) ?? IGNORED_BY_DEFAULT.patterns,
    },
    mergesMappings: given.get('hashBehaviour')?.text === 'merge',
    makesGroupNamesValid: groupNames === 'always' || groupNames === 'silently',
    warnsOfGroupNames: groupNames !== 'ignore' && groupNames !== 'silently',
    refusesDuplicateKeys: given.get('duplicateKeys')?.text === 'error',
    precedence: listIn(given.get('precedence'))?.filter(isPrecedenceStep) ?? PRECEDENCE_STEPS,
    varsExtensions: varsPlugins.includes(VARS_FILE_PLUGIN) ? extensionsIn(given.get('varsExtensions')) : [],
    inventoryExtensions: extensionsIn(given.get('inventoryExtensions')),
    inventoryPlugins,
    unknownInventoryPlugins: inventoryPlugins.filter(isUnknownPlugin),
    otherVarsPlugins: varsPlugins.filter((name) => name !== VARS_FILE_PLUGIN),
    stopsAtUnparsed: stopsAtUnparsed(given),
    hasOtherVarsRoot: (given.get('playbookVarsRoot')?.text ?? 'top') !== 'top',
    hasJinjaExtensions: Boolean(given.get('jinjaExtensions')?.text),
  };
}

export const DEFAULT_ANSIBLE_SETTINGS: AnsibleSettings = settingsFrom(new Map());

export function isPrecedenceStep(name: string): name is PrecedenceStep {
  return PRECEDENCE_STEPS.some((step) => step === name);
}

function pluginsIn(given: Given | undefined): string[] | undefined {
  const names = listIn(given)?.filter((name) => name !== '');
  return names?.map((name) => name.replace(/^ansible\.(?:builtin|legacy)\./, ''));
}

function isUnknownPlugin(name: string): boolean {
  return !DEFAULT_INVENTORY_PLUGINS.includes(name) && !SELECTIVE_PLUGIN.test(name);
}

/** A name with no extension is always taken, whatever the setting lists. */
function extensionsIn(given: Given | undefined): readonly string[] {
  const listed = listIn(given);
  return listed ? ['', ...listed] : YAML_EXTENSIONS;
}

function stopsAtUnparsed(given: GivenSettings): AnsibleSettings['stopsAtUnparsed'] {
  if (isOn(given.get('anyUnparsedFails'))) return 'any';
  return isOn(given.get('allUnparsedFails')) ? 'all' : undefined;
}
