import {
  anchor,
  defineRule,
  explainUnknownKey,
  fix,
  insert,
  itemSpan,
  nameOf,
  placeOf,
  typeName,
  type Finding,
  type Fix,
  type Rule,
  type Site,
  type Source,
} from '../../../core';
import { columnOf, listOf, slice, span, type Entry, type Value } from '../../../syntax';
import { CANNOT_READ, type InventoryFile } from '../model';
import { wrongShapeInfo } from './syntax';

/** A key that only holds an anchor for use elsewhere costs a warning from Ansible, and nothing else. */
function holdsAnchor({ text }: Source, entry: Entry | undefined): boolean {
  const key = entry?.key.node;
  const value = entry?.value.node;
  return key !== undefined && value !== undefined && /^\s*:\s*&/.test(slice(text, span(key.end, value.start)));
}

function isTopLevelAnchor(source: Source, site: Site | undefined): boolean {
  return site !== undefined && holdsAnchor(source, site.entry) && site.parent?.parent === undefined;
}

/** Where a key that stands directly in a group belongs, judged by its value. */
function adviceForKey(value: Value): string {
  const isGroup = value.type === 'map' && ['hosts', 'children', 'vars'].some((key) => value.entries.has(key));
  if (isGroup) return 'A group goes under "children".';
  if (value.type !== 'map' && value.type !== 'null') return 'A variable goes under "vars".';
  return 'Hosts go under "hosts", groups under "children", and variables under "vars".';
}

const unknownGroupKey = defineRule<InventoryFile>({
  id: 'inventory/unknown-group-key',
  severity: 'error',
  reason:
    'A YAML group takes only `hosts`, `children` and `vars`. Ansible skips any other key, so its hosts or values go missing.',
  bad: '#- hosts.yml\nall:\n  children:\n    hops:\n      host:\n        hop1:\n',
  good: '#- hosts.yml\nall:\n  children:\n    hops:\n      hosts:\n        hop1:\n',
  *check({ source, schemaFaults }) {
    for (const fault of schemaFaults) {
      if (fault.type !== 'unknown-key') continue;
      if (holdsAnchor(source, fault.entry) || isTopLevelAnchor(source, fault.site)) continue;
      yield explainUnknownKey(fault, 'Ansible skips it', adviceForKey(fault.entry.value));
    }
  },
});

const wrongShape = defineRule<InventoryFile>({
  ...wrongShapeInfo,
  *check({ source, schemaFaults, faults }) {
    yield* faults.filter(({ rule }) => rule === wrongShapeInfo);
    for (const { type, site } of schemaFaults) {
      if (type === 'wrong-type' && !isTopLevelAnchor(source, site)) yield explainShape(source, site);
    }
  },
});

const isGroup = (site: Site | undefined): boolean => site?.schema?.properties?.hosts !== undefined;

function explainShape({ text }: Source, site: Site): Finding {
  const { parent } = site;
  const at = placeOf(site);
  const problem = `${nameOf(site)} must be a mapping, not ${typeName(site.value)}`;

  const isSection = isGroup(parent);
  if (isSection) {
    const message = `${problem}, so ${CANNOT_READ}. Write each as a key with a colon, and no dash.`;
    return { at, message, fixes: itemsAsKeys(text, site) };
  }
  const isHost = parent?.entry?.name === 'hosts' && isGroup(parent.parent);
  if (isHost) {
    const message = `The host ${problem}, so ${CANNOT_READ}. Put its variables below it, and its address in "ansible_host".`;
    return { at, message, fixes: valueAsAddress(text, site) };
  }
  const effect = parent?.parent ? CANNOT_READ : 'Ansible skips it';
  return {
    at,
    message: `The group ${problem}, so ${effect}. Put its hosts under "hosts", and variables under a group's "vars".`,
  };
}

/** The fix that turns a block list of names into keys. */
function itemsAsKeys(text: string, { value, entry }: Site): Fix[] {
  const key = entry?.key.node;
  const isBlockList = value.node?.kind === 'sequence' && !value.node.flow;
  if (!key || !isBlockList || entry.name === 'vars') return [];

  const items = listOf(value);
  const names = items.flatMap(({ type, node }) => (type === 'string' && node ? [node] : []));
  if (names.length === 0 || names.length < items.length) return [];
  const edits = names.flatMap((node) => {
    const dash = itemSpan(text, node).start;
    // A list may stand at the indent of its key, but a mapping may not.
    const indent = columnOf(text, dash) > columnOf(text, key.start) ? '' : '  ';
    return [{ at: span(dash, node.start), text: indent }, insert(node.end, ':')];
  });
  return fix('Write the items as keys', true, ...edits);
}

/** The fix that moves the address in `host: address` into `ansible_host`. */
function valueAsAddress(text: string, { value, entry, parent }: Site): Fix[] {
  const key = entry?.key.node;
  const hosts = parent?.value.node;
  const isAddress = value.type === 'string' && !/[\s=]/.test(value.value);
  const isInBlock = hosts?.kind === 'mapping' && !hosts.flow;
  if (!key || !value.node || !isAddress || !isInBlock) return [];
  const indent = ' '.repeat(columnOf(text, key.start) + 2);
  const edit = { at: span(key.end, anchor(value).start), text: `:\n${indent}ansible_host: ` };
  return fix('Write it as "ansible_host"', false, edit);
}

export const shapeRules: readonly Rule<InventoryFile>[] = [unknownGroupKey, wrongShape];
