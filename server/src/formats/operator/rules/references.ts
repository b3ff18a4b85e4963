import { around, changeTo, defineRule, quote, series, type Project, type Related, type Rule } from '../../../core';
import { get, listOf, stringOf } from '../../../syntax';
import { appliedResources, placeOfField, placeOfName, type AppliedResource } from '../applied';
import { serverNounOf, type Kind } from '../kinds';
import { awx, ingress, ROUTE } from './examples';

/** The resources of a kind that may be applied to the same cluster, and that the same operator serves. */
function neighbours(own: AppliedResource, kind: Kind, project: Project): AppliedResource[] {
  const all = around(project, own.source, appliedResources(project, kind));
  return all.filter(({ resource }) => resource.written.isAap === own.resource.written.isAap);
}

const mayShareNamespace = (a: AppliedResource, b: AppliedResource): boolean =>
  a.namespace === undefined || b.namespace === undefined || a.namespace === b.namespace;

const nameAt = ({ resource }: AppliedResource, message: string): Related => ({
  source: resource.source,
  at: placeOfName(resource),
  message,
});

const undefinedAwx = defineRule<AppliedResource>({
  id: 'operator/undefined-awx',
  severity: 'error',
  reason:
    '`deployment_name` must be the name of an `AWX` in the same namespace, after kustomize has had its say: the outermost `namespace` wins, and `namePrefix` renames the AWX but not this field. For AAP it is the name of an `AutomationController`, or of a platform followed by `-controller`. With no AWX that could share the namespace, nothing is reported.',
  bad: `${awx('replicas: 1', 'awx-prod')}---\n${ingress(ROUTE)}`,
  good: `${awx('replicas: 1')}---\n${ingress(ROUTE)}`,
  *check(applied, project) {
    const wanted = applied.field('deployment_name');
    if (!wanted) return;
    const all = neighbours(applied, 'AWX', project);
    const near = all.filter((other) => mayShareNamespace(applied, other));
    if (near.some(({ name }) => name === undefined || name === wanted)) return;
    const at = placeOfField(applied.resource, 'deployment_name');
    const server = serverNounOf(applied.resource.written);
    const elsewhere = all.find(({ name }) => name === wanted);
    const names = [...new Set(near.map(({ name = '' }) => name))];
    if (elsewhere) {
      yield {
        at,
        message: `The ${server} ${quote(wanted)} is in the namespace ${quote(elsewhere.namespace ?? '')}, but this mesh ingress is in ${quote(applied.namespace ?? '')}, so the operator fails. Put them in one.`,
        related: [nameAt(elsewhere, `The ${server}`)],
      };
    } else if (names.length > 0) {
      yield {
        at,
        message: `No ${server} is named ${quote(wanted)}, so the operator fails. The project has ${series(names.map(quote), 'and')}.`,
        related: near.map((other) => nameAt(other, `The ${server}`)),
        fixes: names.flatMap((name) => changeTo(at, name)),
      };
    }
  },
});

export function webHostsOf(server: AppliedResource): (string | undefined)[] {
  const listed = listOf(get(server.resource.value, 'spec', 'ingress_hosts'));
  return [
    server.field('hostname'),
    server.field('route_host'),
    ...listed.map((item) => stringOf(get(item, 'hostname'))),
  ];
}

const isInNoOverlay = ({ resource }: AppliedResource): boolean => !resource.source.rendering;

/** Two overlays are alternatives. Files that no overlay includes are taken to be applied side by side. */
const areAppliedTogether = (a: AppliedResource, b: AppliedResource): boolean =>
  a.source.path === b.source.path || (isInNoOverlay(a) && isInNoOverlay(b));

const withWeb = (host: string): string =>
  `${awx('ingress_hosts:\n  - hostname: awx.example.com')}---\n${ingress(`${ROUTE}\nexternal_hostname: ${host}`)}`;

const hostnameTaken = defineRule<AppliedResource>({
  id: 'operator/hostname-taken',
  severity: 'error',
  reason:
    "A mesh ingress takes all TLS traffic for its host name. It cannot share that with AWX's web UI, or with another mesh ingress.",
  bad: withWeb('awx.example.com'),
  good: withWeb('mesh.example.com'),
  *check(applied, project) {
    const host = applied.field('external_hostname')?.toLowerCase();
    const wanted = applied.field('deployment_name');
    if (!host) return;
    const at = placeOfField(applied.resource, 'external_hostname');
    const near = (kind: Kind): AppliedResource[] =>
      neighbours(applied, kind, project).filter((other) => mayShareNamespace(applied, other));
    const server = near('AWX').find(
      (other) => other.name === wanted && webHostsOf(other).some((each) => each?.toLowerCase() === host),
    );
    const first = near('AWXMeshIngress').find(
      (other) =>
        areAppliedTogether(applied, other) &&
        other.field('deployment_name') === wanted &&
        other.field('external_hostname')?.toLowerCase() === host,
    );
    if (server) {
      yield {
        at,
        message: `${quote(host)} is the host name of AWX's web UI, and one name cannot serve both. Give the mesh its own.`,
        related: [nameAt(server, 'The AWX')],
      };
    } else if (first?.name !== undefined && applied.name !== undefined && first.name !== applied.name) {
      const message = `The mesh ingress ${quote(first.name)} has the host name ${quote(host)} too, and AWX gives an address to only one instance. Give each its own.`;
      yield { at, message, related: [nameAt(first, 'The other one')] };
    }
  },
});

export const referenceRules: readonly Rule<AppliedResource>[] = [undefinedAwx, hostnameTaken];
