import 'reflect-metadata';
import { randomBytes } from 'node:crypto';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY = 24 * 3600 * 1000;

const der = (tag: number, ...parts: Uint8Array[]) =>
  Buffer.concat([Buffer.of(tag, Buffer.concat(parts).length), ...parts]);
const RECEPTOR_OID = Buffer.from('06092b0601040192081301', 'hex');

function alternativeNames({ ids, names }) {
  const isIp = (name) => /^[\d.]+$/.test(name);
  const entries = [
    ...ids.map((id) => der(0xa0, RECEPTOR_OID, der(0xa0, der(0x0c, Buffer.from(id))))),
    ...names.map((name) =>
      isIp(name) ? der(0x87, Buffer.from(name.split('.').map(Number))) : der(0x82, Buffer.from(name)),
    ),
  ];
  return entries.length > 0 ? [new x509.Extension('2.5.29.17', false, der(0x30, ...entries))] : [];
}

/** A certificate and its key. With no issuer it is a CA. `days` are from now to its start and to its end. */
export async function certificate(
  subject: string,
  { issuer = undefined, isCa = !issuer, ids = [], names = [], days = [-1, 365], usages = [] } = {},
) {
  const keys = await crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const made = await x509.X509CertificateGenerator.create({
    serialNumber: `01${randomBytes(8).toString('hex')}`,
    subject: `CN=${subject}`,
    issuer: `CN=${issuer?.subject ?? subject}`,
    notBefore: new Date(Date.now() + days[0] * DAY),
    notAfter: new Date(Date.now() + days[1] * DAY),
    signingAlgorithm: ALGORITHM,
    publicKey: keys.publicKey,
    signingKey: issuer?.privateKey ?? keys.privateKey,
    extensions: [
      new x509.BasicConstraintsExtension(isCa, undefined, true),
      ...alternativeNames({ ids, names }),
      ...(usages.length > 0 ? [new x509.ExtendedKeyUsageExtension(usages)] : []),
    ],
  });
  const key = x509.PemConverter.encode(await crypto.subtle.exportKey('pkcs8', keys.privateKey), 'PRIVATE KEY');
  return { subject, privateKey: keys.privateKey, cert: `${made.toString('pem')}\n`, key };
}
