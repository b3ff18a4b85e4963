import {
  anchor,
  changeTo,
  defineRule,
  mayShareMesh,
  quote,
  series,
  type Project,
  type Related,
  type Rule,
} from '../../../core';
import { get, listOf, stringOf } from '../../../syntax';
import { identitiesIn, placeOfField, type Identity } from '../identity';
import type { Kind } from '../model';
import { awx, ingress, ROUTE } from './examples';

/** The resources of a kind that may be applied to the same cluster. */
function neighbours(own: Identity, kind: Kind, project: Project): Identity[] {
  return identitiesIn(project, kind).filter(({ root }) => mayShareMesh(project, root, own.root));
}

const mayShareNamespace = (a: Identity, b: Identity): boolean =>
  a.namespace === undefined || b.namespace === undefined || a.namespace === b.namespace;

const nameAt = ({ resource }: Identity, message: string): Related => ({
  source: resource.source,
  at: anchor(get(resource.value, 'metadata', 'name') ?? resource.value),
  message,
});

const undefinedAwx = defineRule<Identity>({
  id: 'operator/undefined-awx',
  severity: 'error',
  reason:
    '`deployment_name` must be the name of an `AWX` in the same namespace, after kustomize has had its say: the outermost `namespace` wins, and `namePrefix` renames the AWX but not this field. With no AWX that could share the namespace, nothing is reported.',
  bad: `${awx('replicas: 1', 'awx-prod')}---\n${ingress(ROUTE)}`,
  good: `${awx('replicas: 1')}---\n${ingress(ROUTE)}`,
  *check(identity, project) {
    const wanted = identity.field('deployment_name');
    const all = wanted ? neighbours(identity, 'AWX', project) : [];
    const near = all.filter((other) => mayShareNamespace(identity, other));
    if (!wanted || near.some(({ name }) => name === undefined || name === wanted)) return;
    const at = placeOfField(identity.resource, 'deployment_name');
    const elsewhere = all.find(({ name }) => name === wanted);
    const names = [...new Set(near.map(({ name = '' }) => name))];
    if (elsewhere) {
      yield {
        at,
        message: `The AWX ${quote(wanted)} is in the namespace ${quote(elsewhere.namespace ?? '')}, but this mesh ingress is in ${quote(identity.namespace ?? '')}, so the operator fails. Put them in one.`,
        related: [nameAt(elsewhere, 'The AWX')],
      };
    } else if (names.length > 0) {
      yield {
        at,
        message: `No AWX is named ${quote(wanted)}, so the operator fails. The project has ${series(names.map(quote), 'and')}.`,
        related: near.map((other) => nameAt(other, 'An AWX')),
        fixes: names.flatMap((name) => changeTo(at, name)),
      };
    }
  },
});

export function webHostsOf(server: Identity): (string | undefined)[] {
  const listed = server.isPatched('ingress_hosts') ? [] : listOf(get(server.resource.value, 'spec', 'ingress_hosts'));
  return [
    server.field('hostname'),
    server.field('route_host'),
    ...listed.map((item) => stringOf(get(item, 'hostname'))),
  ];
}

const withWeb = (host: string): string =>
  `${awx('ingress_hosts:\n  - hostname: awx.example.com')}---\n${ingress(`${ROUTE}\nexternal_hostname: ${host}`)}`;

const hostnameTaken = defineRule<Identity>({
  id: 'operator/hostname-taken',
  severity: 'error',
  reason:
    "A mesh ingress takes all TLS traffic for its host name. It cannot share that with AWX's web UI, or with another mesh ingress.",
  bad: withWeb('awx.example.com'),
  good: withWeb('mesh.example.com'),
  *check(identity, project) {
    const [host, wanted] = [identity.field('external_hostname')?.toLowerCase(), identity.field('deployment_name')];
    if (!host) return;
    const at = placeOfField(identity.resource, 'external_hostname');
    const near = (kind: Kind): Identity[] =>
      neighbours(identity, kind, project).filter((other) => mayShareNamespace(identity, other));
    const server = near('AWX').find(
      (other) => other.name === wanted && webHostsOf(other).some((each) => each?.toLowerCase() === host),
    );
    // Files that no overlay joins may be alternatives, unless they give different names.
    const isAppliedWith = (other: Identity): boolean =>
      other.root === identity.root ||
      (other.root === other.resource.source.path && identity.root === identity.resource.source.path);
    const first = near('AWXMeshIngress').find(
      (other) =>
        isAppliedWith(other) &&
        other.field('deployment_name') === wanted &&
        other.field('external_hostname')?.toLowerCase() === host,
    );
    if (server) {
      yield {
        at,
        message: `${quote(host)} is the host name of AWX's web UI, and one name cannot serve both. Give the mesh its own.`,
        related: [nameAt(server, 'The AWX')],
      };
    } else if (first?.name !== undefined && identity.name !== undefined && first.name !== identity.name) {
      const message = `The mesh ingress ${quote(first.name)} has the host name ${quote(host)} too, and AWX gives an address to only one instance. Give each its own.`;
      yield { at, message, related: [nameAt(first, 'The other one')] };
    }
  },
});

export const referenceRules: readonly Rule<Identity>[] = [undefinedAwx, hostnameTaken];
