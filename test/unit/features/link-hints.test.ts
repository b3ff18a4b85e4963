import { expect, test } from 'vitest';
import { startServer } from '../../support/lsp';

const node = (id: string, ...entries: string[]) =>
  `#- ${id}.conf\n- node: {id: ${id}}\n- control-service:\n${entries.map((entry) => `- ${entry}\n`).join('')}`;
const LISTENS = 'tcp-listener: {port: 1}';
const dials = (address: string) => `tcp-peer: {address: "${address}"}`;

/** The lines of a file that have hints, with each hint written in. */
async function hinted(fixture: string, path: string, [first, last] = [0, 999]) {
  const server = await startServer(fixture);
  const range = { start: { line: first, character: 0 }, end: { line: last, character: 0 } };
  const hints = await server.request('textDocument/inlayHint', { textDocument: { uri: server.uri(path) }, range });
  const edits = hints.map(({ position, label }) => ({
    range: { start: position, end: position },
    newText: ` «${label[0].value}»`,
  }));
  return server.apply(path, edits).match(/.*«.*/g) ?? [];
}

test('a hint tells who dials a node and what is broken, and a sound leaf has none', async () => {
  const mesh = node('hop', LISTENS, dials('far:1')) + node('good', dials('hop:1')) + node('bad', dials('hop:2'));
  expect(await hinted(mesh, 'hop.conf')).toEqual(['- node: {id: hop} «1 broken link, dialled by 2 nodes»']);
  expect(await hinted(mesh, 'bad.conf')).toEqual(['- node: {id: bad} «1 broken link»']);
  expect(await hinted(mesh, 'good.conf')).toEqual([]);
});

const INVENTORY = `#- inventory
[automationcontroller]
ctl peers=hop1

[execution_nodes]
hop1 node_type=hop peers=edge
exec[1:9] peers=hop1
edge[1:3]

[edge]
edge[1:3]
`;

test('an inventory has at most one hint a line, and only for the lines asked for', async () => {
  expect(await hinted(INVENTORY, 'inventory')).toEqual([
    'hop1 node_type=hop peers=edge «dialled by 10 nodes»',
    'edge[1:3] «dialled by hop1»',
  ]);
  expect(await hinted(INVENTORY, 'inventory', [5, 6])).toEqual(['edge[1:3] «dialled by hop1»']);
});

test('where a line has several nodes, a hint stands at its own', async () => {
  const hosts =
    '#- hosts.yml\nall:\n  hosts: { a: { receptor_port: 1 }, b: { receptor_peers: [{ host: a, port: 1, protocol: tcp }] } }\n';
  expect(await hinted(hosts, 'hosts.yml')).toEqual([expect.stringContaining('{ a «dialled by b»: {')]);
});
