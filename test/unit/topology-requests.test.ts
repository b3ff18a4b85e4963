import { describe, expect, test } from 'vitest';
import { startServer } from '../support/lsp';
import { control, filesOf, hop, INSTALLER_INVENTORY, INSTANCES, within, worker } from '../support/topologies';

const EXEC = 'nodes/exec1/receptor.conf';
const SMALL = filesOf(control('ctl', 'hop1'), hop('hop1'), worker('exec1', 'hop1:27190'));

async function serve(files) {
  const fixture = Object.entries(files).map(([path, text]) => `#- ${path}\n${text}`);
  const server = await startServer(fixture.join(''));
  const topology = (params = {}) => server.request('meshwright/topology', params);
  return {
    ...server,
    topology,
    async nodeAt(path: string, line: number) {
      const at = { textDocument: { uri: server.uri(path) }, position: { line: line - 1, character: 0 } };
      return (await server.request('meshwright/nodeAt', at))?.key;
    },
    async linesOf(key: string) {
      const lines = await server.request('meshwright/definingLines', { mesh: (await topology()).mesh, key });
      return lines.map(({ line, text }) => `${line} ${text}`);
    },
  };
}

describe('which mesh is drawn', () => {
  test("it is the file's, unless another is asked for", async () => {
    const server = await serve({ ...within('blue', SMALL), ...within('green', SMALL) });
    const file = server.uri(`green/${EXEC}`);
    const { mesh, meshes, graph } = await server.topology({ file });
    expect(mesh.name).toBe('green');
    expect(graph.nodes).toHaveLength(3);
    expect(meshes.map(({ name }) => name)).toEqual(['blue', 'green']);
    expect((await server.topology({ file, mesh: meshes[0] })).mesh.name).toBe('blue');
  });

  test('a file outside every folder has its own', async () => {
    const server = await serve(SMALL);
    await server.open('untitled:one.yml', INSTANCES);
    const { graph, meshes } = await server.topology({ file: 'untitled:one.yml' });
    expect(graph.nodes.map(({ name }) => name)).toContain('near.example.com');
    expect(meshes).toHaveLength(2);
  });
});

describe('the node at the cursor', () => {
  test('is the same on each line of its own file', async () => {
    const server = await serve(SMALL);
    expect([await server.nodeAt(EXEC, 1), await server.nodeAt(EXEC, 4)]).toEqual(Array(2).fill('exec1.example.com#1'));
  });

  test('is that of the entry, in a list of instances', async () => {
    const server = await serve({ 'instances.yml': INSTANCES });
    expect(await server.nodeAt('instances.yml', 7)).toBe('exec1.example.com#1');
    expect(await server.nodeAt('instances.yml', 1)).toBeUndefined();
  });

  test('is that of the line, in an inventory', async () => {
    const server = await serve({ inventory: INSTALLER_INVENTORY });
    expect(await server.nodeAt('inventory', 10)).toBe('exec2.example.com#1');
    expect(await server.nodeAt('inventory', 13)).toBeUndefined();
  });
});

describe('the lines that define', () => {
  test('a link are at both its ends', async () => {
    const server = await serve(SMALL);
    expect(await server.linesOf('exec1.example.com#1 hop1.example.com#1')).toEqual([
      '6 address: hop1.example.com:27190',
      '6 port: 27199',
    ]);
  });

  test('a host show its peers, and hide its password', async () => {
    const server = await serve({ inventory: INSTALLER_INVENTORY });
    expect(await server.linesOf('exec1.example.com#1')).toEqual([
      expect.stringMatching(/^9 exec1.example.com peers=hop1.example.com ansible_password=•+$/),
    ]);
  });

  test('a node are none while its file does not parse', async () => {
    const server = await serve({ ...SMALL, [EXEC]: SMALL[EXEC].replace('27190', '27190: :') });
    expect(await server.linesOf('exec1.example.com#1')).toEqual([]);
  });

  test("AWX's own node are none", async () => {
    expect(await (await serve({ 'instances.yml': INSTANCES })).linesOf('AWX#1')).toEqual([]);
  });
});

test("a link's finding belongs to the link and its ends, and any other in a node's file to that node", async () => {
  const server = await serve({ ...SMALL, [EXEC]: `${SMALL[EXEC]}- log-level: loud\n` });
  const errors = (await server.topology()).findings.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ line, keys }) => [line, keys])).toEqual([
    [6, ['exec1.example.com#1 hop1.example.com#1', 'exec1.example.com#1', 'hop1.example.com#1']],
    [8, ['exec1.example.com#1']],
  ]);
});

describe('a half-typed line is named', () => {
  test('in an inventory', async () => {
    const server = await serve({ inventory: INSTALLER_INVENTORY });
    await server.open('inventory', INSTALLER_INVENTORY.replace('[database]', '[datab'));
    expect((await server.topology()).unparsed).toMatchObject([{ file: server.uri('inventory'), line: 12 }]);
  });

  test('in a file that it makes unrecognisable, if that file was drawn', async () => {
    const text = 'all:\n  hosts:\n    relay1:\n      receptor_port: 3333\n';
    const server = await serve({ 'nodes.yml': text });
    await server.open('nodes.yml', text.replace('  hosts', 'x: "ab\n  hosts'));
    const drawnFrom = [server.uri('nodes.yml')];
    expect((await server.topology({ drawnFrom })).unparsed).toMatchObject([{ line: 2 }]);
    expect((await server.topology()).unparsed).toEqual([]);
  });
});
