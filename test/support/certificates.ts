import { generateKeyPairSync, randomBytes, sign, X509Certificate } from 'node:crypto';
import { AsnConvert, OctetString } from '@peculiar/asn1-schema';
import * as x509 from '@peculiar/asn1-x509';

const DAY = 24 * 3600 * 1000;
const ECDSA_WITH_SHA256 = new x509.AlgorithmIdentifier({ algorithm: '1.2.840.10045.4.3.2' });
const RECEPTOR_OID = '1.3.6.1.4.1.2312.19.1';

const bytes = (buffer) => new Uint8Array(buffer).buffer;
const utf8String = (text) => bytes([0x0c, Buffer.byteLength(text), ...Buffer.from(text)]);
const extension = (extnID, value) =>
  new x509.Extension({ extnID, extnValue: new OctetString(AsnConvert.serialize(value)) });
const commonName = (utf8String) =>
  new x509.Name([
    new x509.RelativeDistinguishedName([
      new x509.AttributeTypeAndValue({ type: '2.5.4.3', value: new x509.AttributeValue({ utf8String }) }),
    ]),
  ]);

/** A certificate and its key. With no issuer it is a CA. `days` are from now to its start and to its end. */
export function certificate(
  subject: string,
  { issuer = undefined, isCa = !issuer, ids = [], names = [], days = [-1, 365], usages = [] } = {},
) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const [notBefore, notAfter] = days.map((count) => new Date(Date.now() + count * DAY));
  const alternatives = [
    ...ids.map((id) => ({ otherName: new x509.OtherName({ typeId: RECEPTOR_OID, value: utf8String(id) }) })),
    ...names.map((name) => (/^[\d.]+$/.test(name) ? { iPAddress: name } : { dNSName: name })),
  ].map((each) => new x509.GeneralName(each));
  const tbsCertificate = new x509.TBSCertificate({
    version: x509.Version.v3,
    serialNumber: bytes([1, ...randomBytes(8)]),
    signature: ECDSA_WITH_SHA256,
    issuer: commonName(issuer?.subject ?? subject),
    subject: commonName(subject),
    validity: new x509.Validity({ notBefore, notAfter }),
    subjectPublicKeyInfo: AsnConvert.parse(
      publicKey.export({ type: 'spki', format: 'der' }),
      x509.SubjectPublicKeyInfo,
    ),
    extensions: new x509.Extensions([
      extension(x509.id_ce_basicConstraints, new x509.BasicConstraints({ cA: isCa })),
      ...(alternatives.length > 0
        ? [extension(x509.id_ce_subjectAltName, new x509.SubjectAlternativeName(alternatives))]
        : []),
      ...(usages.length > 0 ? [extension(x509.id_ce_extKeyUsage, new x509.ExtendedKeyUsage(usages))] : []),
    ]),
  });
  const signature = sign('sha256', Buffer.from(AsnConvert.serialize(tbsCertificate)), issuer?.privateKey ?? privateKey);
  const der = AsnConvert.serialize(
    new x509.Certificate({ tbsCertificate, signatureAlgorithm: ECDSA_WITH_SHA256, signatureValue: bytes(signature) }),
  );
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  return { subject, privateKey, cert: new X509Certificate(Buffer.from(der)).toString(), key };
}

/** A request for a certificate, in PEM. */
export function certificateRequest(subject: string) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const version = Buffer.from([0x02, 1, 0]);
  const noAttributes = Buffer.from([0xa0, 0]);
  const name = Buffer.from(AsnConvert.serialize(commonName(subject)));
  const info = derValue(0x30, version, name, publicKey.export({ type: 'spki', format: 'der' }), noAttributes);
  const signature = derValue(0x03, Buffer.from([0]), sign('sha256', info, privateKey));
  const request = derValue(0x30, info, Buffer.from(AsnConvert.serialize(ECDSA_WITH_SHA256)), signature);
  const lines = request.toString('base64').match(/.{1,64}/g);
  return `-----BEGIN CERTIFICATE REQUEST-----\n${lines.join('\n')}\n-----END CERTIFICATE REQUEST-----\n`;
}

function derValue(tag: number, ...parts: Buffer[]) {
  const content = Buffer.concat(parts);
  return Buffer.concat([Buffer.from([tag, ...derLength(content.length)]), content]);
}

function derLength(length: number) {
  if (length < 0x80) return [length];
  return length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
}
