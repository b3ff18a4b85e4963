import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareProjects } from '../../server/src/features';
import { totalsOf, whatIf } from '../../server/src/topology';
import { configurations } from '../conformance/edits';
import { conf, CONTROL, dials, graphIn, listens } from '../support/graphs';
import { options } from '../support/properties';
import { diagnosticsOf, isLoud, ROOT, workspaceOf } from '../support/workspace';

const NODES = {
  ctl: [dials('hop1:1'), dials('hop2:1'), CONTROL],
  hop1: [listens()],
  hop2: [listens()],
  hop3: [listens(), dials('hop1:1')],
  a: [dials('hop1:1'), dials('hop2:1')],
  b: [dials('hop2:1')],
  c: [dials('hop3:1')],
};
const fileOf = (id) => `${id}/receptor.conf`;
const BASE = Object.fromEntries(Object.entries(NODES).map(([id, entries]) => [fileOf(id), conf(id, ...entries)]));

const append = (line) => (text) => `${text}${line}\n`;
const EDITS = {
  'a peer with no port': append('- tcp-peer: elsewhere'),
  'a bad value': append('- log-level: warn'),
  'a silenced bad value': append('- log-level: warn # meshwright: ignore receptor/invalid-value'),
  'a syntax error': append('- ['),
  'a pasted dash': append('\u2013 trace:'),
  'a fault that receptor starts with': append('- work-command: {worktype: w, command: df -h}'),
  'a peer that never connects': append('- tcp-peer: "elsewhere:99999"'),
  'a peer outside the files': append('- tcp-peer: "elsewhere:1"'),
  'another listener port': (text) => text.replace('port: 1', 'port: 2'),
  'another peer port': (text) => text.replace(':1"', ':3"'),
  'a templated port': (text) => text.replace('port: 1', 'port: "{{ port }}"'),
  'an undefined tls': (text) => text.replace('port: 1', 'port: 1, tls: none'),
  'a lost peer': (text) => text.replace(/- tcp-peer.*\n/, ''),
};

const editLists = fc.array(fc.tuple(fc.constantFrom(...Object.keys(NODES)), fc.constantFrom(...Object.keys(EDITS))), {
  maxLength: 3,
});

function edited(edits) {
  const files = { ...BASE };
  for (const [id, edit] of edits) files[fileOf(id)] = EDITS[edit](files[fileOf(id)]);
  return workspaceOf(files);
}

const stopsNode = ({ effect }) => effect?.kind === 'stops-node';
const idsWhere = (graph, test) =>
  graph.nodes
    .filter(test)
    .map(({ id }) => id)
    .sort();

test('check, graph and diff agree on whether each node starts and is reachable', () => {
  const seen = { stopped: 0, cutOff: 0, unknown: 0 };
  const property = fc.property(editLists, (edits) => {
    const head = edited(edits);
    const graph = graphIn(head);
    const { changes } = compareProjects(workspaceOf(BASE), head);

    const stoppedByCheck = Object.keys(NODES).filter((id) => head.diagnostics(`${ROOT}/${fileOf(id)}`).some(stopsNode));
    const stopped = idsWhere(graph, ({ starts }) => starts === false);
    expect(stoppedByCheck.sort()).toEqual(stopped);
    expect(changes.stoppedNodes.map(({ id }) => id).sort()).toEqual(stopped);
    expect(
      changes.rollout
        .filter(({ action }) => action === 'none')
        .map(({ id }) => id)
        .sort(),
    ).toEqual(stopped);
    expect(changes.doubtfulNodes.map(({ id }) => id).sort()).toEqual(
      idsWhere(graph, ({ starts }) => starts === undefined),
    );

    const unreachable = idsWhere(graph, ({ reachable }) => reachable === false);
    const unknown = idsWhere(graph, ({ reachable }) => reachable === undefined);
    expect(changes.cutOff).toEqual(unreachable);
    expect(changes.atRisk).toEqual(unknown);
    if (unreachable.length > 0) expect(diagnosticsOf(head)).not.toEqual([]);

    seen.stopped += Number(stopped.length > 0);
    seen.cutOff += Number(unreachable.length > stopped.length);
    seen.unknown += Number(unknown.length > 0);
  });
  fc.assert(property, options(400));
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(40);
});

test('a message says that receptor stops exactly where that is its effect', () => {
  const SAYS_STOP = /will not start|exits|crashes|stops receptor|never from a ".conf"/;
  const property = fc.property(configurations, ({ layout, text }) => {
    const workspace = workspaceOf({ [layout === 'list' ? 'receptor.conf' : 'receptor.yaml']: text });
    // One warning speaks of later releases.
    const found = diagnosticsOf(workspace).filter(({ rule }) => rule !== 'receptor/surprising-id');
    for (const each of found) expect(SAYS_STOP.test(each.message), each.message).toBe(stopsNode(each));
  });
  fc.assert(property, options(500));
});

describe('in the mapping format', () => {
  const mapping = (more) => `node: {id: hop}\ncontrol-services: [{service: control}]\n${more}`;
  const FAULTY = 'tcp-listeners: [{port: 1, tls: none}]\n';

  test('a dropped listener breaks its links, and the node starts', () => {
    const workspace = workspaceOf({
      'receptor.yaml': mapping(`${FAULTY}udp-listeners: [{port: 2}]`),
      'a.conf': conf('a', dials('hop:1')),
    });
    const graph = graphIn(workspace);
    expect(diagnosticsOf(workspace).map(({ message }) => message)).toEqual([
      expect.stringContaining('will start without'),
    ]);
    expect(graph.nodes.map(({ starts }) => starts)).toEqual([true, true]);
    expect(graph.brokenLinks).toMatchObject([{ problem: expect.stringContaining('receptor/undefined-tls') }]);
  });

  test.each([
    ['its only backend', FAULTY],
    ['each backend', `${FAULTY}tcp-peers: [{address: nowhere}]`],
    ['the TLS entry of its only backend', 'tcp-listeners: [{port: 1, tls: s}]\ntls-servers: [{name: s, cert: a.crt}]'],
  ])('a node that drops %s does not start', (_, text) => {
    expect(graphIn(workspaceOf({ 'receptor.yaml': mapping(text) })).nodes).toMatchObject([{ starts: false }]);
  });
});

describe('a silenced finding', () => {
  const SILENCED = '- log-level: warn # meshwright: ignore receptor/invalid-value';

  test('hides no other', () => {
    const workspace = workspaceOf({
      'hop.conf': conf('hop', listens(), SILENCED),
      'a.conf': conf('a', dials('hop:2')),
    });
    expect(diagnosticsOf(workspace).map(({ rule }) => rule)).toEqual(['mesh/no-listener']);
  });

  test('on a link makes it unknown, and shows in a comparison', () => {
    const head = workspaceOf({
      ...BASE,
      [fileOf('b')]: conf('b', `${dials('hop2:2')} # meshwright: ignore mesh/no-listener`),
    });
    expect(diagnosticsOf(head)).toEqual([]);
    expect(compareProjects(workspaceOf(BASE), head).changes).toMatchObject({
      atRisk: ['b'],
      doubtfulLinks: [{ from: 'b', problem: expect.stringContaining('silenced') }],
    });
  });
});

describe('a host name that no node has', () => {
  const withHost = (known, typed) =>
    workspaceOf({ 'h.conf': conf(known, listens()), 'a.conf': conf('a', dials(`${typed}:1`)) });

  test.each([
    ['hop1.example.com', 'hop1.exmaple.com'],
    ['hop1.example.com', 'hop1.exampe.com'],
    ['hop1.example.com', 'hop1.example.comm'],
    ['hop1.example.com', 'hpo1.example.com'],
    ['hop1.example.com', 'hop1.exanple.com'],
  ])('is a slip: %s as %s', (known, typed) => {
    const workspace = withHost(known, typed);
    expect(diagnosticsOf(workspace).map(({ rule }) => rule)).toEqual(['mesh/misspelt-peer']);
    expect(graphIn(workspace)).toMatchObject({ brokenLinks: [{ to: known }], outsidePeers: [] });
  });

  test.each([
    ['hop1.example.com', 'hop2.example.com'],
    ['hop-a.example.com', 'hop-b.example.com'],
    ['relaya.example.com', 'relayb.example.com'],
    ['hop.lax.example.com', 'hop.las.example.com'],
    ['hop.east.example.com', 'hop.west.example.com'],
    ['hop.example.com', 'hop.example.org'],
    ['hop.example.com', 'hopb.example.com'],
  ])('is another node: %s and %s', (known, typed) => expect(diagnosticsOf(withHost(known, typed))).toEqual([]));

  test("in an installer's inventory strands the nodes behind it, with one finding", () => {
    const inventory = `[automationcontroller]\nctl peers=hub\n[execution_nodes]\nhop node_type=hop\ne1 peers=hop\ne2 peers=hop\n[all:vars]\npg_host=db\npg_password=x\n`;
    const workspace = workspaceOf({ inventory });
    expect(diagnosticsOf(workspace).filter(isLoud)).toHaveLength(1);
    expect(totalsOf(graphIn(workspace))).toBe('Nodes: 4. Broken links: 1. Unreachable: 3.');
  });
});

test('what is unknown is counted, and what-if tells it from what is certain', () => {
  const graph = graphIn(
    workspaceOf({
      ...BASE,
      [fileOf('c')]: conf('c', dials('hop3:1'), dials('far:1')),
      [fileOf('b')]: conf('b', dials('{{ hop }}')),
    }),
  );
  expect(totalsOf(graph)).toContain(
    'Not known to be reachable: 1. Links not confirmed: 2. Files not fully examined: 1.',
  );
  expect(whatIf(graph, { nodes: ['hop3#1'], links: [] })).toMatchObject({ cutOff: [], atRisk: ['c#1'] });
});
