import { basename, dirname, extname } from 'pathe';
import { closest, defineRule, encodingRule, isWithin, quote, series, type Rule } from '../../../core';
import { firstContentLine } from '../../../syntax';
import { CANNOT_READ, type InventoryFile } from '../model';
import type { AnsibleCfg } from '../configuration/ansible-cfg';
import { ansibleSettingsFor, configNaming, filesNamedBy, sourcesOf } from '../configuration/configs';
import { DOES_NOT_START, invalidChoices, listIn, type GivenSettings, type SettingRemark } from '../configuration/given';
import { lacksReader } from '../configuration/reading';
import { isPrecedenceStep, PRECEDENCE_STEPS, VARS_FILE_PLUGIN } from '../configuration/settings';
import { varsPathOf } from '../vars-paths';
import { missingInventory } from './missing-inventory';

/** Why Ansible refuses the text of an ansible.cfg. One stray line can put all later ones in doubt, so only the first counts. */
export function syntaxFaultsOf({ parsed }: AnsibleCfg): SettingRemark[] {
  return parsed.problems
    .slice(0, 1)
    .map(({ at, problem, advice }) => ({ at, message: `${problem}, so ${DOES_NOT_START}. ${advice}` }));
}

const badConfiguration = defineRule<AnsibleCfg>({
  id: 'inventory/bad-configuration',
  severity: 'error',
  reason:
    'Ansible does not start if ansible.cfg repeats a section or a key, has a line that is no setting, or gives a setting for inventories a value that is none of its choices. A `#` after a value is a part of it.',
  bad: '#- ansible.cfg\n[defaults]\nhash_behaviour = merge # for the mesh\n',
  good: '#- ansible.cfg\n[defaults]\nhash_behaviour = merge ; for the mesh\n',
  *check(config) {
    if (config.isTemplate) return;
    for (const { at, message } of [...syntaxFaultsOf(config), ...invalidChoices(config.given)]) {
      if (at) yield { at, message };
    }
  },
});

function unknownSteps(given: GivenSettings): string[] {
  return (listIn(given.get('precedence')) ?? []).filter((step) => step !== '' && !isPrecedenceStep(step));
}

/** This plugin adds encrypted files of its own, and reads no others. */
const SOPS_PLUGIN = 'community.sops.sops';

const varsNotLoaded = defineRule<AnsibleCfg>({
  id: 'inventory/vars-not-enabled',
  severity: 'warning',
  reason:
    '`vars_plugins_enabled` and `precedence` replace their default lists. Without `host_group_vars` no vars file is read, and a misspelt step of `precedence` loads nothing. Beside a plugin that may read the files instead, it is a hint.',
  bad: '[hops]\nhop1\n#- group_vars/hops.yml\nsite: dmz\n#- ansible.cfg\n[defaults]\nvars_plugins_enabled = community.sops.sops\n',
  good: '[hops]\nhop1\n#- group_vars/hops.yml\nsite: dmz\n#- ansible.cfg\n[defaults]\nvars_plugins_enabled = host_group_vars, community.sops.sops\n',
  *check({ source, given, settings, isTemplate }, project) {
    if (isTemplate) return;
    const precedence = given.get('precedence')?.at;
    const [step] = unknownSteps(given);
    if (precedence && step !== undefined) {
      const meant = closest(step, PRECEDENCE_STEPS);
      const advice = meant ? `Did you mean ${quote(meant)}?` : `The steps are ${series(PRECEDENCE_STEPS, 'and')}.`;
      yield { at: precedence, message: `Ansible has no step ${quote(step)}, and loads no variables for it. ${advice}` };
    }

    const at = given.get('varsPlugins')?.at;
    if (!at || settings.varsExtensions.length > 0) return;
    const folder = dirname(source.path);
    if (!project.paths().some((path) => isWithin(folder, path) && varsPathOf(path))) return;
    yield {
      at,
      severity: settings.otherVarsPlugins.every((name) => name === SOPS_PLUGIN) ? undefined : 'hint',
      message: `This list lacks ${quote(VARS_FILE_PLUGIN)}, so Ansible itself reads nothing in group_vars and host_vars. Add it.`,
    };
  },
});

/** Up to ansible-core 2.18, `.ini` is among the endings that an inventory folder skips by default. */
export function versionNote(
  sources: readonly string[],
  files: readonly string[],
  given: GivenSettings,
): string | undefined {
  if (given.has('ignoredExtensions')) return undefined;
  const skipped = files.filter((path) => extname(path) === '.ini' && !sources.includes(path));
  if (skipped.length === 0) return undefined;
  const names = skipped.map((path) => quote(basename(path)));
  return `ansible-core 2.19 and later read ${series(names, 'and', 3)} in this folder, as Meshwright does, but earlier versions skip each ".ini" file there. Drop that ending, or set "inventory_ignore_extensions".`;
}

const versionDependent = defineRule<AnsibleCfg>({
  id: 'inventory/depends-on-version',
  severity: 'information',
  reason:
    'Where the inventory is a folder, ansible-core up to 2.18 skips the `.ini` files in it, and later versions read them. So the hosts differ between a laptop and an execution environment.',
  bad: '#- inventory/mesh.ini\n[hops]\nhop1\n#- ansible.cfg\n[defaults]\ninventory = inventory\n',
  good: '#- inventory/mesh\n[hops]\nhop1\n#- ansible.cfg\n[defaults]\ninventory = inventory\n',
  *check(config, project) {
    const message = versionNote(sourcesOf(config), filesNamedBy(project, config), config.given);
    const folder = config.inventories.find(({ path }) => path !== undefined && project.list(path));
    if (message && folder) yield { at: folder.at, message };
  },
});

export const configurationRules: readonly Rule<AnsibleCfg>[] = [
  encodingRule,
  badConfiguration,
  missingInventory,
  varsNotLoaded,
  versionDependent,
];

export const lackingReaderMessage = ({ syntax }: InventoryFile): string =>
  `"enable_plugins" does not list ${quote(syntax)}, so ${CANNOT_READ}. Add it there.`;

export const readerNotEnabled: Rule<InventoryFile> = defineRule({
  id: 'inventory/plugin-not-enabled',
  severity: 'error',
  reason:
    '`enable_plugins` replaces the default list, so an INI or YAML inventory needs `ini` or `yaml` in it. An inventory that ansible.cfg does not name may be used with other settings, and gets a hint.',
  bad: '[hops]\nhop1\n#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n[inventory]\nenable_plugins = yaml\n',
  good: '[hops]\nhop1\n#- ansible.cfg\n[defaults]\ninventory = hosts.ini\n[inventory]\nenable_plugins = yaml, ini\n',
  *check(file, project) {
    const { path, text } = file.source;
    if (file.steps.length === 0 || !lacksReader(file, ansibleSettingsFor(project, path))) return;
    const severity = configNaming(project, path) === undefined ? 'hint' : undefined;
    yield { at: firstContentLine(text), severity, message: lackingReaderMessage(file) };
  },
});
