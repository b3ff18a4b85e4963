import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { HEALTHY_MESH, LOGIN, SIGNATURE_ERROR, startAwx } from '../support/awx';
import { startEditor } from '../support/editor';
import { readFiles } from '../support/folders';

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
  let editor, awx;
  beforeAll(async () => {
    awx = await startAwx({
      instances: HEALTHY_MESH.map((spec, index) => (index === 2 ? { ...spec, checkErrors: [SIGNATURE_ERROR] } : spec)),
    });
    editor = await startEditor(FILES);
  });
  afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
  afterAll(() => Promise.all([editor?.stop(), awx?.close()]));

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

  test('has a welcome view for "not connected", "unreachable" and "refused"', async () => {
    const welcome = (text) => editor.page.locator('.sidebar .welcome-view-content').filter({ hasText: text }).waitFor();
    await editor.showSidebar();
    await welcome('Not connected');
    const gone = await startAwx();
    await gone.close();
    await editor.connect(gone.url, LOGIN.token);
    await welcome('AWX is unreachable');
    await editor.connect(awx.url, 'wrong-token');
    await welcome('AWX refused the login');
    await editor.screenshot('refused');
    expect(await editor.toast('refused the login').innerText()).not.toContain('wrong-token');
    await editor.command('Notifications: Clear All Notifications');
  });

  test('lists the instances, and checks none unasked', async () => {
    await editor.connect(awx.url, LOGIN.token);
    for (const { hostname } of HEALTHY_MESH) await editor.treeItem(hostname).waitFor();
    expect(await editor.treeItem('exec1').getAttribute('aria-label')).toMatch(/execution · ready · 0 of 241/);
    expect(awx.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
    await editor.screenshot('instances');
  });

  test('a health check from the palette shows progress, then the new error', async () => {
    awx.checkMs = Infinity;
    await editor.command('Meshwright: Run Health Check');
    await editor.pick('exec1.example.com');
    await editor.toast('Checking exec1.example.com').getByRole('button', { name: 'Cancel' }).waitFor();
    await expect.poll(() => awx.instances[2].health_check_pending).toBe(true);
    awx.finishChecks();
    await editor.toast('did not expect a signature').waitFor();
    await editor.treeItem(/exec1.*unavailable/s).waitFor();
    await editor.screenshot('health-check');
    await editor.command('Notifications: Clear All Notifications');
  });

  test('a health check from the tree can be cancelled', async () => {
    await editor.treeItem('exec2').hover();
    await editor.treeItem('exec2').getByRole('button', { name: 'Run Health Check' }).click();
    await expect.poll(() => awx.instances[3].health_check_pending, { timeout: 10_000 }).toBe(true);
    await editor.toast('Checking exec2').getByRole('button', { name: 'Cancel' }).click();
    await editor.page.waitForTimeout(1000);
    const asked = awx.requests.length;
    await editor.page.waitForTimeout(3000);
    expect(awx.requests.length).toBe(asked);
  });

  test('keeps the connection over a reload, and the secret out of all files', async () => {
    await editor.command('File: Save All');
    await editor.page.reload();
    await editor.treeItem('hop1.example.com').waitFor();
    const leaks = [...readFiles(`${editor.home}/data`), ...readFiles(editor.folder)].filter(([, text]) =>
      text.includes(LOGIN.token),
    );
    expect(leaks.map(([path]) => path)).toEqual([]);
  });
});

test('Restricted Mode checks files, and offers no connection', async ({ onTestFinished }) => {
  const editor = await startEditor(FILES, { trusted: false });
  onTestFinished(() => editor.stop());
  await editor.showProblems();
  await editor.problem('has no backend').waitFor();
  await editor.showSidebar();
  expect(await editor.page.locator('.sidebar .welcome-view-content').first().innerText()).toContain(
    'needs a trusted workspace',
  );
  await editor.screenshot('restricted');
});
