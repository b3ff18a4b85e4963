import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pictureOf, reportOutage } from '../../server/src/topology';
import { toSvg } from '../../server/src/topology/drawing/file';
import { firstViewOf } from '../../server/src/topology/drawing/first-view';
import { around } from '../../server/src/topology/drawing/geometry';
import { layOutAll, layOutToFit, type Layout } from '../../server/src/topology/drawing/layout';
import { itemsOf, keysOf } from '../../server/src/topology/drawing/svg';
import { estimateWidth } from '../../server/src/topology/drawing/text';
import { graphIn } from '../support/graphs';
import { branchOffices } from '../support/meshes';
import { control, filesOf, hop, SHAPES, worker, workers } from '../support/topologies';
import { workspaceOf } from '../support/workspace';

/** The room for the drawing beside an open file, in a window of 1400 by 900. */
const BESIDE = { width: 526, height: 570 };

const graphOf = (files) => graphIn(workspaceOf(files));
const keyOf = (name: string) => `${name}.example.com#1`;

function fitted(files, { frame = BESIDE, opened = [], wanted = [] } = {}) {
  const view = { frame, measure: estimateWidth, opened: new Set<string>(opened), wanted: new Set<string>(wanted) };
  return layOutToFit(pictureOf(graphOf(files)), view);
}

const nodesIn = (layout: Layout) => itemsOf(layout).filter((item) => item.type === 'node');
const namesIn = (layout: Layout) => nodesIn(layout).map(({ node }) => node.label);
const labelsIn = ({ wires }: Layout) => wires.map(({ bundle }) => bundle.label.join(' ')).filter(Boolean);
const boxesIn = ({ blocks }: Layout) =>
  blocks.filter(({ isBox }) => isBox).map(({ group }) => group.members.map(({ label }) => label).join(' '));

const overlap = (a, b) =>
  Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x) > 0.01 &&
  Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y) > 0.01;

const holds = (outer, { x, y, width, height }) =>
  x > outer.x - 0.01 &&
  y > outer.y - 0.01 &&
  x + width < outer.x + outer.width + 0.01 &&
  y + height < outer.y + outer.height + 0.01;

/** Every node is drawn or counted, no fault is folded, and nothing lies on anything else. */
function expectSound(layout: Layout, files) {
  const { nodes } = pictureOf(graphOf(files));
  const covered = new Set(layout.blocks.flatMap(({ shapes }) => shapes.flatMap(keysOf)));
  expect(covered).toEqual(new Set(nodes.map(({ key }) => key)));
  const drawn = nodesIn(layout).map(({ node }) => node.key);
  expect(drawn).toEqual(expect.arrayContaining(nodes.filter(({ troubled }) => troubled).map(({ key }) => key)));

  const areas = [...layout.blocks, ...layout.wires.filter(({ bundle }) => bundle.label.length > 0)];
  expect(areas.some((a) => areas.some((b) => a !== b && overlap(a, b)))).toBe(false);
  expect(areas.every((area) => holds({ ...layout, x: 0, y: 0 }, area))).toBe(true);
  expect(layout.blocks.every((block) => block.shapes.every((shape) => holds(block, shape)))).toBe(true);
  const bends = layout.wires.flatMap(({ points }) => points).map((point) => around(point, { width: 0.1, height: 0.1 }));
  expect(bends.some((bend) => layout.blocks.some((block) => holds(block, bend)))).toBe(false);
}

function faultsOutOfView(layout: Layout) {
  const { centre, scale } = firstViewOf(layout, BESIDE);
  const view = around(centre, { width: BESIDE.width / scale, height: BESIDE.height / scale });
  const links = layout.wires.filter(({ bundle }) => bundle.isFault);
  const nodes = nodesIn(layout).filter(({ node }) => node.troubled);
  return [...links, ...nodes].filter((item) => !holds(view, item));
}

const ALL_SHAPES = { ...SHAPES, '40 nodes': branchOffices(40), '500 nodes': branchOffices(500) };

describe.each(Object.entries(ALL_SHAPES))('%s', (name, files) => {
  test('is drawn beside a file at full size, with its faults in view', () => {
    const layout = fitted(files);
    expectSound(layout, files);
    expect(firstViewOf(layout, BESIDE).scale).toBeGreaterThanOrEqual(1);
    const hidden = faultsOutOfView(layout);
    // No panel has room for 191 unreachable nodes, but the link that cuts them off is in view.
    if (name === 'a hop that is cut off') expect(hidden.filter(({ type }) => type === 'wire')).toEqual([]);
    else expect(hidden).toEqual([]);
  });

  test('is exported with every node, and not as a strip', () => {
    const picture = pictureOf(graphOf(files));
    const layout = layOutAll(picture);
    expectSound(layout, files);
    expect(nodesIn(layout)).toHaveLength(picture.nodes.length);
    expect(layout.height).toBeLessThan(Math.max(1000, 3 * layout.width));
  });
});

test('any mesh is drawn soundly, in any frame', () => {
  const peer = fc.record({ to: fc.nat(13), port: fc.constantFrom(27199, 27199, 27199, 1) });
  const node = fc.record({
    make: fc.constantFrom(control, hop, hop, worker, worker),
    peers: fc.array(peer, { maxLength: 3 }),
  });
  const frame = fc.record({ width: fc.integer({ min: 0, max: 1400 }), height: fc.integer({ min: 0, max: 900 }) });
  const property = fc.property(fc.array(node, { maxLength: 12 }), frame, (nodes, size) => {
    const files = filesOf(
      nodes.map(({ make, peers }, index) => make(`n${index}`, ...peers.map(({ to, port }) => `n${to}:${port}`))),
    );
    expectSound(fitted(files, { frame: size }), files);
  });
  fc.assert(property, { numRuns: 60 });
});

test("the direction follows the panel's shape", () => {
  const files = filesOf(control('ctl', 'hop1'), hop('hop1'), worker('exec1', 'hop1'));
  expect(fitted(files, { frame: { width: 400, height: 700 } }).direction).toBe('down');
  expect(fitted(files, { frame: { width: 1000, height: 300 } }).direction).toBe('right');
});

test('the controllers share a box, and so do the hops and the leaves of a site', () => {
  const layout = fitted(SHAPES['pairs of hops that serve the same leaves']);
  expect(boxesIn(layout).slice(0, 3)).toEqual(['ctl1 ctl2 ctl3', 'east-a east-b', 'west-a west-b']);
  expect(layout.blocks[0].caption).toBe('Control plane');
  expect(layout.wires).toHaveLength(4);
  const leaves = layout.blocks[3].shapes;
  expect(new Set(leaves.map(({ x }) => x)).size).toBeGreaterThan(1);
  expect(new Set(leaves.map(({ y }) => y)).size).toBeGreaterThan(1);
});

test('a fault in a mesh that cannot be folded to fit is brought into view', () => {
  const numbers = Array.from({ length: 60 }, (_, index) => index + 1);
  const ring = numbers.map((number) => hop(`hop${number}`, 'ctl', `hop${(number % 60) + 1}`));
  const layout = fitted(filesOf(control('ctl'), ring, worker('a', 'hop20:1'), worker('b', 'hop50:1')));
  expect(Math.max(layout.width / BESIDE.width, layout.height / BESIDE.height)).toBeGreaterThan(2);
  expect(faultsOutOfView(layout)).toEqual([]);
});

describe('labels', () => {
  test('only a link that is broken or unusual has one', () => {
    const odd = { 'odd.conf': '- node: odd.example.com\n- tcp-listener: {port: 2222, cost: 3}\n' };
    const dialler = { 'd.conf': '- node: d.example.com\n- tcp-peer: {address: "odd.example.com:2222", cost: 3}\n' };
    const files = filesOf(control('ctl'), workers('exec', 3, 'ctl'), worker('bad', 'ctl:1'), odd, dialler);
    expect(labelsIn(fitted(files)).sort()).toEqual(['BROKEN tcp 1', 'tcp 2222 cost 3']);
  });

  test('a link of only some controllers says which, and a broken one between them is drawn', () => {
    const labels = labelsIn(fitted(SHAPES['links between equals']));
    expect(labels).toEqual(expect.arrayContaining(['from ctl2', 'BROKEN tcp 27190 from ctl1 to ctl2']));
  });

  test('where each node has a port of its own, none is unusual, and the nodes share a box', () => {
    const entries = Array.from(
      { length: 20 },
      (_, index) => `  - {hostname: e${index}, listener_port: ${30000 + index}, peers_from_control_nodes: true}\n`,
    );
    const layout = fitted({ 'instances.yml': `controller_instances:\n${entries.join('')}` });
    expect(labelsIn(layout)).toEqual([]);
    expect(layout.blocks).toHaveLength(2);
  });

  test('a link whose protocol the files do not give is not unusual', () => {
    expect(labelsIn(fitted(SHAPES["AWX's own node"]))).toEqual([]);
  });
});

describe('names', () => {
  const named = (...ids: string[]) =>
    namesIn(
      fitted(
        Object.fromEntries(ids.map((id, index) => [`n${index}.conf`, `- node: ${id}\n- tcp-listener: {port: 1}\n`])),
      ),
    );

  test.each([
    [
      ['a.dc1.example.com', 'b.dc2.example.com'],
      ['a.dc1', 'b.dc2'],
    ],
    [
      ['a.example.com', 'b.example.com', '192.0.2.1', 'plain'],
      ['192.0.2.1', 'a', 'b', 'plain'],
    ],
    [
      ['a.example.com', 'b.example.com', 'a'],
      ['a', 'a.example.com', 'b.example.com'],
    ],
    [
      ['a.one.com', 'b.two.com'],
      ['a.one.com', 'b.two.com'],
    ],
    [
      ['192.0.2.1', '198.0.2.1'],
      ['192.0.2.1', '198.0.2.1'],
    ],
  ])('%j are drawn as %j', (ids, names) => {
    expect(named(...ids).sort()).toEqual(names);
  });

  test('a long one keeps both its ends in the panel, and is whole in a file', () => {
    const files = SHAPES['long and non-Latin names'];
    expect(namesIn(fitted(files))).toContain('execution-no…s-platform-2');
    expect(namesIn(layOutAll(pictureOf(graphOf(files))))).toContain('execution-node-for-the-payments-platform-2');
  });
});

describe('folds', () => {
  const files = SHAPES['faults deep in a large mesh'];

  test('a node that is wanted is drawn', () => {
    expect(namesIn(fitted(files))).not.toContain('site8-exec7');
    expect(namesIn(fitted(files, { wanted: [keyOf('site8-exec7')] }))).toContain('site8-exec7');
  });

  test('one that is opened shows all that it counted', () => {
    const fold = itemsOf(fitted(files)).find(({ type }) => type === 'fold');
    const drawn = nodesIn(fitted(files, { opened: [...keysOf(fold)] })).map(({ node }) => node.key);
    expect(drawn).toEqual(expect.arrayContaining([...keysOf(fold)]));
  });
});

describe('what if', () => {
  const namesBySection = ({ sections }) =>
    Object.fromEntries(sections.map(({ title, entries }) => [title, entries.map(({ name }) => name)]));

  test('lists every node that is cut off, with a total, and marks them in a file', () => {
    const graph = graphOf(branchOffices(200));
    const report = reportOutage(graph, new Set([keyOf('berlin-hop')]));
    expect(report.summary).toBe('Switched off: 1. Cut off: 16 of 200.');
    expect(namesBySection(report)).toEqual({
      'Switched off': ['berlin-hop.example.com'],
      'Instance groups with no capacity': ['berlin'],
      'Cut off': Array.from({ length: 16 }, (_, index) => `berlin-exec${index + 1}.example.com`),
    });
    const svg = toSvg(pictureOf(graph), { title: 'Mesh', paragraphs: [] }, report.fates);
    expect(svg.match(/class="node execution cut"/g)).toHaveLength(16);
    expect(svg).toContain('class="node hop off"');
    expect(svg).toContain('>16 CUT OFF<');
  });

  test('tells a node whose standby route a firewall blocks from one that is cut off', () => {
    const report = reportOutage(graphOf(SHAPES['a firewall']), new Set([keyOf('hop1')]));
    expect(report.summary).toBe('Switched off: 1. Cut off: 4 of 8. Jobs blocked: 1.');
    expect(report.fates.get(keyOf('standby'))).toBe('blocked');
  });

  test("takes AWX's own node, and its links", () => {
    const graph = graphOf(SHAPES["AWX's own node"]);
    expect(reportOutage(graph, new Set(['AWX#1'])).summary).toBe('Switched off: 1. Cut off: 4 of 5.');
    expect(namesBySection(reportOutage(graph, new Set([`AWX#1 ${keyOf('near')}`])))).toEqual({
      'Switched off': ['AWX → near.example.com'],
      'Cut off': ['near.example.com'],
    });
  });
});
