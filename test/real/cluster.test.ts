import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { request } from 'node:https';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { ADMIN_TOKEN } from '../../scripts/lib/kubernetes';
import { awxWith, CONTROL } from '../support/awx';
import { podOf, startAwxCluster } from '../support/cluster';
import { cli, folderWith } from '../support/folders';
import { listening } from '../support/servers';

let cluster;
beforeAll(async () => {
  cluster = await startAwxCluster();
  await cluster.node('plain');
});
afterAll(() => cluster?.stop());

const ALICE = { kind: 'User', name: 'alice' };
const rule = (resources, verbs, apiGroups = ['']) => ({ apiGroups, resources, verbs });
const specOf = (namespace, spec = '', worker = '') =>
  `metadata:\n  namespace: ${namespace}\nspec:\n  containers:\n    - name: worker\n${worker && `      ${worker}\n`}${spec && `  ${spec}\n`}`;

async function reportOf(args, { files = {}, env = {} } = {}) {
  const { code, out, err } = await cli([...args, '--format', 'json'], {
    cwd: folderWith(files),
    env: { KUBECONFIG: cluster.kubeconfig, ...env },
  });
  expect(err).toBe('');
  const { reports, cluster: more } = JSON.parse(out);
  const [report] = reports ?? more;
  return { ...report, code, ids: report.causes.map(({ id }) => id) };
}

const dryRun = (text, context = 'admin') =>
  reportOf(['pod', 'pod.yml', '--dry-run', '--context', context], { files: { 'pod.yml': text } });
const passes = (check) =>
  expect.poll(check, { timeout: 15_000, interval: 500 }).toMatchObject({ code: 0, verdict: 'fine', ids: [] });
const lineOf = (text, { causes }) => text.split('\n')[causes[0].places[0].line - 1].trim();

describe('a dry run puts the refusal on its line, and passes once that is mended', () => {
  const inNamespace = (kind, namespace, rest) => ({ kind, metadata: { name: 'a', namespace }, ...rest });
  const CPU = (side, amount) => `resources:\n        ${side}:\n          cpu: ${amount}`;
  test.each([
    ['invalid-pod', 'volumeMounts:\n        - mountPath: /a\n          name: data', '- name: data', ''],
    ['pod-security', 'securityContext:\n        privileged: true', 'privileged: true', ''],
    ['limit-range', CPU('limits', 3), 'cpu: 3', CPU('limits', 1)],
    ['quota', CPU('requests', 3), 'cpu: 3', CPU('requests', 1)],
  ])('%s', async (id, bad, line, good) => {
    await cluster.namespace(id, { 'pod-security.kubernetes.io/enforce': 'baseline' });
    if (id === 'limit-range')
      await cluster.create(
        inNamespace('LimitRange', id, { spec: { limits: [{ type: 'Container', max: { cpu: 2 } }] } }),
      );
    if (id === 'quota') {
      const quota = inNamespace('ResourceQuota', id, { spec: { hard: { 'requests.cpu': 2 } } });
      await cluster.create(quota);
      await cluster.patch(quota, { status: { hard: quota['spec'].hard, used: { 'requests.cpu': 0 } } }, '/status');
    }
    const text = specOf(id, '', bad);
    await expect.poll(() => dryRun(text), { timeout: 15_000 }).toMatchObject({ code: 1, ids: [id] });
    expect(lineOf(text, await dryRun(text))).toBe(line.replace(/^- /, ''));
    await passes(() => dryRun(specOf(id, '', good)));
  });

  test('an admission policy', async () => {
    await cluster.namespace('policy', { checked: 'yes' });
    const [apiVersion, metadata] = ['admissionregistration.k8s.io/v1', { name: 'team' }];
    const matchConstraints = {
      namespaceSelector: { matchLabels: { checked: 'yes' } },
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
    };
    const validations = [{ expression: "'team' in object.metadata.labels", message: 'the label team is required' }];
    await cluster.create({
      apiVersion,
      kind: 'ValidatingAdmissionPolicy',
      metadata,
      spec: { matchConstraints, validations },
    });
    await cluster.create({
      apiVersion,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata,
      spec: { policyName: 'team', validationActions: ['Deny'] },
    });
    await expect
      .poll(() => dryRun(specOf('policy')), { timeout: 20_000 })
      .toMatchObject({
        causes: [{ id: 'not-admitted', places: [{ line: 1, message: expect.stringContaining('team is required') }] }],
      });
    await passes(() => dryRun(specOf('policy').replace('\nspec', '\n  labels: {team: a}\nspec')));
  });
});

describe('what the pod names must exist', () => {
  test('its namespace', async () => {
    expect(await dryRun(specOf('later'))).toMatchObject({
      ids: ['namespace-missing'],
      causes: [{ places: [{ line: 2 }] }],
    });
    await cluster.namespace('later');
    await passes(() => dryRun(specOf('later')));
  });

  test.each([
    ['ServiceAccount', 'serviceAccountName: thing', '', {}],
    [
      'PersistentVolumeClaim',
      'volumes: [{name: v, persistentVolumeClaim: {claimName: thing}}]',
      '',
      { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } },
    ],
    ['Secret', '', 'env: [{name: A, valueFrom: {secretKeyRef: {name: thing, key: a}}}]', {}],
    ['ConfigMap', '', 'envFrom: [{configMapRef: {name: thing}}, {secretRef: {name: other, optional: true}}]', {}],
  ])('a %s', async (kind, spec, worker, rest) => {
    const namespace = kind.toLowerCase();
    await cluster.namespace(namespace);
    const text = specOf(namespace, spec, worker);
    const report = await dryRun(text);
    expect([report.ids, lineOf(text, report)]).toEqual([['object-missing'], spec || worker]);
    await cluster.create({ kind, metadata: { name: 'thing', namespace }, ...rest });
    await passes(() => dryRun(text));
  });

  test("and no Secret's contents cross the wire", async () => {
    await cluster.namespace('wire');
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'hunter2' };
    await cluster.create({
      kind: 'Secret',
      metadata: { name: 'thing', namespace: 'wire', annotations },
      stringData: { a: 'hunter2' },
    });
    const replies = [];
    const ca = readFileSync(join(cluster.folder, 'certs/apiserver.crt'));
    const tap = createServer((incoming, response) => {
      const headers = { ...incoming.headers, host: '127.0.0.1', authorization: `Bearer ${ADMIN_TOKEN}` };
      incoming
        .pipe(request(cluster.url + incoming.url, { method: incoming.method, headers, ca }))
        .on('response', (reply) => {
          void buffer(reply).then((body) =>
            response.writeHead(reply.statusCode).end(replies[replies.push(String(body)) - 1]),
          );
        });
    });
    const config = {
      clusters: [
        {
          name: 'a',
          cluster: { server: `http://127.0.0.1:${await listening(tap)}`, 'insecure-skip-tls-verify': true },
        },
      ],
      users: [{ name: 'a', user: {} }],
      contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
    };
    const files = {
      'pod.yml': specOf('wire', 'volumes: [{name: v, secret: {secretName: thing}}]'),
      config: JSON.stringify(config),
    };
    const report = await reportOf(['pod', 'pod.yml', '--dry-run', '--context', 'a'], {
      files,
      env: { KUBECONFIG: 'config' },
    });
    expect(report.notes.join()).toContain('Secret "thing"');
    expect(replies.join()).not.toMatch(new RegExp(`hunter2|${btoa('hunter2')}`));
  });
});

test('some node must fit the selector, the taints and the size', async () => {
  await cluster.namespace('nodes');
  const selector = 'nodeSelector: {gpu: a100}';
  const fails = async (spec, worker, why) =>
    expect(await dryRun(specOf('nodes', spec, worker))).toMatchObject({
      causes: [
        {
          id: 'no-node-fits',
          places: expect.arrayContaining([expect.objectContaining({ message: expect.stringContaining(why) })]),
        },
      ],
    });
  await fails(selector, '', 'without the label gpu=a100');
  await cluster.node('gpu', { gpu: 'a100' }, [{ key: 'gpu', effect: 'NoSchedule' }]);
  await fails(selector, '', 'taint gpu:NoSchedule');
  await fails('', 'resources: {requests: {cpu: 16}}', 'less cpu');
  await fails(
    'affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}}',
    '',
    'affinity',
  );
  await passes(() => dryRun(specOf('nodes', `${selector}\n  tolerations: [{key: gpu, operator: Exists}]`)));
});

describe('with an AWX in the cluster', () => {
  beforeAll(async () => {
    for (const name of ['awx', 'jobs', 'dark']) await cluster.namespace(name);
    await cluster.create({
      apiVersion: 'awx.ansible.com/v1beta1',
      kind: 'AWX',
      metadata: { name: 'prod', namespace: 'awx' },
      spec: {},
    });
  });

  test('missing rights come with the Role that grants them', async () => {
    await cluster.grant({ kind: 'ServiceAccount', name: 'prod', namespace: 'awx' }, 'jobs', 'some', [
      rule(['pods'], ['*']),
    ]);
    const evidence = ['It lacks pods/attach (create) and pods/log (get).'];
    await expect
      .poll(() => dryRun(specOf('jobs')), { timeout: 15_000 })
      .toMatchObject({ code: 1, causes: [{ id: 'missing-rights', evidence }] });
    for (const document of parseAllDocuments((await dryRun(specOf('jobs'))).causes[0].manifest))
      await cluster.create(document.toJS());
    await passes(() => dryRun(specOf('jobs')));
    expect((await dryRun(specOf('jobs'))).notes.join()).toContain('lacks secrets (get, create, delete)');
  });

  test('what a login may not see is "not checked", and nothing is ever created', async () => {
    const text = specOf('jobs', 'volumes: [{name: v, secret: {secretName: none}}]');
    const blind = await dryRun(text, 'alice');
    expect(blind).toMatchObject({ code: 0, verdict: 'unknown' });
    expect(blind.notes.filter((note) => note.startsWith('Not checked')).join()).toMatch(
      /dry run.*namespace.*service account.*Secret.*Scheduling.*rights/,
    );
    await cluster.grant(ALICE, undefined, 'alice', [rule(['*'], ['get', 'list', 'create'], ['*'])]);
    await expect.poll(() => dryRun(text, 'alice'), { timeout: 15_000 }).toMatchObject({ ids: ['object-missing'] });
    await passes(() => dryRun(specOf('jobs'), 'alice'));
    const writes = readFileSync(cluster.auditLog, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ verb }) => !/^(?:get|list)$/.test(verb));
    expect(new Set(writes.map(({ requestURI }) => requestURI.replace(/.*\//, '')))).toEqual(
      new Set(['pods?dryRun=All&fieldValidation=Warn', 'subjectaccessreviews']),
    );
  });

  test("a live container group's pod spec is checked by health", async () => {
    const { env } = await awxWith({
      groups: ['dark', 'jobs'].map((name) => ({ name, is_container_group: true, pod_spec_override: specOf(name) })),
    });
    expect(await reportOf(['health', 'dark'], { env })).toMatchObject({ code: 1, ids: ['missing-rights'] });
    await passes(() => reportOf(['health', 'jobs'], { env }));
  });

  test('a mesh ingress fails each check in turn, and then passes', async () => {
    const awx = await awxWith({ instances: [{ hostname: CONTROL, node_type: 'control' }] });
    const check = () => reportOf(['health', 'hop'], { env: awx.env });
    const fails = (...ids) =>
      expect.poll(async () => (await check()).ids, { timeout: 15_000, interval: 500 }).toEqual(ids);
    const deployment = (name, namespace, labels, env = []) => ({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name, namespace, labels },
      spec: {
        selector: { matchLabels: { app: name } },
        template: { metadata: { labels: { app: name } }, spec: { containers: [{ name: 'a', image: 'a', env }] } },
      },
    });
    const watchesOwn = [{ name: 'WATCH_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } }];
    const operator = (namespace) =>
      deployment('awx-operator-controller-manager', namespace, { 'control-plane': 'controller-manager' }, watchesOwn);
    const spec = {
      deployment_name: 'awx',
      external_hostname: 'mesh.test',
      ingress_type: 'IngressRouteTCP',
      ingress_api_version: 'traefik.io/v1alpha1',
    };
    const ingress = {
      apiVersion: 'awx.ansible.com/v1alpha1',
      kind: 'AWXMeshIngress',
      metadata: { name: 'hop', namespace: 'awx' },
      spec,
    };
    await cluster.create(operator('dark'));
    await cluster.create(ingress);
    await fails('operator-elsewhere', 'no-such-deployment', 'ingress-api-not-served', 'hop-pod-down', 'not-registered');
    await cluster.create(operator('awx'));
    await cluster.patch(ingress, { spec: { deployment_name: 'prod' } });
    await cluster.define('traefik.io', 'v1alpha1', 'IngressRouteTCP', 'ingressroutetcps');
    await cluster.create(deployment('hop', 'awx', {}));
    await fails('hop-pod-down', 'not-registered');
    await cluster.patch(
      deployment('hop', 'awx', {}),
      { status: { replicas: 1, readyReplicas: 1, availableReplicas: 1 } },
      '/status',
    );
    const hop = awx.state.add({
      hostname: 'hop',
      node_type: 'hop',
      listener_port: 27199,
      peers_from_control_nodes: true,
    });
    awx.state.addressOf(hop).is_internal = true;
    expect((await check()).causes).toMatchObject([{ title: 'AWX has the hop, but not the address mesh.test.' }]);
    awx.state.listen(hop, 443, false, 'mesh.test');
    await passes(check);
  });

  test("why uses the events of a job's pod", async () => {
    const { env } = await awxWith({ jobs: [{ status: 'running', group: 'default' }] });
    const why = () => reportOf(['why', '1'], { env });
    const pod = podOf('automation-job-1-x', 'jobs', { 'ansible-awx-job-id': '1', 'ansible-awx': 'be0095d4' });
    const event = (name, reason, message, lastTimestamp) =>
      cluster.create({
        kind: 'Event',
        metadata: { name, namespace: 'jobs' },
        involvedObject: { kind: 'Pod', ...pod.metadata },
        type: 'Warning',
        reason,
        message,
        lastTimestamp,
      });
    expect(await why()).toMatchObject({ code: 0, verdict: 'unknown' });
    await cluster.create(podOf('of-another-awx', 'dark', { ...pod.metadata.labels, 'ansible-awx': 'other' }));
    await cluster.create(pod);
    await event('b', 'FailedScheduling', '0/2 nodes are available: 2 Insufficient cpu.', '2026-01-01T00:00:00Z');
    expect(await why()).toMatchObject({
      code: 1,
      causes: [{ id: 'pod-not-scheduled', evidence: [expect.stringContaining('Insufficient cpu')] }],
    });
    await event('a', 'FailedMount', 'MountVolume.SetUp failed for volume "v"', '2026-01-01T00:01:00Z');
    expect((await why()).ids).toEqual(['volume-not-mounted']);
    await cluster.patch(pod, { status: { phase: 'Running' } }, '/status');
    await passes(why);
  });
});

test.each([
  [['--context', 'stale'], 'refused the login'],
  [['--context', 'nope'], 'Its contexts: admin, alice, stale'],
])('with %j it cannot run, and says why', async (flags, message) => {
  const { code, err } = await cli(['pod', '-', '--dry-run', ...flags], {
    input: specOf('a'),
    env: { KUBECONFIG: cluster.kubeconfig },
  });
  expect([code, err]).toEqual([2, expect.stringContaining(message)]);
  expect(err).not.toContain('stale-token');
});

test('a kubeconfig in the folder is not used by itself', async () => {
  const config = readFileSync(cluster.kubeconfig, 'utf8').replaceAll(
    '"alice.',
    `"${dirname(cluster.kubeconfig)}/alice.`,
  );
  const cwd = folderWith({ kubeconfig: config, '.kube/config': config });
  expect(await cli(['pod', '-', '--dry-run'], { cwd, input: specOf('a'), env: { HOME: folderWith() } })).toMatchObject({
    code: 2,
    err: expect.stringContaining('no kubeconfig'),
  });
});
