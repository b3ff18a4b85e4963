import {
  addItem,
  addPair,
  insert,
  removeItem,
  removePair,
  replaceBlock,
  setValue,
  yamlString,
  type Edit,
  type Endpoint,
} from '../../core';
import { child, columnOf, get, lineEnd, span, textOf } from '../../syntax';
import type { Entry } from './entry';
import type { ReceptorConfig } from './model';
import { entrySchema, keyOfEntry } from './table';

/** Sets a field to `value`, which is YAML text, in whichever form the entry is written. */
export function setField({ source }: ReceptorConfig, entry: Entry, name: string, value: string): Edit | undefined {
  const { text } = source;
  const { at, fields } = entry;
  const body = fields.node;
  const written = fields.entries.get(name)?.value.node;
  if (written) {
    const isBlock = 'flow' in written && !written.flow;
    return isBlock ? replaceBlock(source, written, value) : setValue(text, written, value);
  }
  if (body?.kind === 'mapping') return addPair(text, body, name, value);
  if (entry.list?.kind !== 'sequence' || entry.list.flow || entry.layout !== 'list') return undefined;
  // The entry is a bare name, or has only the value of its main field, so it becomes a block.
  const indent = `\n${' '.repeat(columnOf(text, at.start) + 2)}`;
  const main = [...fields.entries.keys()][0];
  if (body && main) return { at: span(at.end, body.start), text: `:${indent}${name}: ${value}${indent}${main}: ` };
  return { at: span(at.end, body?.end ?? at.end), text: `:${indent}${name}: ${value}` };
}

/** Sets a field to a customary value, such as port 27199, unless another entry has that value and the two would clash. */
export function setUnlessTaken(config: ReceptorConfig, entry: Entry, name: string, value: string): Edit | undefined {
  const isTaken = config.entries.some((other) => other !== entry && textOf(get(other.fields, name)?.node) === value);
  return isTaken ? undefined : setField(config, entry, name, value);
}

export const removeField = ({ source }: ReceptorConfig, { fields }: Entry, name: string): Edit | undefined =>
  removePair(source, fields.node, fields.entries.get(name)?.key.node);

export function removeEntry({ source, root }: ReceptorConfig, { layout, list, item }: Entry): Edit | undefined {
  // The mapping format's key goes with its last entry.
  const isLastOfKey = layout === 'mapping' && (list?.kind !== 'sequence' || list.items.length === 1);
  if (isLastOfKey && root?.kind === 'mapping') {
    const pair = root.pairs.find(({ value }) => value === list);
    if (pair?.key) return removePair(source, root, pair.key);
  }
  return removeItem(source, list, item);
}

/** Adds an entry at the end, in the file's own format. The values are YAML text. */
export function addEntry(
  config: ReceptorConfig,
  name: string,
  fields: Readonly<Record<string, string>>,
): Edit | undefined {
  const { root, layout, source } = config;
  const lines = Object.entries(fields).map(([field, value]) => `${field}: ${value}`);
  const block = [`${name}:`, ...lines].join('\n  ');
  const spacesEntries = /\n\r?\n[-\w]/.test(source.text);
  const gap = spacesEntries ? '\n' : '';
  if (!root) {
    const lineBreak = source.text === '' || source.text.endsWith('\n') ? '' : '\n';
    return insert(source.text.length, `${lineBreak}- ${block.replaceAll('\n', '\n  ')}\n`);
  }
  if (layout === 'list') return addItem(source.text, root, block, gap);
  const key = keyOfEntry(name) ?? name;
  const existing = child(root, key);
  if (existing) return addItem(source.text, existing, lines.join('\n'));
  if (root.kind !== 'mapping' || root.flow) return undefined;
  const body = entrySchema(name)?.['x-count'] === 'once' ? block : `${key}:\n  - ${lines.join('\n    ')}`;
  return insert(lineEnd(source.text, root.end), `${gap}\n${body}`);
}

/** The fields of a peer that dials a listener, as YAML text. */
export function peerFields({ address, listener }: Endpoint, client = 'tls_client'): Record<string, string> {
  const fields: Record<string, string> = { address: yamlString(address) };
  if (listener.secure.value) fields.tls = yamlString(client);
  const cost = listener.cost.value;
  if (cost && cost !== 1) fields.cost = String(cost);
  return fields;
}
