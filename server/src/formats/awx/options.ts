import { propertyOf, typesOf, validatorFor, type Schema } from '../../core';
import { entriesOf, mapValue, stringValue, unknownWhere, type MapValue, type Value } from '../../syntax';

const schemaOf = (subject: string): Schema | undefined => propertyOf(validatorFor('awx-as-code').schema, subject);

const TRUE = /^(?:[yt1]|yes|on|true)$/i;
const FALSE = /^(?:[nf0]|no|off|false)$/i;
const TEMPLATE_OR_PLACEHOLDER = /\{[{%]|^<.*>$/;

/** Converts a value as Ansible does for a module's option. What it cannot convert is left for the schema to refuse. */
function coerce(value: Value, schema: Schema | undefined): Value {
  const [type] = typesOf(schema);
  const { node } = value;
  if (type === 'array' && value.type === 'list') {
    return { ...value, items: value.items.map((item) => coerce(item, schema?.items)) };
  }
  if (value.type !== 'string' && value.type !== 'number') return value;

  const text = String(value.value);
  if (type === 'array') {
    // Ansible trims nothing around the commas.
    const parts = text === '' ? [] : text.split(',');
    return { type: 'list', items: parts.map((part) => stringValue(part, node)), node };
  }
  if (type === 'string') return stringValue(text, node);
  if (type === 'boolean' && (TRUE.test(text) || FALSE.test(text))) {
    return { type: 'boolean', value: TRUE.test(text), node };
  }
  const isNumber = (type === 'integer' || type === 'number') && text.trim() !== '' && Number.isFinite(Number(text));
  return isNumber ? { type: 'number', value: Number(text), float: type === 'number', node } : value;
}

/** The roles pass each value through `default(omit, true)`, apart from a group's counts. */
export function isDroppedByRole(name: string, value: Value): boolean {
  const isFalsy = ('value' in value && !value.value) || (value.type === 'list' && value.items.length === 0);
  return isFalsy && !/^(?:policy_instance_(?:minimum|percentage)|max_\w+)$/.test(name);
}

/** The options that reach AWX. One that is null keeps its value there, as if it were left out. */
export function normalise(written: MapValue, subject: string, throughRole: boolean): MapValue {
  const given = entriesOf(written).filter(
    ({ name, value }) =>
      value.type !== 'null' && !name.startsWith('aap_') && !(throughRole && isDroppedByRole(name, value)),
  );
  const entries = given.map((entry) => ({
    ...entry,
    value: coerce(unknownWhere(entry.value, TEMPLATE_OR_PLACEHOLDER), propertyOf(schemaOf(subject), entry.name)),
  }));
  return mapValue(entries, written.node);
}
