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
import { CANNOT_READ, fail, type Assignment, type ReaderState } from './model';
import { nameNotAString } from './rules/syntax';

const SECTIONS = ['hosts', 'children', 'vars'];
const NO_VALUE: Value = { type: 'null' };

const hasWrappers = cached(({ text }: Source) => text.includes('"__ansible_'));

export function assignmentsOf(source: Source, variables: Value | undefined): Assignment[] {
  const needsUnwrapping = hasWrappers(source);
  return entriesOf(variables).map(({ name, key, value }) => ({
    source,
    name,
    at: anchor(key),
    value: needsUnwrapping ? unwrap(value) : value,
  }));
}

/** JSON has no tags, so Ansible marks unsafe and encrypted text with a wrapper. */
function unwrap(value: Value): Value {
  if (value.type === 'list') return { ...value, items: value.items.map(unwrap) };
  if (value.type !== 'map') return value;
  const unsafe = get(value, '__ansible_unsafe');
  const vault = get(value, '__ansible_vault');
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

/** Records the file's steps, and returns the schema's faults in the shapes of its groups. */
export function readYaml(reader: ReaderState, root: MapValue): SchemaFault[] {
  const groups = entriesOf(root).map((entry) => readGroup(reader, entry));
  return validate(mapValue(groups, root.node), validatorFor('inventory'));
}

/** Returns the group for the schema to check. Variables and sound hosts are left out, which keeps that check fast. */
function readGroup(reader: ReaderState, entry: Entry): Entry {
  const { name, key, value } = entry;
  if (value.type !== 'map' && value.type !== 'null') return entry;
  if (checkName(reader, key, 'group')) reader.steps.push({ type: 'group', name, at: anchor(key), declares: true });

  const misshapen = entriesOf(value).find(isMisshapenSection);
  if (misshapen) reader.steps.push({ type: 'failure', at: anchor(misshapen.key) });

  const sections = entriesOf(value).map((section) => {
    const members = SECTIONS.includes(section.name) ? membersOf(section.value) : undefined;
    if (!members) return section;
    return { ...section, value: mapValue(readSection(reader, name, section.name, members), section.value.node) };
  });
  return { name, key, value: mapValue(sections, value.node) };
}

const isMisshapenSection = ({ name, value }: Entry): boolean =>
  SECTIONS.includes(name) && value.type !== 'null' && membersOf(value) === undefined;

/** A section is a mapping, or a string, which Ansible takes for a single key. */
function membersOf(section: Value): MapValue | undefined {
  if (section.type === 'string') return mapValue([{ name: section.value, key: section, value: NO_VALUE }]);
  return section.type === 'map' ? section : undefined;
}

function readSection(reader: ReaderState, group: string, section: string, members: MapValue): Entry[] {
  const { source, steps } = reader;
  if (section === 'vars') {
    for (const assignment of assignmentsOf(source, members)) steps.push({ type: 'variable', group, assignment });
    return [];
  }
  if (section === 'children') {
    return entriesOf(members).map((child) => {
      const outline = readGroup(reader, child);
      steps.push({ type: 'child', parent: group, name: child.name, at: anchor(child.key) });
      return outline;
    });
  }
  const misshapenHosts: Entry[] = [];
  for (const host of entriesOf(members)) {
    const { name, key, value } = host;
    if (value.type !== 'map' && !isFalsy(value)) {
      steps.push({ type: 'failure', at: anchor(key) });
      misshapenHosts.push(host);
    }
    if (checkName(reader, key, 'host')) addHosts(reader, group, name, anchor(key), assignmentsOf(source, value));
  }
  return misshapenHosts;
}

/** Whether a key can be a name. If it cannot, the fault is recorded. */
function checkName(reader: ReaderState, key: Value, what: 'group' | 'host'): boolean {
  if (stringOf(key) && !isDate(key)) return true;
  fail(reader, {
    rule: nameNotAString,
    at: anchor(key),
    message: badNameMessage(key, what),
    fixes: quoteFix(key.node),
  });
  return false;
}

const isDate = (key: Value): boolean => key.type === 'string' && key.mark === 'date';

function badNameMessage(key: Value, what: 'group' | 'host'): string {
  const written = textOf(key.node);
  if (!written) return `This ${what} has no name, so ${CANNOT_READ}.`;
  const type = isDate(key) ? 'a date' : typeName(key);
  return `YAML reads ${quote(written)} as ${type}, but a ${what}'s name must be a string, so ${CANNOT_READ}. Put it in quotes.`;
}
