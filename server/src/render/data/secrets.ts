import { mapChildren, mapLeaves, textAt, unknownLeaf, type Data, type Leaf } from './data';

const CONTENT = ['data', 'stringData'];

/** kubectl keeps a copy of the whole object under this annotation. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** A bare number stays, because the cluster refuses it, and a rule says so. */
const hide = (leaf: Leaf): Leaf => (leaf.type === 'string' ? unknownLeaf(leaf.from) : leaf);

/** A comment beside a secret may hold its former value, so no line is copied whole. */
function withoutComments(data: Data): Data {
  if (data.kind === 'leaf') return data;
  if (data.kind === 'list') return { ...data, items: data.items.map(withoutComments), isIntact: false };
  const fields = [...data.fields]
    .filter(([name]) => name !== LAST_APPLIED)
    .map(([name, { key, value }]) => [name, { key, value: withoutComments(value) }] as const);
  return { ...data, fields: new Map(fields), isIntact: false };
}

/** A manifest as it may be shown. A Secret keeps its keys, and its values are unknown. */
export function withoutSecrets(manifest: Data): Data {
  if (textAt(manifest, 'kind') !== 'Secret') return manifest;
  const hidden = mapChildren(manifest, (child, name) => (CONTENT.includes(name) ? mapLeaves(child, hide) : child));
  return withoutComments(hidden);
}
