import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { CONTROL, LOGIN, startAwx } from '../support/awx';
import { startEditor } from '../support/editor';

let editor, awx;
beforeAll(async () => {
  awx = await startAwx({
    groups: [
      { name: 'everything', policy_instance_percentage: 100 },
      { name: 'two\nlines', policy_instance_minimum: 9 },
    ],
    jobs: Array.from({ length: 7 }, () => ({ status: 'running', controller_node: CONTROL })),
  });
  editor = await startEditor({});
  await editor.connect(awx.url, LOGIN.token);
  await editor.treeItem(/^exec1/).waitFor();
  await allowWrites();
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await editor.screenshot(`failed ${task.name}`);
  await editor.command('Notifications: Clear All Notifications');
  awx.requests.length = 0;
});
afterAll(() => Promise.all([editor?.stop(), awx?.close()]));

async function allowWrites() {
  await editor.command('Meshwright: Allow Writes');
  await editor.dialog('Allow Writes');
  await editor.treeItem(/writes allowed/).waitFor();
}

async function makeReadOnlyFromTheTree() {
  await editor.treeItem(/writes allowed/).click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Make a Connection Read-Only' }).click({ delay: 150 });
  await editor.treeItem(/read-only/).waitFor();
}

test('a drain of the last control node warns of that, and waits for the jobs that it controls', async () => {
  await editor.menu(new RegExp(`^${CONTROL}`), 'Drain Node');
  await editor.page.locator('.monaco-dialog-box').waitFor();
  await editor.screenshot('drain-control');
  expect(await editor.dialog('Apply')).toMatch(/no job of any kind starts[^]*It controls 7 jobs/);
  await editor.toast('7 still running').waitFor();
  for (const job of awx.state.jobs) job.status = 'successful';
  await editor.toast('is drained').waitFor();
});

test('Add a Node names the groups whose policy takes it in, each on one line', async () => {
  await editor.command('Meshwright: Add a Node to AWX');
  await editor.answer("The new node's host name", 'exec9.example.com');
  await editor.pick('Execution node');
  await editor.pick('The control nodes dial it');
  await editor.answer('The port', '27199');
  await editor.page
    .locator('.quick-input-list')
    .getByText(String.raw`two\nlines`)
    .waitFor();
  await editor.pickMany();
  await editor.page.locator('.monaco-dialog-box').waitFor();
  await editor.screenshot('add-node-policy');
  const confirmation = await editor.dialog('Cancel');
  expect(confirmation).toMatch(/AWX puts it in "everything" and "two\\+nlines"/);
  expect(confirmation).not.toContain('no jobs');
});

test('Make Read-Only stops a change whose prompt is open', async () => {
  await editor.menu(/^exec1/, 'Adjust Capacity');
  await editor.page.locator('.quick-input-message').filter({ hasText: 'From 0' }).waitFor();
  await makeReadOnlyFromTheTree();
  await editor.answer('From 0', '0.5');
  await editor.dialog('Apply');
  await editor.webview(/is read-only[^]*Not made/);
  expect(awx.writes()).toEqual([]);
  await allowWrites();
});

test('an edit of the connection that began earlier does not allow writes again', async () => {
  await editor.command('Meshwright: Edit Connection');
  await editor.pick(/^Name/);
  await editor.page.locator('.quick-input-message').filter({ hasText: 'Its name' }).waitFor();
  await makeReadOnlyFromTheTree();
  await editor.answer('Its name', 'production');
  const row = editor.page.getByRole('treeitem').filter({ hasText: 'production' });
  expect(await row.innerText()).toContain('read-only');
});
