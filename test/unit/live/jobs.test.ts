import { describe, expect, test } from 'vitest';
import { diagnoseJobs, explainPlacement, explainText } from '../../../server/src/diagnosis';
import { SYMPTOMS } from '../../../server/src/diagnosis/symptoms';
import { placementOfTemplate, readJob } from '../../../server/src/live';
import { awxWith, CONTROL, ERRORS, HEALTHY_MESH, meshWith, secondsAgo } from '../../support/awx';
import { cli, folderWith } from '../../support/folders';
import { liveWith } from '../../support/live';

const OWNED = { job_template: 1, inventory: 1, organization: 1 };
const PENDING = { ...OWNED, status: 'pending', job_explanation: ERRORS.capacity };
const STREAM = 'Failed to JSON parse a line from worker stream. Error: Expecting value: line 1 column 1 (char 0)';
const LAB = { name: 'lab', members: ['exec1.example.com'] };
const site = (template = {}, inventory = {}, organization = {}) => ({
  job_templates: [{ inventory: 1, organization: 1, groups: ['lab'], ...template }],
  inventories: [{ total_hosts: 20, ...inventory }],
  organizations: [organization],
});

async function reportOn(contents, texts = {}) {
  const { client, snapshot, files } = await liveWith({ ...site(), jobs: [PENDING], groups: [LAB], ...contents }, texts);
  return diagnoseJobs([await readJob(client, 1)], snapshot, files)[0];
}

describe('"not enough available capacity"', () => {
  const exec1 = (change) => ({ instances: meshWith({ exec1: change }) });
  test.each([
    ['group-empty', { groups: [{ name: 'lab' }] }],
    ['node-disabled', exec1({ enabled: false })],
    ['node-down', exec1({ node_state: 'unavailable', errors: ERRORS.signature })],
    ['node-down', exec1({ silence: null, capacity: 100 })],
    ['nodes-busy', exec1({ jobs_running: 2, consumed_capacity: 238 })],
    ['only-control-nodes', site({ groups: ['controlplane'] })],
    ['max-concurrent-jobs', { ...exec1({ jobs_running: 1 }), groups: [{ ...LAB, max_concurrent_jobs: 1 }] }],
    ['max-forks', { groups: [{ name: 'lab', is_container_group: true, max_forks: 5 }] }],
    [
      'control-plane-full',
      { instances: [{ hostname: CONTROL, node_type: 'control', consumed_capacity: 241 }, ...HEALTHY_MESH.slice(1)] },
    ],
    ['groups-changed', {}],
    ['groups-unseen', site({ hidden: true })],
  ])('can mean %s', async (id, contents) => {
    expect(await reportOn(contents)).toMatchObject({ verdict: 'fault', causes: [{ id }] });
  });

  test('groups that were chosen at the launch win', async () => {
    const jobs = [{ ...PENDING, prompts: { instance_groups: [{ name: 'gpu' }] } }];
    const report = await reportOn({
      ...site({ ask_instance_groups_on_launch: true }),
      jobs,
      groups: [LAB, { name: 'gpu' }],
    });
    expect(report.notes).toEqual(['Group 1: "gpu", chosen at the launch: cannot take it now.']);
  });
});

describe('where a template runs', () => {
  const STOP = { prevent_instance_group_fallback: true };
  test.each([
    [
      'in order',
      site({ groups: ['a'] }, { groups: ['lab', 'a'] }, { groups: ['default'] }),
      'a lab default',
      'would run in "lab"',
    ],
    ['stopped by the template', site({ groups: ['a'], ...STOP }, { groups: ['lab'] }), 'a', 'would stay pending'],
    [
      'stopped by the inventory',
      site({ groups: [] }, { groups: ['a'], ...STOP }, { groups: ['lab'] }),
      'a',
      'would stay pending',
    ],
    ['with no group at all', site({ groups: [], ...STOP }, { groups: ['lab'] }), 'default', 'would run in "default"'],
  ])('%s', async (_, owners, order, summary) => {
    const { client, snapshot, files } = await liveWith({ ...owners, groups: [LAB, { name: 'a' }] });
    const report = explainPlacement('Patch', await placementOfTemplate(client, 1), snapshot, files);
    expect([
      report.answer.reasons.flatMap((reason) => /^Group \d: "(\w+)"/.exec(reason)?.[1] ?? []).join(' '),
      report.summary,
    ]).toEqual([order, summary]);
  });
});

describe('other jobs', () => {
  const inPod = (fields) => ({ jobs: [{ status: 'error', group: 'default', job_explanation: STREAM, ...fields }] });
  const event = { failed: true, task: 'Reboot', host_name: 'db1', event_data: { res: { msg: 'exceeded quota' } } };
  test.each([
    ['one that has only just begun', { jobs: [{ ...PENDING, job_explanation: '', created: secondsAgo(5) }] }, []],
    ['a canceled one, with its stale text', { jobs: [{ ...PENDING, status: 'canceled' }] }, []],
    [
      'one behind another',
      { jobs: [{ ...PENDING, job_explanation: 'waiting for job-2 to finish' }, { status: 'running' }] },
      ['waiting-for-job'],
    ],
    [
      'one that runs on a dead node',
      {
        jobs: [{ status: 'running', execution_node: 'exec1.example.com' }],
        instances: meshWith({ exec1: { silence: 200 } }),
      },
      ['receptor-stopped'],
    ],
    [
      'a failed playbook, whatever it prints',
      { jobs: [{ status: 'failed', events: [{ ...event, event: 'runner_on_failed' }] }] },
      ['playbook-failed'],
    ],
    [
      'a missing folder',
      { jobs: [{ status: 'failed', stdout: '\x1b[31mError: statfs /etc/pki/ca-trust: no such file' }] },
      ['isolation-path-missing'],
    ],
    [
      'one whose project update failed',
      {
        jobs: [
          {
            status: 'failed',
            job_explanation: 'Previous Task Failed: {"job_type": "project_update", "job_name": "Site", "job_id": "2"}',
          },
          { status: 'error', result_traceback: 'Odd' },
        ],
      },
      ['dependency-failed', 'unknown-text'],
    ],
    [
      'a refused pod',
      inPod({
        result_traceback:
          'Receptor detail:\nError creating pod: pods "x" is forbidden: violates PodSecurity "restricted:latest"',
      }),
      ['pod-security'],
    ],
    ['an unknown detail', inPod({ result_traceback: 'Receptor detail:\nsomething new' }), ['unknown-text']],
    ['a stream that ends after 4 hours', inPod({ elapsed: 14410 }), ['stream-ended']],
  ])('%s', async (_, contents, ids) => {
    const { verdict, causes } = await reportOn(contents);
    expect([verdict, causes.map(({ id }) => id)]).toEqual([ids.length > 0 ? 'fault' : 'fine', ids]);
  });

  test("a refused pod leads to its pod spec's line", async () => {
    const texts = { 'container-groups/default.yml': 'kind: Pod\nmetadata:\n  namespace: jobs\n' };
    const { causes } = await reportOn(
      inPod({ result_traceback: 'Error creating pod: namespaces "jobs" not found' }),
      texts,
    );
    expect(causes[0].places).toMatchObject([{ file: 'container-groups/default.yml', line: 3 }]);
  });
});

describe('why', () => {
  test('with no job explains all that wait', async () => {
    const awx = await awxWith({
      ...site(),
      groups: [{ name: 'lab' }],
      jobs: [PENDING, { status: 'successful' }, PENDING],
    });
    const { code, out } = await cli(['why'], { env: awx.env, cwd: folderWith() });
    expect([code, out.match(/^Job \d/gm), awx.writes()]).toEqual([1, ['Job 1', 'Job 3'], []]);
  });

  test('exits 0 when none does, and 2 for a job that is none', async () => {
    const options = { env: (await awxWith()).env, cwd: folderWith() };
    expect(await cli(['why'], options)).toMatchObject({ code: 0, out: 'No job is waiting.\n' });
    expect(await cli(['why', '9'], options)).toMatchObject({ code: 2, err: expect.stringContaining('no job 9') });
    expect(await cli(['why', '../me'], options)).toMatchObject({ code: 2, err: expect.stringContaining('no job id') });
  });

  test('explains a log with no connection, in any encoding', async () => {
    const log =
      '\ufeffINFO starting\r\nERROR Error locating unit: x\r\nWARNING Backend connection failed (will retry): dial tcp 10.0.0.1:27199: i/o timeout\r\n';
    const plain = await cli(['why', '-'], { input: log.slice(1).replaceAll('\r', '') });
    expect(plain).toMatchObject({
      code: 1,
      out: expect.stringMatching(/drops connections to 10.0.0.1:27199\.[^]*Harmless/),
    });
    expect(await cli(['why', '-'], { input: Buffer.from(log, 'utf16le') })).toEqual(plain);
  });
});

describe('a pasted text', () => {
  const SAMPLES = {
    'not-in-mesh': 'Instance a is not in the receptor mesh',
    unresponsive: ERRORS.unresponsive,
    'work-expired': ERRORS.expired,
    'control-receptor-down': 'ValueError: Socket path does not exist: /var/run/receptor/receptor.sock',
    'unexpected-signature': ERRORS.signature,
    'missing-signature': 'could not verify signature: signature is empty',
    'clock-ahead': 'could not verify signature: token is expired by 1h2m',
    'wrong-public-key': 'could not verify signature: crypto/rsa: verification error',
    'unknown-work-type': 'ERROR: unknown work type ansible-runner',
    'runtime-params-off': 'extra params provided but not allowed',
    'runner-missing': 'exec: "ansible-runner": executable file not found in $PATH',
    'runner-broken': 'Worker failed to return keys cpu_count',
    'output-lost': 'Remote node a --worker-info output is not a YAML dict, output:',
    'unrecognised-node': 'Unrecognized node advertising on mesh: exec1',
    'control-node-stopped': 'Instance received normal shutdown signal',
    'redis-down': 'Failed to connect to Redis',
    'control-node-outdated': 'Host a reports version 24.6.1, but this node b is at 24.5.0, shutting down',
    'no-backend': 'ERROR Nothing to do - no backends are running.',
    'signing-key-unreadable': 'could not load signing key file: unknown block type PRIVATE KEY',
    'bad-config': 'Error: error loading config file: yaml: line 3',
    'empty-value': 'error loading config file: value cannot be nil',
    'unknown-field': 'error loading config file: field prot not defined for command tcp-listener',
    'unknown-entry': 'error loading config file: unknown config type tcp-pear',
    'fields-not-indented': 'error loading config file: item has multiple names',
    'missing-field': 'required parameter port not provided',
    'unknown-tls': 'unknown TLS config mesh',
    'no-verification-key': 'work verification public key is not specified',
    'id-not-in-certificate': 'nodeID=a not found in certificate name(s) [b]',
    'certificate-out-of-date': 'x509: certificate has expired or is not yet valid',
    'too-many-authorities': 'CRYPTO_BUFFER_EXCEEDED (local)',
    'socket-locked': 'could not acquire lock on socket file: no such file',
    'connection-refused': 'Backend connection failed (will retry): dial tcp 10.0.0.1:1: connect: connection refused',
    'no-route-to-host': 'Backend connection failed (will retry): dial tcp 10.0.0.1:1: connect: no route to host',
    'connection-dropped': 'Backend connection failed (will retry): dial tcp 10.0.0.1:1: i/o timeout',
    'no-such-host': 'Backend connection failed (will retry): dial tcp: lookup hop1 on 10.0.0.2:53: no such host',
    'unknown-authority': 'x509: certificate signed by unknown authority',
    'wrong-node-certificate': 'ReceptorNameError: expected a but found b',
    'name-not-in-certificate': 'x509: certificate is valid for a, not b',
    'tls-on-one-end': 'tls: first record does not look like a TLS handshake',
    'no-client-certificate': "tls: client didn't provide a certificate",
    'pin-differs': 'certificate does not match any pinned fingerprint',
    'costs-differ': 'rejected because we disagree about the connection cost',
    'peer-not-allowed': 'rejected because it is not in the allowed peers list',
    'linked-twice': 'it connected using a node ID we are already connected to',
    'duplicate-id': 'We are a duplicate node with ID a. Shutting down.',
    'dials-itself': 'it tried to connect using our own node ID',
    'blocked-by-firewall': 'Received unreachable message: blocked by firewall',
    'stream-ended': STREAM,
    'no-capacity': ERRORS.capacity,
    'pod-not-created': `${STREAM}\nError creating pod: odd`,
    'image-not-pulled': 'Error creating pod: container failed to start, ImagePullBackOff',
    'pod-not-scheduled': 'Error creating pod: timed out waiting for the condition',
    'inotify-exhausted': `${STREAM}\nfailed to create fsnotify watcher: too many open files`,
    'request-over-limit':
      'Error creating pod: Pod "x" is invalid: requests: Invalid value: "250m": must be less than or equal to cpu limit of 100m',
    'missing-rights':
      'Error streaming stdin to pod a/b. Error: pods "b" is forbidden: User "c" cannot create resource "pods/attach" in API group "" in the namespace "a"',
    'refused-by-policy': 'Error creating pod: admission webhook "x" denied the request',
    'podman-missing': 'Unable to find process isolation executable: podman',
    'kubelet-unreachable': 'Error opening log stream for pod a/b. Error: error dialing backend: EOF',
    'isolation-path-missing': 'Error: statfs /usr/share/pki: no such file or directory',
    'stray-dash': 'Error creating pod: Pod "x" is invalid: spec.containers[1].image: Required value',
    'no-worker': 'at least one container must be named worker',
    'service-account-missing':
      'pods "x" is forbidden: error looking up service account a/b: serviceaccount "b" not found',
    'namespace-missing': 'Error creating pod: namespaces "a" not found',
    'pod-security': 'pods "x" is forbidden: violates PodSecurity "restricted:latest"',
    'invalid-pod': 'Error creating pod: Pod "x" is invalid: spec.containers[0].volumeMounts[0].name: Not found: "a"',
    'quota-full': 'pods "x" is forbidden: exceeded quota: jobs',
    'job-reaped': 'Job reaped due to instance shutdown',
    'setting-is-no-python':
      '  File "/etc/tower/settings.py", line 90\n    A = true\nNameError: name \'true\' is not defined',
    'field-must-be-string': 'spec.tolerations in body must be of type string: "array"',
    'unknown-resource-field': 'strict decoding error: unknown field "spec.pod_spec_override"',
    'crds-outdated': 'failed to wait for awxmeshingress-controller caches to sync',
    'traefik-api-version': 'no matches for kind "IngressRouteTCP" in version "networking.k8s.io/v1"',
    'no-such-deployment': 'AWX awx does not exist in the same namespace',
  };

  test.each(SYMPTOMS.map(({ id }) => id))('that shows %s gets that cause alone', (id) => {
    expect(explainText(SAMPLES[id]).causes.map((cause) => cause.id)).toEqual([id]);
  });

  test('that is harmless is no fault', () => {
    expect(explainText('ERROR Error locating unit: a\nERROR unknown work unit a')).toMatchObject({
      verdict: 'fine',
      causes: [],
    });
  });

  test('that is unknown is shown as it is, without its secrets', () => {
    expect(explainText('fatal: odd, password=hunter2').causes).toMatchObject([
      { id: 'unknown-text', evidence: ['fatal: odd, password=•••••••'], advice: [] },
    ]);
  });
});
