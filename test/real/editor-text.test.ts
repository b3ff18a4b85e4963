import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { cli } from '../support/folders';

const INVENTORY = '[all:vars]\nansible_user=ops\n\n[old]\nweb1\nweb10\n\n[web]\n';
/** The editor gives each of these another language. */
const INVENTORIES = ['a/hosts.ini', 'b/production.ini', 'c/hosts'];
const CONTROL = 'nodes/control/receptor.conf';
const CONTROL_TEXT = `- node:
    id: control.example.com
- control-service:
    filename: /run/receptor.sock
- work-signing:
    privatekey: /etc/receptor/work.pem
    tokenexpiration: 1m
`;

const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const onDisk = (path) => readFileSync(join(editor.folder, path), 'utf8');

let editor;
beforeAll(async () => {
  const files = { ...Object.fromEntries(INVENTORIES.map((path) => [path, INVENTORY])), [CONTROL]: CONTROL_TEXT };
  editor = await startEditor(files, { settings: { 'files.hotExit': 'onExitAndWindowClose' } });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(() => editor?.stop());

test.each(INVENTORIES)('in %s, Enter ends the line and Tab takes the suggestion', async (path) => {
  const { keyboard } = editor.page;
  const suggestion = (label) => editor.page.locator(`.suggest-widget.visible .focused[aria-label^="${label}"]`);
  await editor.open(path);
  await keyboard.press('Control+End');
  await editor.checked();
  await keyboard.type('web1');
  await suggestion('web1').waitFor();
  await keyboard.press('Enter');
  await keyboard.type('web2');
  await eventually(editor.text).toBe(`${INVENTORY}web1\nweb2`);
  await keyboard.insertText(' ansible_hos');
  await keyboard.press('Control+Space');
  await suggestion('ansible_host').waitFor();
  await keyboard.press('Tab');
  await eventually(editor.text).toBe(`${INVENTORY}web1\nweb2 ansible_host=`);
  await editor.command('View: Revert and Close Editor');
});

async function addHopThatControlDials(name, { isFirst = false } = {}) {
  await editor.command('Meshwright: New');
  await editor.pick('Hop node');
  await editor.answer('Its host name', `${name}.example.com`);
  if (!isFirst) await editor.pick('It listens');
  await editor.answer('The port', '27199');
  await editor.pick(/control.example.com.*its file gets the peer/);
}

test("New… saves the dialler's edit with the new node", async () => {
  await addHopThatControlDials('hop1', { isFirst: true });
  await editor.page.locator('.monaco-editor[data-uri$="hop1/receptor.conf"]').first().waitFor();
  await eventually(() => onDisk(CONTROL)).toContain('hop1.example.com:27199');
  await eventually(() => onDisk('nodes/hop1/receptor.conf')).toContain('tcp-listener');
  expect((await cli(['check', 'nodes'], { cwd: editor.folder })).out).toContain('0 errors, 0 warnings');
  await editor.page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
});

test("New… asks before it saves the user's own edits of the dialler", async () => {
  await editor.open(CONTROL);
  await editor.goToLine(1);
  await editor.page.keyboard.insertText('# half done\n');
  await addHopThatControlDials('hop2');
  expect(await editor.dialog('Cancel')).toContain(CONTROL);
  expect(await editor.text()).not.toContain('hop2');
  expect(onDisk(CONTROL)).not.toContain('half done');
  await addHopThatControlDials('hop2');
  await editor.dialog('Save');
  await eventually(() => onDisk(CONTROL)).toMatch(/half done[^]*hop2.example.com:27199/);
  await editor.page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
  await editor.command('View: Close All Editor Groups');
});

const specOf = (container) => `spec:\n  containers:\n    - name: ${container}\n`;

async function checkClipboard(text) {
  await editor.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await editor.command('Meshwright: Check Clipboard');
}

test('a checked clipboard outlasts a reload, and the next check gets a tab of its own', async () => {
  await checkClipboard(specOf('first'));
  await editor.problem('"worker"').waitFor();
  await eventually(editor.backups).toContain('name: first');
  await editor.reload();
  await eventually(editor.text).toBe(specOf('first'));
  await editor.problem('"worker"').waitFor();
  await checkClipboard(specOf('second'));
  await eventually(editor.text).toBe(specOf('second'));
  expect(await editor.page.locator('.tabs-container .tab').filter({ hasText: 'Untitled' }).count()).toBe(2);
  await editor.screenshot('clipboard');
});

test('saving a checked clipboard asks where', async () => {
  await checkClipboard(specOf('third'));
  await eventually(editor.text).toBe(specOf('third'));
  await editor.focusText();
  await editor.page.keyboard.press('Control+S');
  await editor.page.locator('.quick-input-title').filter({ hasText: 'Save As' }).waitFor();
  const path = editor.page.locator('.quick-input-widget input[type=text]');
  await eventually(() => path.inputValue()).toContain(editor.folder);
  await editor.screenshot('clipboard-save');
});
