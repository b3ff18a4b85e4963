import fc from 'fast-check';
import { keysOf, typesOf } from '../../server/src/core';
import { entryNames, entrySchema, fieldSchema, keyOfEntry } from '../../server/src/formats/receptor/table';

/** An entry's name, and its fields as YAML text; or the text of its one-line form. */
type Entry = [name: string, body: Record<string, string> | string];

const TLS = { cert: '../node.crt', key: '../node.key' };
const COMMON: Entry[] = [
  ['node', { id: 'node1', datadir: 'data' }],
  ['log-level', { level: 'info' }],
  ['control-service', { service: 'control', filename: 'control.sock', permissions: '0660' }],
  ['tls-server', { name: 'server', ...TLS, clientcas: '../ca.crt', requireclientcert: 'true' }],
  ['tls-client', { name: 'client', ...TLS, rootcas: '../ca.crt' }],
];
const WORKER = { worktype: 'ansible-runner', command: 'ansible-runner', params: 'worker', allowruntimeparams: 'true' };
const REMOTE = { remotenode: 'node2', remoteservice: 'web' };

/** Valid configurations that hold every entry that can run here. Every address is on loopback. */
const BASES: Entry[][] = [
  [
    ...COMMON,
    ['tcp-listener', { port: '27199', tls: 'server' }],
    ['work-verification', { publickey: '../public.pem' }],
    ['work-command', { ...WORKER, verifysignature: 'true' }],
  ],
  [
    ...COMMON,
    ['tcp-peer', { address: '127.0.0.1:27300', tls: 'client' }],
    ['work-signing', { privatekey: '../node.key', tokenexpiration: '1m' }],
  ],
  [
    ...COMMON,
    ['ws-listener', { port: '27199', path: '/' }],
    ['ws-peer', { address: 'wss://127.0.0.1:27300', tls: 'client' }],
    ['udp-listener', { port: '27199' }],
    ['udp-peer', { address: '127.0.0.1:27300' }],
  ],
  [
    ...COMMON,
    ['local-only', { local: 'true' }],
    ['work-kubernetes', { worktype: 'pods', namespace: 'jobs', image: 'job' }],
    ['command-service', { service: 'shell', command: 'true' }],
  ],
  [
    COMMON[0],
    ['tcp-listener', { port: '27199' }],
    ['tcp-server', { port: '8001', ...REMOTE }],
    ['tcp-client', { service: 'web', address: '127.0.0.1:8002' }],
    ['udp-server', { port: '8003', ...REMOTE }],
    ['udp-client', { service: 'dns', address: '127.0.0.1:8004' }],
    ['unix-socket-server', { filename: 'in.sock', ...REMOTE }],
    ['unix-socket-client', { service: 'sock', filename: 'out.sock' }],
  ],
];

const ANY = ['', '""', '[]', '{}', '[a]', '{a: b}', 'true', 'no', '0', '1', '1.5', 'text', '"1"'];
const BY_TYPE = {
  boolean: ['True', 'off', 'y', '"yes"', '"on"', '"0"', '"t"', 'maybe'],
  integer: ['27199', '"8080"', '65536', '-1', '0x50', '"0o17"', '"0680"', '80.5', '1e3', '27199/tcp', '8001', '660'],
  number: ['2', '"2.5"', '-1', '0.0', '1e2', 'high'],
  array: ['a', '[a, b]', 'a,b', '[1]', '[true]', '[a, ~]', '\'["a"]\'', '"[a"', '[1.5]'],
  object: ['{a: 2}', '{a: "2"}', '{a: 0}', '{a: }', '\'{"a": 2}\'', '"{a"'],
};
const PIN = 'ab'.repeat(32);
const ADDRESSES = [
  '127.0.0.1',
  '127.0.0.1:1',
  'tcp://127.0.0.1:1',
  '"[::1]:1"',
  '"::1:1"',
  '127.0.0.1:99999',
  'localhost:http',
  'ws://127.0.0.1',
  'wss://127.0.0.1/a',
  'http://127.0.0.1',
  'localhost:1',
  '"127.0.0.1:"',
];
const NAMES = ['server', 'client', 'default', 'nobody', 'Server'];
const DURATIONS = ['90s', '1h30m', '90', '1d', '20s', '1 m', '1.5h', '"0"'];
const SERVICES = ['control', 'ping', 'unreach', 'ninechars', 'web', 'eightchr'];
const rules = (...items: string[]) => items.map((item) => `[{${item}}]`);
const BY_FIELD = {
  id: ['localhost', 'LocalHost', 'node1'],
  level: ['warn', 'Debug', 'trace', 'warning'],
  address: ADDRESSES,
  bindaddr: ['127.0.0.1', '"[::1]"', '"::1"', '127.0.0.1:80', 'localhost', '"[::]"', '0.0.0.0/0'],
  tcplisten: ['9000', '27199', '127.0.0.1:9000', '"::1:9000"', '70000', '"[::1]:9000"'],
  ...Object.fromEntries(['tls', 'tcptls', 'tlsserver', 'tlsclient', 'name'].map((field) => [field, NAMES])),
  maxidleconnectiontimeout: DURATIONS,
  tokenexpiration: DURATIONS,
  service: SERVICES,
  filename: ['control.sock', 'other.sock', 'x'.repeat(120)],
  path: ['/mesh', 'mesh', '/a/'],
  extraheader: ['"A: b"', 'A=b'],
  worktype: ['remote', 'ansible-runner', 'pods'],
  command: ['df -h', '/bin/true'],
  params: ['"a \'b"', 'a b'],
  authmethod: ['Runtime', 'kubeconfig', 'token'],
  streammethod: ['TCP', 'stream'],
  kubeconfig: ['../ca.crt'],
  pod: ['../ca.crt'],
  pinnedclientcert: [PIN, `[${PIN}${PIN}]`, `sha256:${PIN}`, 'abcd'],
  pinnedservercert: [PIN, `[${PIN}a]`],
  firewallrules: rules(
    'action: Drop, FromNode: a',
    'action: deny',
    'fromnode: a',
    'action: drop, from: a',
    'action: drop, tonode: 1',
    'action: drop, tonode: /',
    'action: drop, tonode: /(/',
    'action: accept, tonode: ',
  ),
};

const pick = <T>(choices: T[]) => fc.constantFrom(...choices);

function valuesFor(entry: string, field: string) {
  const own = BY_FIELD[field] ?? BY_TYPE[typesOf(fieldSchema(entry, field))[0]] ?? ANY;
  return fc.oneof({ arbitrary: pick(own), weight: 3 }, { arbitrary: pick(ANY), weight: 1 });
}

const MISSPELL = [
  (name) => name.toUpperCase(),
  (name) => `${name}s`,
  (name) => name.slice(0, -1),
  (name) => name.replace(/(?<=^...)/, '_'),
];

/** One edit of one entry of a base. */
function edited(base: Entry[], index: number) {
  const [name, body] = base[index];
  const fields = body as Record<string, string>;
  const put = (...entries: Entry[]) => base.toSpliced(index, 1, ...entries);
  const without = (field) => Object.fromEntries(Object.entries(fields).filter(([key]) => key !== field));
  const written = pick(Object.keys(fields));
  const setField = pick(keysOf(entrySchema(name))).chain((field) =>
    valuesFor(name, field).map((value) => put([name, { ...fields, [field]: value }])),
  );
  return fc.oneof(
    { arbitrary: setField, weight: 14 },
    { arbitrary: written.map((field) => put([name, without(field)])), weight: 2 },
    fc
      .tuple(written, pick(MISSPELL))
      .map(([field, change]) => put([name, { ...without(field), [change(field)]: fields[field] }])),
    pick(MISSPELL).map((change) => put([change(name), fields])),
    pick([...ANY, ...Object.values(fields)]).map((value) => put([name, value])),
    pick([put(), put(base[index], base[index])]),
    pick(entryNames().filter((each) => !/^(?:command-runner|pyroscope-client|cert-.*)$/.test(each))).map((each) =>
      put(base[index], [each, {}]),
    ),
  );
}

function render(entries: Entry[], layout: string) {
  const lines = (body, indent) =>
    typeof body === 'string'
      ? ` ${body}`
      : Object.entries(body)
          .map(([key, value]) => `\n${indent}${key}: ${value}`)
          .join('');
  if (layout === 'list') return entries.map(([name, body]) => `- ${name}:${lines(body, '    ')}\n`).join('');
  return [...new Set(entries.map(([name]) => name))]
    .map((name) => {
      const bodies = entries.filter((entry) => entry[0] === name).map(([, body]) => body);
      const key = keyOfEntry(name) ?? name;
      if (entrySchema(name)?.['x-count']) return bodies.map((body) => `${key}:${lines(body, '  ')}\n`).join('');
      return `${key}:\n${bodies.map((body) => `  -${lines(body, '    ').replace('\n   ', '')}\n`).join('')}`;
    })
    .join('');
}

/** Slips in the text itself, on one line. */
const SLIPS = [
  (line) => line.replace(/^ {2}/, ''),
  (line) => line.replace(/^ +/, '\t'),
  (line) => `${line}\t`,
  (line) => `${line}\n\t`,
  (line) => line.replace(/^- /, '  '),
  (line) => line.replace(': ', ':'),
  (line) => line.replace(': ', ': "'),
  (line) => `${line}\n${line}`,
  (line) => `---\n${line}`,
  (line) => `${line} # note`,
  (line) => ` ${line}`,
  (line) => line.replace(/^( {4})/, '$1- '),
];

export const configurations = fc
  .tuple(pick(BASES), pick(['list', 'list', 'list', 'mapping']), fc.nat(), fc.nat(7))
  .chain(([all, layout, at, roll]) => {
    const base = all.filter(([name]) => layout === 'list' || keyOfEntry(name));
    const lines = render(base, layout).split('\n');
    const text =
      roll === 0
        ? pick(SLIPS).map((slip) => lines.with(at % lines.length, slip(lines[at % lines.length])).join('\n'))
        : edited(base, at % base.length).map((entries) => render(entries, layout));
    return text.map((each) => ({ layout, text: each }));
  });
