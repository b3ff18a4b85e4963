import { generateKeyPairSync, X509Certificate } from 'node:crypto';
import { certificate, certificateRequest } from '../../support/certificates';
import { makeOnce } from './cache';

export const MESH_CA = 'Mesh CA';
export const OTHER_CA = 'Other CA';

/** The certificates outlive any cache of verdicts. */
const TEN_YEARS = [-1, 3650];

export const authority = (subject: string) =>
  makeOnce(['authority', subject], () => {
    const { cert, key } = certificate(subject, { days: TEN_YEARS });
    return { cert, key };
  });

export function issue(id: string, { ca = MESH_CA, names = [id], days = TEN_YEARS, usages = [] } = {}) {
  return makeOnce(['certificate', id, ca, names, days, usages], () => {
    const issuer = { subject: ca, privateKey: authority(ca).key };
    const { cert, key } = certificate(id, { issuer, ids: [id], names, days, usages });
    return { cert, key };
  });
}

export const requestOf = (id: string) => makeOnce(['request', id], () => certificateRequest(id));

export const signingKeys = (owner: 'mesh' | 'other') =>
  makeOnce(['signing keys', owner], () =>
    generateKeyPairSync('rsa', {
      modulusLength: 2048,
      publicKeyEncoding: { type: 'spki', format: 'pem' },
      privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
    }),
  );

export const fingerprintOf = (cert: string) => new X509Certificate(cert).fingerprint256;
