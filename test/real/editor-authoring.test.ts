import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { awxWith, LOGIN } from '../support/awx';
import { startEditor } from '../support/editor';
import { writeFiles } from '../support/files';
import { cli, readFiles } from '../support/folders';
import { branchOffices } from '../support/meshes';

describe('from an empty folder', () => {
  let editor;
  beforeAll(async () => {
    const settings = {
      'editor.codeActionsOnSave': { 'source.fixAll.meshwright': 'explicit' },
      'editor.quickSuggestions': { other: 'off', strings: 'off' },
    };
    editor = await startEditor({ 'nodes/control/receptor.conf': '' }, { settings });
  });
  afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
  afterAll(() => editor?.stop());
  const text = async () => (await editor.lines.innerText()).replaceAll('\u00a0', ' ');

  test('completion and New… build a mesh of three that checks clean', async () => {
    const { keyboard } = editor.page;
    const entry = async (label, ...values) => {
      await keyboard.press('Control+End');
      await keyboard.type(label.slice(0, 7));
      await editor.complete(label);
      await expect.poll(text).toContain(`- ${label}`);
      for (const value of values) {
        await keyboard.insertText(value);
        await keyboard.press('Tab');
      }
      await keyboard.press('Escape');
      await keyboard.press('Control+End');
      await keyboard.insertText('\n');
      await keyboard.press('Shift+Home');
      await keyboard.press('Delete');
    };
    await editor.open('nodes/control/receptor.conf');
    await editor.checked();
    await entry('node', 'control.example.com');
    await entry('control-service');
    await entry('work-signing', '/etc/receptor/work.pem');
    await editor.command('Meshwright: New');
    await editor.pick('Hop node');
    await editor.answer('Its host name', 'hop1.example.com');
    await editor.answer('The port', '27199');
    await editor.pick('its file gets the peer');
    await editor.page.locator('.monaco-editor[data-uri$="hop1/receptor.conf"]').first().waitFor();
    await editor.command('Meshwright: New');
    await editor.pick('Execution node');
    await editor.answer('Its host name', 'exec1.example.com');
    await editor.pick('It dials');
    await editor.pickMany('hop1.example.com:27199');
    await editor.page.locator('.monaco-editor[data-uri$="exec1/receptor.conf"]').first().waitFor();
    const graph = async () => JSON.parse((await cli(['graph', '--format', 'json'], { cwd: editor.folder })).out);
    await expect
      .poll(async () => (await graph()).nodes.map(({ reachable }) => reachable), { timeout: 20_000 })
      .toEqual([true, true, true]);
    expect((await cli(['check'], { cwd: editor.folder })).out).toContain('Checked 3 files: 0 errors, 0 warnings');
    await editor.showSidebar();
    await editor.treeItem(/hop1.example.com.*single point of failure/s).waitFor();
    await editor.screenshot('new-mesh');
  });

  test('a peer leads to its listener, and an inlay hint to its peers', async () => {
    const lines = readFileSync(join(editor.folder, 'nodes/exec1/receptor.conf'), 'utf8').split('\n');
    await editor.goToLine(lines.findIndex((line) => line.includes('address:')) + 1, 16);
    await editor.hover('The link forms');
    await editor.page.keyboard.press('Escape');
    await editor.command('Go to Definition');
    const hint = editor.lines.getByText(/dialled.by.2.nodes/);
    await hint.click({ modifiers: ['Control'] });
    await editor.page.locator('.peekview-widget').filter({ hasText: 'exec1' }).waitFor();
    await editor.page.keyboard.press('Escape');
  });

  test('renaming a group moves its group_vars', async () => {
    writeFiles(editor.folder, { 'hosts.ini': '[web]\nh ansible_host=a\n', 'group_vars/web.yml': 'a: 1\n' });
    await editor.open('hosts.ini');
    await editor.goToLine(1, 3);
    await editor.rename('frontend');
    await expect
      .poll(() => [...readFiles(editor.folder).keys()], { timeout: 20_000 })
      .toContain('group_vars/frontend.yml');
    expect(await text()).toContain('[frontend]');
  });

  test('the status says why a file gets nothing, and changes that. Saving then fixes what is safe', async () => {
    writeFiles(editor.folder, { 'odd.yml': 'spec:\n  restartpolicy: Never\n' });
    await editor.open('odd.yml');
    const status = await editor.languageStatus('Meshwright: not checked');
    await editor.screenshot('status');
    await status.getByText('Change').click();
    await editor.pick('Container-group pod spec');
    await editor.page.locator('.squiggly-warning, .squiggly-error').first().waitFor();
    await editor.command('File: Save All');
    await expect
      .poll(() => readFileSync(join(editor.folder, 'odd.yml'), 'utf8'), { timeout: 20_000 })
      .toBe('# meshwright: kind pod\nspec:\n  restartPolicy: Never\n');
  });

  test('the clipboard is checked as a pod spec', async () => {
    await editor.page.evaluate("navigator.clipboard.writeText('spec:\\n  containers:\\n    - name: job\\n')");
    await editor.command('Meshwright: Check Clipboard');
    await editor.problem('"worker"').waitFor();
    await editor.command('View: Revert and Close Editor');
  });

  test('the walkthrough opens a copy of the example', async () => {
    await editor.command('Welcome: Open Walkthrough');
    await editor.pick('Get Started with Meshwright');
    await editor.webview('A mesh with five faults');
    await editor.screenshot('walkthrough');
    const [opened] = await Promise.all([
      editor.page.context().waitForEvent('page'),
      editor.page.getByText('Open the Example', { exact: true }).click(),
    ]);
    await opened.locator('[id="status.problems"][aria-label*="Errors: 3"]').waitFor({ timeout: 60_000 });
  });
});

describe('the topology', () => {
  let editor, picture;
  const EVIL = {
    'nodes/evil/receptor.conf':
      '- node: "<img src=x onerror=alert(1)>"\n- tcp-peer: {address: "berlin-hop.example.com:27199"}\n',
  };
  beforeAll(async () => {
    editor = await startEditor({ ...branchOffices(500), ...EVIL }, { settings: { 'files.simpleDialog.enable': true } });
    await editor.open('nodes/berlin-exec1/receptor.conf');
    await editor.command('Meshwright: Show Topology');
    picture = await editor.webview('Nodes: 501');
  });
  afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
  afterAll(() => editor?.stop());
  const node = (name) => picture.locator('#stage .node').filter({ hasText: name }).first();
  const status = (text) => picture.locator('#status').filter({ hasText: text }).waitFor();

  test('folds leaves, says faults in words, and treats names as text', async () => {
    expect(await picture.locator('#stage .node').count()).toBeLessThan(40);
    expect(await picture.locator('#stage').textContent()).toMatch(/BROKEN tcp 27190[^]*UNREACHABLE/);
    expect(await node('onerror').textContent()).toContain('<img src=x');
    expect(await picture.locator('img').count()).toBe(0);
    expect(await picture.locator('meta[http-equiv]').getAttribute('content')).toMatch(
      /^default-src 'none'(?!.*unsafe)/,
    );
  });

  test('is redrawn as you type', async () => {
    await editor.open('nodes/berlin-exec1/receptor.conf');
    await editor.goToLine(6, 42);
    await editor.page.keyboard.press('Backspace');
    await status('Broken links: 2');
    await editor.page.keyboard.type('9');
    await status('Broken links: 1');
  });

  test('a search pulls a node out of its fold, and Enter opens its line', async () => {
    await picture.locator('#search').fill('osaka-exec17');
    await status('Found: 1');
    await picture.locator('#search').press('Enter');
    await editor.page.keyboard.press('Enter');
    await editor.page.locator('.monaco-editor[data-uri$="osaka-exec17/receptor.conf"]').first().waitFor();
    await picture.locator('#search').fill('');
  });

  test('what if, by mouse and by keyboard', async () => {
    await picture.locator('#fit').click();
    await picture.locator('#what-if').check();
    await node('lima-hop').click();
    await status(/cut off are lima-exec1.*no capacity: lima\./);
    await editor.screenshot('what-if');
    await editor.page.keyboard.press('Space');
    await editor.page.keyboard.press('ArrowLeft');
    await editor.page.keyboard.press('Space');
    await status(/Without control.example.com → lima-hop/);
    await picture.locator('#what-if').uncheck();
  });

  test('zooms, pans and exports', async () => {
    const view = () => picture.locator('#stage').getAttribute('transform');
    const views = [await view()];
    await picture.locator('#zoom-in').click();
    views.push(await view());
    await editor.page.keyboard.press('ArrowDown');
    expect(new Set([...views, await view()]).size).toBe(3);
    await picture.locator('#export').click();
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await expect
      .poll(() => readFiles(editor.folder).get('topology.svg'), { timeout: 20_000 })
      .toMatch(/^<svg[^]*&lt;img/);
  });

  test('has live state laid over it', async () => {
    const instances = [
      { hostname: 'control.example.com', node_type: 'control' },
      { hostname: 'lima-hop.example.com', node_type: 'hop', node_state: 'unavailable' },
    ];
    await editor.connect((await awxWith({ instances })).url, LOGIN.token);
    await picture.getByText('Live: pair a connection').click();
    await editor.pick(editor.folder);
    await node('lima-hop').filter({ hasText: 'UNAVAILABLE' }).waitFor();
    await picture.locator('#live').uncheck();
    await node('lima-hop').filter({ hasText: 'UNAVAILABLE' }).waitFor({ state: 'detached' });
  });
});
