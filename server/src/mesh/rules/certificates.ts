import { basename } from 'pathe';
import {
  BREAKS_LINK,
  consequenceOf,
  gather,
  quote,
  series,
  STOPS_NODE,
  type Fact,
  type NodeFacts,
  type RuleInfo,
  type TlsFacts,
} from '../../core';
import type { CertificateFile, Locator } from '../certificates/locate';
import { allowsUse, chainOf, coversHost, dateProblem, day, matchesPin } from '../certificates/trust';
import {
  foundBy,
  type Dial,
  type LinkRule,
  type Mesh,
  type MeshFinding,
  type MeshFound,
  type MeshRule,
} from '../model';
import { changing, dialling, entry, here, listening, nodeFile, pair, see, TLS_CLIENT, TLS_SERVER } from './helpers';

/** One side shows a certificate, and the other checks it. */
interface Check {
  readonly role: 'server' | 'client';
  readonly owner: NodeFacts;
  readonly shown: TlsFacts;
  readonly file: CertificateFile;
  readonly checker: NodeFacts;
  readonly trust: TlsFacts;
}

const EXPIRY_NOTICE_MS = 30 * 24 * 3600 * 1000;

const nameOf = ({ id, placeName }: NodeFacts): string => quote(id.value ?? placeName ?? 'the other node');
const fileName = ({ source }: CertificateFile): string => basename(source.path);
const seeFile = ({ source }: CertificateFile): ReturnType<typeof see> =>
  see({ source, at: { start: 0, end: 0 } }, 'The certificate');

function checksOf({ dialler, target, peer, listener }: Dial, locate: Locator): Check[] {
  if (!peer.secure.value || !peer.tls || !listener?.tls) return [];
  const sides = [
    { role: 'server', owner: target, shown: listener.tls, checker: dialler, trust: peer.tls },
    { role: 'client', owner: dialler, shown: peer.tls, checker: target, trust: listener.tls },
  ] as const;
  return sides.flatMap((side) => {
    const file = side.trust.verifies ? locate(side.owner, side.shown.certificate) : undefined;
    // Another node's certificate is one fault, which has a finding of its own.
    const isAnotherNodes = certificateWithoutId(side.owner, locate) !== undefined;
    return file && !isAnotherNodes ? [{ ...side, file }] : [];
  });
}

/** Its examples would be pages of base64, and one would expire. The tests make their own certificates. */
const withoutExample = (info: Omit<RuleInfo, 'bad' | 'good'>): RuleInfo => ({ ...info, bad: '', good: '' });

function certificateRule(
  info: Omit<RuleInfo, 'bad' | 'good'>,
  judge: (check: Check, dial: Dial, locate: Locator) => MeshFinding | undefined,
): LinkRule {
  return {
    ...withoutExample(info),
    effect: BREAKS_LINK,
    judge: (dial, locate) =>
      checksOf(dial, locate)
        .map((check) => judge(check, dial, locate))
        .find(Boolean),
  };
}

/** A finding on a certificate, which is one fault however many links it breaks. */
const onFile = (fact: Fact<string>, file: CertificateFile, message: string): MeshFinding => ({
  ...here(fact),
  once: `${fact.source.path} ${file.source.path}`,
  message,
  related: seeFile(file),
});

function outOfDate(
  fact: Fact<string>,
  file: CertificateFile,
  problem: string | undefined,
  what = 'The certificate',
): MeshFinding | undefined {
  return problem === undefined
    ? undefined
    : onFile(fact, file, `${what} ${fileName(file)} ${problem}, so links that depend on it fail. Issue a new one.`);
}

const SERVER = (fields: string): string => `${TLS_SERVER}${fields}\n${listening('tls: mesh')}`;
const CLIENT = `${TLS_CLIENT}\n${dialling('hop1:27199', 'tls: mesh')}`;

const noClientCertificate: LinkRule = {
  id: 'mesh/no-client-certificate',
  severity: 'error',
  effect: BREAKS_LINK,
  reason:
    'A server with `requireclientcert`, or just `clientcas`, turns away a dialler whose `tls-client` has no certificate.',
  bad: pair(SERVER('\n    clientcas: /etc/receptor/ca.crt'), CLIENT),
  good: pair(SERVER(''), CLIENT),
  judge({ to, peer, listener }) {
    if (!peer.secure.value || !listener?.tls?.verifies || peer.tls?.certificate.value !== null) return undefined;
    return {
      ...here(peer.secure),
      message: `${quote(to.name)} asks for a client certificate, but this peer's TLS settings have none, so it is turned away. Give them "cert" and "key".`,
      related: [...see(listener.tls, `${quote(to.name)} asks here`), ...see(peer.tls, 'These have no certificate')],
    };
  },
};

const EXPIRED = {
  id: 'mesh/certificate-out-of-date',
  severity: 'error',
  reason:
    'Receptor starts with a certificate or CA that has expired or is not yet valid, and only the other end logs it. `--cert-signreq` issues for one year. Within 30 days of the end this is information.',
} as const;

const expired = certificateRule(EXPIRED, ({ shown, file, checker, trust }, _, locate) => {
  const authorities = locate(checker, trust.authorities);
  const chain = authorities && chainOf(file, authorities);
  const [own, anchor] = [
    (chain?.slice(0, -1) ?? [file.leaf]).map((each) => dateProblem(each)).find(Boolean),
    chain?.at(-1),
  ];
  return (
    outOfDate(shown.certificate, file, own) ??
    (authorities && anchor && outOfDate(trust.authorities, authorities, dateProblem(anchor), 'The authority in'))
  );
});

export function distrust(
  { owner, shown, file, checker, trust }: Omit<Check, 'role'>,
  locate: Locator,
  effect: string,
): MeshFinding | undefined {
  const authorities = locate(checker, trust.authorities);
  if (!authorities || chainOf(file, authorities)) return undefined;
  const message = `The certificate of ${nameOf(owner)}, ${fileName(file)}, is not from an authority in ${fileName(authorities)}, which ${nameOf(checker)} trusts, so ${effect}. Issue it from that CA, or add its CA there.`;
  return {
    ...onFile(shown.certificate, file, message),
    related: [...see(trust.authorities, `What ${nameOf(checker)} trusts`), ...seeFile(file)],
  };
}

const untrusted = certificateRule(
  {
    id: 'mesh/untrusted-certificate',
    severity: 'error',
    reason:
      "A certificate must chain to the other end's `rootcas` or `clientcas`. A CA of the same name with another key does not count. It is judged only where the project has both files.",
  },
  (check, _, locate) => distrust(check, locate, 'they cannot connect'),
);

const wrongName = certificateRule(
  {
    id: 'mesh/name-not-in-certificate',
    severity: 'error',
    reason:
      "The host as dialled must be among the DNS names of the server's certificate, or an address among its IP entries. The common name and the node ID do not count.",
  },
  ({ role, owner, shown, file }, { peer }) => {
    const host = peer.host.value ?? '';
    if (role !== 'server' || coversHost(file.leaf, host)) return undefined;
    const { names } = file.leaf;
    return {
      ...here(peer.host),
      message: `The certificate of ${nameOf(owner)} is for ${names.length > 0 ? series(names, 'and') : 'no host name'}, not ${host}, so this peer refuses it. Dial a name that it has, or issue it again.`,
      related: [...see(shown.certificate, `${nameOf(owner)} shows this one`), ...seeFile(file)],
      fixes: names
        .filter((name) => !name.includes('*'))
        .slice(0, 3)
        .flatMap((name) => changing(peer.host, name, `Dial ${name}`)),
    };
  },
);

const wrongUsage = certificateRule(
  {
    id: 'mesh/wrong-key-usage',
    severity: 'error',
    reason:
      "Where a certificate lists extended key usages, a listener's needs `serverAuth`, and a dialler's `clientAuth`.",
  },
  ({ role, shown, file, checker }) =>
    allowsUse(file.leaf, role)
      ? undefined
      : onFile(
          shown.certificate,
          file,
          `${fileName(file)} lacks the key usage ${role}Auth, so ${nameOf(checker)} refuses it. Issue it again.`,
        ),
);

const wrongPin = certificateRule(
  {
    id: 'mesh/pin-differs',
    severity: 'error',
    reason:
      "With pins, the other end's certificate must have one of the fingerprints. A renewed certificate has a new one.",
  },
  ({ owner, shown, file, trust: { pins } }) => {
    if (!pins.value?.length || pins.value.some((pin) => matchesPin(file.leaf, pin))) return undefined;
    const { fingerprint256 } = file.leaf.x509;
    return {
      ...here(pins),
      message: `The certificate of ${nameOf(owner)} has the fingerprint ${fingerprint256}, which ${quote(pins.setting)} lacks, so it is refused. Update the pin.`,
      related: see(shown.certificate, `${nameOf(owner)} shows this one`),
      fixes: changing(pins, [...pins.value, fingerprint256], 'Pin this certificate too'),
    };
  },
);

export const certificateLinkRules: readonly LinkRule[] = [
  noClientCertificate,
  expired,
  untrusted,
  wrongName,
  wrongUsage,
  wrongPin,
];

/** The finding for the first of a node's certificates that does not carry its ID. */
export function certificateWithoutId(facts: NodeFacts, locate: Locator): MeshFound | undefined {
  const id = facts.id.value;
  if (!id) return undefined;
  for (const tls of facts.tls) {
    const file = tls.checksOwnId ? locate(facts, tls.certificate) : undefined;
    if (!file || file.leaf.nodeIds.includes(id)) continue;
    const ids = file.leaf.nodeIds.map(quote);
    const owner = ids.length > 0 ? `the node ${series(ids, 'and')}` : 'no receptor node';
    const advice = facts.idAdvice ?? 'Give this node its own certificate.';
    const message = `${fileName(file)} is for ${owner}, not ${nameOf(facts)}, so ${consequenceOf(STOPS_NODE)}. ${advice}`;
    return foundBy(wrongId, { ...onFile(tls.certificate, file, message), ...(facts.idAdvice && here(facts.id)) });
  }
  return undefined;
}

const sourcesOf = ({ nodes }: Mesh): NodeFacts[] =>
  gather(nodes, ({ sources }) => sources).filter(({ tls }) => tls.length > 0);

const wrongId: MeshRule = {
  ...withoutExample({
    id: 'mesh/id-not-in-certificate',
    severity: 'error',
    effect: STOPS_NODE,
    reason:
      'Receptor exits unless each of its certificates carries its node ID, or `skipreceptornamescheck` is set. The ID is a name of its own kind in the certificate: a DNS name is not enough.',
  }),
  check: (mesh) => sourcesOf(mesh).flatMap((facts) => certificateWithoutId(facts, mesh.locate)?.finding ?? []),
};

/** The same rule, for the certificates of links whose other end we do not see. */
const expiredAlone: MeshRule = {
  ...withoutExample(EXPIRED),
  *check(mesh) {
    const linked = new Set(
      gather(sourcesOf(mesh).length > 0 ? mesh.links : [], ({ peer, listener }) => [peer, listener]),
    );
    for (const facts of sourcesOf(mesh).filter((each) => !certificateWithoutId(each, mesh.locate))) {
      for (const end of [...facts.listeners.items, ...facts.peers.items]) {
        const file = end.secure.value ? mesh.locate(facts, end.tls?.certificate) : undefined;
        if (!file || !end.tls) continue;
        const finding = outOfDate(end.tls.certificate, file, dateProblem(file.leaf));
        // A server that we do not see may not ask for the dialler's certificate.
        if (finding && !linked.has(end)) yield { ...finding, severity: 'host' in end ? 'warning' : undefined };
        if (finding || file.leaf.notAfter.getTime() > Date.now() + EXPIRY_NOTICE_MS) continue;
        yield {
          ...onFile(
            end.tls.certificate,
            file,
            `${fileName(file)} expires on ${day(file.leaf.notAfter)}. Issue a new one before then.`,
          ),
          severity: 'information',
        };
      }
    }
  },
};

const systemAuthorities: MeshRule = {
  id: 'mesh/no-root-cas',
  severity: 'information',
  reason:
    "A `tls-client` without `rootcas` trusts only the system's authorities. A mesh's own CA is rarely among them.",
  bad: nodeFile('exec1', entry('tls-client', 'name: mesh\ncert: ""\nkey: ""'), dialling('hop1:27199', 'tls: mesh')),
  good: nodeFile('exec1', CLIENT),
  *check(mesh) {
    for (const { tls, secure } of sourcesOf(mesh).flatMap(({ peers }) => peers.items)) {
      if (!secure.value || !tls?.verifies || tls.authorities.value !== null) continue;
      yield {
        ...here(tls),
        message: `Without ${quote(tls.authorities.setting)}, only the system's authorities are trusted. If the mesh has its own CA, name it.`,
      };
    }
  },
};

export const certificateRules: readonly MeshRule[] = [wrongId, expiredAlone, systemAuthorities];
