import { describedSchema, type Guide, type Project, type Schema } from '../../core';
import { child, itemsOf, textOf, type Node } from '../../syntax';
import { offersIn } from './names';
import { kindOf, SCHEMAS } from './recognise';

/** The item of `extra_settings` whose value is a pod spec. */
export const POD_SPEC_SETTING = 'DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE';

const POD_SPEC_VALUE: Schema = {
  description: "The pod spec of AWX's default container group: a mapping, or a Python string that holds its YAML.",
  type: 'object',
  'x-pod-part': [],
};

export function operatorGuide(project: Project): Guide {
  // One file can hold both kinds, so each document's kind picks its schema.
  const kinds = Object.entries(SCHEMAS).map(([kind, name]) => [kind, describedSchema(name)] as const);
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
  const [top, field, index, ...inItem] = path;
  const isInValue = top === 'spec' && field === 'extra_settings' && inItem[0] === 'value';
  if (isInValue && typeof index === 'number') {
    const item = itemsOf(child(child(root, top), field))[index];
    if (textOf(child(item, 'setting')) === POD_SPEC_SETTING) return [POD_SPEC_SETTING, ...inItem];
  }
  return [kindOf(root) ?? '', ...path];
}
