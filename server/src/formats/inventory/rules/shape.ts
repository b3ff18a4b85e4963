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
  type Rule,
  type Site,
  type Source,
} from '../../../core';
import { columnOf, listOf, slice, span, type Entry } from '../../../syntax';
import { CANNOT_READ, type InventoryFile } from '../model';
import { wrongShapeInfo } from './syntax';

/** A key that only holds an anchor for use elsewhere costs a warning from Ansible, and nothing else. */
function holdsAnchor({ text }: Source, entry: Entry | undefined): boolean {
  const [key, value] = [entry?.key.node, entry?.value.node];
  return key !== undefined && value !== undefined && /^\s*:\s*&/.test(slice(text, span(key.end, value.start)));
}

function isAnchored(source: Source, site: Site | undefined): boolean {
  return site !== undefined && holdsAnchor(source, site.entry) && site.parent?.parent === undefined;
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
      if (fault.type !== 'unknown-key' || holdsAnchor(source, fault.entry) || isAnchored(source, fault.site)) continue;
      const { value } = fault.entry;
      const isGroup = value.type === 'map' && ['hosts', 'children', 'vars'].some((key) => value.entries.has(key));
      const advice = isGroup
        ? 'A group goes under "children".'
        : value.type === 'map' || value.type === 'null'
          ? 'Hosts go under "hosts", groups under "children", and variables under "vars".'
          : 'A variable goes under "vars".';
      yield explainUnknownKey(fault, 'Ansible skips it', advice);
    }
  },
});

const wrongShape = defineRule<InventoryFile>({
  ...wrongShapeInfo,
  *check({ source, schemaFaults, faults }) {
    yield* faults.filter(({ rule }) => rule === wrongShapeInfo);
    for (const { type, site } of schemaFaults)
      if (type === 'wrong-type' && !isAnchored(source, site)) yield explainShape(source, site);
  },
});

function explainShape({ text }: Source, site: Site): Finding {
  const { value, entry, parent } = site;
  const at = placeOf(site);
  const isSection = parent?.schema?.properties?.hosts !== undefined;
  const problem = `${nameOf(site)} must be a mapping, not ${typeName(value)}`;
  if (isSection) {
    const items = listOf(value);
    const edits = items.flatMap(({ node, type }) => {
      if (!node || value.node?.kind !== 'sequence' || value.node.flow || type !== 'string' || !entry?.key.node)
        return [undefined];
      const dash = itemSpan(text, node).start;
      const indent = columnOf(text, dash) > columnOf(text, entry.key.node.start) ? '' : '  ';
      return [{ at: span(dash, node.start), text: indent }, insert(node.end, ':')];
    });
    const fixes = items.length > 0 && entry?.name !== 'vars' ? fix('Write the items as keys', true, ...edits) : [];
    return { at, message: `${problem}, so ${CANNOT_READ}. Write each as a key with a colon, and no dash.`, fixes };
  }
  if (parent?.entry?.name === 'hosts' && parent.parent?.schema?.properties?.hosts) {
    const key = entry?.key.node;
    const isAddress =
      value.type === 'string' &&
      !/[\s=]/.test(value.value) &&
      key &&
      value.node &&
      parent.value.node?.kind === 'mapping' &&
      !parent.value.node.flow;
    const edit = isAddress
      ? {
          at: span(key.end, anchor(value).start),
          text: `:\n${' '.repeat(columnOf(text, key.start) + 2)}ansible_host: `,
        }
      : undefined;
    const message = `The host ${problem}, so ${CANNOT_READ}. Put its variables below it, and its address in "ansible_host".`;
    return { at, message, fixes: fix('Write it as "ansible_host"', false, edit) };
  }
  const effect = parent?.parent ? CANNOT_READ : 'Ansible skips it';
  return {
    at,
    message: `The group ${problem}, so ${effect}. Put its hosts under "hosts", and variables under a group's "vars".`,
  };
}

export const shapeRules: readonly Rule<InventoryFile>[] = [unknownGroupKey, wrongShape];
