import { createHash } from 'node:crypto';
import type { Place } from '../../core';
import { byCodePoint, lineEnd, nextLineStart, slice, span } from '../../syntax';
import {
  dataAt,
  fieldsOf,
  flagAt,
  isUnknown,
  leafAt,
  mapFrom,
  setAt,
  textAt,
  textLeaf,
  unknownLeaf,
  withFields,
  type Data,
  type Field,
  type Leaf,
} from '../data/data';
import { generatedFileOf, leavesAt, pathOf } from './kustomization';
import { idOf, rememberId, resourceOf, withId, type Resource } from './resource';
import type { Build } from './state';

type Entry = readonly [string, Field];

function literalEntry({ text, from, type }: Leaf): Entry[] {
  const equals = text.indexOf('=');
  if (equals < 1 || type === 'unknown') return [];
  const value = text.slice(equals + 1).replace(/^(["'])(.*)\1$/s, '$2');
  return [[text.slice(0, equals), { key: from, value: textLeaf(value, from) }]];
}

/** A private key is never opened, and a file that holds secrets is often not committed. Their content is unknown. */
function fileEntry({ project }: Build, entry: Leaf): Entry {
  const { key, path } = generatedFileOf(entry);
  const file = project.file(path);
  if (file?.encoding !== 'utf-8') return [key, { key: entry.from, value: unknownLeaf(entry.from) }];
  const from = { source: file, at: span(0, lineEnd(file.text, 0)) };
  return [key, { key: entry.from, value: { ...textLeaf(file.text, from), isFile: true } }];
}

/** Nothing if the file cannot be read, since then not even its keys are known. */
function envEntries({ project }: Build, entry: Leaf): Entry[] | undefined {
  const source = project.file(pathOf(entry));
  if (!source) return undefined;
  const { text } = source;
  const entries: Entry[] = [];
  for (let start = 0; start < text.length; start = nextLineStart(text, start)) {
    const at = span(start, lineEnd(text, start));
    const line = slice(text, at).trimStart();
    if (line === '' || line.startsWith('#')) continue;
    const [key = '', ...value] = line.split('=');
    entries.push([key, { key: entry.from, value: textLeaf(value.join('='), { source, at }) }]);
  }
  return entries;
}

function encoded(value: Data, from: Place): Data {
  if (value.kind !== 'leaf' || isUnknown(value)) return value;
  return textLeaf(Buffer.from(value.text).toString('base64'), from);
}

function contentOf(build: Build, kind: string, generator: Data): Data {
  const envFiles = [...leavesAt(generator, 'envs'), ...[leafAt(generator, 'env')].filter((file) => file !== undefined)];
  const fromEnvs = envFiles.map((entry) => envEntries(build, entry));
  if (fromEnvs.includes(undefined)) return unknownLeaf(generator.from);
  const entries = [
    ...fromEnvs.flatMap((each) => each ?? []),
    ...leavesAt(generator, 'literals').flatMap(literalEntry),
    ...leavesAt(generator, 'files').map((entry) => fileEntry(build, entry)),
  ];
  // A finding about a Secret lands on the key's entry, and never on a line of a file of secrets.
  const stored = ([name, { key, value }]: Entry): Entry => [name, { key, value: encoded(value, key) }];
  return withFields(mapFrom({}, generator.from), new Map(kind === 'Secret' ? entries.map(stored) : entries));
}

/** The fields of both. Those of the second win. */
function united(first: Data | undefined, second: Data | undefined): Data | undefined {
  if (isUnknown(first)) return first;
  if (first?.kind !== 'map' || second?.kind !== 'map') return second ?? first;
  return withFields(second, new Map([...first.fields, ...second.fields]));
}

/** Runs an entry of `configMapGenerator` or `secretGenerator`. It adds a resource, or changes one of a base. */
export function generate(build: Build, resources: Resource[], kind: string, generator: Data, shared?: Data): void {
  const { from } = generator;
  const option = (name: string): Data | undefined => united(dataAt(shared, name), dataAt(generator, 'options', name));
  const isSet = (name: string): boolean => flagAt(shared, name) === true || flagAt(generator, 'options', name) === true;
  const identity = { name: dataAt(generator, 'name'), namespace: dataAt(generator, 'namespace') };
  const id = idOf(mapFrom({ apiVersion: 'v1', kind, metadata: mapFrom(identity, from) }, from));

  const behavior = textAt(generator, 'behavior');
  const changesOld = behavior === 'merge' || behavior === 'replace';
  const [old] = changesOld ? withId(resources, id) : [];
  const oldMetadata = (name: string): Data | undefined => dataAt(old?.data, 'metadata', name);
  const metadata = {
    name: oldMetadata('name') ?? identity.name,
    namespace: old ? oldMetadata('namespace') : identity.namespace,
    labels: united(oldMetadata('labels'), option('labels')),
    annotations: united(oldMetadata('annotations'), option('annotations')),
  };
  // A base that we do not see may have more keys.
  const oldContent = old ? dataAt(old.data, 'data') : unknownLeaf(from);
  const content = united(behavior === 'merge' ? oldContent : undefined, contentOf(build, kind, generator));
  const isEmpty = content?.kind === 'map' && content.fields.size === 0 && kind === 'ConfigMap';
  const oldType = behavior === 'merge' ? dataAt(old?.data, 'type') : undefined;
  const manifest = {
    apiVersion: 'v1',
    kind,
    metadata: mapFrom(metadata, from),
    type: kind === 'Secret' ? (dataAt(generator, 'type') ?? oldType ?? 'Opaque') : undefined,
    immutable: isSet('immutable') ? option('immutable') : undefined,
    data: isEmpty ? undefined : content,
  };

  const data = mapFrom(manifest, from);
  const needsHash = !isSet('disableNameSuffixHash');
  if (!old) {
    resources.push({ ...resourceOf(data), needsHash });
    return;
  }
  old.data = data;
  old.needsHash &&= needsHash;
}

/** It has the form of a hash, and is none: a real one has no `x`. */
const UNKNOWN_HASH = 'xxxxxxxxxx';

/** Kustomize avoids the characters that could spell a word. */
const HASH_LETTERS: Partial<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** JSON as Go writes a mapping of strings: with sorted keys, and safe inside HTML. */
function goJson(content: Data | undefined): string {
  if (!content) return '""';
  const entries = [...fieldsOf(content)].sort(([a], [b]) => byCodePoint(a, b));
  const pairs = entries.map(([name, { value }]) => `${JSON.stringify(name)}:${JSON.stringify(textAt(value) ?? '')}`);
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `{${pairs.join(',')}}`.replace(/[<>&\u2028\u2029]/g, escape);
}

function hashOf(data: Data): string {
  const content = dataAt(data, 'data');
  const isHidden = isUnknown(content) || [...fieldsOf(content).values()].some(({ value }) => isUnknown(value));
  if (isHidden || dataAt(data, 'stringData') || dataAt(data, 'binaryData')) return UNKNOWN_HASH;
  const kind = textAt(data, 'kind') ?? '';
  const type = kind === 'Secret' ? `,"type":${JSON.stringify(textAt(data, 'type') ?? '')}` : '';
  const hashed = `{"data":${goJson(content)},"kind":"${kind}","name":""${type}}`;
  const digits = createHash('sha256').update(hashed).digest('hex').slice(0, UNKNOWN_HASH.length);
  return digits.replace(/./g, (digit) => HASH_LETTERS[digit] ?? digit);
}

export function addHash(resource: Resource): void {
  const name = leafAt(resource.data, 'metadata', 'name');
  if (!resource.needsHash || !name) return;
  rememberId(resource);
  const hashed = textLeaf(`${name.text}-${hashOf(resource.data)}`, name.from);
  resource.data = setAt(resource.data, ['metadata', 'name'], hashed);
}
