import { gather, groupBy } from '../../core';
import { leafAt, mapChildren, setAt, textAt, textLeaf, unknownLeaf, type Data, type Leaf } from '../data/data';
import { appliesTo, changeField, type ReferenceSpec } from './field-specs';
import { idOf, type Resource } from './resource';

/** The resources of a kind that once had a name. */
type Renamed = (kind: string, name: string) => readonly Resource[];

/** Gives each field that names a resource the name which that resource has in the end. */
export function followRenames(resources: readonly Resource[], specs: readonly ReferenceSpec[]): void {
  const formerNames = gather(resources, (resource) => {
    const keys = new Set(resource.earlierIds.map(({ kind, name }) => `${kind} ${name}`));
    return [...keys].map((key) => ({ key, resource }));
  });
  const byName = groupBy(formerNames, ({ key }) => key);
  const renamed: Renamed = (kind, name) => byName.get(`${kind} ${name}`)?.map(({ resource }) => resource) ?? [];

  for (const referrer of resources) {
    const id = idOf(referrer.data);
    for (const spec of specs) {
      if (!appliesTo(spec, id)) continue;
      const isOtherRole = spec.path[0] === 'roleRef' && textAt(referrer.data, 'roleRef', 'kind') !== spec.refersTo;
      if (isOtherRole) continue;
      referrer.data = changeField(referrer.data, { path: spec.path }, (old) =>
        old ? followed(old, referrer, spec.refersTo, renamed) : undefined,
      );
    }
  }
}

function followed(reference: Data, referrer: Resource, kind: string, renamed: Renamed): Data {
  if (reference.kind === 'list') return mapChildren(reference, (item) => followed(item, referrer, kind, renamed));
  const name = leafAt(reference) ?? leafAt(reference, 'name');
  if (!name) return reference;

  const namespace = textAt(reference, 'namespace');
  const candidates = renamed(kind, name.text).filter((each) => isInReach(each, referrer, namespace));
  const alike = candidates.filter(({ affixes }) => affixes === referrer.affixes);
  const targets = candidates.length > 1 && alike.length > 0 ? alike : candidates;
  const newName = agreedValue(targets, 'name', name);
  if (reference.kind === 'leaf') return newName ?? reference;

  const newNamespace = agreedValue(targets, 'namespace', leafAt(reference, 'namespace') ?? textLeaf('', name.from));
  const named = newName ? setAt(reference, ['name'], newName) : reference;
  return newNamespace ? setAt(named, ['namespace'], newNamespace) : named;
}

/** A reference reaches into its own namespace, or into the one that it names, as that was called at first. */
function isInReach(target: Resource, referrer: Resource, named: string | undefined): boolean {
  const { namespace } = idOf(target.data);
  const own = idOf(referrer.data).namespace;
  if (named === undefined) return namespace === '' || own === '' || namespace === own;
  const isSameNow = own === '' || namespace === own;
  return namespace === named || (target.earlierIds[0]?.namespace === named && isSameNow);
}

/** The new value of a name or namespace, if it changes. It is unknown where several resources may be meant. */
function agreedValue(targets: readonly Resource[], field: string, old: Leaf): Leaf | undefined {
  const [value, other] = new Set(targets.map(({ data }) => textAt(data, 'metadata', field)));
  if (other !== undefined) return unknownLeaf(old.from);
  return value === undefined || value === old.text ? undefined : textLeaf(value, old.from);
}
