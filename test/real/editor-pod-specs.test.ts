import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { LOGIN, startAwx } from '../support/awx';
import { startEditor } from '../support/editor';

const POD = `metadata:
  namespace: awx
spec:
  containers:
    - name: worker
      resources:
        limits:
          cpu: 999m`;
const THEIRS = POD.replace('999m', '500m');
const CONFLICT = 'Someone else has changed the pod spec of k8s';
const NAMESPACE_LINE = 2;
const CPU_LINE = 8;

const commented = (spec, comment = 'mine') => spec.replace('namespace: awx', `namespace: awx # ${comment}`);
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

let editor, awx, group;
beforeAll(async () => {
  awx = await startAwx({ groups: [{ name: 'k8s', is_container_group: true }] });
  group = awx.state.groups.at(-1);
  // These are the defaults of an editor in a browser.
  const settings = { 'files.hotExit': 'onExitAndWindowClose', 'files.autoSave': 'afterDelay' };
  editor = await startEditor({}, { settings });
  await editor.connect(awx.url, LOGIN.token);
  await editor.treeItem(/^k8s/).waitFor();
  await allowWrites();
});
beforeEach(async () => {
  group.pod_spec_override = POD;
  awx.requests.length = 0;
  await editor.menu(/^k8s/, 'Open Live Pod Spec');
  await eventually(editor.text).toBe(POD);
});
afterEach(async ({ task }) => {
  awx.intercept = undefined;
  if (task.result?.state === 'fail') await editor.screenshot(`failed ${task.name}`);
  const editorErrors = await editor.toast(/Unable to write|Failed to save/).count();
  await editor.page.keyboard.press('Escape');
  await editor.command('File: Revert File');
  await editor.page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
  await editor.command('View: Close All Editor Groups');
  await editor.command('Notifications: Clear All Notifications');
  expect(editorErrors).toBe(0);
});
afterAll(() => Promise.all([editor?.stop(), awx?.close()]));

async function allowWrites() {
  await editor.command('Meshwright: Allow Writes');
  await editor.dialog('Allow Writes');
  await editor.treeItem(/writes allowed/).waitFor();
}

async function append(line, text) {
  await editor.goToLine(line);
  await editor.page.keyboard.press('End');
  await editor.page.keyboard.insertText(text);
  await eventually(editor.text).toContain(text);
}

async function save() {
  await editor.focusText();
  await editor.page.keyboard.press('Control+S');
}

async function expectUnsaved(text) {
  // The tab has no mark of its own while a save is under way.
  await eventually(() => editor.tab.getAttribute('class')).toMatch(/\bdirty\b(?!.*\bsaving\b)/);
  await eventually(editor.text).toBe(text);
}

async function expectSaved(text) {
  await eventually(() => group.pod_spec_override).toBe(text);
  await editor.page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
}

test('a change that someone made before the window was reloaded is a conflict, and merging keeps both', async () => {
  await append(NAMESPACE_LINE, ' # mine');
  group.pod_spec_override = THEIRS;
  await eventually(editor.backups).toContain('# mine');
  await editor.reload();
  await expectUnsaved(commented(POD));
  await save();
  await editor.page.locator('.monaco-dialog-box').waitFor();
  await editor.screenshot('pod-spec-conflict');
  expect(await editor.page.locator('.monaco-dialog-box').innerText()).toContain(CONFLICT);
  await editor.dialog('Merge');
  await expectUnsaved(commented(THEIRS));
  await editor.screenshot('pod-spec-merged');
  expect(awx.writes()).toEqual([]);
  await save();
  expect(await editor.dialog('Save')).not.toContain(CONFLICT);
  await expectSaved(commented(THEIRS));
});

test('a reload alone is no conflict, and the tab names the server and the group', async () => {
  await append(NAMESPACE_LINE, ' # mine');
  await eventually(editor.backups).toContain('# mine');
  await editor.reload();
  await expectUnsaved(commented(POD));
  expect(await editor.tab.innerText()).toContain(`${new URL(awx.url).host} · k8s`);
  await save();
  expect(await editor.dialog('Save')).toContain(`Save the pod spec of k8s`);
  await expectSaved(commented(POD));
});

test('each later change is a conflict too, even one back to a text that was merged before', async () => {
  await append(NAMESPACE_LINE, ' # mine');
  group.pod_spec_override = THEIRS;
  await save();
  await editor.dialog('Merge');
  await expectUnsaved(commented(THEIRS));
  await save();
  await editor.dialog('Save');
  await expectSaved(commented(THEIRS));

  await append(NAMESPACE_LINE, ' again');
  group.pod_spec_override = THEIRS;
  await save();
  expect(await editor.dialog('Overwrite')).toContain(CONFLICT);
  await editor.dialog('Save');
  await expectSaved(commented(THEIRS, 'mine again'));
});

test('a merge that is undone is a conflict again', async () => {
  await append(NAMESPACE_LINE, ' # mine');
  group.pod_spec_override = THEIRS;
  await save();
  await editor.dialog('Merge');
  await expectUnsaved(commented(THEIRS));
  await editor.focusText();
  await editor.page.keyboard.press('Control+Z');
  await expectUnsaved(commented(POD));
  await save();
  expect(await editor.dialog('Cancel')).toContain(CONFLICT);
});

test('a line that both have changed is marked, and the marks are never sent', async () => {
  await append(CPU_LINE, ' # mine');
  group.pod_spec_override = THEIRS;
  await save();
  await editor.dialog('Merge');
  await eventually(editor.text).toMatch(/<<<<<<< Yours\n.*999m # mine\n=======\n.*500m\n>>>>>>> In AWX$/);
  await editor.screenshot('pod-spec-clash');
  await save();
  await editor.toast('Line 8 still has a mark').waitFor();
  expect(awx.writes()).toEqual([]);
});

test("Revert after a conflict gives AWX's text, which the next save builds on", async () => {
  await append(NAMESPACE_LINE, ' # mine');
  group.pod_spec_override = THEIRS;
  await save();
  expect(await editor.dialog('Cancel')).toContain(CONFLICT);
  await expectUnsaved(commented(POD));
  await editor.command('File: Revert File');
  await eventually(editor.text).toBe(THEIRS);
  await append(NAMESPACE_LINE, ' # mine');
  await save();
  await editor.dialog('Save');
  await expectSaved(commented(THEIRS));
});

test('a change that comes while the confirmation is open is a conflict', async () => {
  await append(NAMESPACE_LINE, ' # mine');
  await save();
  await editor.page.locator('.monaco-dialog-box').waitFor();
  group.pod_spec_override = THEIRS;
  await editor.dialog('Save');
  await editor.page.locator('.monaco-dialog-box').filter({ hasText: CONFLICT }).waitFor();
  await editor.dialog('Cancel');
  await expectUnsaved(commented(POD));
  expect(awx.writes()).toEqual([]);
});

test('Cancel is no error, and keeps the text unsaved even when its tab was being closed', async () => {
  await append(NAMESPACE_LINE, ' # mine');
  await editor.tab.click({ button: 'middle' });
  await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Save', exact: true }).click();
  await editor.page.locator('.monaco-dialog-box').filter({ hasText: 'the pod spec changes' }).waitFor();
  await editor.dialog('Cancel');
  await expectUnsaved(commented(POD));
  expect(await editor.page.locator('.notifications-toasts .codicon-error').count()).toBe(0);
  expect(awx.writes()).toEqual([]);
});

test('a save that AWX fails says why, and keeps the text unsaved', async () => {
  awx.intercept = ({ method }, response) => method === 'PATCH' && response.writeHead(503).end();
  await append(NAMESPACE_LINE, ' # mine');
  await save();
  await editor.dialog('Save');
  await editor.toast('failed with status 503').waitFor();
  await expectUnsaved(commented(POD));
});

test('a connection that is made read-only while a save is under way gets no write', async () => {
  await append(NAMESPACE_LINE, ' # mine');
  await save();
  await editor.page.locator('.monaco-diff-editor').getByText('999m').first().waitFor();
  await editor.page.locator('.monaco-dialog-box').waitFor();
  const held = [];
  awx.intercept = ({ url }, _, reply) => url.endsWith(`instance_groups/${group.id}/`) && held.push(reply);
  await editor.dialog('Save');
  await eventually(() => held.length).toBeGreaterThan(0);
  await editor.command('Meshwright: Make a Connection Read-Only');
  await editor.treeItem(/read-only/).waitFor();
  awx.intercept = undefined;
  for (const reply of held) reply();
  await editor.toast('is read-only').waitFor();
  await expectUnsaved(commented(POD));
  expect(awx.writes()).toEqual([]);
});
