import { keysOf, propertyOf, sameSpelling, type Site, type UnknownKey } from '../../core';
import {
  entriesOf,
  get,
  invalid,
  listOf,
  mapValue,
  type Entry,
  type ListValue,
  type MapValue,
  type Value,
} from '../../syntax';
import { withFields } from './effective';
import { typeOf, type PodSpec } from './spec';

/** A fault whose meaning is plain. Other rules see the pod as it was meant, so that one fault gives one finding. */
export type LayoutMistake = WrongKey | StrayDash;

/** A key that is misspelt, or stands at the wrong level. */
export interface WrongKey {
  readonly type: 'key';
  readonly fault: UnknownKey;
  /** The right spelling, if it is misspelt. */
  readonly meant: string | undefined;
  readonly rightPlace: RightPlace | undefined;
}

/** A dash that splits one item of a list in two. */
export interface StrayDash {
  readonly type: 'dash';
  readonly site: Site;
  readonly first: Value;
  readonly second: Value;
}

export interface RightPlace {
  /** As a message says it: `under "spec"`. */
  readonly description: string;
  /** The mapping that lacks `key` because of the mistake, if that mapping exists. */
  readonly mapping: Value | undefined;
  readonly key: string;
}

/** The places where a key is most often meant to be. A 0 in a path is the first item of a list. */
const USUAL_PLACES: readonly { readonly description: string; readonly path: readonly (string | 0)[] }[] = [
  { description: 'under "spec"', path: ['spec'] },
  { description: 'inside a container', path: ['spec', 'containers', 0] },
  { description: 'under "spec.securityContext"', path: ['spec', 'securityContext'] },
  { description: 'under a container\'s "securityContext"', path: ['spec', 'containers', 0, 'securityContext'] },
  { description: 'under a container\'s "resources"', path: ['spec', 'containers', 0, 'resources'] },
  { description: 'under "metadata"', path: ['metadata'] },
  { description: 'at the top level', path: [] },
];

export function findLayoutMistakes({ schemaFaults, sites }: PodSpec): LayoutMistake[] {
  const [root] = sites;
  if (!root) return [];
  const unknownKeys = schemaFaults.filter((fault) => fault.type === 'unknown-key');
  return [...unknownKeys.map((fault) => wrongKey(fault, root)), ...sites.flatMap(strayDashes)];
}

function wrongKey(fault: UnknownKey, root: Site): WrongKey {
  const { site, entry } = fault;
  const isOnlyMisspelt = keysOf(site.schema).some((key) => sameSpelling(key, entry.name));
  const rightPlace = isOnlyMisspelt ? undefined : rightPlaceOf(entry.name, site, root);
  return { type: 'key', fault, rightPlace, meant: rightPlace ? undefined : fault.meant };
}

function rightPlaceOf(key: string, site: Site, root: Site): RightPlace | undefined {
  return oneLevelIn(key, site) ?? oneLevelOut(key, site) ?? usualPlaceOf(key, root);
}

function oneLevelIn(key: string, { schema, value }: Site): RightPlace | undefined {
  const parent = keysOf(schema).find((name) => propertyOf(propertyOf(schema, name), key) && hasEmptyKey(value, name));
  return parent ? { description: `under "${parent}"`, mapping: value, key: parent } : undefined;
}

/** A key whose fields were indented too little is left with a null, which only the tree still has. */
function hasEmptyKey({ node }: Value, name: string): boolean {
  return (
    node?.kind === 'mapping' &&
    node.pairs.some(({ key, value }) => key.kind === 'scalar' && key.text === name && value.start === value.end)
  );
}

function oneLevelOut(key: string, { parent }: Site): RightPlace | undefined {
  const outer = parent?.value.type === 'list' ? parent.parent : parent;
  // The top level and "spec" are among the usual places, which a message can name.
  if (!outer?.parent || typeOf(outer.schema) === 'PodSpec') return undefined;
  if (!propertyOf(outer.schema, key) || get(outer.value, key)) return undefined;
  return { description: 'one level further out', mapping: outer.value, key };
}

function usualPlaceOf(key: string, root: Site): RightPlace | undefined {
  // Too many things have a name to guess which one this is.
  if (key === 'name') return undefined;
  for (const { description, path } of USUAL_PLACES) {
    let schema = root.schema;
    let mapping: Value | undefined = root.value;
    for (const step of path) {
      schema = step === 0 ? schema?.items : propertyOf(schema, step);
      mapping = step === 0 ? listOf(mapping)[0] : get(mapping, step);
    }
    if (propertyOf(schema, key)) return { description, mapping, key };
  }
  return undefined;
}

function strayDashes(site: Site): StrayDash[] {
  const required = site.schema?.items?.required ?? [];
  const items = listOf(site.value);
  const dashes: StrayDash[] = [];
  for (let index = 1; index < items.length; index++) {
    const first = items[index - 1];
    const second = items[index];
    if (!first || !second || !areHalvesOfOneItem(first, second, required)) continue;
    dashes.push({ type: 'dash', site, first, second });
    // The second half cannot be the first half of another item too.
    index++;
  }
  return dashes;
}

/** Two neighbours are halves if they share no key, and only together have all the required ones. */
function areHalvesOfOneItem(first: Value, second: Value, required: readonly string[]): boolean {
  const firstKeys = writtenKeysOf(first);
  const secondKeys = writtenKeysOf(second);
  if (firstKeys.length === 0 || secondKeys.length === 0) return false;
  if (firstKeys.some((key) => secondKeys.includes(key))) return false;
  const isWhole = (keys: readonly string[]): boolean => required.every((key) => keys.includes(key));
  const areBothWhole = isWhole(firstKeys) && isWhole(secondKeys);
  return !areBothWhole && isWhole([...firstKeys, ...secondKeys]);
}

const writtenKeysOf = (item: Value): string[] =>
  entriesOf(item)
    .filter(({ key }) => key.node)
    .map(({ name }) => name);

/** Split items are joined, and what a misplaced or misspelt key holds becomes unknown. */
export function podAsMeant(pod: Value, mistakes: readonly LayoutMistake[]): Value {
  const byValue = new Map<Value | undefined, LayoutMistake[]>();
  for (const mistake of mistakes) {
    for (const value of valuesChangedBy(mistake)) {
      const own = byValue.get(value) ?? [];
      own.push(mistake);
      byValue.set(value, own);
    }
  }
  return asMeant(pod, byValue);
}

/** The mistakes, by each value that they change. */
type MistakeIndex = ReadonlyMap<Value | undefined, readonly LayoutMistake[]>;

function valuesChangedBy(mistake: LayoutMistake): (Value | undefined)[] {
  if (mistake.type === 'dash') return [mistake.first, mistake.second];
  return [mistake.fault.site.value, mistake.rightPlace?.mapping];
}

function asMeant(value: Value, mistakes: MistakeIndex): Value {
  if (value.type === 'list') return listAsMeant(value, mistakes);
  return value.type === 'map' ? mappingAsMeant(value, mistakes) : value;
}

function listAsMeant(list: ListValue, mistakes: MistakeIndex): Value {
  const entriesAsMeant = (half: Value): Entry[] => entriesOf(asMeant(half, mistakes));
  const items: Value[] = [];
  for (const item of list.items) {
    const dash = mistakes.get(item)?.find((mistake) => mistake.type === 'dash');
    if (!dash) {
      items.push(asMeant(item, mistakes));
    } else if (item === dash.first) {
      items.push(mapValue([...entriesAsMeant(dash.second), ...entriesAsMeant(dash.first)], item.node));
    }
  }
  return { ...list, items };
}

function mappingAsMeant(mapping: MapValue, mistakes: MistakeIndex): Value {
  const fields = new Map<string, Value | undefined>();
  for (const { name, value } of entriesOf(mapping)) fields.set(name, asMeant(value, mistakes));
  for (const mistake of mistakes.get(mapping) ?? []) {
    if (mistake.type !== 'key') continue;
    const { fault, meant, rightPlace } = mistake;
    const unknown = invalid(fault.entry.value.node);
    if (fault.site.value === mapping) {
      fields.set(fault.entry.name, undefined);
      if (meant) fields.set(meant, unknown);
    }
    if (rightPlace?.mapping === mapping) fields.set(rightPlace.key, unknown);
  }
  return withFields(mapping, Object.fromEntries(fields));
}
