// The files of a mesh with mutual TLS and signed work, as AWX's install bundles leave it.
import { generateKeyPairSync } from 'node:crypto';
import { certificate } from './certificates';

export const CA = certificate('Mesh CA');

export const newPublicKey = () =>
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).publicKey.export({ type: 'spki', format: 'pem' }) as string;

const PUBLIC_KEY = newPublicKey();

export const certificateFor = (id: string, options = {}) =>
  certificate(id, { issuer: CA, ids: [id], names: [id], ...options }).cert;

const tlsOf = (id: string) => `- control-service: { service: control, filename: /run/receptor.sock, tls: server }
- tls-server:
    name: server
    cert: /etc/receptor/${id}.crt
    key: /etc/receptor/${id}.key
    clientcas: /etc/receptor/ca.crt
    requireclientcert: true
- tls-client:
    name: client
    cert: /etc/receptor/${id}.crt
    key: /etc/receptor/${id}.key
    rootcas: /etc/receptor/ca.crt`;

export const LISTENS = '- tcp-listener: { port: 27199, tls: server }';
export const peerOf = (address: string, more = '') => `- tcp-peer: { address: "${address}", tls: client${more} }`;
export const RUNS_JOBS = `- work-verification: { publickey: /etc/receptor/work.pem }
- work-command:
    worktype: ansible-runner
    command: ansible-runner
    params: worker
    allowruntimeparams: true
    verifysignature: true`;

export function nodeFiles(id: string, ...entries: string[]) {
  return {
    [`${id}/receptor.conf`]: [`- node:\n    id: ${id}`, tlsOf(id), ...entries, ''].join('\n'),
    [`${id}/${id}.crt`]: certificateFor(id),
    [`${id}/ca.crt`]: CA.cert,
    ...(entries.includes(RUNS_JOBS) && { [`${id}/work.pem`]: PUBLIC_KEY }),
  };
}

export const instancesFile = (...instances: string[]) => ({
  'instances.yml': `controller_instances:\n${instances.map((fields) => `  - { ${fields} }\n`).join('')}`,
});

export const dialledHop = (id: string) =>
  `hostname: ${id}, node_type: hop, listener_port: 27199, peers_from_control_nodes: true`;

/** AWX dials a hop, and so do two execution nodes. */
export const UNDER_AWX: Record<string, string | Uint8Array> = {
  ...instancesFile(
    dialledHop('hop1'),
    'hostname: exec1, node_type: execution, peers: [hop1]',
    'hostname: exec2, node_type: execution, peers: [hop1]',
  ),
  ...nodeFiles('hop1', LISTENS),
  ...nodeFiles('exec1', peerOf('hop1:27199'), RUNS_JOBS),
  ...nodeFiles('exec2', peerOf('hop1:27199'), RUNS_JOBS),
};

export function replacing(files, path: string, old: string, text: string) {
  if (!files[path].includes(old)) throw new Error(`${path} has no "${old}".`);
  return { ...files, [path]: files[path].replace(old, text) };
}
