import { dirname } from 'pathe';
import {
  anchor,
  groupBy,
  implied,
  plainListener,
  type ListenerFacts,
  type NodeFacts,
  type Project,
  type Protocol,
} from '../../core';
import { get } from '../../syntax';
import { identitiesOf, placeOfField, type Identity } from './identity';
import type { OperatorFile } from './model';
import { ingressTypeOf } from './rules/ingress';

const INTERNAL_PORT = 27199;

function factsOf(identity: Identity): NodeFacts {
  const { resource, name } = identity;
  const { source, value } = resource;
  const place = { source, at: anchor(get(value, 'metadata', 'name') ?? value) };
  const host = identity.field('external_hostname')?.toLowerCase();
  const listener = (port: number, at = place.at): ListenerFacts => {
    const end = { source, at };
    const certificate = implied<string>(end, 'cert', undefined);
    return {
      ...plainListener(end),
      protocol: implied<Protocol>(end, 'protocol', 'ws'),
      port: implied(end, 'port', port),
      path: implied(end, 'path', '/'),
      secure: implied(end, 'tls', true),
      // Its certificate is made when its pod starts.
      tls: {
        ...end,
        certificate,
        authorities: certificate,
        pins: implied<readonly string[]>(end, 'pins', null),
        verifies: true,
        checksOwnId: false,
      },
    };
  };
  const ownRouting = (ingressTypeOf(identity) ?? 'none') === 'none';
  const outer = host
    ? [{ ...listener(443, placeOfField(resource, 'external_hostname')), frontedBy: { host, ownRouting } }]
    : [];
  return {
    ...place,
    kind: 'ingress',
    id: { ...implied(place, 'metadata.name', name), written: true },
    type: 'hop',
    loads: true,
    placeName: undefined,
    home: dirname(source.path),
    addresses: host ? [host, identity.field('external_ipaddress') ?? ''].filter(Boolean) : [],
    listeners: { items: [...outer, listener(INTERNAL_PORT)], complete: Boolean(host) },
    peers: { items: [], complete: true },
    firewall: { items: [], complete: true },
    tls: [],
    work: undefined,
    dialledByControl: true,
  };
}

/** Each mesh ingress is a hop. Overlays that give it the same name and address describe the same one. */
export function hopsOf({ resources }: OperatorFile, project: Project): NodeFacts[] {
  const all = resources
    .filter(({ kind }) => kind === 'AWXMeshIngress')
    .flatMap((resource) => identitiesOf(resource, project).map(factsOf));
  return [...groupBy(all, ({ id, addresses }) => [id.value, ...addresses].join()).values()].flatMap((same) =>
    same.slice(0, 1),
  );
}
