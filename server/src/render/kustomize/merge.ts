import { goTyping } from '../../syntax';
import {
  dataAt,
  isNull,
  isUnknown,
  mapChildren,
  textAt,
  unknownLeaf,
  withFields,
  withItems,
  withValue,
  type Data,
  type DataList,
  type DataMap,
  type Field,
  type Leaf,
} from '../data/data';

/** How the lists of one resource are merged, and where a conflict is told. */
export interface Merging {
  /** In a custom resource a list is replaced whole. With a schema of the user's own, we cannot tell. */
  readonly lists: 'replaced' | 'built-in' | 'unknown';
  onConflict(name: string, old: Data, patch: Data): void;
}

const DIRECTIVE = '$patch';

/** The lists of Kubernetes' own kinds whose items are matched by a key. */
const MERGE_KEYS = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['env', 'name'],
  ['volumes', 'name'],
  ['volumeMounts', 'mountPath'],
  ['volumeDevices', 'devicePath'],
  ['hostAliases', 'ip'],
  ['secrets', 'name'],
  ['webhooks', 'name'],
]);

/** These are merged too, by rules that depend on the kind. */
const OTHER_MERGED_LISTS = ['ports', 'finalizers', 'ownerReferences', 'imagePullSecrets', 'topologySpreadConstraints'];

/** A strategic merge. Gives nothing where the patch removes the value. */
export function mergePatch(old: Data | undefined, patch: Data, merging: Merging, name = ''): Data | undefined {
  const directive = textAt(patch, DIRECTIVE);
  if (isNull(patch) || directive === 'delete') return undefined;
  const base = directive === 'replace' || isNull(old) ? undefined : old;
  if (base && isUnknown(base)) return patch.kind === 'map' ? base : patch;
  if (base && base.kind !== patch.kind && !isUnknown(patch)) {
    merging.onConflict(name, base, patch);
    return unknownLeaf(patch.from);
  }
  if (patch.kind === 'map') return mergeMaps(base?.kind === 'map' ? base : undefined, patch, merging);
  if (patch.kind === 'list') return mergeLists(base?.kind === 'list' ? base : undefined, patch, merging, name);
  return base?.kind === 'leaf' ? inQuotesOf(base, patch) : patch;
}

/** `cpu: 2` over `cpu: "1"` gives the string "2". */
function inQuotesOf(old: Leaf, patch: Leaf): Leaf {
  if (patch.type === 'unknown') return patch;
  // Over a bare value, a string keeps its quotes only if it would be something else without them.
  if (!old.isQuoted) return { ...patch, isQuoted: patch.type === 'string' && goTyping(patch.text).type !== 'string' };
  return patch.type === 'string'
    ? { ...patch, isQuoted: true }
    : { ...patch, type: 'string', isQuoted: true, node: undefined, isIntact: false };
}

function mergeMaps(base: DataMap | undefined, patch: DataMap, merging: Merging): DataMap {
  const fields = new Map<string, Field>(base?.fields);
  for (const [name, field] of patch.fields) {
    if (name === DIRECTIVE) continue;
    const old = fields.get(name);
    const value = mergePatch(old?.value, field.value, merging, name);
    // A mapping that both have stays where the base wrote it. Anything else is the patch's word.
    const owner = old && value?.kind === 'map' && value.node === old.value.node ? old : field;
    if (value) fields.set(name, withValue(owner, value));
    else fields.delete(name);
  }
  return withFields(base ?? patch, fields);
}

function mergeLists(base: DataList | undefined, patch: DataList, merging: Merging, name: string): Data {
  if (merging.lists === 'replaced') return patch;
  if (merging.lists === 'unknown' || OTHER_MERGED_LISTS.includes(name)) return base ? unknownLeaf(patch.from) : patch;
  const key = MERGE_KEYS.get(name);
  if (key === undefined) return patch;

  const patchItems = patch.items.filter((item) => dataAt(item, key) !== undefined);
  const isReplaced = patch.items.some((item) => !dataAt(item, key) && textAt(item, DIRECTIVE) === 'replace');
  const oldItems = isReplaced ? [] : (base?.items ?? []);
  const oldByKey = new Map(oldItems.map((item) => [textAt(item, key), item]));
  const patchedKeys = new Set(patchItems.map((item) => textAt(item, key)));
  // Kustomize puts the items of the patch first.
  const patched = patchItems.flatMap((item) => mergePatch(oldByKey.get(textAt(item, key)), item, merging) ?? []);
  const untouched = oldItems.filter((item) => !patchedKeys.has(textAt(item, key)));
  return withItems(base ?? patch, [...patched, ...untouched]);
}

/** A patch without the parts that say which resource it is for, since those never change the resource. */
export function withoutIdentity(patch: Data, allowed: { name: boolean; kind: boolean }): Data {
  const without = (data: Data, names: readonly string[]): Data =>
    data.kind === 'map' ? withFields(data, new Map([...data.fields].filter(([name]) => !names.includes(name)))) : data;
  const body = without(patch, allowed.kind ? ['apiVersion'] : ['apiVersion', 'kind']);
  const ofMetadata = allowed.name ? ['namespace'] : ['namespace', 'name'];
  return mapChildren(body, (child, name) => (name === 'metadata' ? without(child, ofMetadata) : child));
}
