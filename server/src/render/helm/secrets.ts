import { groupBy, type Place } from '../../core';
import {
  dataAt,
  flagAt,
  isUnknown,
  leafAt,
  listFrom,
  mapFrom,
  textAt,
  textLeaf,
  unknownLeaf,
  type Data,
  type Leaf,
} from '../data/data';

/** A template's `if` takes all but false, zero and the empty for true. */
export function isOn(data: Data | undefined): boolean {
  if (data?.kind !== 'leaf') return data !== undefined;
  return data.type === 'bare' ? (flagAt(data) ?? Number(data.text) !== 0) : data.text !== '';
}

/** The name that the chart gives a part of an AWX. */
export function named(values: Data, suffix: string, from: Place): Leaf {
  const name = leafAt(values, 'AWX', 'name');
  return !name || isUnknown(name) ? unknownLeaf(from) : textLeaf(`${name.text}-${suffix}`, from);
}

/** A Secret that the chart can make. */
interface SecretKind {
  /** The field of the AWX that names it. */
  readonly field: string;
  readonly suffix: string;
  readonly keys: readonly string[];
  readonly type?: string;
  readonly isPlain?: boolean;
}

const TLS = { keys: ['tls.key', 'tls.crt'], type: 'kubernetes.io/tls' };

/** By their keys under `customSecrets`. */
const CUSTOM_SECRETS: Readonly<Record<string, SecretKind>> = {
  admin: { field: 'admin_password_secret', suffix: 'admin-password', keys: ['password'] },
  secretKey: { field: 'secret_key_secret', suffix: 'secret-key', keys: ['secret_key'], isPlain: true },
  routeTls: { field: 'route_tls_secret', suffix: 'route-tls', ...TLS },
  ingressTls: { field: 'ingress_tls_secret', suffix: 'ingress-tls', ...TLS },
  ldapCacert: { field: 'ldap_cacert_secret', suffix: 'custom-certs', keys: ['ldap-ca.crt'] },
  bundleCacert: { field: 'bundle_cacert_secret', suffix: 'custom-certs', keys: ['bundle-ca.crt'] },
  ldap: { field: 'ldap_password_secret', suffix: 'ldap-password', keys: ['ldap-password'] },
  eePullCredentials: {
    field: 'ee_pull_credentials_secret',
    suffix: 'ee-pull-credentials',
    keys: ['url', 'username', 'password', 'ssl_verify'],
    isPlain: true,
  },
  cpPullCredentials: {
    field: 'image_pull_secrets',
    suffix: 'cp-pull-credentials',
    keys: ['.dockerconfigjson'],
    type: 'kubernetes.io/dockerconfigjson',
  },
};

const DATABASE_SECRET: SecretKind = {
  field: 'postgres_configuration_secret',
  suffix: 'postgres-configuration',
  keys: ['host', 'port', 'database', 'username', 'password', 'sslmode', 'target_session_attrs', 'type'],
  isPlain: true,
};

interface Secret {
  readonly kind: SecretKind;
  readonly name: Data;
  readonly from: Place;
}

interface MergedRelease {
  readonly values: Data;
  readonly from: Place;
  readonly namespace: Leaf | undefined;
}

function secretsIn({ values }: MergedRelease, hasAwx: boolean): Secret[] {
  const secretOf = (kind: SecretKind, settings: Data | undefined, nameInSpec?: Data): Secret[] => {
    const enabled = dataAt(settings, 'enabled');
    if (!enabled || !isOn(enabled)) return [];
    const { from } = enabled;
    const name = nameInSpec ?? dataAt(settings, 'secretName') ?? named(values, kind.suffix, from);
    return [{ kind, from, name: name.kind === 'leaf' && !isUnknown(enabled) ? name : unknownLeaf(from) }];
  };
  const database = hasAwx ? secretOf(DATABASE_SECRET, dataAt(values, 'AWX', 'postgres')) : [];
  if (!isOn(dataAt(values, 'customSecrets', 'enabled'))) return database;
  const custom = Object.entries(CUSTOM_SECRETS).flatMap(([key, kind]) =>
    secretOf(kind, dataAt(values, 'customSecrets', key), dataAt(values, 'AWX', 'spec', kind.field)),
  );
  return [...database, ...custom];
}

/** The chart's Secrets, with their keys but without their values, and the fields of the AWX that name them. */
export function secretsOf(
  release: MergedRelease,
  hasAwx: boolean,
): { manifests: Data[]; specFields: Record<string, Data> } {
  const secrets = secretsIn(release, hasAwx);
  const specFields: Record<string, Data> = {};
  for (const { kind, name, from } of secrets) {
    specFields[kind.field] = kind.field === 'image_pull_secrets' ? listFrom([name], from) : name;
  }
  // The two kinds of authority share a Secret where they share its name.
  const byName = groupBy(secrets, (secret) => (isUnknown(secret.name) ? secret : textAt(secret.name)));
  const manifests = [...byName.values()].flatMap((namesakes) => manifestOf(namesakes, release.namespace) ?? []);
  return { manifests, specFields };
}

function manifestOf(namesakes: readonly Secret[], namespace: Leaf | undefined): Data | undefined {
  const [first] = namesakes;
  if (!first) return undefined;
  const { kind, name, from } = first;
  const keys = namesakes.flatMap((secret) => secret.kind.keys);
  const content = mapFrom(Object.fromEntries(keys.map((key) => [key, unknownLeaf(from)])), from);
  const manifest = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: mapFrom({ name, namespace }, from),
    type: kind.type ?? 'Opaque',
    [kind.isPlain ? 'stringData' : 'data']: content,
  };
  return mapFrom(manifest, from);
}
