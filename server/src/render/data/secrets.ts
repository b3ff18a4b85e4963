import { dataAt, mapChildren, mapLeaves, textAt, unknownLeaf, type Data, type Leaf } from './data';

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

/** The kinds that carry Helm values, of which a chart makes Secrets. */
const CARRIERS = ['HelmRelease', 'Application', 'ConfigMap'];

/** The keys under `customSecrets` that hold no secret. */
const SETTINGS = ['enabled', 'secretName'];

/** A string that holds such values, or a Secret. */
const HOLDS_SECRET = /\bpassword["']?:|customSecrets|kind: *["']?Secret/;

const hideAll = (data: Data): Data => mapLeaves(data, ({ from }) => unknownLeaf(from));

function withoutSecretValues(data: Data, isCustom: boolean): Data {
  if (textAt(data, 'kind') === 'Secret' && dataAt(data, 'metadata')) return withoutSecrets(data);
  if (data.kind === 'leaf') return isCustom || HOLDS_SECRET.test(data.text) ? hideAll(data) : data;
  const setsSecret = /\.password$|^customSecrets\./.test(textAt(data, 'name') ?? '');
  return mapChildren(data, (child, name) => {
    if (name === 'password' || (setsSecret && name === 'value')) return hideAll(child);
    return SETTINGS.includes(name) ? child : withoutSecretValues(child, isCustom || name === 'customSecrets');
  });
}

/** A manifest as it may be shown. A Secret keeps its keys, and its values are unknown. */
export function withoutSecrets(manifest: Data): Data {
  const kind = textAt(manifest, 'kind') ?? '';
  if (kind === 'Secret') {
    const hidden = mapChildren(manifest, (child, name) => (CONTENT.includes(name) ? mapLeaves(child, hide) : child));
    return withoutComments(hidden);
  }
  if (!CARRIERS.includes(kind)) return manifest;
  if (kind !== 'ConfigMap') return withoutSecretValues(manifest, false);
  return mapLeaves(manifest, (leaf) => (leaf.text.includes('AWX:') ? withoutSecretValues(leaf, false) : leaf));
}
