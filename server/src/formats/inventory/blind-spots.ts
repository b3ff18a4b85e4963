import { dirname, join } from 'pathe';
import { defineQuery, sameJson, type Project, type Query } from '../../core';
import { isOpaque } from './opaque';
import { hasInventoryName } from './recognise';

import { sourcesAt } from './source-files';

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
