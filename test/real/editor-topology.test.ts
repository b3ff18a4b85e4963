import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { awxWith, LOGIN } from '../support/awx';
import { startEditor } from '../support/editor';
import { readFiles } from '../support/files';
import { branchOffices } from '../support/meshes';
import { INSTANCES, SHAPES, within } from '../support/topologies';
import { topologyPage } from '../support/topology-page';

const MARKUP = '<img src=x onerror=alert(1)>';
const MESHES = {
  example: Object.fromEntries(readFiles('examples')),
  forty: branchOffices(40),
  large: branchOffices(200),
  names: {
    ...SHAPES['long and non-Latin names'],
    'markup/receptor.conf': `- node: "${MARKUP}"\n- tcp-peer: {address: "шлюз-мощный.example.com:27199"}\n`,
  },
};
const FILES = Object.assign(
  { '.meshwright.yml': `meshes: {${Object.keys(MESHES).map((name) => `${name}: [${name}/]`)}}\n` },
  ...Object.entries(MESHES).map(([name, files]) => within(name, files)),
);

let editor;
let panel: ReturnType<typeof topologyPage>;
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));

async function showTopologyOf(path: string, nodes: number) {
  await editor.command('View: Close All Editor Groups');
  await editor.open(path);
  await editor.command('Meshwright: Show Topology');
  panel = topologyPage(await editor.webview(`Nodes: ${nodes}.`));
}

/** Opens a file in the column beside the panel. */
async function openBeside(path: string) {
  await editor.command('View: Focus First Editor Group');
  await editor.open(path);
}

const shownFile = (path: string) => editor.page.locator(`.monaco-editor[data-uri$="${path}"]`).first().waitFor();

describe('in a folder with several meshes', () => {
  beforeAll(async () => {
    editor = await startEditor(FILES, { settings: { 'files.simpleDialog.enable': true } });
  });
  afterAll(() => editor?.stop());

  test.each([
    [4, 'example/nodes/hop1/receptor.conf', ['exec1', 'exec2']],
    [40, 'forty/nodes/berlin-hop/receptor.conf', ['osaka-exec6']],
    [200, 'large/nodes/berlin-hop/receptor.conf', ['oslo-exec16']],
  ])('the first view of %i nodes, beside a file, has no text under 11 px', async (nodes, path, faults) => {
    await showTopologyOf(path, nodes);
    await panel.detailsSay('id: ');
    const seen = await panel.measure();
    await editor.screenshot(`topology-${nodes}`);
    expect(seen.width).toBeLessThan(600);
    expect(seen.smallestText).toBeGreaterThanOrEqual(11);
    expect(seen).toMatchObject({ faults, outOfView: [], spilling: [] });
    expect(seen.nodes).toBeGreaterThanOrEqual(nodes === 200 ? 14 : nodes);
  });

  test('the cursor selects its node, and brings it out of its fold', async () => {
    expect(await panel.node('riga-exec9').count()).toBe(0);
    await openBeside('large/nodes/riga-exec9/receptor.conf');
    await panel.isSelected('riga-exec9');
    await panel.detailsSay(/riga-exec9.example.com.*Instance groups\s*riga.*6\s*address: riga-hop/s);
  });

  test('a search finds a folded node, and Enter opens its line', async () => {
    const search = panel.frame.locator('#search');
    await search.fill('osaka-exec13');
    await panel.status('Found: 1.');
    await search.press('Enter');
    await panel.isSelected('osaka-exec13');
    await editor.page.keyboard.press('Enter');
    await shownFile('osaka-exec13/receptor.conf');
    await search.fill('');
  });

  test('a fold opens, and folds again', async () => {
    await panel.frame.locator('#drawing .fold').first().click();
    await panel.node('austin-exec16').waitFor();
    await panel.press('Fold again');
    await panel.node('austin-exec16').waitFor({ state: 'detached' });
  });

  test('a broken link shows its finding and the lines at both its ends, which open', async () => {
    await panel.press('Next fault');
    await panel.detailsSay(/oslo-exec16 → oslo-hop.*Error.*not 27190.*address: oslo-hop.*port: 27199/s);
    await editor.screenshot('topology-link');
    await panel.details.getByText('port: 27199').click();
    await shownFile('oslo-hop/receptor.conf');
  });

  test('what if lists all that is cut off, with a total', async () => {
    await panel.frame.getByLabel('What if').check();
    await panel.node('lima-hop').click();
    await panel.status('Switched off: 1. Cut off: 16 of 200.');
    await panel.detailsSay(/no capacity \(1\)\s*lima.*Cut off \(16\)/s);
    expect(await panel.details.locator('.cut li').count()).toBe(16);
    for (const theme of ['dark', 'contrast', 'light']) {
      await editor.useTheme(theme);
      await editor.screenshot(`topology-what-if ${theme}`);
    }
  });

  test('the export has every node and the marks, and says that it is saved', async () => {
    await panel.press('Export');
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await editor.toast('Saved the topology, with 200 nodes, as topology.svg.').waitFor();
    const svg = readFileSync(join(editor.folder, 'topology.svg'), 'utf8');
    expect(svg.match(/class="node [^"]*" data-item/g)).toHaveLength(200);
    expect(svg.match(/class="node execution cut"/g)).toHaveLength(16);
    await editor.command('Notifications: Clear All Notifications');
  });

  test('Show Topology keeps the mesh while the panel has the focus', async () => {
    await panel.frame.locator('#search').click();
    await editor.tab.filter({ hasText: 'Topology' }).waitFor();
    await editor.command('Meshwright: Show Topology');
    // The lines come from the extension, after all that the command has sent.
    await panel.frame.getByLabel('What if').uncheck();
    await panel.node('berlin-hop').click();
    await panel.detailsSay('large/nodes/berlin-hop/receptor.conf');
    await panel.press('Switch off');
    await panel.status('Cut off: 16 of 200.');
  });

  test('the list offers the other meshes, and what is off in one stays there', async () => {
    await panel.frame.getByLabel('Mesh', { exact: true }).selectOption('forty');
    await panel.status('Nodes: 40.');
    await editor.page.locator('.tab').filter({ hasText: 'Topology: forty' }).waitFor();
    expect(await panel.frame.locator('#drawing .off').count()).toBe(0);
  });

  test('the keyboard moves, and switches off', async () => {
    await panel.node('berlin-exec1').click();
    await editor.page.keyboard.press('ArrowDown');
    await panel.isSelected('berlin-exec3');
    await editor.page.keyboard.press('Space');
    await panel.status('Switched off: 1. Cut off: 0 of 40.');
    await editor.page.keyboard.press('Space');
    await panel.status('Nodes: 40.');
    await panel.node('lisbon-hop').click();
    await panel.status('Cut off: 6 of 40.');
  });

  test('the panel comes back after a reload, with its mesh and what is off', async () => {
    await editor.reload();
    panel = topologyPage(await editor.webview('Cut off: 6 of 40.'));
    await panel.isSelected('lisbon-hop');
    await panel.frame.getByLabel('What if').uncheck();
  });

  test('it zooms and pans', async () => {
    const view = () => panel.frame.locator('#stage').getAttribute('transform');
    const views = [await view()];
    await panel.press('Zoom in');
    views.push(await view());
    await editor.page.keyboard.press('ArrowDown');
    expect(new Set([...views, await view()]).size).toBe(3);
    await panel.press('Fit');
    expect(await view()).toBe(views[0]);
  });

  test('it is redrawn as you type, and keeps the last good picture while a line is half typed', async () => {
    await openBeside('forty/nodes/berlin-exec1/receptor.conf');
    await editor.goToLine(6, 42);
    await editor.page.keyboard.press('Backspace');
    await panel.status('Broken links: 2.');
    await editor.page.keyboard.type('9');
    await panel.status('Broken links: 1.');

    await editor.page.keyboard.type(': :');
    const notice = panel.frame.getByText('Line 6 of receptor.conf does not parse');
    await notice.waitFor();
    await editor.screenshot('topology-half-typed');
    expect(await panel.measure()).toMatchObject({ nodes: 40, faults: ['osaka-exec6'] });
    await editor.command('File: Revert File');
    await notice.waitFor({ state: 'hidden' });
  });

  test('it follows the editor to another mesh, whose names fit their shapes and stay text', async () => {
    await openBeside('names/markup/receptor.conf');
    await panel.detailsSay(MARKUP);
    expect(await panel.measure()).toMatchObject({ nodes: 11, spilling: [] });
    expect(await panel.frame.locator('img').count()).toBe(0);
    const policy = await panel.frame.locator('meta[http-equiv]').getAttribute('content');
    expect(policy).toMatch(/^default-src 'none'(?!.*unsafe)/);
  });

  test('live state is laid over it', async () => {
    const instances = [
      { hostname: 'control.example.com', node_type: 'control' },
      { hostname: 'lima-hop.example.com', node_type: 'hop', node_state: 'unavailable' },
    ];
    await showTopologyOf('forty/nodes/berlin-hop/receptor.conf', 40);
    await editor.connect((await awxWith({ instances })).url, LOGIN.token);
    await panel.frame.getByText('Live: pair a connection').click();
    await editor.pick(/^forty/);
    const down = panel.node('lima-hop').filter({ hasText: 'UNAVAILABLE' });
    await down.waitFor();
    await editor.screenshot('topology-live');
    await panel.frame.locator('#live').uncheck();
    await down.waitFor({ state: 'detached' });
  });
});

describe('with no folder open', () => {
  beforeAll(async () => {
    editor = await startEditor({ 'instances.yml': INSTANCES }, { roots: [] });
  });
  afterAll(() => editor?.stop());

  test("the open file's mesh is drawn, and the cursor selects the node of each entry", async () => {
    await showTopologyOf(join(editor.folder, 'instances.yml'), 5);
    await panel.node('AWX').waitFor();
    await editor.goToLine(7);
    await panel.isSelected('exec1');
    await editor.goToLine(15);
    await panel.isSelected('near');
  });

  test('a half-typed line, which hides every node, leaves the picture', async () => {
    await editor.goToLine(16);
    await editor.page.keyboard.type('hostn');
    await panel.frame.getByText('Line 16 of instances.yml does not parse').waitFor();
    expect((await panel.measure()).nodes).toBe(5);
  });
});
