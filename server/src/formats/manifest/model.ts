import {
  anchor,
  cached,
  PIPELINE_PLACEHOLDER,
  templatedYamlOf,
  type ClusterObject,
  type ObjectKind,
  type Source,
} from '../../core';
import { topLevelValues, unrenderedGap } from '../../render/unrendered';
import {
  child,
  entriesOf,
  firstContentLine,
  get,
  goYaml2,
  invalid,
  listOf,
  loadDocument,
  stringOf,
  textOf,
  unknownWhere,
  withTemplates,
  type Value,
  type YamlDocument,
} from '../../syntax';

/** How the manifest of one kind tells of the object that it leads to. */
interface Maker {
  readonly makes: ObjectKind;
  /** Where the object's name is, if that may differ from the manifest's own. */
  readonly namePath?: readonly string[];
  readonly keysOf?: (manifest: Value) => readonly string[] | undefined;
}

/** The keys of some mappings. Nothing where one is hidden, or all are empty and so wait for something to fill them. */
function keysIn(...mappings: readonly (Value | undefined)[]): string[] | undefined {
  const entries = mappings.flatMap(entriesOf);
  const areMappingsVisible = mappings.every((each) => each === undefined || each.type === 'map');
  const areKeysVisible = entries.every(({ key }) => key.type !== 'unknown');
  return areMappingsVisible && areKeysVisible && entries.length > 0 ? entries.map(({ name }) => name) : undefined;
}

/** The annotations with which a Secret asks a controller for more keys. */
const FILLED_BY_CONTROLLER = /generat|replicat|reflect|inject|service-account/;

function ownKeys(manifest: Value): string[] | undefined {
  const annotations = entriesOf(get(manifest, 'metadata', 'annotations'));
  if (annotations.some(({ name }) => FILLED_BY_CONTROLLER.test(name))) return undefined;
  return keysIn(get(manifest, 'data'), get(manifest, 'stringData'), get(manifest, 'binaryData'));
}

function sealedKeys(manifest: Value): string[] | undefined {
  // With an annotation, it may only patch a Secret that is there already.
  if (entriesOf(get(manifest, 'metadata', 'annotations')).some(({ name }) => name.endsWith('/patch'))) return undefined;
  return keysIn(get(manifest, 'spec', 'encryptedData'), get(manifest, 'spec', 'template', 'data'));
}

function externalKeys(manifest: Value): string[] | undefined {
  const spec = get(manifest, 'spec');
  const isMerged = stringOf(get(spec, 'target', 'creationPolicy')) === 'Merge';
  if (isMerged || get(spec, 'dataFrom') || get(spec, 'target', 'template')) return undefined;
  const keys = listOf(get(spec, 'data')).map((item) => stringOf(get(item, 'secretKey')));
  return keys.length > 0 && keys.every((key) => key !== undefined) ? keys : undefined;
}

const MAKERS = new Map<string, Maker>([
  ['Secret', { makes: 'Secret', keysOf: ownKeys }],
  ['ConfigMap', { makes: 'ConfigMap', keysOf: ownKeys }],
  ['ServiceAccount', { makes: 'ServiceAccount' }],
  ['PersistentVolumeClaim', { makes: 'PersistentVolumeClaim' }],
  ['Role', { makes: 'Role' }],
  ['ClusterRole', { makes: 'ClusterRole' }],
  ['RoleBinding', { makes: 'RoleBinding' }],
  ['ClusterRoleBinding', { makes: 'ClusterRoleBinding' }],
  ['SealedSecret', { makes: 'Secret', keysOf: sealedKeys }],
  ['ExternalSecret', { makes: 'Secret', namePath: ['spec', 'target', 'name'], keysOf: externalKeys }],
  ['VaultStaticSecret', { makes: 'Secret', namePath: ['spec', 'destination', 'name'] }],
  ['OnePasswordItem', { makes: 'Secret' }],
  ['Certificate', { makes: 'Secret', namePath: ['spec', 'secretName'] }],
]);

/** These hold other manifests, under this key. */
const HOLDERS = new Map([
  ['List', 'items'],
  ['Template', 'objects'],
]);

const KINDS = [...MAKERS.keys(), ...HOLDERS.keys()];

const MANIFEST_NAME = /\.(?:ya?ml|json|j2)$/;
const KIND_LINE = new RegExp(String.raw`^(?:kind|[ \t{]*"kind"):[ \t]*["']?(?:${KINDS.join('|')})\b`, 'm');

/** This parses nothing, so that a project pays for its manifests only if something asks for them. */
export function isManifest({ path, text, rendering }: Source): boolean {
  return (rendering !== undefined || MANIFEST_NAME.test(path)) && KIND_LINE.test(text);
}

function objectOf(source: Source, manifest: Value, isBroken: boolean): ClusterObject | undefined {
  const maker = MAKERS.get(stringOf(get(manifest, 'kind')) ?? '');
  if (!maker) return undefined;
  const name = (maker.namePath && get(manifest, ...maker.namePath)) ?? get(manifest, 'metadata', 'name');
  return {
    source,
    at: anchor(name ?? manifest),
    kind: maker.makes,
    name: stringOf(name),
    namespace: stringOf(get(manifest, 'metadata', 'namespace')),
    value: isBroken ? invalid(manifest.node) : manifest,
    keys: isBroken ? undefined : maker.keysOf?.(manifest),
  };
}

function objectsOfDocument(source: Source, document: YamlDocument): ClusterObject[] {
  const kind = textOf(child(document.root, 'kind')) ?? '';
  const listKey = HOLDERS.get(kind);
  if (!MAKERS.has(kind) && listKey === undefined) return [];
  const { value: loaded, broken } = loadDocument(templatedYamlOf(source), document, withTemplates(goYaml2));
  const value = unknownWhere(loaded, PIPELINE_PLACEHOLDER);
  const manifests = listKey === undefined ? [value] : listOf(get(value, listKey));
  return manifests.flatMap((manifest) => objectOf(source, manifest, broken) ?? []);
}

/** Of a template that was not rendered, only the kinds are known. */
function objectsInTemplate(source: Source): ClusterObject[] {
  const kinds = topLevelValues(source.text, 'kind').flatMap((kind) => MAKERS.get(kind)?.makes ?? []);
  const hidden = { name: undefined, namespace: undefined, value: invalid(undefined), keys: undefined };
  return kinds.map((kind) => ({ source, at: firstContentLine(source.text), kind, ...hidden }));
}

export const objectsIn: (source: Source) => readonly ClusterObject[] = cached((source) => {
  if (unrenderedGap(source)) return objectsInTemplate(source);
  return templatedYamlOf(source).documents.flatMap((document) => objectsOfDocument(source, document));
});
