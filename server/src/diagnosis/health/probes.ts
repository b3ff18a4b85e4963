import { joinHostPort, loadLate, series } from '../../core';
import type { X509 } from '../../mesh';
import type { Probe } from '../../protocol';
import type { Draft } from '../report';
import { NEW_BUNDLE } from '../symptoms/symptom';

const day = (date: Date): string => date.toISOString().slice(0, 10);

const certificateOf = ({ tls }: Probe): X509.Certificate | undefined =>
  tls?.certificate ? (loadLate('x509.js') as typeof X509).readCertificates([tls.certificate])[0] : undefined;

const TCP_FAILURES: Partial<Record<string, string>> = {
  ECONNREFUSED: 'the connection is refused',
  ETIMEDOUT: 'the connection times out',
  EHOSTUNREACH: 'there is no route',
  ENETUNREACH: 'there is no route',
};

/** What a probe saw, step by step. */
export function describeProbe(probe: Probe): string {
  const { from, host, port, ip, failure, tls, greeting } = probe;
  const certificate = certificateOf(probe);
  const steps = [
    failure?.step === 'dns' ? 'the name does not resolve' : ip && `TCP connects to ${ip}`,
    failure?.step === 'tcp' && (TCP_FAILURES[failure.code] ?? `the connection fails (${failure.code})`),
    ip && (tls ? 'it speaks TLS' : 'no TLS'),
    certificate &&
      `its certificate is for ${certificate.nodeIds.length > 0 ? `node ID ${series(certificate.nodeIds, 'and')}` : 'no node ID'}, valid from ${day(certificate.notBefore)} to ${day(certificate.notAfter)}`,
    tls?.wantsClientCertificate && 'it demands a client certificate, so its greeting is out of sight',
    failure?.step === 'greeting' && "receptor's greeting does not come",
    greeting && `receptor greets as ${greeting.nodeId}, linked to ${series(greeting.neighbours, 'and') || 'nobody'}`,
  ];
  return `Probe of ${joinHostPort(host, port)} from ${from}: ${steps.filter(Boolean).join('; ')}.`;
}

export const sawReceptor = (probe: Probe): boolean =>
  probe.greeting !== undefined || (certificateOf(probe)?.nodeIds.length ?? 0) > 0;

/** What a probe proves from anywhere. A name or a port that is closed to this machine may be open to the dialler. */
export function probeCause(probe: Probe, now: string): Draft | undefined {
  const { hostname, host, port, failure, greeting } = probe;
  const certificate = certificateOf(probe);
  const cause = (id: string, title: string, ...advice: string[]): Draft => ({
    id,
    title,
    advice,
    evidence: [describeProbe(probe)],
  });
  const where = joinHostPort(host, port);
  const ids = greeting ? [greeting.nodeId] : (certificate?.nodeIds ?? []);
  if (ids.length > 0 && !ids.includes(hostname))
    return cause(
      'wrong-node-id',
      `The receptor at ${where} is ${series(ids, 'or')}, not ${hostname}.`,
      "Install this node's own bundle there, or correct the address.",
    );
  if (certificate && certificate.notAfter < new Date(now))
    return cause(
      'certificate-out-of-date',
      `The certificate of ${hostname} expired on ${day(certificate.notAfter)}.`,
      NEW_BUNDLE,
    );
  if (certificate && certificate.notBefore > new Date(now))
    return cause(
      'certificate-out-of-date',
      `By AWX's clock the certificate of ${hostname} is not valid before ${day(certificate.notBefore)}.`,
      'Synchronise the time on the control plane.',
    );
  if (failure?.step === 'greeting' && ids.length === 0)
    return cause(
      'not-receptor',
      `Something answers at ${where}, but not as receptor.`,
      'See what has that port. An ingress or load balancer must pass TLS through, not end it.',
    );
  if (failure?.code === 'ECONNREFUSED')
    return cause(
      'port-closed',
      `Nothing listens at ${where}, as far as ${probe.from} can see: receptor is stopped, or has another port.`,
      `Start receptor on ${hostname} ("systemctl restart receptor"), and compare its port with the one in AWX.`,
    );
  return undefined;
}
