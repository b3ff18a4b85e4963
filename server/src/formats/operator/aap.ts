import { booleanOf, entriesOf, entryOf, get, mapValue, stringOf, stringValue, type Value } from '../../syntax';

/** A copy of a mapping in which one key has another value. The key keeps its text. */
function withField(mapping: Value | undefined, name: string, value: Value, key = entryOf(mapping, name)?.key): Value {
  return mapValue([...entriesOf(mapping), { name, key: key ?? stringValue(name), value }], mapping?.node);
}

function controllerNameIn(platform: Value, fields: Value): Value | undefined {
  if (fields.type === 'unknown') return fields;
  const given = get(fields, 'name');
  if (given && stringOf(given) !== '') return given;
  const own = get(platform, 'metadata', 'name');
  return own?.type === 'string' ? stringValue(`${own.value}-controller`, own.node) : own;
}

/** The AutomationController that a platform makes. Each part keeps the text that it came from. */
export function controllerOf(platform: Value): Value {
  const spec = get(platform, 'spec');
  const written = entryOf(spec, 'controller');
  const fields = spec?.type === 'unknown' ? spec : (get(spec, 'controller') ?? mapValue([]));
  const controller = withField(platform, 'spec', fields, written?.key);
  const name = controllerNameIn(platform, fields);
  return name ? withField(controller, 'metadata', withField(get(platform, 'metadata'), 'name', name)) : controller;
}

export const hasNoController = (platform: Value): boolean =>
  booleanOf(get(platform, 'spec', 'controller', 'disabled')) === true;

/** On OpenShift, a mesh ingress of no type gets a Route. */
export function withDefaultRoute(ingress: Value): Value {
  const spec = get(ingress, 'spec');
  const type = get(spec, 'ingress_type');
  const hasType = type !== undefined && stringOf(type) !== 'none';
  if (spec?.type !== 'map' || hasType) return ingress;
  return withField(ingress, 'spec', withField(spec, 'ingress_type', stringValue('Route', type?.node)));
}
