import { describe, expect, test } from 'vitest';
import { counterpartsOf } from '../../server/src/diagnosis';
import { groupBy } from '../../server/src/core';
import { whatIf } from '../../server/src/topology';
import { cli, folderWith } from '../support/folders';
import { conf, CONTROL, dials, graphIn, listens } from '../support/graphs';
import { diagnosticsOf, ROOT, workspaceOf } from '../support/workspace';

const rulesOf = (files) => diagnosticsOf(workspaceOf(files)).map(({ rule }) => rule);

function meshesOf(files) {
  const byMesh = groupBy(graphIn(workspaceOf(files)).nodes, ({ mesh }) => mesh);
  return Object.fromEntries(
    [...byMesh].map(([mesh, nodes]) => [
      mesh,
      nodes
        .filter(({ implied }) => !implied)
        .map(({ id }) => id)
        .sort()
        .join(' '),
    ]),
  );
}

const twoFiles = (first, second) => ({
  [`${first}/hop/receptor.conf`]: conf('hop', listens(2)),
  [`${second}/ex/receptor.conf`]: conf('ex', dials('hop:1')),
});

const wholeMesh = (folder, port) => ({
  [`${folder}/hop/receptor.conf`]: conf('hop', listens(port)),
  [`${folder}/ex/receptor.conf`]: conf('ex', dials(`hop:${port}`)),
});

const inventory = (groups) =>
  `[automationcontroller]\nctl peers=hop\n[execution_nodes]\nhop node_type=hop ansible_host=10.0.0.1\ne1 peers=hop\n${groups}\n[all:vars]\npg_host=db\npg_password=x\n`;

describe('evidence', () => {
  test('folders that repeat IDs are different meshes, whatever they are called', () => {
    const files = { ...wholeMesh('blue', 1), ...wholeMesh('green', 2) };
    expect(meshesOf(files)).toEqual({ blue: 'ex hop', green: 'ex hop' });
    expect(rulesOf(files)).toEqual([]);
  });

  test('folders with nothing to part them are one', () =>
    expect(rulesOf(twoFiles('dmz', 'plant'))).toEqual(['mesh/no-listener']));

  test.each([
    ['staging', 'production'],
    ['stg', 'prd'],
    ['lab', 'prod'],
  ])('%s and %s stay apart by name alone, and the unchecked link is named', (first, second) => {
    expect(rulesOf(twoFiles(first, second))).toEqual(['mesh/peer-in-other-mesh']);
  });

  test('a shared node serves each mesh that it is linked to, and an unrelated one serves none', () => {
    const files = {
      ...wholeMesh('blue', 1),
      ...wholeMesh('green', 2),
      'shared/ctl/receptor.conf': conf('ctl', dials('hop:1'), CONTROL),
      'other/receptor.conf': conf('other', listens()),
    };
    expect(meshesOf(files)).toEqual({ blue: 'ctl ex hop', green: 'ctl ex hop', other: 'other' });
    expect(rulesOf(files)).toEqual(['mesh/no-listener']);
  });

  test("each installer's inventory is a mesh, with its own groups", () => {
    const graph = graphIn(
      workspaceOf({
        inventory: inventory('[instance_group_now]\ne1'),
        'inventory.bak.ini': inventory('[instance_group_old]\ne1'),
      }),
    );
    const hop = graph.nodes.find(({ name, mesh }) => name === 'hop' && mesh === 'inventory');
    expect(graph.meshes).toEqual(['inventory', 'inventory.bak.ini']);
    expect(whatIf(graph, { nodes: [hop.key], links: [] }).starved).toEqual(['now']);
  });

  test('overlays that make different hops of one base are meshes', () => {
    const overlay = (name) => ({
      [`overlays/${name}/kustomization.yaml`]: `namePrefix: ${name}-\nresources: [../../base]\n`,
    });
    const ingress =
      'apiVersion: awx.ansible.com/v1alpha1\nkind: AWXMeshIngress\nmetadata: {name: in}\nspec: {deployment_name: awx, external_hostname: m.test}\n';
    const files = {
      'base/kustomization.yaml': 'resources: [in.yml]\n',
      'base/in.yml': ingress,
      ...overlay('a'),
      ...overlay('b'),
    };
    expect(meshesOf(files)).toEqual({ 'overlays/a': 'a-in', 'overlays/b': 'b-in' });
  });
});

describe('the setting', () => {
  test('joins folders', () =>
    expect(rulesOf({ ...twoFiles('lab', 'prod'), '.meshwright.yml': 'meshes:\n  one: [lab/, prod/]\n' })).toEqual([
      'mesh/no-listener',
    ]));

  test('parts them, also from the files that it does not list', () => {
    const files = { ...twoFiles('dmz', 'plant'), '.meshwright.yml': 'meshes:\n  outer: [dmz/]\n' };
    expect(meshesOf(files)).toEqual({ outer: 'hop', 'plant/ex': 'ex' });
  });

  test('can put a file in several', () => {
    const files = {
      ...twoFiles('shared', 'a'),
      'b/ex.conf': conf('ex', dials('hop:2')),
      '.meshwright.yml': 'meshes:\n  a: [a/, shared/]\n  b: [b/, shared/]\n',
    };
    expect(meshesOf(files)).toEqual({ a: 'ex hop', b: 'ex hop' });
    expect(rulesOf(files)).toEqual(['mesh/no-listener']);
  });
});

test('a connection is given no files where several meshes fit it, until one is chosen', () => {
  const project = workspaceOf({ ...wholeMesh('blue', 1), ...wholeMesh('green', 2) });
  const snapshot = { instances: [{ hostname: 'hop' }] } as never;
  const pathsFor = (mesh) =>
    counterpartsOf({ project, folders: [ROOT], mesh }, snapshot)
      .nodesOf('hop')
      .map(({ sources }) => sources[0].source.path);
  expect([pathsFor(undefined), pathsFor('green'), pathsFor('gone')]).toEqual([
    [],
    [`${ROOT}/green/hop/receptor.conf`],
    [],
  ]);
});

test('output names the mesh, and a node answers to its name and its address', async () => {
  const cwd = folderWith({ inventory: inventory(''), 'inventory.bak.ini': inventory('') });
  const { out } = await cli(['graph'], { cwd });
  expect(out).toMatch(/Mesh inventory\n[^]*hop \(10.0.0.1\)[^]*Mesh inventory.bak.ini\n/);
  for (const name of ['hop', '10.0.0.1'])
    expect((await cli(['graph', 'inventory', '--without', name], { cwd })).out).toContain('Losing hop cuts off e1.');
});
