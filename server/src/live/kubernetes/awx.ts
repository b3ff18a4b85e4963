import type {
  AwxResource,
  ClusterPod,
  IngressFacts,
  Job,
  JobPod,
  LiveSnapshot,
  Look,
  MeshIngress,
} from '../../protocol';
import { LiveError } from '../errors';
import { multiline, number, rowAt, rowOf, rowsOf, text, type Row } from '../json';
import { mapLook, segment, type Cluster } from './client';

type Query = Readonly<Record<string, string>>;

const JOB_LABEL = 'ansible-awx-job-id';

const placeOf = (row: Row): { name: string; namespace: string } => {
  const { name, namespace } = rowOf(row.metadata);
  return { name: text(name), namespace: text(namespace) };
};

/** In all namespaces, or where we may not look that far, in those that are given. Finding none there proves nothing. */
async function listWide(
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
  const found = looks.flatMap((look) => (typeof look === 'string' ? [] : look.found));
  return found.length > 0 ? { found } : 'denied';
}

function toResource(row: Row): AwxResource {
  const [place, spec, status] = [placeOf(row), rowOf(row.spec), rowOf(row.status)];
  const [first] = rowsOf(spec.ingress_hosts);
  const host = text(first?.hostname) || text(spec.hostname) || text(spec.route_host);
  return {
    ...place,
    url: text(status.URL) || (host && `https://${host}${text(spec.ingress_path)}`),
    adminUser: text(spec.admin_user) || 'admin',
    passwordSecret:
      text(status.adminPasswordSecret) || text(spec.admin_password_secret) || `${place.name}-admin-password`,
  };
}

export async function findAwx(
  cluster: Cluster,
  near: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Look<AwxResource[]>> {
  return mapLook(await listWide(cluster, '/apis/awx.ansible.com/v1beta1', 'awxs', {}, near, signal), (rows) =>
    rows.map(toResource),
  );
}

/** The one place where a Secret is read. Call it only once the user has agreed. */
export async function readAdminPassword(cluster: Cluster, { namespace, passwordSecret }: AwxResource): Promise<string> {
  const look = await cluster.get(`/api/v1/namespaces/${segment(namespace)}/secrets/${segment(passwordSecret)}`);
  const password =
    typeof look === 'string' ? '' : Buffer.from(text(rowOf(look.found.data).password), 'base64').toString();
  if (password) return password;
  const problem =
    look === 'denied'
      ? 'may not be read by this login'
      : look === 'missing'
        ? 'does not exist'
        : 'has no key "password"';
  throw new LiveError('not-found', `The Secret ${namespace}/${passwordSecret} ${problem}.`);
}

function toPod(row: Row): ClusterPod {
  const status = rowOf(row.status);
  const containers = [...rowsOf(status.initContainerStatuses), ...rowsOf(status.containerStatuses)];
  const conditions = rowsOf(status.conditions);
  const troubles = [
    ...conditions.filter(({ type, status: value }) => type === 'PodScheduled' && value === 'False'),
    ...containers.map((container) => rowAt(container, 'state', 'waiting')),
  ].map(({ reason, message }) => ({ reason: text(reason), message: multiline(message) }));
  return {
    ...placeOf(row),
    phase: text(status.phase),
    isReady: conditions.some(({ type, status: value }) => type === 'Ready' && value === 'True'),
    restarts: containers.reduce((sum, { restartCount }) => sum + number(restartCount), 0),
    troubles: troubles.filter(({ reason }) => reason && !/^(?:ContainerCreating|PodInitializing)$/.test(reason)),
    jobId: text(rowAt(row, 'metadata', 'labels')[JOB_LABEL]),
  };
}

const podsIn = async (
  cluster: Cluster,
  namespace: string,
  labelSelector: string,
  signal?: AbortSignal,
): Promise<Look<ClusterPod[]>> =>
  mapLook(await cluster.list(`/api/v1/namespaces/${segment(namespace)}/pods`, { labelSelector }, signal), (rows) =>
    rows.map(toPod),
  );

export async function listMeshIngresses(
  cluster: Cluster,
  near: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Look<MeshIngress[]>> {
  const look = await listWide(cluster, '/apis/awx.ansible.com/v1alpha1', 'awxmeshingresses', {}, near, signal);
  return mapLook(look, (rows) =>
    rows.map((row) => {
      const spec = rowOf(row.spec);
      return {
        ...placeOf(row),
        awx: text(spec.deployment_name),
        host: text(spec.external_hostname),
        type: text(spec.ingress_type).toLowerCase(),
        apiVersion: text(spec.ingress_api_version),
      };
    }),
  );
}

export interface Overview {
  readonly servers: Look<readonly (AwxResource & { readonly pods: Look<readonly ClusterPod[]> })[]>;
  readonly ingresses: Look<readonly MeshIngress[]>;
  readonly jobPods: Look<readonly ClusterPod[]>;
}

export async function readOverview(cluster: Cluster, signal?: AbortSignal): Promise<Overview> {
  const look = await findAwx(cluster, [], signal);
  const found = typeof look === 'string' ? [] : look.found;
  const near = found.map(({ namespace }) => namespace);
  const withPods = async (awx: AwxResource): Promise<AwxResource & { pods: Look<ClusterPod[]> }> => ({
    ...awx,
    pods: await podsIn(cluster, awx.namespace, `app.kubernetes.io/part-of=${awx.name}`, signal),
  });
  const [servers, ingresses, jobs] = await Promise.all([
    Promise.all(found.map(withPods)),
    listMeshIngresses(cluster, near, signal),
    listWide(cluster, '/api/v1', 'pods', { labelSelector: JOB_LABEL }, near, signal),
  ]);
  return { servers: mapLook(look, () => servers), ingresses, jobPods: mapLook(jobs, (rows) => rows.map(toPod)) };
}

function watchedBy(deployment: Row): string[] {
  const variables = rowsOf(rowAt(deployment, 'spec', 'template', 'spec').containers).flatMap(({ env }) => rowsOf(env));
  const watch = variables.find(({ name }) => name === 'WATCH_NAMESPACE');
  return watch?.valueFrom ? [placeOf(deployment).namespace] : text(watch?.value).split(',').filter(Boolean);
}

export async function observeIngress(
  cluster: Cluster,
  ingress: MeshIngress,
  signal?: AbortSignal,
): Promise<IngressFacts> {
  const inNamespace = `namespaces/${segment(ingress.namespace)}`;
  const [awx, apis, deployment, operators] = await Promise.all([
    cluster.has(`/apis/awx.ansible.com/v1beta1/${inNamespace}/awxs/${segment(ingress.awx)}`, signal),
    cluster.get('/apis', signal),
    cluster.get(`/apis/apps/v1/${inNamespace}/deployments/${segment(ingress.name)}`, signal),
    listWide(
      cluster,
      '/apis/apps/v1',
      'deployments',
      { labelSelector: 'control-plane=controller-manager' },
      [ingress.namespace],
      signal,
    ),
  ]);
  const labels =
    typeof deployment === 'string' ? [] : Object.entries(rowAt(deployment.found, 'spec', 'selector', 'matchLabels'));
  const selector = labels.map(([key, value]) => `${key}=${text(value)}`).join();
  return {
    context: cluster.context,
    ingress,
    awx,
    apiVersions: mapLook(apis, ({ groups }) =>
      rowsOf(groups).flatMap(({ versions }) => rowsOf(versions).map(({ groupVersion }) => text(groupVersion))),
    ),
    availableReplicas: mapLook(deployment, ({ status }) => number(rowOf(status).availableReplicas)),
    pods: selector ? await podsIn(cluster, ingress.namespace, selector, signal) : 'missing',
    operators: mapLook(operators, (rows) =>
      rows.filter((row) => placeOf(row).name.includes('awx-operator')).map(watchedBy),
    ),
  };
}

/** A running job with what the cluster says of its pod. */
export async function withPod(
  cluster: Cluster,
  job: Job,
  { installId, groups }: LiveSnapshot,
  signal?: AbortSignal,
): Promise<Job> {
  if (!job.inContainer || job.status !== 'running') return job;
  const spec = groups.find(({ name }) => name === job.group)?.podSpec ?? '';
  // Only a guess at where to look, for a login that may not look everywhere.
  const near = /\bnamespace["']?:\s*["']?([a-z\d-]+)/.exec(spec)?.slice(1) ?? [];
  const labelSelector = `${JOB_LABEL}=${job.id}${/^[\w-]+$/.test(installId) ? `,ansible-awx=${installId}` : ''}`;
  const look = await listWide(cluster, '/api/v1', 'pods', { labelSelector }, near, signal);
  const pod = typeof look === 'string' ? undefined : look.found.map(toPod)[0];
  if (!pod) return { ...job, pod: look === 'denied' ? look : 'missing' };
  const fieldSelector = `involvedObject.kind=Pod,involvedObject.name=${pod.name},type=Warning`;
  const events = mapLook(
    await cluster.list(`/api/v1/namespaces/${segment(pod.namespace)}/events`, { fieldSelector }, signal),
    (rows) =>
      rows
        .sort((a, b) => text(a.lastTimestamp ?? a.eventTime).localeCompare(text(b.lastTimestamp ?? b.eventTime)))
        .map(({ reason, message }) => ({ reason: text(reason), message: multiline(message) })),
  );
  return { ...job, pod: { found: { ...pod, events } satisfies JobPod } };
}
