import { dirname, join } from 'pathe';
import { defineQuery, sameItems, sameJson, type Project, type Query } from '../../core';
import { isOpaque } from './opaque';
import { hasInventoryName } from './recognise';
import { ansibleSettingsFor } from './configuration/configs';
import { sourcesAt } from './source-files';
import { readVarsFile, type VarsFile } from './vars-file';
import { varsPaths } from './vars-lookup';

const summary: Query<{ variables: boolean; hosts: boolean }> = defineQuery({
  compute(project) {
    const spots = project.all('blindSpots');
    return { variables: spots.length > 0, hosts: spots.some(({ hides }) => hides === 'everything') };
  },
  same: sameJson,
});

/** An encrypted file or a dynamic inventory may define any variable. */
export const hidesVariables = (project: Project): boolean => project.ask(summary).variables;

/** A dynamic inventory may define any group or host. */
export const hidesHosts = (project: Project): boolean => project.ask(summary).hosts;

/** Scripts beside an inventory. The index leaves programs out, so they are looked for here. */
export function scriptsBeside(project: Project, path: string): string[] {
  const folder = dirname(path);
  if (!hasInventoryName(`${folder.slice(project.root.length)}/`)) return [];
  const programs = (project.list(folder) ?? [])
    .filter(({ name }) => /\.(?:py|sh|rb|js)$/.test(name))
    .map(({ name }) => join(folder, name));
  return sourcesAt(project, programs)
    .filter(isOpaque)
    .map((script) => script.path);
}

const varsBelow: Query<readonly VarsFile[]> = defineQuery({
  compute(project, folder) {
    const { varsExtensions } = ansibleSettingsFor(project, folder);
    const paths = (project.list(folder) ?? []).flatMap(({ name }) => varsPaths(project, folder, name, varsExtensions));
    return sourcesAt(project, paths).map(readVarsFile);
  },
  same: sameItems,
});

export const varsFilesIn = (project: Project, folder: string): VarsFile[] =>
  ['group_vars', 'host_vars'].flatMap((name) => project.ask(varsBelow, join(folder, name)));

/** Every vars file in and above a file's folder. Secrets often lie in one that git ignores, which the index lacks. */
export function varsFilesAround(project: Project, path: string): VarsFile[] {
  const folder = dirname(path);
  const own = varsFilesIn(project, folder);
  return folder.length > project.root.length ? [...own, ...varsFilesAround(project, folder)] : own;
}
