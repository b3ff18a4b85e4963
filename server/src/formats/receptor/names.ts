import {
  addressOffer,
  anchor,
  endpointsOf,
  mention,
  nodesNear,
  offersOf,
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

export function mentionsIn(config: ReceptorConfig): Mention[] {
  const { source, entries } = config;
  const tls = (entry: string, field: string, kind: Mention['kind']): Mention[] =>
    entriesNamed(config, entry).flatMap(({ fields }) =>
      mention(source, get(fields, field), { kind, defines: field === 'name', scope: config }),
    );
  const nodeIds = (fields: Value): Value[] => [
    ...listOf(get(fields, 'allowedpeers')),
    ...entriesOf(get(fields, 'nodecost')).map(({ key }) => key),
    ...[get(fields, 'remotenode') ?? []].flat(),
    ...listOf(get(fields, 'firewallrules'))
      .flatMap(entriesOf)
      .flatMap(({ name, value }) => (/node$/i.test(name) ? [value] : [])),
  ];
  return [
    ...KINDS.flatMap((kind) => tls(kind, 'name', kind)),
    ...TLS_REFERENCES.flatMap((reference) => tls(...reference)),
    ...entries
      .flatMap(({ fields }) => nodeIds(fields))
      .flatMap((id) => mention(source, id, { kind: 'node', defines: false })),
  ];
}

export function planRename(config: ReceptorConfig, { mention: { kind, name } }: RenameRequest): RenamePlan | undefined {
  if (kind !== 'tls-server' && kind !== 'tls-client') return undefined;
  const fields = [[kind, 'name'] as const, ...TLS_REFERENCES.filter((reference) => reference[2] === kind)];
  const isHidden = fields.some(([owner, field]) =>
    entriesNamed(config, owner).some(
      (entry) => text(entry, field).value === undefined && entry.fields.entries.has(field),
    ),
  );
  if (!config.complete || isHidden)
    return { refusal: `A template or a fault in this file hides a ${kind} name, which may be this one.` };
  const isImplied =
    name === 'default' && entriesNamed(config, 'ws-peer').some((peer) => text(peer, 'tls').value === '');
  return isImplied
    ? { refusal: 'A ws-peer without "tls" uses the client named "default". Name it there first.' }
    : { moves: [] };
}

const TELLING_FIELDS = ['id', 'name', 'address', 'worktype', 'port', 'service', 'level'];

export const outlineOf = ({ entries }: ReceptorConfig): OutlineItem[] =>
  entries.map(({ name, at, item, fields }) => ({
    name,
    detail: TELLING_FIELDS.map((field) => textOf(get(fields, field)?.node)).find(Boolean),
    kind: 'entry',
    at,
    whole: item ?? fields.node ?? anchor(fields),
  }));

/** From the tree, which holds up on a half-typed line where the model may not. */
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

export function offersIn({ path, isKey, chain: [root] }: Slot, source: Source, project: Project): Iterable<Offer> {
  const [key = '', ...below] = path.toLowerCase().split('.');
  const [entry, field] = [entryNamed(key), below.at(-1)];
  const nodes = (): ReturnType<typeof nodesNear> => nodesNear(project, source);
  if (key === '') {
    const [client] = tlsNamesIn(root, 'tls-client');
    const peers = endpointsOf(nodes()).map((endpoint): Offer => {
      const { protocol, address } = endpoint;
      return {
        label: `${protocol}-peer ${address}`,
        detail: addressOffer(endpoint).detail,
        entry: { key: `${protocol}-peer`, fields: peerFields(endpoint, client) },
      };
    });
    return root?.kind === 'mapping' && root.pairs.length > 1 ? [] : [...peers, AWX_WORK];
  }
  if (isKey ? field === 'nodecost' : /^(?:allowedpeers|(?:from|to|remote)node)$/.test(field ?? ''))
    return offersOf(
      nodes().map(({ id }) => id.value ?? undefined),
      'node',
    );
  if (isKey) return [];
  if (entry.endsWith('-peer') && (field ?? 'address') === 'address')
    return endpointsOf(nodes())
      .filter(({ protocol }) => entry.startsWith(protocol))
      .map(addressOffer);
  const kind = TLS_REFERENCES.find(([owner, name]) => owner === entry && name === field)?.[2];
  return kind ? offersOf(tlsNamesIn(root, kind), kind) : [];
}
