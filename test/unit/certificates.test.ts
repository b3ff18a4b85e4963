import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { certificate } from '../support/certificates';
import { diagnosticsOf, relative, workspaceOf } from '../support/workspace';

const ca = certificate('Mesh CA');
const leaf = (name, options = {}) => certificate(name, { issuer: ca, ids: [name], names: [name], ...options }).cert;

/** exec1 dials hop1 over mutual TLS. */
function findings({ client = '', server = '', files = {} }) {
  const tls = (name) => `name: mesh, cert: /etc/receptor/${name}.crt, key: /etc/receptor/${name}.key`;
  const workspace = workspaceOf({
    'hop1.conf': `- node: hop1\n- control-service:\n- tls-server: { ${tls('hop1')}, clientcas: /etc/receptor/ca.crt${server} }\n- tcp-listener: { port: 27199, tls: mesh }\n`,
    'exec1.conf': `- node: exec1\n- control-service:\n- tls-client: { ${tls('exec1')}, rootcas: /etc/receptor/ca.crt${client} }\n- tcp-peer: { address: "hop1:27199", tls: mesh }\n`,
    'tls/ca.crt': ca.cert,
    'tls/hop1.crt': leaf('hop1'),
    'tls/exec1.crt': leaf('exec1'),
    ...files,
  });
  return diagnosticsOf(workspace).map(({ source, severity, rule }) => `${relative(source.path)} ${severity} ${rule}`);
}

const namesake = certificate('Mesh CA');
const intermediate = certificate('Intermediate', { issuer: ca, isCa: true });
const oldCa = certificate('Old CA', { days: [-9, -2] });
const pinned = leaf('hop1');
const fromOldCa = {
  'tls/hop1.crt': leaf('hop1', { issuer: oldCa }),
  'tls/exec1.crt': leaf('exec1', { issuer: oldCa }),
};

test.each([
  ['sound certificates', {}, []],
  [
    'an expired one',
    { files: { 'tls/exec1.crt': leaf('exec1', { days: [-9, -2] }) } },
    ['exec1.conf error mesh/certificate-out-of-date'],
  ],
  [
    'one not yet valid',
    { files: { 'tls/hop1.crt': leaf('hop1', { days: [2, 9] }) } },
    ['hop1.conf error mesh/certificate-out-of-date'],
  ],
  [
    'one that expires soon',
    { files: { 'tls/hop1.crt': leaf('hop1', { days: [-1, 9] }) } },
    ['hop1.conf information mesh/certificate-out-of-date'],
  ],
  [
    'an expired CA',
    { files: { ...fromOldCa, 'tls/ca.crt': oldCa.cert } },
    ['exec1.conf error mesh/certificate-out-of-date'],
  ],
  [
    'a CA of the same name',
    { files: { 'tls/hop1.crt': leaf('hop1', { issuer: namesake }) } },
    ['hop1.conf error mesh/untrusted-certificate'],
  ],
  ['the second CA of a file', { files: { 'tls/ca.crt': namesake.cert + ca.cert } }, []],
  [
    'an intermediate after the leaf',
    { files: { 'tls/hop1.crt': leaf('hop1', { issuer: intermediate }) + intermediate.cert } },
    [],
  ],
  [
    'a missing intermediate',
    { files: { 'tls/exec1.crt': leaf('exec1', { issuer: intermediate }) } },
    ['exec1.conf error mesh/untrusted-certificate'],
  ],
  [
    'a name only in the subject',
    { files: { 'tls/hop1.crt': leaf('hop1', { names: [] }) } },
    ['exec1.conf error mesh/name-not-in-certificate'],
  ],
  [
    'the same, unverified',
    { client: ', insecureskipverify: true', files: { 'tls/hop1.crt': leaf('hop1', { names: [] }) } },
    [],
  ],
  [
    'no node ID',
    { files: { 'tls/hop1.crt': leaf('hop1', { ids: [] }) } },
    ['hop1.conf error mesh/id-not-in-certificate'],
  ],
  [
    'the same, with the check off',
    { server: ', skipreceptornamescheck: true', files: { 'tls/hop1.crt': leaf('hop1', { ids: [] }) } },
    [],
  ],
  [
    'a server-only usage on a dialler',
    { files: { 'tls/exec1.crt': leaf('exec1', { usages: ['1.3.6.1.5.5.7.3.1'] }) } },
    ['exec1.conf error mesh/wrong-key-usage'],
  ],
  [
    'a pin that fits',
    {
      client: `, pinnedservercert: ["${new X509Certificate(pinned).fingerprint512}"]`,
      files: { 'tls/hop1.crt': pinned },
    },
    [],
  ],
  ['a pin that does not', { server: `, pinnedclientcert: [${'ab'.repeat(32)}]` }, ['hop1.conf error mesh/pin-differs']],
  ['two files that could be meant', { files: { 'tls/hop1.crt': leaf('other'), 'old/hop1.crt': pinned } }, []],
  ['a damaged file', { files: { 'tls/hop1.crt': pinned.replace(/\n.{20}/, '\n') } }, []],
])('%s', (_, options, expected) => {
  expect(findings(options)).toEqual(expected);
});
