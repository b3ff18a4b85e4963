import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ERRORS, LOGIN, meshWith, startAwx } from '../support/awx';
import { startEditor } from '../support/editor';
import { conf } from '../support/graphs';
import { listens, workerFile } from '../support/live';

const meshIn = (folder) => ({
  [`${folder}/exec1/receptor.conf`]: workerFile('exec1.example.com', listens(27200), false),
  [`${folder}/hop1/receptor.conf`]: conf('hop1.example.com', listens(27199)),
});

const FILES = {
  ...meshIn('blue'),
  ...meshIn('green'),
  'roles/node/templates/receptor.conf.j2': `${conf('a')}{% for peer in peers %}\n- tcp-peer: {{ peer }}\n{% endfor %}\n`,
};

let editor, awx;
beforeAll(async () => {
  awx = await startAwx({ instances: meshWith({ exec1: { checkErrors: [ERRORS.signature] } }) });
  editor = await startEditor(FILES);
  await editor.connect(awx.url, LOGIN.token);
  await editor.treeItem(/^exec1/).waitFor();
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(() => Promise.all([editor?.stop(), awx?.close()]));

async function topologyOf(path) {
  await editor.command('View: Close All Editor Groups');
  await editor.open(path);
  await editor.command('Meshwright: Show Topology');
  return editor.webview('Nodes: ');
}

test('the status says that a template is checked only in part, and where', async () => {
  await editor.open('roles/node/templates/receptor.conf.j2');
  const status = await editor.languageStatus('checked in part');
  expect(await status.innerText()).toContain('Line 3: Jinja statements');
  await editor.screenshot('status-partial');
  await editor.page.keyboard.press('Escape');
});

test('a connection that is not paired is laid over no mesh, and the unknown is counted', async () => {
  const picture = await topologyOf('blue/exec1/receptor.conf');
  await picture.getByText('Live: pair a connection').waitFor();
  const text = await picture.locator('body').innerText();
  expect(text).toMatch(/Nodes: 2.*Not known to be reachable: 2. Files not fully examined: 1/);
  expect(text).not.toContain('ready');
  await editor.screenshot('topology-unpaired');
});

test("a health check asks which mesh the connection is, and links that mesh's file", async () => {
  await editor.menu(/^exec1/, 'Run Health Check');
  await editor.page.locator('.quick-input-title').filter({ hasText: 'Which Mesh Is' }).waitFor();
  await editor.screenshot('which-mesh');
  await editor.pick(/^green/);
  const report = await editor.webview('has verifysignature off');
  const text = await report.locator('body').innerText();
  expect(text).toContain('green/exec1/receptor.conf');
  expect(text).not.toContain('blue/');
});

test('its states are drawn over that mesh, and over no other', async () => {
  const green = await topologyOf('green/exec1/receptor.conf');
  await green.getByText(/Live: 127.0.0.1/).waitFor();
  await green.getByText('UNAVAILABLE').filter({ visible: true }).first().waitFor();
  const blue = await topologyOf('blue/exec1/receptor.conf');
  expect(await blue.locator('body').innerText()).not.toMatch(/UNAVAILABLE|Live:/);
});
