import { basename, dirname } from 'pathe';
import {
  groupBy,
  implied,
  isLoopback,
  yamlString,
  type Fact,
  type Found,
  type NodeFacts,
  type NodeType,
  type Project,
  type SourceKind,
  type TlsFacts,
  type WorkFacts,
} from '../../core';
import { entriesOf, firstContentLine, toJson } from '../../syntax';
import { addEntry, setField } from './edits';
import { flag, text, type Entry } from './entry';
import { firewallOf } from './firewall';
import { addressText, all, fieldFact, listenerFacts, peerFacts, tlsFacts, tlsNamed, type TlsTable } from './link-facts';
import { entriesNamed, type ReceptorConfig } from './model';
import { workTypesNamed } from './roles';
import { BACKENDS, LISTENERS, PEERS, WORK } from './table';
import { startObstacle, withObstacle } from './obstacles';

const RECEPTOR_CONF: SourceKind = { name: 'receptor.conf', distance: 0, isNodeFile: true, configuresNode: true };

const GENERIC_FOLDER = /^(?:etc|receptor|conf|config|configs|files)$/;

/** `hop1.conf` names its node. `hop1/etc/receptor/receptor.conf` leaves that to a folder, which is then the node's own. */
function placeOf(path: string, root: string): Pick<NodeFacts, 'placeName' | 'home'> {
  const name = basename(path).replace(/(?:\.(?:conf|cfg|ya?ml|json|j2|example|sample))+$/, '');
  if (!name.startsWith('receptor')) return { placeName: name, home: dirname(path) };
  let home = dirname(path);
  while (home.length > root.length && GENERIC_FOLDER.test(basename(home))) home = dirname(home);
  return { placeName: home.length > root.length ? basename(home) : undefined, home };
}

function typeOf(config: ReceptorConfig): NodeType | undefined {
  if (entriesNamed(config, 'work-signing').length + workTypesNamed(config, 'local').length > 0) return 'control';
  if (workTypesNamed(config, 'ansible-runner').length > 0) return 'execution';
  return config.complete && entriesNamed(config, ...WORK).length === 0 ? 'hop' : undefined;
}

function workFacts(config: ReceptorConfig, table: TlsTable, node: Fact<string>): WorkFacts {
  const { source } = config;
  const [signing] = entriesNamed(config, 'work-signing');
  const [runner] = workTypesNamed(config, 'ansible-runner');
  const service = entriesNamed(config, 'control-service').find((entry) => text(entry, 'service').value === 'control');
  const serviceTls = service && fieldFact(config, service, 'tls', text);
  const client = [...table].find(([{ name }]) => name === 'tls-client')?.[1];
  const key = (): ReturnType<typeof all> =>
    entriesNamed(config, 'work-verification').length > 0
      ? []
      : all(addEntry(config, 'work-verification', { publickey: '/etc/receptor/work_public_key.pem' }));
  return {
    signs: implied(signing ? { source, at: signing.at } : node, 'work-signing', signing !== undefined),
    sendsWith: implied<TlsFacts>(client ?? node, 'tls-client', client ?? null),
    verifies: runner
      ? {
          ...fieldFact(config, runner, 'verifysignature', flag),
          at: flag(runner, 'verifysignature').node ?? text(runner, 'worktype').at,
          change: (on) =>
            all(setField(config, runner, 'verifysignature', String(on)), ...(on ? (key() ?? [undefined]) : [])),
        }
      : implied<boolean>(node, 'verifysignature', null),
    serviceTls: implied(
      serviceTls ?? node,
      'tls',
      serviceTls?.value === null ? null : tlsNamed(table, 'tls-server', serviceTls?.value),
    ),
  };
}

/** Order, comments and layout make no difference to receptor. */
function comparable({ entries, layout }: ReceptorConfig): ReturnType<NonNullable<NodeFacts['entries']>> {
  const textOf = (some: readonly Entry[]): string =>
    some
      .map(
        ({ name, fields }) =>
          name +
          JSON.stringify(
            entriesOf(fields)
              .map((field) => JSON.stringify([field.name, toJson(field.value)]))
              .sort(),
          ),
      )
      .sort()
      .join();
  const isBackend = ({ name }: Entry): boolean => BACKENDS.includes(name);
  const fixed = groupBy(
    entries.filter((entry) => !isBackend(entry)),
    ({ name }) => name,
  );
  return {
    reloadable: textOf(entries.filter(isBackend)),
    fixed: new Map([...fixed].map(([name, same]) => [name, textOf(same)])),
    reloadsItself: layout === 'mapping',
  };
}

/** A template or an empty file describes no node. A file that receptor refuses does: one that does not start. */
export function nodesOf(config: ReceptorConfig, findings: readonly Found[], project: Project): NodeFacts[] {
  const obstacle = startObstacle(config, findings, project);
  const isRefused = !config.complete && obstacle?.rule !== undefined;
  if (config.entries.length === 0 && !isRefused) return [];
  return [{ ...factsOf(config, findings, project), obstacle }];
}

function factsOf(config: ReceptorConfig, findings: readonly Found[], project: Project): NodeFacts {
  const { source, complete } = config;
  const [node] = entriesNamed(config, 'node');
  const place = { source, at: node?.at ?? config.entries[0]?.at ?? firstContentLine(source.text) };
  const id = node
    ? fieldFact(config, node, 'id', text)
    : implied<string>(place, 'id', complete ? null : config.meantId);
  const table: TlsTable = new Map(
    entriesNamed(config, 'tls-server', 'tls-client').map((entry) => [entry, tlsFacts(config, entry)]),
  );
  const listeners = entriesNamed(config, ...LISTENERS).map((entry) =>
    withObstacle(listenerFacts(config, entry, table), findings, project),
  );
  const firewall = firewallOf(config);
  const [server, client] = ['tls-server', 'tls-client'].map(
    (kind) => entriesNamed(config, kind).map((entry) => text(entry, 'name').value)[0],
  );
  return {
    ...place,
    ...placeOf(source.path, project.root),
    kind: RECEPTOR_CONF,
    id,
    type: typeOf(config),
    addresses: listeners
      .flatMap(({ bindAddress }) => bindAddress.value?.replace(/[[\]]/g, '') ?? [])
      .filter((address) => !isLoopback(address) && address !== '0.0.0.0' && address !== '::'),
    listeners: { items: listeners, complete },
    peers: {
      items: entriesNamed(config, ...PEERS).map((entry) =>
        withObstacle(peerFacts(config, entry, table), findings, project),
      ),
      complete,
    },
    firewall: {
      items: firewall.map(({ at, action = '', conditions }) => ({ source, at, action, conditions })),
      // A broken pattern has a finding of its own.
      complete:
        (node?.complete ?? complete) &&
        firewall.every(({ known, conditions }) => known && !conditions.some(({ problem }) => problem)),
    },
    tls: [...table.values()],
    work: workFacts(config, table, id),
    dialledByControl: undefined,
    entries: () => comparable(config),
    addPeer: (protocol, host, port) =>
      all(
        addEntry(config, `${protocol}-peer`, {
          address: yamlString(addressText(protocol, { host, port, path: '/', secure: Boolean(client) })),
          ...(client && protocol !== 'udp' && { tls: yamlString(client) }),
        }),
      ),
    addListener: (protocol, port) =>
      all(
        addEntry(config, `${protocol}-listener`, {
          port: String(port),
          ...(server && protocol !== 'udp' && { tls: yamlString(server) }),
        }),
      ),
  };
}
