import { describedSchema, type Guide, type Project, type Schema } from '../../core';
import { child, itemsOf, textOf, type Node } from '../../syntax';
import { WRITTEN_KINDS } from './kinds';
import { offersIn } from './names';
import { kindOf } from './recognise';

/** The item of `extra_settings` whose value is a pod spec. */
export const POD_SPEC_SETTING = 'DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE';

const POD_SPEC_VALUE: Schema = {
  description: "The pod spec of AWX's default container group: a mapping, or a Python string that holds its YAML.",
  type: 'object',
  'x-pod-part': [],
};

export function operatorGuide(project: Project): Guide {
  // One file can hold several kinds, so each document's kind picks its schema.
  const kinds = WRITTEN_KINDS.map(({ name, schema }) => [name, describedSchema(schema)] as const);
  const podSpecSetting: Schema = { properties: { value: POD_SPEC_VALUE } };
  return {
    schema: { properties: { ...Object.fromEntries(kinds), [POD_SPEC_SETTING]: podSpecSetting } },
    rebase,
    offers: (slot) => offersIn(slot, project),
    templates: true,
  };
}

/** What a setting's `value` may hold depends on the name beside it, which a schema's path cannot tell. */
function rebase(path: readonly (string | number)[], root: Node | undefined): (string | number)[] {
  const kind = kindOf(root);
  const pathOfFields = kind?.isPlatform ? ['spec', 'controller'] : ['spec'];
  const [field, index, ...inItem] = path.slice(pathOfFields.length);
  const isAmongFields = pathOfFields.every((key, depth) => path[depth] === key);
  const isInValue = isAmongFields && field === 'extra_settings' && inItem[0] === 'value';
  if (isInValue && typeof index === 'number') {
    const fields = pathOfFields.reduce((parent, key) => child(parent, key), root);
    const item = itemsOf(child(fields, field))[index];
    if (textOf(child(item, 'setting')) === POD_SPEC_SETTING) return [POD_SPEC_SETTING, ...inItem];
  }
  return [kind?.name ?? '', ...path];
}
