import { isIpAddress } from '../../core';

/** What the API server demands of a name, label, path or address. */
export interface Syntax {
  readonly test: (text: string) => boolean;
  /** What the text must be. */
  readonly wanted: string;
  readonly repair?: (text: string) => string;
}

const LABEL = /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/;
const isSubdomain = (text: string): boolean => text.length <= 253 && text.split('.').every((part) => LABEL.test(part));
const isLabelName = (text: string): boolean => text.length <= 63 && /^[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?$/.test(text);
const dashed = (text: string, others: RegExp): string => text.replace(others, '-').replace(/^[-_.]+|[-_.]+$/g, '');

const dnsLabel: Syntax = {
  test: (text) => text.length <= 63 && LABEL.test(text),
  wanted: 'at most 63 lower-case letters, digits and dashes, with no dash at either end',
  repair: (text) => dashed(text.toLowerCase(), /[^a-z\d]+/g),
};
const subdomain: Syntax = {
  test: isSubdomain,
  wanted: 'lower-case letters, digits, dashes and dots, with a letter or digit at both ends',
  repair: (text) => dashed(text.toLowerCase(), /[^a-z\d.]+/g),
};
export const labelValue: Syntax = {
  test: isLabelName,
  wanted: 'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at both ends',
  repair: (text) => dashed(text, /[^\w.]+/g),
};
const qualifiedName: Syntax = {
  test(text) {
    const parts = text.split('/');
    return parts.length <= 2 && isLabelName(parts.at(-1) ?? '') && parts.slice(0, -1).every(isSubdomain);
  },
  wanted: `${labelValue.wanted}, after an optional domain and "/"`,
};
const annotationKey: Syntax = { ...qualifiedName, test: (text) => qualifiedName.test(text.toLowerCase()) };
const ipAddress: Syntax = {
  // These older fields still take leading zeros.
  test: (text) => !text.includes('%') && isIpAddress(text.includes(':') ? text : text.replace(/\b0+(?=\d)/g, '')),
  wanted: 'an IP address',
};
const noBacksteps: Syntax = { test: (text) => !text.split('/').includes('..'), wanted: 'a path without ".."' };
const relativePath: Syntax = {
  test: (text) => !text.startsWith('/') && noBacksteps.test(text),
  wanted: 'a relative path without ".."',
  repair: (text) => text.replace(/^\/+/, ''),
};
const absolutePath: Syntax = {
  test: (text) => text.startsWith('/'),
  wanted: 'an absolute path',
  repair: (text) => `/${text}`,
};
const dataKey: Syntax = {
  test: (text) => /^(?!\.\.|\.$)[\w.-]{1,253}$/.test(text),
  wanted: 'letters, digits, "-", "_" and "."',
};
export const envName: Syntax = { test: (text) => /^[ -<>-~]+$/.test(text), wanted: 'printable ASCII without "="' };
const portName: Syntax = {
  test: (text) => text.length <= 15 && LABEL.test(text) && /[a-z]/.test(text) && !text.includes('--'),
  wanted: 'a port number, or a name of at most 15 lower-case letters, digits and dashes',
};
const searchDomain: Syntax = {
  ...subdomain,
  test: (text) => text === '.' || isSubdomain(text.replace(/\.$/, '').replaceAll('_', 'x')),
};
const trimmed: Syntax = {
  test: (text) => text === text.trim(),
  wanted: 'free of spaces at both ends',
  repair: (text) => text.trim(),
};
const podField: Syntax = {
  test: (text) =>
    /^(?:metadata\.(?:name|namespace|uid|(?:labels|annotations)(?:\['.+'\])?)|spec\.(?:nodeName|host|serviceAccountName)|status\.(?:hostIPs?|podIPs?))$/.test(
      text,
    ),
  wanted: 'a field that Kubernetes exposes, such as metadata.name or spec.nodeName',
};
const resourceField: Syntax = {
  test: (text) => /^(?:limits|requests)\.(?:cpu|memory|ephemeral-storage|hugepages-.+)$/.test(text),
  wanted: 'a resource such as limits.cpu or requests.memory',
};

/** By Kubernetes type and field. The syntax holds for a string, for each item of a list, and for each value of a map. */
const SYNTAX: Partial<Record<string, Readonly<Record<string, Syntax>>>> = {
  ObjectMeta: { namespace: dnsLabel, labels: labelValue },
  PodSpec: {
    nodeSelector: labelValue,
    hostname: dnsLabel,
    subdomain: dnsLabel,
    serviceAccountName: subdomain,
    nodeName: subdomain,
    priorityClassName: subdomain,
    runtimeClassName: subdomain,
  },
  Container: { name: dnsLabel, image: trimmed },
  ContainerPort: { name: portName },
  HTTPGetAction: { port: portName },
  TCPSocketAction: { port: portName },
  EnvVar: { name: envName },
  EnvFromSource: { prefix: envName },
  ConfigMapKeySelector: { name: subdomain, key: dataKey },
  SecretKeySelector: { name: subdomain, key: dataKey },
  ConfigMapEnvSource: { name: subdomain },
  SecretEnvSource: { name: subdomain },
  ObjectFieldSelector: { fieldPath: podField },
  ResourceFieldSelector: { resource: resourceField },
  Volume: { name: dnsLabel },
  VolumeMount: { subPath: relativePath, subPathExpr: relativePath },
  HostPathVolumeSource: { path: noBacksteps },
  NFSVolumeSource: { path: absolutePath },
  KeyToPath: { path: relativePath },
  DownwardAPIVolumeFile: { path: relativePath },
  ServiceAccountTokenProjection: { path: relativePath },
  Toleration: { key: qualifiedName, value: labelValue },
  NodeSelectorRequirement: { key: qualifiedName, values: labelValue },
  LabelSelectorRequirement: { key: qualifiedName, values: labelValue },
  LabelSelector: { matchLabels: labelValue },
  PodAffinityTerm: { topologyKey: qualifiedName, namespaces: dnsLabel },
  HostAlias: { ip: ipAddress, hostnames: subdomain },
  PodDNSConfig: { nameservers: ipAddress, searches: searchDomain },
};
const KEY_SYNTAX: Partial<Record<string, Syntax>> = {
  labels: qualifiedName,
  matchLabels: qualifiedName,
  nodeSelector: qualifiedName,
  annotations: annotationKey,
};

export function syntaxOfValues(type: string, field: string): Syntax | undefined {
  const fields = SYNTAX[type];
  return fields && Object.hasOwn(fields, field) ? fields[field] : undefined;
}

export const syntaxOfKeys = (field: string): Syntax | undefined => KEY_SYNTAX[field];
