import { isIpAddress } from '../../core';
import type { CertificateFile } from './locate';
import type { Certificate } from './x509';

const USAGES = { server: '1.3.6.1.5.5.7.3.1', client: '1.3.6.1.5.5.7.3.2', any: '2.5.29.37.0' };

export const day = (date: Date): string => date.toISOString().slice(0, 10);

/** A clause on why a certificate is out of date. */
export function dateProblem({ notBefore, notAfter }: Certificate, now = new Date()): string | undefined {
  return notAfter < now
    ? `expired on ${day(notAfter)}`
    : notBefore > now
      ? `is not valid before ${day(notBefore)}`
      : undefined;
}

/** A name alone proves nothing: two authorities can share one. */
const issued = ({ x509 }: Certificate, issuer: Certificate): boolean =>
  x509.checkIssued(issuer.x509) && x509.verify(issuer.x509.publicKey);

/** From the leaf to an authority, by certificates that are in date where it can. Any certificate of the CA file is one. */
export function chainOf({ leaf, all }: CertificateFile, authorities: CertificateFile): Certificate[] | undefined {
  const anchors = authorities.all.toSorted((a, b) => Number(Boolean(dateProblem(a))) - Number(Boolean(dateProblem(b))));
  const chain = [leaf];
  for (const current of chain) {
    const anchor = anchors.find(
      (each) => each.x509.fingerprint256 === current.x509.fingerprint256 || issued(current, each),
    );
    if (anchor) return [...chain, anchor];
    const next = all.find((each) => !chain.includes(each) && issued(current, each));
    if (next) chain.push(next);
  }
  return undefined;
}

export const coversHost = ({ x509 }: Certificate, host: string): boolean =>
  (isIpAddress(host)
    ? x509.checkIP(host)
    : x509.checkHost(host.replace(/\.$/, ''), { subject: 'never', partialWildcards: false })) !== undefined;

export function allowsUse({ x509 }: Certificate, role: 'server' | 'client'): boolean {
  const usages = x509.keyUsage as readonly string[] | undefined;
  return !usages || usages.includes(USAGES[role]) || usages.includes(USAGES.any);
}

export function matchesPin({ x509 }: Certificate, pin: string): boolean {
  const digits = (text: string): string => text.replaceAll(':', '').toLowerCase();
  return [x509.fingerprint256, x509.fingerprint512].some((fingerprint) => digits(fingerprint) === digits(pin));
}
