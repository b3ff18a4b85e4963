import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startCluster } from '../../scripts/lib/kubernetes';
import { podStructure } from '../../scripts/lib/pod-structure';
import { launchedPod } from '../../server/src/formats/pod';
import { toYaml } from '../../server/src/syntax';
import { overrides } from '../support/pods';
import { diagnosticsOf, ROOT, workspaceOf } from '../support/workspace';

const AMOUNT = Number(process.env.PODS ?? 500);
const SEED = Number(process.env.PROPERTY_SEED ?? 27199);
/** Faults that AWX or receptor meet, and the API server does not. */
const AWX_ONLY = ['pod/no-worker', 'pod/worker-not-first', 'pod/runner-folder'];

const NAMESPACES = Object.entries({ open: 'privileged', baseline: 'baseline', restricted: 'restricted' }).map(
  ([name, level]) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name, labels: { 'pod-security.kubernetes.io/enforce': level } },
  }),
);

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
  for (const namespace of NAMESPACES) {
    await cluster.send('POST', '/api/v1/namespaces', JSON.stringify(namespace));
    await cluster.send(
      'POST',
      `/api/v1/namespaces/${namespace.metadata.name}/serviceaccounts`,
      '{"metadata": {"name": "default"}}',
    );
  }
});
afterAll(() => cluster?.stop());

test("schemas/pod.schema.json is the API server's own structure", async () => {
  expect(JSON.parse(readFileSync('schemas/pod.schema.json', 'utf8'))).toMatchObject(await podStructure(cluster));
});

test(`${AMOUNT} edited pod specs get an error when the API server refuses them, and only then`, async () => {
  const distinct = new Map(
    fc.sample(overrides, { seed: SEED, numRuns: AMOUNT * 3, unbiased: true }).map((each) => [toYaml(each), each]),
  );
  const [refused, missed, alarms] = [[], [], []];
  for (const [text, { metadata }] of [...distinct].slice(0, AMOUNT)) {
    const workspace = workspaceOf({
      'container-group.yml': text,
      'namespaces.yml': NAMESPACES.map(toYaml).join('---\n'),
    });
    const errors = diagnosticsOf(workspace).filter(({ severity }) => severity === 'error');
    const { pod } = launchedPod(workspace.file(`${ROOT}/container-group.yml`));
    const { status, body } = await cluster.send(
      'POST',
      `/api/v1/namespaces/${metadata.namespace}/pods?dryRun=All`,
      JSON.stringify(pod),
    );
    if (status !== 201) refused.push(text);
    if (status !== 201 && errors.length === 0) missed.push(JSON.parse(body).message);
    if (status === 201)
      alarms.push(...errors.filter(({ rule }) => !AWX_ONLY.includes(rule)).map(({ message }) => `${message}\n${text}`));
  }
  console.log(
    `The API server refused ${refused.length} of ${AMOUNT}; ${refused.length - missed.length} of those get an error.\n${missed.join('\n')}`,
  );
  expect(alarms).toEqual([]);
  expect(missed.length).toBeLessThanOrEqual(refused.length * 0.02);
  expect(Math.min(refused.length, distinct.size - refused.length, AMOUNT - refused.length)).toBeGreaterThanOrEqual(
    AMOUNT / 4,
  );
});
