import { describedSchema, propertyOf, type Guide, type Schema } from '../../core';

function valuesSchema(): Schema {
  const spec = propertyOf(describedSchema('awx-resource'), 'spec');
  const properties: Record<string, Schema> = {
    enabled: {
      type: 'boolean',
      description: 'Whether the chart makes an AWX beside the operator. It is off by default.',
    },
    name: { type: 'string', description: 'The name of the AWX resource. The default is `awx`.' },
    spec: { ...spec, description: "The AWX resource's `spec`, which the chart copies unchecked." },
    postgres: { type: 'object', description: 'An external database, for which the chart makes a Secret.' },
  };
  return { properties: { AWX: { type: 'object', properties, description: 'The AWX that the chart makes.' } } };
}

/** The values stand at any depth of a release, so the schema starts at their key. */
function rebase(path: readonly (string | number)[]): readonly (string | number)[] | undefined {
  const start = path.indexOf('AWX');
  return start < 0 ? undefined : path.slice(start);
}

/** Completion and hover for the values of the chart. */
export const valuesGuide = (): Guide => ({ schema: valuesSchema(), rebase, templates: true });
