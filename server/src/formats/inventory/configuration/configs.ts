import { dirname, join } from 'pathe';
import { defineQuery, sameItems, sameJson, type Project, type Query } from '../../../core';
import { sourceFiles } from '../source-files';
import { readAnsibleCfg, type AnsibleCfg } from './ansible-cfg';
import { DEFAULT_ANSIBLE_SETTINGS, type AnsibleSettings } from './settings';

export const CONFIG_NAME = 'ansible.cfg';

export function configAt(project: Project, path: string | undefined): AnsibleCfg | undefined {
  const source = path === undefined ? undefined : project.file(path);
  return source && readAnsibleCfg(source);
}

/** The paths that an ansible.cfg names. One that holds the whole project would make every playbook an inventory. */
export function sourcesOf({ source, inventories }: AnsibleCfg): string[] {
  const paths = inventories.flatMap(({ path }) => path ?? []);
  return paths.filter((path) => !source.path.startsWith(`${path}/`));
}

const configuredFiles: Query<readonly string[]> = defineQuery({
  compute(project, path) {
    const config = configAt(project, path);
    if (!config) return [];
    return sourcesOf(config).flatMap((each) => sourceFiles(project, each, config.settings.ignored) ?? []);
  },
  same: sameItems,
});

export const filesNamedBy = (project: Project, config: AnsibleCfg): readonly string[] =>
  project.ask(configuredFiles, config.source.path);

const configPaths: Query<readonly string[]> = defineQuery({
  compute: (project) =>
    project.paths().filter((path) => path.endsWith(`/${CONFIG_NAME}`) && !project.settings(path).ignored),
  same: sameItems,
});

const configByNamedFile: Query<ReadonlyMap<string, string>> = defineQuery({
  compute(project) {
    const configs = new Map<string, string>();
    for (const config of project.ask(configPaths)) {
      for (const path of project.ask(configuredFiles, config)) configs.set(path, config);
    }
    return configs;
  },
});

const namingConfig: Query<string | undefined> = defineQuery({
  compute: (project, path) => project.ask(configByNamedFile).get(path),
});

/** The path of the ansible.cfg whose `inventory` takes in this file. */
export const configNaming = (project: Project, path: string): string | undefined => project.ask(namingConfig, path);

const nearestConfig: Query<string | undefined> = defineQuery({
  compute(project, folder): string | undefined {
    const path = join(folder, CONFIG_NAME);
    const hasOwn = project.list(folder)?.some(({ name }) => name === CONFIG_NAME);
    if (hasOwn && !project.settings(path).ignored) return path;
    return folder.length > project.root.length ? project.ask(nearestConfig, dirname(folder)) : undefined;
  },
});

const settingsByConfig: Query<AnsibleSettings> = defineQuery({
  compute: (project, path) => configAt(project, path)?.settings ?? DEFAULT_ANSIBLE_SETTINGS,
  same: sameJson,
});

/** The settings of the ansible.cfg that names a file, or else of the nearest one in or above its folder. */
export function ansibleSettingsFor(project: Project, path: string): AnsibleSettings {
  const config = configNaming(project, path) ?? project.ask(nearestConfig, dirname(path));
  return config === undefined ? DEFAULT_ANSIBLE_SETTINGS : project.ask(settingsByConfig, config);
}
