import {
  addPair,
  anchor,
  changeTo,
  defineRule,
  fix,
  isIpAddress,
  quote,
  setValue,
  type Finding,
  type Fix,
  type Rule,
} from '../../../core';
import { get } from '../../../syntax';
import { ingressTypeOf, placeOfField, type AppliedResource } from '../applied';
import type { Resource } from '../model';
import { ingress, ROUTE } from './examples';

const NGINX = 'ingress_type: Ingress\ningress_controller: nginx';
const TRAEFIK_API = 'traefik.io/v1alpha1';
const HOST = 'external_hostname: mesh.example.com';

function setField({ source, value }: Resource, name: string, text: string): Fix[] {
  const written = get(value, 'spec', name)?.node;
  return fix(
    `Set ${quote(name)} to ${text}`,
    false,
    written ? setValue(source.text, written, text) : addPair(source.text, get(value, 'spec')?.node, name, text),
  );
}

const badName = defineRule<AppliedResource>({
  id: 'operator/bad-ingress-name',
  severity: 'error',
  reason:
    "A mesh ingress's name also names a Service and a ConfigMap, so it has at most 47 lower-case letters, digits and dashes, and starts with a letter. The resource applies all the same, and the operator fails later.",
  bad: ingress(ROUTE, 'hop1.example.com'),
  good: ingress(ROUTE, 'hop1'),
  *check({ resource, name }) {
    const written = get(resource.value, 'metadata', 'name');
    if (!written || name === undefined || /^[a-z](?:[a-z\d-]{0,45}[a-z\d])?$/.test(name)) return;
    const repair = name.toLowerCase().replace(/[^a-z\d]+/g, '-');
    yield {
      at: anchor(written),
      message: `The operator cannot make a Service and a ConfigMap from the name ${quote(name)}. Use at most 47 lower-case letters, digits and dashes, starting with a letter.`,
      fixes: /^[a-z].{0,45}[^-]$/.test(repair) ? changeTo(anchor(written), repair) : [],
    };
  },
});

const noHostname = defineRule<AppliedResource>({
  id: 'operator/no-external-hostname',
  severity: 'error',
  reason:
    'Outside nodes dial a mesh ingress by its `external_hostname`. Only an OpenShift Route supplies one by itself. With no ingress type that may be meant, so there it is information.',
  bad: ingress(NGINX),
  good: ingress(`${NGINX}\n${HOST}`),
  *check(applied) {
    const type = ingressTypeOf(applied);
    if (type === undefined || type === 'route' || applied.field('external_hostname') !== '') return;
    const at = placeOfField(applied.resource, 'ingress_type');
    if (type === 'none') {
      const message =
        'With no "ingress_type" and no "external_hostname", outside nodes can dial this hop only on OpenShift.';
      yield { at, severity: 'information', message };
    } else {
      const message =
        'This type of ingress needs "external_hostname", or the operator fails, and the hop has no outside address. Add it.';
      yield { at, message };
    }
  },
});

const badAddress = defineRule<AppliedResource>({
  id: 'operator/bad-external-address',
  severity: 'error',
  reason:
    '`external_hostname` is a bare host name: the port is always 443. An `Ingress` also refuses capitals and IP addresses. `external_ipaddress` is one IP address.',
  bad: ingress(`${NGINX}\nexternal_hostname: https://mesh.example.com`),
  good: ingress(`${NGINX}\n${HOST}`),
  *check(applied) {
    yield* judgeHostname(applied);
    const address = applied.field('external_ipaddress');
    if (address && !isIpAddress(address)) {
      yield {
        at: placeOfField(applied.resource, 'external_ipaddress'),
        message: `${quote(address)} is not one IP address, so the hop cannot make its certificate.`,
      };
    }
  },
});

function* judgeHostname(applied: AppliedResource): Generator<Finding> {
  const host = applied.field('external_hostname') ?? '';
  const at = placeOfField(applied.resource, 'external_hostname');
  const isIngress = ingressTypeOf(applied) === 'ingress';
  const bare = isIpAddress(host) ? host : host.trim().replace(/^\w+:\/\/|[:/].*/g, '');
  if (isIngress && isIpAddress(bare)) {
    const message = `An Ingress takes no IP address such as ${quote(host)} for its host, so the operator fails. Use a DNS name.`;
    yield { at, message };
    return;
  }
  const meant = isIngress ? bare.toLowerCase() : bare;
  if (meant === host) return;
  const wanted = isIngress ? 'a bare, lower-case host name' : 'a bare host name';
  yield {
    at,
    message: `${quote(host)} is not ${wanted}, so no node can dial this hop. Write ${quote(meant)}.`,
    fixes: changeTo(at, meant, true),
  };
}

const wrongApiVersion = defineRule<AppliedResource>({
  id: 'operator/wrong-ingress-api',
  severity: 'error',
  reason:
    "`ingress_api_version` defaults to that of an `Ingress`, whatever the type. An `IngressRouteTCP` needs Traefik's, or the cluster knows no such kind.",
  bad: ingress(`ingress_type: IngressRouteTCP\n${HOST}`),
  good: ingress(`ingress_type: IngressRouteTCP\ningress_api_version: traefik.io/v1alpha1\n${HOST}`),
  *check(applied) {
    const { resource } = applied;
    const type = ingressTypeOf(applied);
    const version = applied.field('ingress_api_version');
    if (version === undefined) return;
    const isTraefik = /^traefik\.(?:io|containo\.us)\/v\d/.test(version);
    const at = placeOfField(resource, version ? 'ingress_api_version' : 'ingress_type');
    if (type === 'ingress' && isTraefik) {
      yield {
        at,
        message: `There is no Ingress in ${version}, so the operator fails. Set "ingress_api_version" to networking.k8s.io/v1, or use the type IngressRouteTCP.`,
        fixes: setField(resource, 'ingress_type', 'IngressRouteTCP'),
      };
    } else if (type === 'ingressroutetcp' && !isTraefik) {
      yield {
        at,
        message: `There is no IngressRouteTCP in ${version || 'the default API'}, so the operator fails. Set "ingress_api_version" to ${TRAEFIK_API}.`,
        fixes: setField(resource, 'ingress_api_version', TRAEFIK_API),
      };
    }
  },
});

const noPassthrough = defineRule<AppliedResource>({
  id: 'operator/no-tls-passthrough',
  severity: 'warning',
  reason:
    'The hop checks client certificates, so TLS must pass through the ingress. An `Ingress` does that only with `ingress_controller: nginx` or an annotation of your own.',
  bad: ingress(`ingress_type: Ingress\n${HOST}`),
  good: ingress(`${NGINX}\n${HOST}`),
  *check(applied) {
    if (ingressTypeOf(applied) !== 'ingress') return;
    // An Ingress in Traefik's API has a finding of its own.
    if (applied.field('ingress_api_version')?.toLowerCase().startsWith('traefik')) return;
    const controller = applied.field('ingress_controller')?.toLowerCase();
    const annotations = applied.field('ingress_annotations')?.toLowerCase();
    if (controller === undefined || annotations === undefined) return;
    if (controller === 'nginx' || annotations.includes('passthrough')) return;
    yield {
      at: placeOfField(applied.resource, controller ? 'ingress_controller' : 'ingress_type'),
      message:
        'TLS will end at this Ingress, so no node can join through it. Set "ingress_controller: nginx", or add a passthrough annotation. With Traefik, use the type IngressRouteTCP.',
      fixes: controller ? [] : setField(applied.resource, 'ingress_controller', 'nginx'),
    };
  },
});

export const ingressRules: readonly Rule<AppliedResource>[] = [
  badName,
  noHostname,
  badAddress,
  wrongApiVersion,
  noPassthrough,
];
