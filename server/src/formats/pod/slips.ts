import { keysOf, propertyOf, sameSpelling, type Site, type UnknownKey } from '../../core';
import { entriesOf, get, invalid, listOf, mapValue, type Entry, type Value } from '../../syntax';
import { withFields } from './effective';
import { typeOf, type PodSpec } from './spec';

/** A fault in the layout whose meaning is plain. Other rules see the pod as it was meant, so that nothing cascades. */
export type Slip =
  | {
      readonly type: 'key';
      readonly fault: UnknownKey;
      /** The key that was meant, or the place where this one belongs. */
      readonly meant: string | undefined;
      readonly home: Home | undefined;
    }
  | { readonly type: 'dash'; readonly site: Site; readonly first: Value; readonly second: Value };

export interface Home {
  /** For a message: `under "spec"`. */
  readonly name: string;
  /** The mapping in which the slip leaves a gap, where it exists, and the key of that gap. */
  readonly value: Value | undefined;
  readonly key: string;
}

/** The places where a key is most often meant to be, as paths from the pod's root. */
const HOMES: readonly (readonly [name: string, ...path: (string | 0)[]])[] = [
  ['under "spec"', 'spec'],
  ['inside a container', 'spec', 'containers', 0],
  ['under "spec.securityContext"', 'spec', 'securityContext'],
  ['under a container\'s "securityContext"', 'spec', 'containers', 0, 'securityContext'],
  ['under a container\'s "resources"', 'spec', 'containers', 0, 'resources'],
  ['under "metadata"', 'metadata'],
  ['at the top level'],
];

function homeOf(key: string, site: Site, root: Site): Home | undefined {
  const below = keysOf(site.schema).find(
    (name) => propertyOf(propertyOf(site.schema, name), key) && isWritten(site.value, name),
  );
  if (below) return { name: `under "${below}"`, value: site.value, key: below };
  const above = site.parent?.value.type === 'list' ? site.parent.parent : site.parent;
  if (
    above &&
    propertyOf(above.schema, key) &&
    !get(above.value, key) &&
    above.parent &&
    typeOf(above.schema) !== 'PodSpec'
  ) {
    return { name: 'one level further out', value: above.value, key };
  }
  for (const [name, ...path] of key === 'name' ? [] : HOMES) {
    const schema = path.reduce((parent, step) => (step === 0 ? parent?.items : propertyOf(parent, step)), root.schema);
    const value = path.reduce<Value | undefined>(
      (parent, step) => (step === 0 ? listOf(parent)[0] : get(parent, step)),
      root.value,
    );
    if (propertyOf(schema, key)) return { name, value, key };
  }
  return undefined;
}

/** A key whose fields were indented too little is left with a null, which the effective pod has dropped. */
function isWritten({ node }: Value, name: string): boolean {
  return (
    node?.kind === 'mapping' &&
    node.pairs.some(({ key, value }) => key.kind === 'scalar' && key.text === name && value.start === value.end)
  );
}

export function findSlips({ schemaFaults, sites }: PodSpec): Slip[] {
  const [root] = sites;
  const keys = schemaFaults.flatMap((fault): Slip[] => {
    if (fault.type !== 'unknown-key' || !root) return [];
    const { name } = fault.entry;
    const isRespelling = keysOf(fault.site.schema).some((key) => sameSpelling(key, name));
    const home = isRespelling ? undefined : homeOf(name, fault.site, root);
    return [{ type: 'key', fault, home, meant: home ? undefined : fault.meant }];
  });
  return [...keys, ...sites.flatMap(strayDashes)];
}

/** Two neighbours in a list that make one whole item together, where one alone lacks a required key. */
function strayDashes(site: Site): Slip[] {
  const required = site.schema?.items?.required ?? [];
  const written = (item: Value): Entry[] => entriesOf(item).filter(({ key }) => key.node);
  const isWhole = (entries: readonly Entry[]): boolean =>
    required.every((name) => entries.some((entry) => entry.name === name));
  const items = listOf(site.value);
  const slips: Slip[] = [];
  for (let index = 1; index < items.length; index++) {
    const [first, second] = [items[index - 1], items[index]];
    if (first?.type !== 'map' || second?.type !== 'map') continue;
    const [a, b] = [written(first), written(second)];
    const areDisjoint = a.length > 0 && b.length > 0 && !a.some(({ name }) => b.some((entry) => entry.name === name));
    if (!areDisjoint || (isWhole(a) && isWhole(b)) || !isWhole([...a, ...b])) continue;
    slips.push({ type: 'dash', site, first, second });
    index++;
  }
  return slips;
}

/** The pod as it was meant. What a misplaced or misspelt key holds becomes unknown. */
export function mend(value: Value, slips: readonly Slip[]): Value {
  if (value.type === 'list') {
    const dashes = slips.filter((slip) => slip.type === 'dash');
    const items = value.items.flatMap((item): Value[] => {
      const slip = dashes.find(({ first, second }) => item === first || item === second);
      if (!slip) return [mend(item, slips)];
      const parts = [slip.second, slip.first].flatMap((part) => entriesOf(mend(part, slips)));
      return item === slip.first ? [mapValue(parts, item.node)] : [];
    });
    return { ...value, items };
  }
  if (value.type !== 'map') return value;
  const fields = new Map<string, Value | undefined>(
    entriesOf(value).map(({ name, value: part }) => [name, mend(part, slips)]),
  );
  for (const slip of slips) {
    if (slip.type !== 'key') continue;
    const { entry, site } = slip.fault;
    if (site.value === value) fields.set(entry.name, undefined);
    if (site.value === value && slip.meant) fields.set(slip.meant, invalid(entry.value.node));
    if (slip.home?.value === value) fields.set(slip.home.key, invalid(entry.value.node));
  }
  return withFields(value, Object.fromEntries(fields));
}
