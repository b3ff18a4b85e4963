// A new user's first minutes, from an empty window to the example mesh and back to its start.
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { whenReady } from '../support/editor-controls';
import { readFiles, writeFiles } from '../support/files';

const EXEC2 = 'nodes/exec2/receptor.conf';
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

let editor;
beforeAll(async () => {
  editor = await startEditor({}, { roots: [] });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(() => editor?.stop());

const copy = () => join(editor.home, 'data/User/globalStorage/meshwright.meshwright/examples');

test('in an empty window, New… writes into an unsaved tab, which is checked', async () => {
  await editor.command('Meshwright: New');
  await editor.pick('Hop node');
  await editor.answer('Its host name', 'hop1.example.com');
  await editor.answer('The port', '27199');
  await eventually(editor.text).toContain('id: hop1.example.com');
  await editor.checked();
  await editor.screenshot('new-in-empty-window');
  await editor.command('View: Revert and Close Editor');
});

test('the palette and the sidebar lead to the walkthrough', async () => {
  await editor.command('Meshwright: Get Started');
  await editor.webview('A mesh with five faults');
  await editor.command('View: Close All Editor Groups');
  await editor.showSidebar();
  await editor.page.locator('.sidebar').getByText('take the walkthrough').click();
  await editor.webview('A mesh with five faults');
  await editor.screenshot('walkthrough');
});

test('the walkthrough opens the example, which has its five faults and no other finding', async () => {
  const loaded = editor.page.waitForEvent('domcontentloaded');
  await editor.page.getByText('Open the Example', { exact: true }).click();
  await loaded;
  await whenReady(editor.page);
  await editor.page.locator('[id="status.problems"][aria-label^="Errors: 3, Warnings: 2"]').waitFor();
  expect(await editor.page.locator('[id="status.problems"]').getAttribute('aria-label')).not.toContain('Infos');
});

test('the first fix for exec2 joins it to the mesh', async () => {
  await editor.showSidebar();
  await editor.treeItem(/^exec2.*does not start/s).waitFor();
  await editor.open(join(copy(), EXEC2));
  await editor.goToLine(2, 4);
  const fixes = await editor.showFixes();
  expect(await fixes.first().innerText()).toContain('Dial hop1.example.com:27199');
  await editor.screenshot('example-first-fix');
  await editor.page.keyboard.press('Enter');
  await editor.treeItem(/^exec2.example.com\s+execution$/).waitFor();
});

test('a reset names what it would lose, and changes nothing until the user agrees', async () => {
  writeFiles(copy(), { 'notes.txt': 'mine\n', 'ansible.cfg': '', '.git/HEAD': 'mine\n' });
  const edited = readFiles(copy());
  await editor.command('Meshwright: Reset the Example Mesh');
  await editor.page.locator('.monaco-dialog-box').waitFor();
  await editor.screenshot('example-reset');
  expect(await editor.dialog('Cancel')).toMatch(
    /Restore ansible.cfg\s+Restore nodes\/exec2\/receptor.conf\s+Delete notes.txt/,
  );
  await editor.treeItem(/^exec2.example.com\s+execution$/).waitFor();
  expect(readFiles(copy())).toEqual(edited);

  await editor.command('Meshwright: Reset the Example Mesh');
  await editor.dialog('Reset');
  await editor.toast('has its faults again').waitFor();
  await editor.treeItem(/^exec2.*does not start/s).waitFor();
  expect(readFiles(copy())).toEqual(new Map([...readFiles('examples'), ['.git/HEAD', 'mine\n']]));
  await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });

  await editor.command('Meshwright: Reset the Example Mesh');
  await editor.toast('nothing to reset').waitFor();
});
