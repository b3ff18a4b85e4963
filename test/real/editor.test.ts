import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { writeFiles } from '../support/files';

function commandOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

const caseFile = (path) => readFileSync(`test/cases/${path}`, 'utf8');

const FILES = {
  'exec1/receptor.conf': caseFile('receptor/seed-no-backend/receptor.conf'),
  'with-cifs-share.yml': caseFile('pod/mount-without-volume/with-cifs-share.yml'),
  'hosts.ini': caseFile('inventory/seed-vault-typo/hosts.ini'),
  'site.yml': caseFile('inventory/seed-vault-typo/site.yml'),
  'vars/passwords.yml': caseFile('inventory/seed-vault-typo/vars/passwords.yml'),
  'new/receptor.conf': '',
};

describe('a trusted window', () => {
  let editor;
  beforeAll(async () => {
    editor = await startEditor(FILES);
  });
  afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
  afterAll(() => editor?.stop());

  test('lists the faults of files that are not open', async () => {
    await editor.showProblems();
    for (const text of ['has no backend', 'No volume is named "cifs-share"', 'Did you mean "hosts_passwords"?'])
      await editor.problem(text).waitFor();
    expect(await editor.page.locator('[id="status.problems"]').getAttribute('aria-label')).toMatch(
      /Errors: 2, Warnings: 1/,
    );
  });

  test.each([
    ['no-backend', 'has no backend', 'error'],
    ['mount', 'No volume is named', 'error'],
    ['vault-typo', 'hosts_passwords', 'warning'],
  ])('underlines %s, and says why', async (name, message, severity) => {
    await editor.problem(message).dblclick();
    await editor.page.locator(`.monaco-editor .squiggly-${severity}`).first().waitFor();
    expect(await (await editor.hover(message)).innerText()).toContain('meshwright');
    await editor.screenshot(`squiggle-${name}`);
    await editor.page.keyboard.press('Escape');
  });

  test("a finding leads to its rule's page", async () => {
    await editor.problem('has no backend').getByText('receptor/no-backend').click();
    const preview = editor.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    expect(await preview.locator('h1').innerText()).toBe('receptor/no-backend');
    await editor.screenshot('rule-page');
    await editor.command('View: Close All Editor Groups');
  });

  test('a quick fix clears its finding', async () => {
    await editor.problem('No volume is named').dblclick();
    await editor.quickFix('Change to "cifs"');
    await editor.problem('No volume is named').waitFor({ state: 'detached' });
    expect(await editor.lines.innerText()).not.toContain('cifs-share');
  });

  test('completes an entry in an empty file, and explains it', async () => {
    await editor.open('new/receptor.conf');
    await editor.page.keyboard.type('- tcp-li');
    await editor.complete('tcp-listener');
    await expect
      .poll(async () => (await editor.lines.innerText()).replaceAll('\u00a0', ' '))
      .toContain('    port: 27199');
    await editor.page.keyboard.press('Escape');
    await editor.goToLine(1, 5);
    expect(await (await editor.hover('A backend')).innerText()).toContain('tcp-peer');
    await editor.screenshot('hover');
    await editor.page.keyboard.press('Escape');
  });
});

test('Restricted Mode checks files, and offers no connection', async ({ onTestFinished }) => {
  const editor = await startEditor(FILES, { trusted: false });
  onTestFinished(() => editor.stop());
  await editor.showProblems();
  await editor.problem('has no backend').waitFor();
  await editor.showSidebar();
  const welcome = editor.page
    .locator('.sidebar .welcome-view-content')
    .filter({ hasText: 'needs a trusted workspace' });
  expect(await welcome.innerText()).not.toMatch(/^Connect to AWX$/m);
  await editor.page.locator('.sidebar .pane-header').filter({ hasText: 'Cluster' }).click();
  await editor.page.getByText('A kubeconfig can run programs, so this needs a trusted workspace.').waitFor();
  await editor.screenshot('restricted');
});

test('the server starts only at a file that may be ours, and again when it dies', async ({ onTestFinished }) => {
  const editor = await startEditor({ 'compose.yml': 'services: {}\n' });
  onTestFinished(() => editor.stop());
  const servers = () =>
    readdirSync('/proc').filter(
      (pid) => /^\d+$/.test(pid) && commandOf(pid).includes(editor.home) && commandOf(pid).includes('dist/server.js'),
    );
  await editor.open('compose.yml');
  // A prompt proves that the extension is active.
  await editor.command('Meshwright: Connect to AWX');
  await editor.page.getByText('The address of AWX').first().waitFor();
  await editor.page.keyboard.press('Escape');
  expect(servers()).toEqual([]);

  writeFiles(editor.folder, { 'exec1.yml': '- node: {id: exec1}\n- control-service: {filename: /run/r.sock}\n' });
  await editor.open('exec1.yml');
  await editor.showProblems();
  await editor.problem('has no backend').waitFor();
  const [first] = servers();
  process.kill(Number(first), 'SIGKILL');
  await expect.poll(() => servers().filter((pid) => pid !== first), { timeout: 30_000 }).toHaveLength(1);
  await editor.open('exec1.yml');
  await editor.page.keyboard.press('Control+End');
  await editor.page.keyboard.insertText('- log-level: loud');
  await editor.problem('"loud"').waitFor();

  // It saves its compiled code as it ends.
  await editor.command('File: Save All');
  await editor.command('Developer: Reload Window');
  const saved = () => readdirSync(join(editor.home, 'data/User/globalStorage'), { recursive: true }).join('\n');
  await expect.poll(saved, { timeout: 30_000 }).toMatch(/code-cache\/.+\/\w+/);
});
