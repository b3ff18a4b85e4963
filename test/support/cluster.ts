import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { ADMIN_TOKEN, startCluster } from '../../scripts/lib/kubernetes';
import { certificate } from './certificates';
import { newFolder, writeFiles } from './files';

const RBAC = 'rbac.authorization.k8s.io';
const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

/**
 * A real API server with AWX's two kinds. Its kubeconfig has the contexts `admin`, by token, and `alice`, by client
 * certificate, who has only the rights that a test grants.
 */
export async function startAwxCluster() {
  const issuer = certificate('clients');
  const alice = certificate('alice', { issuer, usages: ['1.3.6.1.5.5.7.3.2'] });
  const folder = writeFiles(newFolder(), {
    'clients.crt': issuer.cert,
    'alice.crt': alice.cert,
    'alice.key': alice.key,
  });
  const audit = {
    apiVersion: 'audit.k8s.io/v1',
    kind: 'Policy',
    omitStages: ['RequestReceived'],
    rules: [{ level: 'Metadata', users: ['alice'] }],
  };
  writeFiles(folder, { 'audit.json': JSON.stringify(audit) });
  const server = await startCluster([
    `--client-ca-file=${join(folder, 'clients.crt')}`,
    `--audit-policy-file=${join(folder, 'audit.json')}`,
    `--audit-log-path=${join(folder, 'audit.log')}`,
  ]);
  const users = {
    admin: { token: ADMIN_TOKEN },
    alice: { 'client-certificate': 'alice.crt', 'client-key': 'alice.key' },
    stale: { token: 'stale-token-77' },
  };
  const config = {
    'current-context': 'admin',
    clusters: [
      {
        name: 'test',
        cluster: { server: server.url, 'certificate-authority': join(server.folder, 'certs/apiserver.crt') },
      },
    ],
    users: Object.entries(users).map(([name, user]) => ({ name, user })),
    contexts: Object.keys(users).map((name) => ({ name, context: { cluster: 'test', user: name } })),
  };
  writeFiles(folder, { kubeconfig: JSON.stringify({ apiVersion: 'v1', kind: 'Config', ...config }) });

  const pathOf = ({ apiVersion = 'v1', kind, metadata }) => {
    const plural = { AWX: 'awxs' }[kind] ?? kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie') + 's';
    return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${metadata.namespace ? `/namespaces/${metadata.namespace}` : ''}/${plural}`;
  };
  const send = (method, path, body?, type?) =>
    vi.waitFor(
      async () => {
        const answer = await server.send(method, path, body && JSON.stringify(body), type);
        expect(answer.status, answer.body).toBeLessThan(300);
      },
      { timeout: 15_000, interval: 200 },
    );
  const cluster = {
    ...server,
    kubeconfig: join(folder, 'kubeconfig'),
    auditLog: join(folder, 'audit.log'),
    create: (object) => send('POST', pathOf(object), { apiVersion: 'v1', ...object }),
    remove: (object) => send('DELETE', `${pathOf(object)}/${object.metadata.name}`),
    patch: (object, change, part = '') =>
      send('PATCH', `${pathOf(object)}/${object.metadata.name}${part}`, change, 'application/merge-patch+json'),
    async namespace(name: string, labels = {}) {
      await cluster.create({ kind: 'Namespace', metadata: { name, labels } });
      await cluster.create({ kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } });
    },
    /** A new node is tainted until its kubelet reports. */
    async node(name: string, labels = {}, taints = []) {
      const node = { kind: 'Node', metadata: { name, labels }, status: { allocatable: { cpu: '4', memory: '8Gi' } } };
      await cluster.create(node);
      await cluster.patch(node, { spec: { taints } });
    },
    /** In a namespace, or with none in the whole cluster. */
    async grant(subject, namespace: string | undefined, name: string, rules) {
      const [kind, metadata] = [namespace ? 'Role' : 'ClusterRole', { name, namespace }];
      await cluster.create({ apiVersion: `${RBAC}/v1`, kind, metadata, rules });
      await cluster.create({
        apiVersion: `${RBAC}/v1`,
        kind: `${kind}Binding`,
        metadata,
        subjects: [subject],
        roleRef: { apiGroup: RBAC, kind, name },
      });
    },
    define: (group: string, version: string, kind: string, plural: string) =>
      cluster.create({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `${plural}.${group}` },
        spec: {
          group,
          scope: 'Namespaced',
          names: { kind, plural },
          versions: [{ name: version, served: true, storage: true, schema: { openAPIV3Schema: OPEN } }],
        },
      }),
  };
  await cluster.define('awx.ansible.com', 'v1beta1', 'AWX', 'awxs');
  await cluster.define('awx.ansible.com', 'v1alpha1', 'AWXMeshIngress', 'awxmeshingresses');
  return cluster;
}

export const podOf = (name: string, namespace: string, labels) => ({
  kind: 'Pod',
  metadata: { name, namespace, labels },
  spec: { containers: [{ name: 'worker', image: 'ee' }] },
});
