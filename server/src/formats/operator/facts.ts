import { dirname } from 'pathe';
import {
  fileOf,
  implied,
  plainListener,
  uniqueBy,
  type ListenerFacts,
  type NodeFacts,
  type Place,
  type Protocol,
  type SourceKind,
} from '../../core';
import { asApplied, ingressTypeOf, placeOfField, placeOfName, type AppliedResource } from './applied';
import type { OperatorFile } from './model';

const INTERNAL_PORT = 27199;
const EXTERNAL_PORT = 443;

const MESH_INGRESS: SourceKind = {
  name: 'mesh ingress',
  distance: 1,
  runsInCluster: true,
  registersItself: true,
  rollout: { action: 'apply', reason: 'Apply the resource. The operator restarts the hop.' },
};

function listenerAt(place: Place, port: number): ListenerFacts {
  // The hop makes its certificate when its pod starts, so no file has it.
  const certificate = implied<string>(place, 'cert', undefined);
  return {
    ...plainListener(place),
    protocol: implied<Protocol>(place, 'protocol', 'ws'),
    port: implied(place, 'port', port),
    path: implied(place, 'path', '/'),
    secure: implied(place, 'tls', true),
    tls: {
      ...place,
      certificate,
      authorities: certificate,
      pins: implied<readonly string[]>(place, 'pins', null),
      verifies: true,
      checksOwnId: false,
    },
  };
}

function externalListener(applied: AppliedResource, host: string): ListenerFacts {
  const { resource } = applied;
  const place = { source: resource.source, at: placeOfField(resource, 'external_hostname') };
  const ownRouting = (ingressTypeOf(applied) ?? 'none') === 'none';
  return { ...listenerAt(place, EXTERNAL_PORT), frontedBy: { host, ownRouting } };
}

function factsOf(applied: AppliedResource): NodeFacts {
  const { resource, name } = applied;
  const { source } = resource;
  const place = { source, at: placeOfName(resource) };
  const host = applied.field('external_hostname')?.toLowerCase();
  const external = host ? [externalListener(applied, host)] : [];
  return {
    ...place,
    kind: MESH_INGRESS,
    id: { ...implied(place, 'metadata.name', name), written: true },
    type: 'hop',
    placeName: undefined,
    home: dirname(fileOf(place)),
    addresses: host ? [host, applied.field('external_ipaddress') ?? ''].filter(Boolean) : [],
    listeners: { items: [...external, listenerAt(place, INTERNAL_PORT)], complete: Boolean(host) },
    peers: { items: [], complete: true },
    firewall: { items: [], complete: true },
    tls: [],
    work: undefined,
    dialledByControl: true,
  };
}

/** Each mesh ingress is a hop. */
export function hopsOf({ resources }: OperatorFile): NodeFacts[] {
  const hops = resources.filter(({ kind }) => kind === 'AWXMeshIngress').map((each) => factsOf(asApplied(each)));
  return uniqueBy(hops, keyOf);
}

const keyOf = ({ id, addresses }: NodeFacts): string => [id.value, ...addresses].join();
