import {
  anchor,
  cached,
  quote,
  quoteFix,
  typeName,
  validate,
  validatorFor,
  type SchemaFault,
  type Source,
} from '../../core';
import { entriesOf, get, mapValue, stringOf, textOf, type Entry, type MapValue, type Value } from '../../syntax';
import { addHosts } from './hosts-step';
import { CANNOT_READ, fail, type Assignment, type Reading } from './model';
import { nameNotAString } from './rules/syntax';

const SECTIONS = ['hosts', 'children', 'vars'];
const NO_VALUE: Value = { type: 'null' };

const hasWrappers = cached(({ text }: Source) => text.includes('"__ansible_'));

export function assignmentsOf(source: Source, variables: Value | undefined): Assignment[] {
  const read = hasWrappers(source) ? unwrap : undefined;
  return entriesOf(variables).map(({ name, key, value }) => ({
    source,
    name,
    at: anchor(key),
    value: read?.(value) ?? value,
  }));
}

/** JSON has no tags, so Ansible marks unsafe and encrypted text with a wrapper. */
function unwrap(value: Value): Value {
  if (value.type === 'list') return { ...value, items: value.items.map(unwrap) };
  if (value.type !== 'map') return value;
  const [unsafe, vault] = [get(value, '__ansible_unsafe'), get(value, '__ansible_vault')];
  if (unsafe?.type === 'string') return { ...unsafe, mark: 'unsafe' };
  if (vault?.type === 'string') return { type: 'unknown', why: 'vault', text: vault.value, node: vault.node };
  return mapValue(
    entriesOf(value).map((entry) => ({ ...entry, value: unwrap(entry.value) })),
    value.node,
  );
}

/** Python's `not value`. */
export const isFalsy = (value: Value): boolean =>
  value.type === 'null' ||
  ('value' in value && !value.value) ||
  (value.type === 'list' && value.items.length === 0) ||
  (value.type === 'map' && value.entries.size === 0);

/** Takes the steps, and gives what the schema has to say of the groups' shapes. */
export function readYaml(reading: Reading, root: MapValue): SchemaFault[] {
  const groups = entriesOf(root).map((entry) => readGroup(reading, entry));
  return validate(mapValue(groups, root.node), validatorFor('inventory'));
}

/** Gives the group's outline for the schema: without variables, and without the hosts that are sound. */
function readGroup(reading: Reading, entry: Entry): Entry {
  const { name, key, value } = entry;
  if (value.type !== 'map' && value.type !== 'null') return entry;
  if (isName(reading, key, 'group')) reading.steps.push({ type: 'group', name, at: anchor(key), declares: true });
  const isShaped = (section: Value | undefined): boolean =>
    !section || section.type === 'map' || section.type === 'string';
  if (!SECTIONS.every((section) => isShaped(get(value, section)))) reading.steps.push({ type: 'failure' });
  const sections = entriesOf(value).map((section) => {
    const { value: body } = section;
    if (!SECTIONS.includes(section.name) || (body.type !== 'map' && body.type !== 'string')) return section;
    const members = body.type === 'map' ? body : mapValue([{ name: body.value, key: body, value: NO_VALUE }]);
    return { ...section, value: mapValue(readSection(reading, name, section.name, members), body.node) };
  });
  return { name, key, value: mapValue(sections, value.node) };
}

function readSection(reading: Reading, group: string, section: string, members: MapValue): Entry[] {
  const { source, steps } = reading;
  if (section === 'vars') {
    for (const assignment of assignmentsOf(source, members)) steps.push({ type: 'variable', group, assignment });
    return [];
  }
  if (section === 'children') {
    return entriesOf(members).map((child) => {
      const outline = readGroup(reading, child);
      steps.push({ type: 'child', parent: group, name: child.name, at: anchor(child.key) });
      return outline;
    });
  }
  return entriesOf(members).filter(({ name, key, value }) => {
    const isSound = value.type === 'map' || isFalsy(value);
    if (!isSound) steps.push({ type: 'failure' });
    if (isName(reading, key, 'host')) addHosts(reading, group, name, anchor(key), assignmentsOf(source, value));
    return !isSound;
  });
}

function isName(reading: Reading, key: Value, what: string): boolean {
  const isDate = key.type === 'string' && key.mark === 'date';
  if (stringOf(key) && !isDate) return true;
  const written = textOf(key.node) ?? '';
  const problem = written
    ? `YAML reads ${quote(written)} as ${isDate ? 'a date' : typeName(key)}, but a ${what}'s name must be a string`
    : `This ${what} has no name`;
  const message = `${problem}, so ${CANNOT_READ}.${written && ' Put it in quotes.'}`;
  fail(reading, { rule: nameNotAString, at: anchor(key), message, fixes: quoteFix(key.node) });
  return false;
}
