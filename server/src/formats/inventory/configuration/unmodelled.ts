import { quote, series } from '../../../core';
import type { GivenSettings, SettingRemark } from './given';
import type { SettingId } from './names';
import { settingsFrom } from './settings';

/** The settings that change which variables or hosts there are, in a way that we do not follow. */
export function unmodelledSettings(given: GivenSettings): SettingRemark[] {
  const { unknownInventoryPlugins, otherVarsPlugins, hasOtherVarsRoot } = settingsFrom(given);
  const remarks: SettingRemark[] = [];
  const add = (id: SettingId, message: string): void => void remarks.push({ at: given.get(id)?.at, message });
  const addNotFollowed = (id: SettingId): void => {
    const name = quote(given.get(id)?.name ?? '');
    add(id, `Meshwright does not follow ${name}, so other vars files may apply, or in another order.`);
  };

  if (unknownInventoryPlugins.length > 0) {
    add('inventoryPlugins', `${notRun(unknownInventoryPlugins)}, so the hosts from there are unknown.`);
  }
  if (otherVarsPlugins.length > 0) {
    add('varsPlugins', `${notRun(otherVarsPlugins)}, so the variables from there are unknown.`);
  }
  if (namesVarsPluginFolder(given)) {
    add('varsPluginFolders', 'Meshwright runs no vars plugin, so the variables from there are unknown.');
  }
  if (given.get('varsStage')?.text === 'start') addNotFollowed('varsStage');
  if (/^(?:all|inventory)$/.test(given.get('groupVarsStage')?.text ?? '')) addNotFollowed('groupVarsStage');
  if (hasOtherVarsRoot) addNotFollowed('playbookVarsRoot');
  return remarks;
}

const notRun = (plugins: readonly string[]): string =>
  `Meshwright does not run ${series(plugins.map(quote), 'and', 3)}`;

/** A plugin in such a folder runs without being enabled. Many files repeat the default folders, which are empty. */
export function namesVarsPluginFolder(given: GivenSettings): boolean {
  const folders = given.get('varsPluginFolders')?.text.split(':') ?? [];
  return folders.some((folder) => !/^(?:$|~\/\.ansible\/|\/usr\/share\/ansible)/.test(folder));
}
