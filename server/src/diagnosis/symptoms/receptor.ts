import { NEW_BUNDLE, type Symptom } from './symptom';

const CHECK = '"meshwright check" on its receptor.conf finds the line.';

const config = (id: string, pattern: RegExp, cause: string, advice: string): Symptom => ({
  id,
  pattern,
  refines: ['bad-config'],
  says: () => [cause, advice, CHECK],
});

const dial = (id: string, reason: string, cause: string, advice: string): Symptom => ({
  id,
  pattern: new RegExp(`Backend connection failed.*?(?:dial \\w+:? (?:lookup )?(\\S+?):? .*)?${reason}`, 'i'),
  says: (_, [address = 'the peer']) => [cause.replace('%', () => address), advice],
});

const plain = (id: string, pattern: RegExp, ...words: readonly [string, ...string[]]): Symptom => ({
  id,
  pattern,
  says: () => words,
});

/** What receptor writes to its own log, which the API does not show. */
export const RECEPTOR_SYMPTOMS: readonly Symptom[] = [
  plain(
    'no-backend',
    /no backends are running/i,
    'Receptor has no listener, no peer and no local-only, and so exits',
    'In AWX give the instance a listener port and "peers from control nodes", or a peer.',
    NEW_BUNDLE,
  ),
  plain(
    'signing-key-unreadable',
    /could not load signing key file|unknown block type PRIVATE KEY/i,
    'The work-signing key is missing, or is in PKCS#8 form, which receptor could not read in 2022',
    'See that the file is there. Then upgrade receptor, or convert the key with "openssl rsa -traditional".',
  ),
  plain('bad-config', /error loading config file/i, 'Receptor cannot load its configuration, and so exits', CHECK),
  config(
    'empty-value',
    /value cannot be nil/i,
    'A key in receptor.conf has no value',
    'Give it one, or remove the key.',
  ),
  config(
    'unknown-field',
    /not defined for command/i,
    'A field in receptor.conf is misspelt, or is too new for this receptor',
    'Correct it, or upgrade receptor.',
  ),
  config('unknown-entry', /unknown config type/i, 'An entry in receptor.conf is misspelt', 'Correct its name.'),
  config(
    'fields-not-indented',
    /item has multiple names/i,
    "An entry's fields in receptor.conf stand level with its name",
    'Indent them two more spaces.',
  ),
  config('missing-field', /required parameter/i, 'An entry in receptor.conf lacks a required field', 'Add it.'),
  config(
    'unknown-tls',
    /unknown TLS config/i,
    'A "tls" setting names no tls-server (on a listener) or tls-client (on a peer)',
    'Correct the name.',
  ),
  config(
    'no-verification-key',
    /work verification public key is not specified/i,
    'A work type has verifysignature on, but there is no work-verification',
    "Add one, with the control plane's public key.",
  ),
  plain(
    'id-not-in-certificate',
    /not found in certificate name/i,
    'The certificate was issued for another node.id, and so receptor does not start',
    'Change node.id to a name that the text lists, or issue a certificate for this ID.',
  ),
  plain(
    'certificate-out-of-date',
    /certificate has expired or is not yet valid/i,
    "The other end's certificate has expired, or this machine's clock is before its start",
    "Compare the dates in the text. Correct the clock, or install that node's bundle again.",
  ),
  plain(
    'too-many-authorities',
    /CRYPTO_BUFFER_EXCEEDED/i,
    'The CA file is too large for the TLS handshake',
    'Put only the mesh CA in clientcas and rootcas.',
  ),
  plain(
    'socket-locked',
    /could not acquire lock on socket file/i,
    "The control socket's folder is missing, as after a reboot, or another receptor holds the socket",
    'Have the folder made at boot (tmpfiles.d, or RuntimeDirectory in the unit), and run only one receptor.',
  ),
  dial(
    'connection-refused',
    'connection refused',
    'Nothing listens at %',
    "Start receptor there, or correct the peer's port and protocol.",
  ),
  dial(
    'no-route-to-host',
    'no route to host',
    'A firewall rejects connections to %, or that host is off',
    'Open the port.',
  ),
  dial(
    'connection-dropped',
    'i/o timeout',
    'A firewall drops connections to %',
    'Open the port, from the node that dials.',
  ),
  dial(
    'no-such-host',
    'no such host',
    'The name of % does not resolve on the node that dials',
    'Correct the address, or its DNS record.',
  ),
  plain(
    'unknown-authority',
    /certificate signed by unknown authority|RVF failed verify/i,
    'The two ends trust different CAs, as after the CA Secret was replaced, or an ingress ends TLS on the way',
    NEW_BUNDLE,
    'For a mesh ingress, turn TLS passthrough on.',
  ),
  plain(
    'wrong-node-certificate',
    /ReceptorNameError: expected/i,
    "The far node has another node's certificate",
    "Install that node's own bundle on it.",
  ),
  plain(
    'name-not-in-certificate',
    /certificate is valid for .*, not |doesn't contain any IP SANs/i,
    "The listener's certificate does not name the host as it is dialled",
    'Dial a name that it lists, or issue it again with this one.',
  ),
  plain(
    'tls-on-one-end',
    /first record does not look like a TLS handshake|client sent an HTTP request to an HTTPS server/i,
    'This end of a link speaks TLS, and the other does not',
    'Set "tls" on both the peer and the listener. A WebSocket peer also needs wss://.',
  ),
  plain(
    'no-client-certificate',
    /client didn't provide a certificate|tls: certificate required|peer certificate missing/i,
    'The listener demands a client certificate, and the dialler has none, or one from another CA',
    "Give the dialler's tls-client a cert and key from the mesh CA.",
  ),
  plain(
    'pin-differs',
    /does not match any pinned fingerprint/i,
    "The other end's certificate is not the pinned one",
    'Update the pin.',
  ),
  plain(
    'costs-differ',
    /we disagree about the connection cost/i,
    'The two ends of a link give it different costs',
    'Make "cost" equal on both, or set "nodecost" on the listener.',
  ),
  plain(
    'peer-not-allowed',
    /not in the allowed peers list/i,
    'The other node is not in "allowedpeers"',
    'Add its node ID there, not its address.',
  ),
  plain(
    'linked-twice',
    /node ID we are already connected to/i,
    'Two nodes dial each other, or two machines have one ID',
    'Keep one of the two peers, and give each machine its own node.id.',
  ),
  plain(
    'duplicate-id',
    /duplicate node with ID|We are a duplicate node/i,
    'Two machines have one node ID, as after cloning, and the later one exits',
    'Give each its own node.id and certificate.',
  ),
  plain(
    'dials-itself',
    /using our own node ID/i,
    'A node dials itself, or a clone of itself',
    'Remove that peer, or change the ID.',
  ),
  plain(
    'blocked-by-firewall',
    /blocked by firewall/i,
    "One of receptor's own firewallrules rejects this traffic",
    'Narrow the rule. Rules apply on every node of the path, and to replies too.',
  ),
];

/** Texts that look like faults, and why they are none. */
export const HARMLESS: readonly (readonly [RegExp, string])[] = [
  [
    /Error locating unit|unknown work unit/i,
    'Receptor logs "Error locating unit" and "unknown work unit" after jobs that succeeded too.',
  ],
  [/tcp6\s.*:::\d+/i, 'A listener that shows only as tcp6 normally takes IPv4 as well.'],
  [/^\s*- local-only\b/im, 'AWX itself writes "local-only" beside its peers.'],
  [/\{local false\}/i, '"{local false}" means that the work type "local" is unsigned, not that it failed.'],
];
