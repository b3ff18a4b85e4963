import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { writeFiles } from '../support/files';
import { cli, readFiles } from '../support/folders';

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
    await editor.page.locator('[id="status.languageStatus"] [aria-label*="Meshwright"]').waitFor();
    await entry('node', 'control.example.com');
    await entry('control-service');
    await entry('work-signing', '/etc/receptor/work.pem');
    await editor.command('Meshwright: New');
    await editor.pick('Hop node');
    await editor.answer('Its host name', 'hop1.example.com');
    await editor.answer('The port', '27199');
    await editor.pick('its file gets the peer');
    await editor.dialog('Save');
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
});
