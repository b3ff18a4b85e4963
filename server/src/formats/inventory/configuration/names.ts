/** Where one of Ansible's settings can be given. In each list the last name wins, and the environment beats the file. */
export interface SettingNames {
  readonly keys: readonly (readonly [section: string, key: string])[];
  readonly variables: readonly string[];
  /** Ansible does not start with any other value. */
  readonly choices?: readonly string[];
}

const inDefaults = (key: string, variable: string): SettingNames => ({
  keys: [['defaults', key]],
  variables: [variable],
});

const inInventory = (key: string, variable: string): SettingNames => ({
  keys: [['inventory', key]],
  variables: [variable],
});

const ignoreSetting = (key: string, variable: string): SettingNames => ({
  keys: [
    ['defaults', `inventory_${key}`],
    ['inventory', key],
  ],
  variables: [variable],
});

export type SettingId =
  | 'ignoredExtensions'
  | 'ignoredPatterns'
  | 'hashBehaviour'
  | 'groupNames'
  | 'duplicateKeys'
  | 'precedence'
  | 'varsExtensions'
  | 'inventoryExtensions'
  | 'inventoryPlugins'
  | 'varsPlugins'
  | 'varsPluginFolders'
  | 'varsStage'
  | 'groupVarsStage'
  | 'playbookFolder'
  | 'playbookVarsRoot'
  | 'anyUnparsedFails'
  | 'allUnparsedFails'
  | 'jinjaExtensions'
  | 'export';

/** The settings that change what an inventory gives, as `ansible-config list` names them. */
export const SETTING_NAMES: Readonly<Record<SettingId, SettingNames>> = {
  ignoredExtensions: ignoreSetting('ignore_extensions', 'ANSIBLE_INVENTORY_IGNORE'),
  ignoredPatterns: ignoreSetting('ignore_patterns', 'ANSIBLE_INVENTORY_IGNORE_REGEX'),
  hashBehaviour: { ...inDefaults('hash_behaviour', 'ANSIBLE_HASH_BEHAVIOUR'), choices: ['replace', 'merge'] },
  groupNames: {
    ...inDefaults('force_valid_group_names', 'ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS'),
    choices: ['always', 'silently', 'never', 'ignore'],
  },
  duplicateKeys: {
    ...inDefaults('duplicate_dict_key', 'ANSIBLE_DUPLICATE_YAML_DICT_KEY'),
    choices: ['error', 'warn', 'ignore'],
  },
  precedence: inDefaults('precedence', 'ANSIBLE_PRECEDENCE'),
  varsExtensions: inDefaults('yaml_valid_extensions', 'ANSIBLE_YAML_FILENAME_EXT'),
  inventoryExtensions: {
    keys: [
      ['defaults', 'yaml_valid_extensions'],
      ['inventory_plugin_yaml', 'yaml_valid_extensions'],
    ],
    variables: ['ANSIBLE_YAML_FILENAME_EXT', 'ANSIBLE_INVENTORY_PLUGIN_EXTS'],
  },
  inventoryPlugins: inInventory('enable_plugins', 'ANSIBLE_INVENTORY_ENABLED'),
  varsPlugins: inDefaults('vars_plugins_enabled', 'ANSIBLE_VARS_ENABLED'),
  varsPluginFolders: inDefaults('vars_plugins', 'ANSIBLE_VARS_PLUGINS'),
  varsStage: { ...inDefaults('run_vars_plugins', 'ANSIBLE_RUN_VARS_PLUGINS'), choices: ['demand', 'start'] },
  groupVarsStage: { keys: [['vars_host_group_vars', 'stage']], variables: ['ANSIBLE_VARS_PLUGIN_STAGE'] },
  playbookFolder: inDefaults('playbook_dir', 'ANSIBLE_PLAYBOOK_DIR'),
  playbookVarsRoot: {
    ...inDefaults('playbook_vars_root', 'ANSIBLE_PLAYBOOK_VARS_ROOT'),
    choices: ['top', 'bottom', 'all'],
  },
  anyUnparsedFails: inInventory('any_unparsed_is_failed', 'ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED'),
  allUnparsedFails: inInventory('unparsed_is_failed', 'ANSIBLE_INVENTORY_UNPARSED_FAILED'),
  jinjaExtensions: inDefaults('jinja2_extensions', 'ANSIBLE_JINJA2_EXTENSIONS'),
  export: inInventory('export', 'ANSIBLE_INVENTORY_EXPORT'),
};
