import pLimit from 'p-limit';
import type { AwxResource, ClusterNode, Look, PodFacts, PodTrial, Right } from '../../protocol';
import { entriesOf, multiline, rowAt, rowOf, rowsOf, text, type Row } from '../json';
import { mapLook, segment, type Cluster } from './client';
import { findAwx } from './resources';

const SIDE_BY_SIDE = 8;

const textsOf = (value: unknown): Record<string, string> =>
  Object.fromEntries(entriesOf(value).map(([key, part]) => [key, text(part)]));

function toNode(row: Row): ClusterNode {
  const spec = rowOf(row.spec);
  const cordon = spec.unschedulable === true ? [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }] : [];
  return {
    name: text(rowOf(row.metadata).name),
    labels: textsOf(rowAt(row, 'metadata', 'labels')),
    taints: [...rowsOf(spec.taints), ...rowsOf(cordon)].map(({ key, value, effect }) => ({
      key: text(key),
      value: text(value),
      effect: text(effect),
    })),
    allocatable: textsOf(rowAt(row, 'status', 'allocatable')),
  };
}

/** The operator names AWX's service account after the resource. */
async function lackedBy(
  cluster: Cluster,
  awx: AwxResource,
  namespace: string,
  rights: readonly Right[],
  signal?: AbortSignal,
): Promise<Look<Right[]>> {
  const user = `system:serviceaccount:${awx.namespace}:${awx.name}`;
  const groups = ['system:serviceaccounts', `system:serviceaccounts:${awx.namespace}`, 'system:authenticated'];
  const answers = await pLimit(SIDE_BY_SIDE).map(rights, ({ resource: path, verb }) => {
    const [resource, subresource] = path.split('/');
    return cluster.allows({ user, groups, resourceAttributes: { namespace, verb, resource, subresource } }, signal);
  });
  const allowed = answers.flatMap((answer) => (typeof answer === 'string' ? [] : [answer.found]));
  return allowed.length < rights.length ? 'denied' : { found: rights.filter((_, index) => !allowed[index]) };
}

/** Asks a cluster all that decides whether a job's pod would start. Nothing is stored there. */
export async function observePod(cluster: Cluster, trial: PodTrial, signal?: AbortSignal): Promise<PodFacts> {
  const servers = await findAwx(cluster, [trial.namespace ?? []].flat(), signal);
  const all = typeof servers === 'string' ? [] : servers.found;
  const namespace =
    trial.namespace ??
    (all.find((awx) => awx.namespace === cluster.namespace) ?? all[0])?.namespace ??
    cluster.namespace;
  const own = all.filter((awx) => awx.namespace === namespace);
  const pod = { ...trial.pod, metadata: { ...rowAt(trial.pod, 'metadata'), namespace } };
  const base = `/api/v1/namespaces/${segment(namespace)}`;
  const [{ status, body, warnings }, namespaceExists, references, nodes, accounts] = await Promise.all([
    cluster.dryRun(namespace, pod, signal),
    cluster.has(base, signal),
    pLimit(SIDE_BY_SIDE).map(trial.references, async (reference) => ({
      ...reference,
      exists: await cluster.has(`${base}/${reference.resource}/${segment(reference.name)}`, signal),
    })),
    cluster.list('/api/v1/nodes', {}, signal),
    Promise.all(
      (own.length > 0 ? own : all).map(async (awx) => ({
        namespace: awx.namespace,
        name: awx.name,
        lacks: await lackedBy(cluster, awx, namespace, trial.rights, signal),
      })),
    ),
  ]);
  const causes = rowsOf(rowOf(body.details).causes).map(({ field, message }) => ({
    field: text(field),
    message: multiline(message),
  }));
  return {
    context: cluster.context,
    namespace,
    namespaceExists,
    dryRun: {
      status,
      warnings,
      causes,
      message: multiline(body.message),
      spec: status < 300 ? rowOf(body.spec) : undefined,
    },
    references,
    nodes: mapLook(nodes, (rows) => rows.map(toNode)),
    accounts: mapLook(servers, () => accounts),
  };
}
