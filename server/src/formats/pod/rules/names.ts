import {
  anchor,
  changeTo,
  defineRule,
  isIpAddress,
  nameOf,
  quote,
  replace,
  fix,
  type Finding,
  type Rule,
  type Site,
} from '../../../core';
import { entriesOf, get, listOf, stringOf, type Value } from '../../../syntax';
import { allContainers, REJECTED, typeOf, valuesOfType, type PodSpec } from '../spec';
import { withSpec } from './examples';

interface Syntax {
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
const labelValue: Syntax = {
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
const envName: Syntax = { test: (text) => /^[ -<>-~]+$/.test(text), wanted: 'printable ASCII without "="' };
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

function* faultsAt(pod: PodSpec, site: Site): Generator<Finding> {
  const { value, entry, parent } = site;
  const type = typeOf(parent?.schema);
  if (!entry || !type) return;
  const fields = SYNTAX[type];
  const syntax = fields && Object.hasOwn(fields, entry.name) ? fields[entry.name] : undefined;
  // A node's name may be longer than a label's value.
  if (parent?.parent?.entry?.name === 'matchFields') return;
  const parts =
    value.type === 'map' ? entriesOf(value).map((part) => part.value) : value.type === 'list' ? value.items : [value];
  for (const part of syntax ? parts : []) {
    const isAllowedEmpty = value.type !== 'list' || syntax === labelValue;
    if (!syntax || part.type !== 'string' || (part.value === '' && isAllowedEmpty) || syntax.test(part.value)) continue;
    const repair = syntax.repair?.(part.value);
    // An environment variable's name with "=" in it holds the value too.
    const shown = syntax === envName ? 'this name' : quote(part.value);
    yield {
      at: anchor(part, entry.key),
      message: `${nameOf(site)} cannot hold ${shown}, so ${REJECTED}. It must be ${syntax.wanted}.`,
      fixes:
        !repair || !syntax.test(repair)
          ? []
          : type === 'Volume'
            ? renameVolume(pod, part.value, repair)
            : changeTo(anchor(part), repair),
    };
  }
  const keySyntax = KEY_SYNTAX[entry.name];
  for (const { name, key } of keySyntax ? entriesOf(value) : []) {
    if (!keySyntax || key.type === 'unknown' || keySyntax.test(name)) continue;
    yield {
      at: anchor(key),
      message: `${quote(name)} cannot be a key of ${nameOf(site)}, so ${REJECTED}. It must be ${keySyntax.wanted}.`,
    };
  }
}

function renameVolume(pod: PodSpec, from: string, to: string): NonNullable<Finding['fixes']> {
  const names = valuesOfType(pod, 'Volume', 'VolumeMount', 'VolumeDevice').flatMap((value) => get(value, 'name') ?? []);
  const nodes = new Set(names.filter((name) => stringOf(name) === from).map((name) => anchor(name)));
  const isFree = !names.some((name) => stringOf(name) === to);
  return fix(`Rename to ${quote(to)}, with its mounts`, isFree, ...[...nodes].map((node) => replace(node, to)));
}

export const invalidName: Rule<PodSpec> = defineRule({
  id: 'pod/invalid-name',
  severity: 'error',
  reason:
    'The API server holds names, labels, paths and addresses to a syntax. The name of a volume or container has no `_`, no dot and no capital. A label value has no space. A `subPath` is relative.',
  bad: 'metadata:\n  labels:\n    team: Network Operations\n',
  good: 'metadata:\n  labels:\n    team: network-operations\n',
  check: (pod) => pod.sites.flatMap((site) => [...faultsAt(pod, site)]),
});

const duplicateName = defineRule<PodSpec>({
  id: 'pod/duplicate-name',
  severity: 'error',
  reason:
    'Containers and volumes need names of their own, and a container can mount only one thing at a path. A repeated environment variable is accepted, and hides the first: that is a warning.',
  bad: withSpec('initContainers:\n  - name: worker\n    image: registry.example.com/prepare:1'),
  good: withSpec('initContainers:\n  - name: prepare\n    image: registry.example.com/prepare:1'),
  *check(pod) {
    function* repeats(items: readonly Value[], field: string, what: string): Generator<Finding> {
      const seen = new Map<string, Value>();
      for (const value of items.flatMap((item) => get(item, field) ?? [])) {
        const text = stringOf(value);
        const first = text ? seen.get(text) : undefined;
        if (text && !first) seen.set(text, value);
        if (!text || !first) continue;
        const isEnv = what === 'variable';
        yield {
          at: anchor(value),
          severity: isEnv ? 'warning' : undefined,
          message: `Another ${what} has the ${field} ${quote(text)}, so ${isEnv ? 'the first value is lost' : REJECTED}. Change or remove one.`,
          related: first.node ? [{ source: pod.source, at: first.node, message: 'The other one' }] : [],
        };
      }
    }
    yield* repeats(allContainers(pod), 'name', 'container');
    yield* repeats(pod.volumes, 'name', 'volume');
    const constraints = listOf(get(pod.pod, 'spec', 'topologySpreadConstraints'));
    for (const when of ['DoNotSchedule', 'ScheduleAnyway']) {
      const alike = constraints.filter((each) => stringOf(get(each, 'whenUnsatisfiable')) === when);
      yield* repeats(alike, 'topologyKey', `${quote(when)} constraint`);
    }
    for (const container of allContainers(pod)) {
      yield* repeats(listOf(get(container, 'volumeMounts')), 'mountPath', 'mount');
      yield* repeats(listOf(get(container, 'ports')), 'name', 'port');
      yield* repeats(listOf(get(container, 'env')), 'name', 'variable');
    }
  },
});

export const nameRules: readonly Rule<PodSpec>[] = [invalidName, duplicateName];
