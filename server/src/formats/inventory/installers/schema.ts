import { describedSchema, propertyOf, type Schema } from '../../../core';
import type { Installer } from './installer';

/** The inventory's schema, with an installer's groups and variables. */
export function schemaWith(installer: Installer | undefined): Schema {
  const base = describedSchema('inventory');
  if (!installer) return base;

  const all = propertyOf(base, 'all');
  const vars = propertyOf(all, 'vars');
  const variables = { ...vars, properties: { ...installer.variables, ...vars?.properties } };
  const sections: Record<string, Schema> = {
    hosts: { ...propertyOf(all, 'hosts'), additionalProperties: variables },
    vars: variables,
  };
  const anyGroup: Schema = { type: 'object', properties: sections };
  const namedGroups = Object.fromEntries(
    Object.entries(installer.groups).map(([name, description]) => [
      name,
      { ...all, description, properties: sections },
    ]),
  );
  // Groups hold groups, so this section can be added only once they exist.
  sections.children = { ...propertyOf(all, 'children'), properties: namedGroups, additionalProperties: anyGroup };
  return {
    ...base,
    properties: { ...namedGroups, all: { ...all, properties: sections } },
    additionalProperties: anyGroup,
  };
}

/** The schema of a vars file, which is that of a group's `vars`. */
export const varsSchemaWith = (installer: Installer | undefined): Schema =>
  propertyOf(propertyOf(schemaWith(installer), 'all'), 'vars') ?? {};
