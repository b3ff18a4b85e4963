import {
  addressOffer,
  anchor,
  endpointsOf,
  mention,
  nodesNear,
  offersOf,
  type Endpoint,
  type Mention,
  type Offer,
  type OutlineItem,
  type Project,
  type RenamePlan,
  type RenameRequest,
  type Slot,
  type Source,
} from '../../core';
import { child, entriesOf, get, itemsOf, listOf, pairsOf, textOf, type Node, type Value } from '../../syntax';
import { peerFields } from './edits';
import { text } from './entry';
import { entriesNamed, type ReceptorConfig } from './model';
import { TLS_REFERENCES } from './rules/tls';
import { entryOfKey } from './table';

const KINDS = ['tls-server', 'tls-client'] as const;

/** The values among an entry's fields that name another node. */
function nodeIdsIn(fields: Value): Value[] {
  const ids = [...listOf(get(fields, 'allowedpeers')), ...entriesOf(get(fields, 'nodecost')).map(({ key }) => key)];
  const remoteNode = get(fields, 'remotenode');
  if (remoteNode) ids.push(remoteNode);
  for (const { name, value } of listOf(get(fields, 'firewallrules')).flatMap(entriesOf)) {
    if (/node$/i.test(name)) ids.push(value);
  }
  return ids;
}

export function mentionsIn(config: ReceptorConfig): Mention[] {
  const { source, entries } = config;
  const tlsMentions = (entry: string, field: string, kind: Mention['kind']): Mention[] =>
    entriesNamed(config, entry).flatMap(({ fields }) =>
      mention(source, get(fields, field), { kind, defines: field === 'name', scope: config }),
    );
  const nodeIds = entries.flatMap(({ fields }) => nodeIdsIn(fields));
  return [
    ...KINDS.flatMap((kind) => tlsMentions(kind, 'name', kind)),
    ...TLS_REFERENCES.flatMap(({ owner, field, kind }) => tlsMentions(owner, field, kind)),
    ...nodeIds.flatMap((id) => mention(source, id, { kind: 'node', defines: false })),
  ];
}

export function planRename(config: ReceptorConfig, { mention: { kind, name } }: RenameRequest): RenamePlan | undefined {
  if (kind !== 'tls-server' && kind !== 'tls-client') return undefined;
  const fields = [{ owner: kind, field: 'name' }, ...TLS_REFERENCES.filter((reference) => reference.kind === kind)];
  const isHidden = fields.some(({ owner, field }) =>
    entriesNamed(config, owner).some(
      (entry) => text(entry, field).value === undefined && entry.fields.entries.has(field),
    ),
  );
  if (!config.complete || isHidden) {
    return { refusal: `A template or a fault in this file hides a ${kind} name, which may be this one.` };
  }
  const isImplied =
    name === 'default' && entriesNamed(config, 'ws-peer').some((peer) => text(peer, 'tls').value === '');
  if (isImplied) return { refusal: 'A ws-peer without "tls" uses the client named "default". Name it there first.' };
  return { moves: [] };
}

const IDENTIFYING_FIELDS = ['id', 'name', 'address', 'worktype', 'port', 'service', 'level'];

export const outlineOf = ({ entries }: ReceptorConfig): OutlineItem[] =>
  entries.map(({ name, at, item, fields }) => ({
    name,
    detail: IDENTIFYING_FIELDS.map((field) => textOf(get(fields, field)?.node)).find(Boolean),
    kind: 'entry',
    at,
    whole: item ?? fields.node ?? anchor(fields),
  }));

/** This reads the tree, because the model may have no entries while a line is half typed. */
function tlsNamesIn(root: Node | undefined, kind: string): string[] {
  const pairs = root?.kind === 'mapping' ? root.pairs : itemsOf(root).flatMap(pairsOf);
  return pairs
    .filter(({ key }) => entryNamed(textOf(key) ?? '') === kind)
    .flatMap(({ value }) => [value, ...itemsOf(value)])
    .flatMap((fields) => textOf(child(fields, 'name')) ?? []);
}

const entryNamed = (key: string): string => entryOfKey(key.toLowerCase()) ?? key.toLowerCase();

const AWX_WORK: Offer = {
  label: 'work-command for AWX jobs',
  detail: 'ansible-runner',
  entry: {
    key: 'work-command',
    fields: { worktype: 'ansible-runner', command: 'ansible-runner', params: 'worker', allowruntimeparams: 'true' },
  },
};

function peerOffer(endpoint: Endpoint, tlsClient: string | undefined): Offer {
  const key = `${endpoint.protocol}-peer`;
  return {
    label: `${key} ${endpoint.address}`,
    detail: addressOffer(endpoint).detail,
    entry: { key, fields: peerFields(endpoint, tlsClient) },
  };
}

/** Offers whole entries, which are written in the list format. */
function entryOffers(root: Node | undefined, source: Source, project: Project): Offer[] {
  const isMappingFormat = root?.kind === 'mapping' && root.pairs.length > 1;
  if (isMappingFormat) return [];
  const [client] = tlsNamesIn(root, 'tls-client');
  const peers = endpointsOf(nodesNear(project, source)).map((endpoint) => peerOffer(endpoint, client));
  return [...peers, AWX_WORK];
}

const NODE_ID_FIELD = /^(?:allowedpeers|(?:from|to|remote)node)$/;

export function offersIn({ path, isKey, chain: [root] }: Slot, source: Source, project: Project): Iterable<Offer> {
  const [key = '', ...below] = path.toLowerCase().split('.');
  if (key === '') return entryOffers(root, source, project);
  const entry = entryNamed(key);
  const field = below.at(-1);

  const takesNodeId = isKey ? field === 'nodecost' : NODE_ID_FIELD.test(field ?? '');
  if (takesNodeId) {
    const ids = nodesNear(project, source).map(({ id }) => id.value ?? undefined);
    return offersOf(ids, 'node');
  }
  if (isKey) return [];

  const takesAddress = entry.endsWith('-peer') && (field === undefined || field === 'address');
  if (takesAddress) {
    const endpoints = endpointsOf(nodesNear(project, source));
    return endpoints.filter(({ protocol }) => entry.startsWith(protocol)).map(addressOffer);
  }
  const reference = TLS_REFERENCES.find((each) => each.owner === entry && each.field === field);
  return reference ? offersOf(tlsNamesIn(root, reference.kind), reference.kind) : [];
}
