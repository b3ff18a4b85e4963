import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cutNodes, neighboursOf, reachedFrom } from '../../server/src/topology';
import { cli, folderWith } from '../support/folders';
import { startServer } from '../support/lsp';
import { check, checkFix } from '../support/workspace';

const node = (id, ...entries) =>
  `#- ${id}/receptor.conf\n- node: ${id}\n- control-service: { filename: /s }\n${entries.join('\n')}\n`;
const LISTENS = '- tcp-listener: { port: 27199 }';
const work = (type) =>
  `- work-command: { worktype: ${type}, command: ansible-runner, params: worker, allowruntimeparams: true }`;

test("an unsaved edit to a listener updates the dialler's file, which links back to it", async () => {
  const server = await startServer(node('hop1', LISTENS) + node('exec1', '- tcp-peer: hop1:27199'));
  await server.open('hop1/receptor.conf', server.files.get('hop1/receptor.conf').replace('27199', '27200'));
  const [{ message, relatedInformation }] = (await server.shows('exec1/receptor.conf', ['mesh/no-listener']))
    .diagnostics;
  expect([message, relatedInformation[0].location.uri]).toEqual([
    expect.stringMatching(/27200, not 27199/),
    server.uri('hop1/receptor.conf'),
  ]);
  await server.close('hop1/receptor.conf');
  await server.shows('exec1/receptor.conf', []);
});

test('a link gets only its first fault, in place of what its own file would say', () =>
  check(
    node(
      'hop1',
      '- tls-server: { name: a, cert: a, key: a }',
      '- ws-listener: { port: 80, tls: a, cost: 3, path: /a }',
    ) +
      node(
        'exec1',
        '- tls-client: { name: a, cert: a, key: a, rootcas: a }',
        '- ws-peer: { address: "ws://hop1", tls: a }',
        '#                     ^^^^^^^^^^^ error: Use wss://',
      ),
  ));

test('a link is judged while its node does not start, but not while a value is templated', () =>
  check(
    node('hop1', LISTENS, '- log-level: warn', '#            ^^^^ error') +
      node('hop2', '- tcp-listener: { port: "{{ port }}" }') +
      node('exec1', '- tcp-peer: hop1:1', '#           ^^^^^^ error: not 1', '- tcp-peer: hop2:1'),
  ));

test('a firewall on the cheapest route blocks, replies too; one on a dearer route does not', () => {
  const hop = (id, cost, rules = '') =>
    `#- ${id}/receptor.conf\n- node:\n    id: ${id}\n    firewallrules:\n${rules}\n- tcp-listener: { port: 1, cost: ${cost} }\n`;
  const dials = (cost) => `- tcp-peer: hop1:1\n- tcp-peer: { address: "hop2:1", cost: ${cost} }`;
  const mesh = (cost, mark) =>
    hop('hop1', 1, `      - { action: accept, fromnode: control1 }\n      - action: drop${mark}`) +
    hop('hop2', cost) +
    node('control1', dials(cost), work('local')) +
    node('exec1', dials(cost), work('ansible-runner'));
  check(mesh(2, '\n#       ^^^^^^ error: drops the replies'));
  check(mesh(0.5, ''));
});

test('"no backend" offers to dial a node that the project knows, in its own protocol', () =>
  checkFix(
    node('hop1', '- ws-listener: { port: 8080, path: /mesh }') + node('exec1'),
    'Dial',
    node('exec1', '- ws-peer:\n    address: ws://hop1:8080/mesh').replace('}\n\n', '}\n') + '\n',
  ));

test('a port can be mended at either end', () => {
  const mesh = (listens, dials) => [
    node('hop1', `- tcp-listener: { port: ${listens} }`),
    node('exec1', `- tcp-peer: hop1:${dials}`),
  ];
  checkFix(mesh(1, 2).join(''), 'Dial port 1', mesh(1, 1)[1]);
  checkFix(mesh(1, 2).join(''), 'listen on port 2', mesh(2, 2)[0]);
});

test('single points of failure are those that taking each node out would find', () => {
  const link = fc.record({ from: fc.nat(8), to: fc.nat(8) });
  fc.assert(
    fc.property(
      fc.array(link, { maxLength: 14 }),
      fc.uniqueArray(fc.nat(8), { minLength: 1, maxLength: 3 }),
      (links, roots) => {
        const nodes = [...Array(9).keys()];
        const reached = (lost) =>
          reachedFrom(
            roots.filter((root) => root !== lost),
            neighboursOf(
              nodes.filter((each) => each !== lost),
              links,
            ),
          );
        const cuts = cutNodes(roots, neighboursOf(nodes, links));
        for (const lost of nodes) {
          expect((cuts.get(lost) ?? []).sort()).toEqual(
            [...reached(-1)].filter((each) => each !== lost && !reached(lost).has(each)).sort(),
          );
        }
      },
    ),
    { seed: 27199, numRuns: 500 },
  );
});

describe('graph', () => {
  const ODD = '=a"<b>&#;\\';
  const files = {
    'control1.conf': `- node: control1\n- tcp-peer: hop1:27199\n- udp-peer: 192.0.2.1:9\n${work('local')}\n`,
    'hop1.conf': `- node: hop1\n${LISTENS}\n`,
    'odd.conf': `- node: ${JSON.stringify(ODD)}\n- tcp-peer: hop1:27199\n`,
  };
  const graph = async (...args) => (await cli(['graph', ...args], { cwd: folderWith(files) })).out;

  test('an ID stays text in every format', async () => {
    expect(JSON.parse(await graph('--format', 'json')).nodes.map(({ id }) => id)).toContain(ODD);
    expect(await graph('--format', 'dot')).toContain('label="=a\\"<b>&amp;#;\\\\\\nhop"');
    expect(await graph('--format', 'mermaid')).toContain('"#61;a#34;#60;b#62;#38;#35;#59;#92;<br>hop"');
    expect(await graph('--format', 'svg')).toContain('>=a&quot;&lt;b&gt;&amp;#;\\</text>');
  });

  test('CSV is a firewall request, in which no cell is a formula', async () => {
    expect((await graph('--format', 'csv')).split('\n')).toEqual([
      'source,destination,port,protocol,note',
      'control1,hop1,27199,tcp,',
      `"'=a""<b>&#;\\",hop1,27199,tcp,`,
      'control1,192.0.2.1,9,udp,destination is not in these files',
      '',
    ]);
  });

  test('names single points of failure, and what a loss cuts off', async () => {
    expect(await graph()).toMatch(/Single points of failure\n {2}hop1 +cuts off =a/);
    expect(await graph('--without', 'hop1')).toContain(`Losing hop1 cuts off ${ODD}.`);
  });
});
