import type { AwxResource, GroupResource, Look, MeshIngress } from '../../protocol';
import { multiline, rowAt, rowOf, rowsOf, text, type Row } from '../json';
import { mapLook, segment, type Cluster } from './client';

type Query = Readonly<Record<string, string>>;

/** A kind of custom resource, and where a cluster serves it. */
interface Served {
  readonly api: string;
  readonly plural: string;
}

const CONTROLLER_GROUP = '/apis/automationcontroller.ansible.com';

const AWX: Served = { api: '/apis/awx.ansible.com/v1beta1', plural: 'awxs' };
const AWX_INGRESS: Served = { api: '/apis/awx.ansible.com/v1alpha1', plural: 'awxmeshingresses' };
const CONTROLLER: Served = { api: `${CONTROLLER_GROUP}/v1beta1`, plural: 'automationcontrollers' };
const CONTROLLER_INGRESS: Served = { api: `${CONTROLLER_GROUP}/v1alpha1`, plural: 'automationcontrollermeshingresses' };
const PLATFORM: Served = { api: '/apis/aap.ansible.com/v1alpha1', plural: 'ansibleautomationplatforms' };
const GROUP: Served = { api: '/apis/tower.ansible.com/v1alpha1', plural: 'ansibleinstancegroups' };

export const placeOf = (row: Row): { name: string; namespace: string } => {
  const { name, namespace } = rowOf(row.metadata);
  return { name: text(name), namespace: text(namespace) };
};

/** In all namespaces, or where we may not look that far, in those that are given. Finding none there proves nothing. */
export async function listWide(
  cluster: Cluster,
  api: string,
  resource: string,
  query: Query,
  near: readonly string[],
  signal?: AbortSignal,
): Promise<Look<Row[]>> {
  const all = await cluster.list(`${api}/${resource}`, query, signal);
  if (all !== 'denied') return all;
  const looks = await Promise.all(
    [...new Set([cluster.namespace, ...near])].map((namespace) =>
      cluster.list(`${api}/namespaces/${segment(namespace)}/${resource}`, query, signal),
    ),
  );
  const found = looks.flatMap(foundIn);
  return found.length > 0 ? { found } : 'denied';
}

const foundIn = <T>(look: Look<T[]>): T[] => (typeof look === 'string' ? [] : look.found);

async function listKind(
  cluster: Cluster,
  { api, plural }: Served,
  near: readonly string[],
  signal?: AbortSignal,
): Promise<Look<Row[]>> {
  const look = await listWide(cluster, api, plural, {}, near, signal);
  if (look !== 'denied') return look;
  // A cluster also denies a kind that it does not have. Anyone may ask whether it serves the API.
  return (await cluster.get(api, signal)) === 'missing' ? 'missing' : 'denied';
}

/** What several looks found together. Finding nothing proves nothing if one of them was denied. */
function together<T>(looks: readonly Look<unknown>[], found: T[]): Look<T[]> {
  if (found.length > 0) return { found };
  if (looks.includes('denied')) return 'denied';
  return looks.every((look) => look === 'missing') ? 'missing' : { found };
}

function toServer(kind: AwxResource['kind'], row: Row): AwxResource {
  const place = placeOf(row);
  const spec = rowOf(row.spec);
  const status = rowOf(row.status);
  const [first] = rowsOf(spec.ingress_hosts);
  const host = text(first?.hostname) || text(spec.hostname) || text(spec.route_host);
  return {
    ...place,
    kind,
    url: text(status.URL) || (host && `https://${host}${text(spec.ingress_path)}`),
    adminUser: text(spec.admin_user) || 'admin',
    passwordSecret:
      text(status.adminPasswordSecret) || text(spec.admin_password_secret) || `${place.name}-admin-password`,
  };
}

/** A platform's controller is reached through its gateway, so the address and the login are the platform's own. */
function toPlatformServer(row: Row): AwxResource[] {
  const controller = rowAt(row, 'spec', 'controller');
  if (controller.disabled === true) return [];
  const gateway = toServer('AnsibleAutomationPlatform', row);
  return [{ ...gateway, name: text(controller.name) || `${gateway.name}-controller` }];
}

/** Each AWX and each controller of AAP. A controller that a platform has made is listed once, as the platform's. */
export async function findAwx(
  cluster: Cluster,
  near: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Look<AwxResource[]>> {
  const [awxs, controllers, platforms] = await Promise.all([
    listKind(cluster, AWX, near, signal),
    listKind(cluster, CONTROLLER, near, signal),
    listKind(cluster, PLATFORM, near, signal),
  ]);
  const ofPlatforms = foundIn(platforms).flatMap(toPlatformServer);
  const standsAlone = ({ name, namespace }: AwxResource): boolean =>
    !ofPlatforms.some((other) => other.name === name && other.namespace === namespace);
  const servers = [
    ...foundIn(awxs).map((row) => toServer('AWX', row)),
    ...foundIn(controllers)
      .map((row) => toServer('AutomationController', row))
      .filter(standsAlone),
    ...ofPlatforms,
  ];
  return together([awxs, controllers, platforms], servers);
}

function toIngress(row: Row, isAap: boolean): MeshIngress {
  const spec = rowOf(row.spec);
  return {
    ...placeOf(row),
    isAap,
    awx: text(spec.deployment_name),
    host: text(spec.external_hostname),
    type: text(spec.ingress_type).toLowerCase(),
    apiVersion: text(spec.ingress_api_version),
  };
}

export async function listMeshIngresses(
  cluster: Cluster,
  near: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Look<MeshIngress[]>> {
  const [ofAwx, ofAap] = await Promise.all([
    listKind(cluster, AWX_INGRESS, near, signal),
    listKind(cluster, CONTROLLER_INGRESS, near, signal),
  ]);
  const ingresses = [
    ...foundIn(ofAwx).map((row) => toIngress(row, false)),
    ...foundIn(ofAap).map((row) => toIngress(row, true)),
  ];
  return together([ofAwx, ofAap], ingresses);
}

/** Whether the AWX or the controller that a mesh ingress names is in its namespace. */
export function hasServerOf(
  cluster: Cluster,
  { isAap, namespace, awx }: MeshIngress,
  signal?: AbortSignal,
): Promise<Look<true>> {
  const { api, plural } = isAap ? CONTROLLER : AWX;
  return cluster.has(`${api}/namespaces/${segment(namespace)}/${plural}/${segment(awx)}`, signal);
}

/** The operator starts a job for each group. The resource's conditions tell of the operator, and its result of that job. */
function toGroup(row: Row): GroupResource {
  const spec = rowOf(row.spec);
  const status = rowOf(row.status);
  const failure = rowsOf(status.conditions).find((each) => each.type === 'Failure' && each.status === 'True');
  const hasFailed = failure !== undefined || rowOf(status.AnsibleInstanceGroupResult).status === 'error';
  const progress = status.isFinished === true ? 'done' : 'pending';
  return {
    ...placeOf(row),
    group: text(spec.name),
    connectionSecret: text(spec.connection_secret),
    state: hasFailed ? 'failed' : progress,
    message: multiline(failure?.message),
  };
}

export async function listGroupResources(
  cluster: Cluster,
  near: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Look<GroupResource[]>> {
  return mapLook(await listKind(cluster, GROUP, near, signal), (rows) => rows.map(toGroup));
}

/** It reads only the Secret's metadata. */
export function hasConnectionSecret(
  cluster: Cluster,
  { namespace, connectionSecret }: GroupResource,
): Promise<Look<true>> {
  return cluster.has(`/api/v1/namespaces/${segment(namespace)}/secrets/${segment(connectionSecret)}`);
}
