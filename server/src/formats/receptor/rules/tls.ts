import {
  causing,
  changeTo,
  defineRule,
  didYouMean,
  fix,
  quote,
  splitUrl,
  yamlString,
  type Finding,
  type Fix,
  type Project,
  type Rule,
} from '../../../core';
import { removeField, setField } from '../edits';
import { flag, text, texts, type Entry } from '../entry';
import { entriesNamed, type ReceptorConfig } from '../model';
import { isBefore } from '../version';
import { refusalOf } from '../effects';

type TlsKind = 'tls-server' | 'tls-client';

/** A field of the entry `owner` that names a TLS entry of the given kind. */
interface TlsReference {
  readonly owner: string;
  readonly field: string;
  readonly kind: TlsKind;
}

export const TLS_REFERENCES: readonly TlsReference[] = [
  { owner: 'tcp-listener', field: 'tls', kind: 'tls-server' },
  { owner: 'ws-listener', field: 'tls', kind: 'tls-server' },
  { owner: 'tcp-peer', field: 'tls', kind: 'tls-client' },
  { owner: 'ws-peer', field: 'tls', kind: 'tls-client' },
  { owner: 'control-service', field: 'tls', kind: 'tls-server' },
  { owner: 'control-service', field: 'tcptls', kind: 'tls-server' },
  { owner: 'command-service', field: 'tls', kind: 'tls-server' },
  { owner: 'tcp-server', field: 'tlsserver', kind: 'tls-server' },
  { owner: 'tcp-server', field: 'tlsclient', kind: 'tls-client' },
  { owner: 'tcp-client', field: 'tlsserver', kind: 'tls-server' },
  { owner: 'tcp-client', field: 'tlsclient', kind: 'tls-client' },
  { owner: 'unix-socket-server', field: 'tls', kind: 'tls-client' },
  { owner: 'unix-socket-client', field: 'tls', kind: 'tls-server' },
];

/** Returns nothing where an entry that we cannot read might define any name. */
function tlsNames(config: ReceptorConfig, kind: TlsKind): string[] | undefined {
  const names = entriesNamed(config, kind).map((entry) => text(entry, 'name').value);
  return config.complete && names.every((name): name is string => Boolean(name)) ? names : undefined;
}

const schemeOf = (peer: Entry): string | undefined => splitUrl(text(peer, 'address').value ?? '')?.scheme;

const hasUsableDefault = (config: ReceptorConfig, project: Project): boolean => isBefore(config, project, '1.2.0');

function adviceForUndefined(
  name: string,
  { field, kind }: TlsReference,
  names: readonly string[],
  suggestion: string | undefined,
): string {
  if (name === 'true' || name === 'false') return `${quote(field)} takes the name of a ${kind}.`;
  if (suggestion !== undefined) return suggestion;
  if (names.length > 0) return `This file has ${names.map(quote).join(', ')}.`;
  return `Add a ${kind} with that name.`;
}

function undefinedTlsFinding(
  config: ReceptorConfig,
  entry: Entry,
  reference: TlsReference,
  names: readonly string[],
): Finding {
  const { owner, field, kind } = reference;
  const { value: name = '', at } = text(entry, field);
  const otherKind = kind === 'tls-server' ? 'tls-client' : 'tls-server';
  const other = entriesNamed(config, otherKind).find((each) => text(each, 'name').value === name);
  const suggestion = didYouMean(name, at, names);
  const problem = other
    ? `${quote(name)} is a ${otherKind}, but ${quote(owner)} needs a ${kind}`
    : `No ${kind} is named ${quote(name)}`;
  const advice = adviceForUndefined(name, reference, names, suggestion.advice);
  const fixes = (): readonly Fix[] => {
    if (name === 'false') return fix('Remove the field', true, removeField(config, entry, field));
    if (suggestion.meant) return suggestion.fixes;
    return names.flatMap((each) => changeTo(at, each));
  };
  return {
    at,
    ...causing(refusalOf(config, entry), (outcome) => `${problem}, so ${outcome}. ${advice}`),
    related: other ? [{ source: config.source, at: other.at, message: `The ${otherKind} of that name` }] : [],
    fixes: fixes(),
  };
}

const undefinedTls = defineRule<ReceptorConfig>({
  id: 'receptor/undefined-tls',
  severity: 'error',
  reason:
    '`tls` is no switch: it names an entry of the same file. A listener or service names a `tls-server`, and a peer names a `tls-client`. With any other name, receptor does not start.',
  bad: `
- tls-client: { name: mesh_client, cert: exec1.crt, key: exec1.key }
- tcp-peer: { address: "hop1.example.com:27199", tls: mesh_clinet }
`,
  good: `
- tls-client: { name: mesh_client, cert: exec1.crt, key: exec1.key }
- tcp-peer: { address: "hop1.example.com:27199", tls: mesh_client }
`,
  *check(config, project) {
    for (const reference of TLS_REFERENCES) {
      const { owner, field, kind } = reference;
      const names = tlsNames(config, kind);
      if (!names) continue;
      for (const entry of entriesNamed(config, owner)) {
        const name = text(entry, field).value;
        if (!name || names.includes(name)) continue;
        const isUnused = field === 'tcptls' && text(entry, 'tcplisten').value === '';
        const isBuiltIn = name === 'default' && kind === 'tls-client' && hasUsableDefault(config, project);
        if (!isUnused && !isBuiltIn) yield undefinedTlsFinding(config, entry, reference, names);
      }
    }
  },
});

const wssWithoutTls = defineRule<ReceptorConfig>({
  id: 'receptor/wss-without-tls',
  severity: 'error',
  reason:
    'A `wss://` peer with no `tls` falls back on a `tls-client` named `default`. The built-in one is unusable since 1.2.0: receptor exits with "pinned fingerprints missing for default".',
  bad: '- ws-peer:\n    address: wss://mesh.example.com\n',
  good: '- tls-client: { name: public, cert: "", key: "" }\n- ws-peer:\n    address: wss://mesh.example.com\n    tls: public\n',
  *check(config, project) {
    const names = tlsNames(config, 'tls-client');
    if (!names || names.includes('default') || hasUsableDefault(config, project)) return;
    const advice = names.length > 0 ? 'Add the field.' : 'Add both.';
    for (const peer of entriesNamed(config, 'ws-peer')) {
      if (schemeOf(peer) !== 'wss' || text(peer, 'tls').value !== '') continue;
      yield {
        at: text(peer, 'address').at,
        ...causing(
          refusalOf(config, peer),
          (outcome) => `A wss:// peer needs "tls" with the name of a tls-client, or ${outcome}. ${advice}`,
        ),
        fixes: names.flatMap((name) =>
          fix(`Use ${quote(name)}`, false, setField(config, peer, 'tls', yamlString(name))),
        ),
      };
    }
  },
});

const unusedWsTls = defineRule<ReceptorConfig>({
  id: 'receptor/ws-ignores-tls',
  severity: 'warning',
  reason:
    'For a WebSocket peer the scheme decides on TLS. With `ws://` the `tls` field is not used: the link is plain, or it fails.',
  bad: '- tls-client: { name: mesh, cert: a.crt, key: a.key }\n- ws-peer:\n    address: ws://hop1.example.com:27199\n    tls: mesh\n',
  good: '- tls-client: { name: mesh, cert: a.crt, key: a.key }\n- ws-peer:\n    address: wss://hop1.example.com:27199\n    tls: mesh\n',
  *check(config) {
    for (const peer of entriesNamed(config, 'ws-peer')) {
      const { value: address = '', at } = text(peer, 'address');
      const namesClient = tlsNames(config, 'tls-client')?.includes(text(peer, 'tls').value ?? '');
      if (schemeOf(peer) !== 'ws' || !namesClient) continue;
      yield {
        at,
        isForecast: true,
        message:
          'With ws:// the "tls" field is not used, so this link is not encrypted, and fails if the listener uses TLS. Use wss://.',
        fixes: changeTo(at, address.replace(/^ws/i, 'wss')),
      };
    }
  },
});

function missingTlsField(entry: Entry): string | undefined {
  const isServer = entry.name === 'tls-server';
  const cert = text(entry, 'cert').value;
  const key = text(entry, 'key').value;
  if (text(entry, 'name').value === '') return 'name';
  if (cert === '' && (isServer || key)) return 'cert';
  if (key === '' && (isServer || cert)) return 'key';
  return undefined;
}

const incompleteTls = defineRule<ReceptorConfig>({
  id: 'receptor/incomplete-tls',
  severity: 'error',
  reason: 'A TLS entry needs a name. A server needs its `cert` and `key`; a client needs both or neither.',
  bad: '- local-only:\n- tls-client: { name: mesh, cert: exec1.crt, key: "" }\n',
  good: '- local-only:\n- tls-client: { name: mesh, cert: exec1.crt, key: exec1.key }\n',
  *check(config) {
    for (const entry of entriesNamed(config, 'tls-server', 'tls-client')) {
      const field = missingTlsField(entry);
      if (!field) continue;
      yield {
        at: text(entry, field).at,
        ...causing(
          refusalOf(config, entry),
          (outcome) => `This ${entry.name} has no ${quote(field)}, so ${outcome}. Give it one.`,
        ),
      };
    }
  },
});

const duplicateTlsName = defineRule<ReceptorConfig>({
  id: 'receptor/duplicate-tls-name',
  severity: 'warning',
  reason: 'Of two TLS entries with one kind and name, the last wins. A server and a client may share a name.',
  bad: '- local-only:\n- tls-client: { name: mesh, cert: a.crt, key: a.key }\n- tls-client: { name: mesh, cert: b.crt, key: b.key }\n',
  good: '- local-only:\n- tls-client: { name: mesh, cert: a.crt, key: a.key }\n- tls-server: { name: mesh, cert: a.crt, key: a.key }\n',
  *check(config) {
    const entries = entriesNamed(config, 'tls-server', 'tls-client');
    for (const entry of entries) {
      const { value: name, at } = text(entry, 'name');
      const first = entries.find((each) => each.name === entry.name && text(each, 'name').value === name);
      if (!name || !first || first === entry) continue;
      yield {
        at,
        message: `Another ${entry.name} is named ${quote(name)}, and this one replaces it. Rename or remove one.`,
        related: [{ source: config.source, at: text(first, 'name').at, message: 'Never used' }],
      };
    }
  },
});

const ineffectiveTls = defineRule<ReceptorConfig>({
  id: 'receptor/ineffective-tls',
  severity: 'warning',
  reason:
    "Receptor starts, but the setting does not do its job. `requireclientcert` without `clientcas` trusts only the system's authorities. A pin is not checked with `insecureskipverify`, or on a server that asks for no certificate. A control service's `tls` does not cover its `tcplisten`.",
  bad: '- local-only:\n- tls-server: { name: mesh, cert: a.crt, key: a.key, requireclientcert: true }\n',
  good: '- local-only:\n- tls-server: { name: mesh, cert: a.crt, key: a.key, requireclientcert: true, clientcas: ca.crt }\n',
  *check(config) {
    for (const server of entriesNamed(config, 'tls-server')) yield* ineffectiveInServer(server);
    for (const client of entriesNamed(config, 'tls-client')) yield* ineffectiveInClient(config, client);
    for (const service of entriesNamed(config, 'control-service')) yield* ineffectiveInService(config, service);
  },
});

function* ineffectiveInServer(server: Entry): Generator<Finding> {
  if (text(server, 'clientcas').value !== '') return;
  const required = flag(server, 'requireclientcert');
  const pins = texts(server, 'pinnedclientcert');
  if (required.value) {
    const message =
      '"requireclientcert" without "clientcas" trusts only the system\'s authorities, so nodes with a certificate from the mesh CA are refused. Add "clientcas".';
    yield { at: required.key ?? required.at, message };
  } else if (required.value === false && pins.value?.length) {
    const message =
      '"pinnedclientcert" is never checked, since this server asks for no certificate. Add "requireclientcert" and "clientcas".';
    yield { at: pins.key ?? pins.at, message };
  }
}

function* ineffectiveInClient(config: ReceptorConfig, client: Entry): Generator<Finding> {
  const pins = texts(client, 'pinnedservercert');
  if (!pins.value?.length || !flag(client, 'insecureskipverify').value) return;
  yield {
    at: pins.key ?? pins.at,
    message:
      '"pinnedservercert" is never checked, since "insecureskipverify" accepts any server. Remove one of the two.',
    fixes: fix('Remove "insecureskipverify"', false, removeField(config, client, 'insecureskipverify')),
  };
}

function* ineffectiveInService(config: ReceptorConfig, service: Entry): Generator<Finding> {
  const tls = text(service, 'tls').value;
  const port = text(service, 'tcplisten');
  if (!tls || !port.value || text(service, 'tcptls').value !== '') return;
  yield {
    at: port.at,
    message: '"tls" does not cover "tcplisten", so anyone who reaches this port can give commands. Add "tcptls".',
    fixes: fix('Add "tcptls"', false, setField(config, service, 'tcptls', yamlString(tls))),
  };
}

export const tlsRules: readonly Rule<ReceptorConfig>[] = [
  undefinedTls,
  wssWithoutTls,
  unusedWsTls,
  incompleteTls,
  duplicateTlsName,
  ineffectiveTls,
];
