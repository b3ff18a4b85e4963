import {
  addListItem,
  addPair,
  insert,
  nodesAround,
  removeListItem,
  replace,
  setValue,
  yamlString,
  type Edit,
  type Source,
} from '../../core';
import { get, listOf, type Mapping, type Value } from '../../syntax';
import type { Instance } from './instances';
import type { AwxEntry } from './model';

const inSource = (source: Source, edit: Edit | undefined): Edit[] | undefined => edit && [{ ...edit, source }];

/** The mapping that holds an entry's options. An item of a loop has none of its own: it shares the task's. */
export function ownMapping({ written }: AwxEntry): Mapping | undefined {
  const { node } = written;
  const name = get(written, 'hostname')?.node;
  return node?.kind === 'mapping' && node.pairs.some(({ value }) => value === name) ? node : undefined;
}

/** Sets an option of one entry. `value` is YAML text. */
function setInEntry(entry: AwxEntry, option: string, value: string): Edit[] | undefined {
  const { source, written } = entry;
  const mapping = ownMapping(entry);
  if (!mapping) return undefined;
  const old = get(written, option)?.node;
  if (!old) return inSource(source, addPair(source.text, mapping, option, value));
  return old.kind === 'alias' ? undefined : inSource(source, setValue(source.text, old, value));
}

/** Sets an option in the entry that has the last word on it, or else in `entry`. */
export function setOption(instance: Instance, entry: AwxEntry, option: string, value: string): Edit[] | undefined {
  const owner = instance.entries.findLast(({ options }) => options.entries.has(option));
  return setInEntry(owner ?? entry, option, value);
}

export function setListenerPort(instance: Instance, port: number | null): Edit[] | undefined {
  const old = instance.option('listener_port');
  if (port === null || old?.value.type !== 'number' || old.value.node?.kind !== 'scalar') return undefined;
  return inSource(old.source, replace(old.value.node, String(port)));
}

export function addInstancePeer(instance: Instance, entry: AwxEntry, host: string): Edit[] | undefined {
  const peers = instance.option('peers');
  if (!peers) return setInEntry(entry, 'peers', `[${yamlString(host)}]`);
  const { source, value } = peers;
  if (value.type !== 'list') return undefined;
  // Ansible also takes one name, or names with commas between them, for a list.
  const { node } = value;
  if (node?.kind === 'scalar' && node.style === 'plain' && !isInBrackets(source, value)) {
    return inSource(source, insert(node.end, `,${host}`));
  }
  return inSource(source, addListItem(source, node, yamlString(host)));
}

export function removeInstancePeer(instance: Instance, peer: Value): Edit[] | undefined {
  const peers = instance.option('peers');
  if (!peers) return undefined;
  const { source, value } = peers;
  if (value.node?.kind !== 'scalar') return inSource(source, removeListItem(source, value.node, peer.node));
  const others = listOf(value).flatMap((other) => (other !== peer && other.type === 'string' ? [other.value] : []));
  return inSource(source, { at: value.node, text: `[${others.map(yamlString).join(', ')}]` });
}

function isInBrackets(source: Source, { node }: Value): boolean {
  return node !== undefined && nodesAround({ source, at: node }).some((each) => 'flow' in each && each.flow);
}

/** AWX removes an instance when it is told this state. Deleting the entry would leave the instance there. */
export function deprovision(instance: Instance): Edit[] | undefined {
  const edits = instance.entries.map((entry) => setInEntry(entry, 'node_state', 'deprovisioning'));
  return edits.every((each) => each !== undefined) ? edits.flat() : undefined;
}
