import { describe, expect, test } from 'vitest';
import { awxWith, HEALTHY_MESH, meshWith } from '../../support/awx';
import { cli, folderWith } from '../../support/folders';
import { dials, listens, liveWith, workerFile } from '../../support/live';
import { startServer } from '../../support/lsp';
import { applyFix, diagnosticsOf, isLoud, relative, ROOT, workspaceOf } from '../../support/workspace';

const HOP = `- node:\n    id: hop1.example.com\n${listens(27199)}\n- control-service:\n    filename: /run/receptor.sock\n`;
const worker = (name, backend) => ({ [`${name}/receptor.conf`]: workerFile(`${name}.example.com`, backend) });
const FILES = {
  'hop1/receptor.conf': HOP,
  ...worker('exec1', listens(27200)),
  ...worker('exec2', dials('hop1.example.com:27199')),
  ...worker('exec3', dials('hop1.example.com:27199')),
};
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const POD =
  'metadata:\n  namespace: jobs\nspec:\n  containers:\n    - name: worker\n      env:\n        - {name: PASSWORD, value: one}\n';
const withPod = (text) => ({ groups: [{ name: 'k8s', is_container_group: true, pod_spec_override: text }] });

function driftIn(texts, snapshot) {
  const workspace = workspaceOf(texts);
  workspace.pair([{ folder: ROOT, name: 'prod', age: '2 minutes ago', snapshot }]);
  return diagnosticsOf(workspace).filter((each) => each.rule.startsWith('live/') && isLoud(each));
}

async function drift(texts, contents = {}) {
  const found = driftIn(texts, (await liveWith(contents)).snapshot);
  return found.map(
    ({ source, at, message }) => `${relative(source.path)} [${source.text.slice(at.start, at.end)}] ${message}`,
  );
}

describe('no drift', () => {
  test.each([
    ['the files that the nodes run', FILES, {}],
    ['only some of them', worker('exec2', dials('hop1.example.com:27199')), {}],
    ['a hop that is dialled by its address', worker('exec2', dials('10.0.0.7:27199')), {}],
    ['a templated peer', worker('exec2', dials('"{{ hop }}"')), {}],
    [
      'another environment beside them',
      { ...under('production', FILES), ...under('staging', worker('test1', listens(1))) },
      {},
    ],
    [
      'instances as code that leave settings out',
      {
        'a.yml':
          'controller_instances:\n  - {hostname: exec2.example.com, node_type: execution}\n  - {hostname: hop1.example.com, listener_port: 27199}\n',
      },
      {},
    ],
    [
      'a pod spec in another layout',
      { 'container-groups/k8s.yml': `# note\n${POD}` },
      withPod(POD.replace('\n  namespace: jobs', ' {namespace: "jobs"}').trim()),
    ],
    ['a login that sees only part', { ...FILES, ...worker('exec9', listens(1)) }, { user: { is_superuser: false } }],
  ])('%s', async (_, texts, contents) => {
    expect(await drift(texts, contents)).toEqual([]);
  });
});

describe('drift', () => {
  const asCode = (entry) => ({
    'a.yml': `controller_instances:\n  - {hostname: exec1.example.com, node_type: execution, ${entry}}\n`,
  });
  test.each([
    [
      'a port',
      worker('exec1', listens(27299)),
      {},
      /\[27299\] Live \(prod, 2 minutes ago\): AWX has listener port 27200/,
    ],
    ['a protocol', worker('exec1', listens(27200).replace('tcp', 'udp')), {}, /\[udp-listener\].*protocol tcp/],
    ["a peer's port", worker('exec2', dials('hop1.example.com:1')), {}, /:1\].*port 27199 for "hop1/],
    [
      'a peer that only the file has',
      worker('exec1', `${listens(27200)}\n${dials('hop1.example.com:27199')}`),
      {},
      /no link from "exec1/,
    ],
    [
      'a peer that only AWX has',
      FILES,
      { instances: meshWith({ exec1: { peers: ['hop1.example.com'] } }) },
      /^exec1.*dials hop1.example.com:27199/,
    ],
    ['a type', { 'receptor.conf': workerFile('hop1.example.com', listens(27199)) }, {}, /type hop/],
    ['a node that AWX lacks', { ...FILES, ...worker('exec9', listens(1)) }, {}, /no instance named "exec9/],
    ['a short ID', { 'exec1/receptor.conf': workerFile('exec1', listens(27200)) }, {}, /It has "exec1.example.com"/],
    ['a flag', asCode('enabled: "no"'), {}, /"enabled: true"/],
    [
      'members',
      { 'a.yml': 'controller_instance_groups:\n  - {name: lab, instances: [a]}\n' },
      { groups: [{ name: 'lab', members: ['exec1.example.com'] }] },
      /also has exec1.example.com, and lacks a/,
    ],
    [
      'a pod spec',
      { 'container-groups/k8s.yml': POD },
      withPod(POD.replace('jobs', 'other')),
      /\[jobs\].*has "other" for metadata.namespace/,
    ],
    [
      'a secret in one',
      { 'container-groups/k8s.yml': POD },
      withPod(POD.replace('one', 'hunter2')),
      /\[one\].*has another value for/,
    ],
    [
      'one inside a task',
      {
        'a.yml': `- awx.awx.instance_group:\n    name: k8s\n    is_container_group: true\n    pod_spec_override: |\n${POD.replace(/^(?=.)/gm, '      ')}`,
      },
      withPod(''),
      /^a.yml \[metadata\].*is empty/,
    ],
  ])('%s is on its line', async (_, texts, contents, pattern) => {
    expect(await drift(texts, contents)).toEqual([expect.stringMatching(pattern)]);
  });

  test.each([worker('exec1', listens(1)), worker('exec2', listens(1)), worker('exec2', dials('hop1.example.com:1'))])(
    'a fix ends it',
    async (texts) => {
      const { snapshot } = await liveWith();
      const { rule, fixes } = driftIn(texts, snapshot).find((each) => each.fixes.length > 0);
      expect(
        driftIn(applyFix(new Map(Object.entries(texts)), fixes[0]), snapshot).map((each) => each.rule),
      ).not.toContain(rule);
    },
  );

  test('comes and goes with the pairing, over the protocol', async () => {
    const { snapshot } = await liveWith({ instances: HEALTHY_MESH.filter((_, index) => index % 2 === 0 && index < 3) });
    const server = await startServer(
      `${workerFile('exec1.example.com', listens(1))}\n#- .meshwright.yml\nrules: { security: off }`,
    );
    await server.request('meshwright/pair', {
      pairings: [{ folder: server.uri(''), name: 'a', age: 'now', snapshot }],
    });
    await server.shows('receptor.conf', ['live/listener-differs']);
    await server.request('meshwright/pair', { pairings: [] });
    await server.shows('receptor.conf', []);
  });
});

describe('the CLI', () => {
  const run = async (args, files, contents = {}) =>
    cli(args, { cwd: folderWith(files), env: (await awxWith(contents)).env });

  test('drift exits 0, 1 or 2, and a comment silences it', async () => {
    const twins = { ...under('staging', FILES), ...under('production', { ...FILES, ...worker('exec1', listens(1)) }) };
    expect(await run(['drift'], twins)).toMatchObject({ code: 2, err: expect.stringContaining('Name the folder') });
    expect(await run(['drift', 'staging'], twins)).toMatchObject({ code: 0, out: expect.stringContaining('4 nodes') });
    const { code, out } = await run(['drift', 'production', '--format', 'json'], twins);
    expect([code, JSON.parse(out).diagnostics]).toMatchObject([1, [{ rule: 'live/listener-differs', line: 4 }]]);
    expect((await run(['drift'], worker('exec1', listens('1 # meshwright: ignore live')))).code).toBe(0);
    expect((await run(['drift'], {})).code).toBe(2);
  });

  test("graph --live has AWX's own nodes, links and states", async () => {
    const instances = meshWith({ hop1: { node_state: 'unavailable' } });
    const graph = JSON.parse((await run(['graph', '--live', '--format', 'json'], FILES, { instances })).out);
    expect(graph.nodes.map(({ id, reachable, live }) => `${id.slice(0, 5)} ${reachable} ${live.state}`).sort()).toEqual(
      ['awx-t true ready', 'exec1 true ready', 'exec2 false ready', 'exec3 false ready', 'hop1. false unavailable'],
    );
    expect(graph.links).toHaveLength(4);
    expect((await run(['graph', '--live', '--without', 'hop1.example.com'], {})).out).toContain(
      'cuts off exec2.example.com and exec3',
    );
  });
});
