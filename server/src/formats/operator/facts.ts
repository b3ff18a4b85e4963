import { dirname } from 'pathe';
import {
  anchor,
  implied,
  plainListener,
  uniqueBy,
  type ListenerFacts,
  type NodeFacts,
  type Project,
  type Protocol,
  type SourceKind,
} from '../../core';
import { get } from '../../syntax';
import { identitiesOf, placeOfField, type Identity } from './identity';
import type { OperatorFile } from './model';
import { ingressTypeOf } from './rules/ingress';

const INTERNAL_PORT = 27199;

const MESH_INGRESS: SourceKind = {
  name: 'mesh ingress',
  distance: 1,
  runsInCluster: true,
  registersItself: true,
  rollout: { action: 'apply', reason: 'Apply the resource. The operator restarts the hop.' },
};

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
    kind: MESH_INGRESS,
    id: { ...implied(place, 'metadata.name', name), written: true },
    type: 'hop',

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
  const ingresses = resources.filter(({ kind }) => kind === 'AWXMeshIngress');
  const all = ingresses.flatMap((resource): NodeFacts[] => {
    const variants = identitiesOf(resource, project).map((identity) => ({
      ...factsOf(identity),
      scope: dirname(identity.root),
    }));
    const distinct = uniqueBy(variants, keyOf);
    // Overlays that make different hops of one resource are for different meshes.
    return distinct.length > 1 ? distinct : distinct.map((facts) => ({ ...facts, scope: undefined }));
  });
  return uniqueBy(all, keyOf);
}

const keyOf = ({ id, addresses }: NodeFacts): string => [id.value, ...addresses].join();
