import {
  addPair,
  anchor,
  changeTo,
  defineRule,
  fix,
  isIpAddress,
  quote,
  setValue,
  type Fix,
  type Rule,
} from '../../../core';
import { get } from '../../../syntax';
import { placeOfField, type Identity } from '../identity';
import type { Resource } from '../model';
import { ingress, ROUTE } from './examples';

const NGINX = 'ingress_type: Ingress\ningress_controller: nginx';
const HOST = 'external_hostname: mesh.example.com';

/** In lower case; `none` where it is not set. */
export function ingressTypeOf(identity: Identity): string | undefined {
  const type = identity.field('ingress_type');
  return type === '' ? 'none' : type?.toLowerCase();
}

function setField({ source, value }: Resource, name: string, text: string): Fix[] {
  const written = get(value, 'spec', name)?.node;
  return fix(
    `Set ${quote(name)} to ${text}`,
    false,
    written ? setValue(source.text, written, text) : addPair(source.text, get(value, 'spec')?.node, name, text),
  );
}

const badName = defineRule<Identity>({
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

const noHostname = defineRule<Identity>({
  id: 'operator/no-external-hostname',
  severity: 'error',
  reason:
    'Outside nodes dial a mesh ingress by its `external_hostname`. Only an OpenShift Route supplies one by itself. With no ingress type that may be meant, so there it is information.',
  bad: ingress(NGINX),
  good: ingress(`${NGINX}\n${HOST}`),
  *check(identity) {
    const type = ingressTypeOf(identity);
    if (type === undefined || type === 'route' || identity.field('external_hostname') !== '') return;
    const at = placeOfField(identity.resource, 'ingress_type');
    yield type === 'none'
      ? {
          at,
          severity: 'information',
          message:
            'With no "ingress_type" and no "external_hostname", outside nodes can dial this hop only on OpenShift.',
        }
      : {
          at,
          message:
            'This type of ingress needs "external_hostname", or the operator fails, and the hop has no outside address. Add it.',
        };
  },
});

const badAddress = defineRule<Identity>({
  id: 'operator/bad-external-address',
  severity: 'error',
  reason:
    '`external_hostname` is a bare host name: the port is always 443. An `Ingress` also refuses capitals and IP addresses. `external_ipaddress` is one IP address.',
  bad: ingress(`${NGINX}\nexternal_hostname: https://mesh.example.com`),
  good: ingress(`${NGINX}\n${HOST}`),
  *check(identity) {
    const [host = '', address] = [identity.field('external_hostname'), identity.field('external_ipaddress')];
    const isIngress = ingressTypeOf(identity) === 'ingress';
    const bare = isIpAddress(host) ? host : host.trim().replace(/^\w+:\/\/|[:/].*/g, '');
    const meant = isIngress ? bare.toLowerCase() : bare;
    const at = placeOfField(identity.resource, 'external_hostname');
    if (isIngress && isIpAddress(bare))
      yield {
        at,
        message: `An Ingress takes no IP address such as ${quote(host)} for its host, so the operator fails. Use a DNS name.`,
      };
    else if (meant !== host) {
      yield {
        at,
        message: `${quote(host)} is not a bare${isIngress ? ', lower-case' : ''} host name, so no node can dial this hop. Write ${quote(meant)}.`,
        fixes: changeTo(at, meant, true),
      };
    }
    if (address && !isIpAddress(address)) {
      yield {
        at: placeOfField(identity.resource, 'external_ipaddress'),
        message: `${quote(address)} is not one IP address, so the hop cannot make its certificate.`,
      };
    }
  },
});

const wrongApiVersion = defineRule<Identity>({
  id: 'operator/wrong-ingress-api',
  severity: 'error',
  reason:
    "`ingress_api_version` defaults to that of an `Ingress`, whatever the type. An `IngressRouteTCP` needs Traefik's, or the cluster knows no such kind.",
  bad: ingress(`ingress_type: IngressRouteTCP\n${HOST}`),
  good: ingress(`ingress_type: IngressRouteTCP\ningress_api_version: traefik.io/v1alpha1\n${HOST}`),
  *check(identity) {
    const [type, version] = [ingressTypeOf(identity), identity.field('ingress_api_version')];
    if (version === undefined || (type !== 'ingress' && type !== 'ingressroutetcp')) return;
    const isTraefik = /^traefik\.(?:io|containo\.us)\/v\d/.test(version);
    if (isTraefik === (type === 'ingressroutetcp')) return;
    const wanted = isTraefik ? 'networking.k8s.io/v1' : 'traefik.io/v1alpha1';
    yield {
      at: placeOfField(identity.resource, version ? 'ingress_api_version' : 'ingress_type'),
      message: `There is no ${isTraefik ? 'Ingress' : 'IngressRouteTCP'} in ${version || 'the default API'}, so the operator fails. Set "ingress_api_version" to ${wanted}${isTraefik ? ', or use the type IngressRouteTCP' : ''}.`,
      fixes: isTraefik
        ? setField(identity.resource, 'ingress_type', 'IngressRouteTCP')
        : setField(identity.resource, 'ingress_api_version', wanted),
    };
  },
});

const noPassthrough = defineRule<Identity>({
  id: 'operator/no-tls-passthrough',
  severity: 'warning',
  reason:
    'The hop checks client certificates, so TLS must pass through the ingress. An `Ingress` does that only with `ingress_controller: nginx` or an annotation of your own.',
  bad: ingress(`ingress_type: Ingress\n${HOST}`),
  good: ingress(`${NGINX}\n${HOST}`),
  *check(identity) {
    const [controller, annotations, version] = ['ingress_controller', 'ingress_annotations', 'ingress_api_version'].map(
      (name) => identity.field(name)?.toLowerCase(),
    );
    if (
      ingressTypeOf(identity) !== 'ingress' ||
      controller === undefined ||
      annotations === undefined ||
      version?.startsWith('traefik')
    )
      return;
    if (controller === 'nginx' || annotations.includes('passthrough')) return;
    yield {
      at: placeOfField(identity.resource, controller ? 'ingress_controller' : 'ingress_type'),
      message:
        'TLS will end at this Ingress, so no node can join through it. Set "ingress_controller: nginx", or add a passthrough annotation. With Traefik, use the type IngressRouteTCP.',
      fixes: controller ? [] : setField(identity.resource, 'ingress_controller', 'nginx'),
    };
  },
});

export const ingressRules: readonly Rule<Identity>[] = [
  badName,
  noHostname,
  badAddress,
  wrongApiVersion,
  noPassthrough,
];
