import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { readFiles } from '../support/folders';

const caseIn = (folder, name) =>
  Object.fromEntries(
    [...readFiles(`test/cases/profiles/${name}`)]
      .filter(([path]) => path !== 'expect.json')
      .map(([path, text]) => [`${folder}/${path}`, text]),
  );

const FILES = {
  ...caseIn('kubespray', 'seed-etcd-even'),
  ...caseIn('k3s', 'seed-comment-in-folded-args'),
  'nodes/mesh-hosts.yml':
    'all:\n  vars:\n    receptor_port: 2222\n    receptor_tls: true\n  hosts:\n    relay1:\n      receptor_port: 3333\n    relay2:\n',
  'hop1/receptor.conf': '- node:\n    id: hop1\n- control-service:\n- tcp-listener:\n    port: 27199\n',
  'exec1/receptor.conf': '- node:\n    id: exec1\n- control-service:\n- tcp-peer:\n    address: hop1:27190\n',
  'groups.yml': `- hosts: localhost
  tasks:
    - awx.awx.instance_group:
        name: reports
        is_container_group: true
        pod_spec_override: |
          metadata:
            name: reports
          spec:
            nodeselector:
              zone: dmz
`,
};

let editor;
beforeAll(async () => {
  editor = await startEditor(FILES);
  await editor.showProblems();
  // Rows move under the pointer until all have come.
  await editor.page.locator('[id="status.problems"][aria-label*="Errors: 2, Warnings: 2"]').waitFor();
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(() => editor?.stop());

const shown = (name) => editor.page.locator(`.monaco-editor[data-uri*="${name}"]`).first();
const textOf = async (name) => (await shown(name).locator('.view-lines').innerText()).replaceAll('\u00a0', ' ');

test('a wrong port is underlined, links the listener, and follows its unsaved edits', async () => {
  await editor.problem('not 27190').dblclick();
  await shown('exec1').locator('.squiggly-error').waitFor();
  const hover = await editor.hover('not 27190');
  await editor.screenshot('wrong-port');
  await hover.getByText(/receptor\.conf\(5, 11\)/).click();
  await shown('hop1').waitFor();
  await editor.goToLine(5, 16);
  await editor.page.keyboard.press('Backspace');
  await editor.page.keyboard.type('8');
  await editor.problem('listens on port 27198').dblclick();
  await editor.quickFix('Dial port 27198');
  await editor.problem('not 27190').waitFor({ state: 'detached' });
  expect(await textOf('exec1')).toContain('hop1:27198');
});

test("a fault in a task's block string has a fix, which the effective pod beside it follows", async () => {
  await editor.problem('nodeselector').dblclick();
  await editor.command('Meshwright: Show Effective Pod');
  await expect.poll(() => textOf('effective-pod')).toContain('name: worker');
  await shown('groups.yml').locator('.squiggly-warning').waitFor();
  await shown('groups.yml').locator('.squiggly-inline-unnecessary').first().waitFor();
  await editor.screenshot('effective-pod');
  expect(await textOf('effective-pod')).not.toContain('nodeSelector');
  await editor.quickFix('Change to "nodeSelector"');
  await editor.problem('nodeselector').waitFor({ state: 'detached' });
  await editor.command('View: Toggle Panel Visibility');
  await expect.poll(() => textOf('effective-pod'), { timeout: 10_000 }).toContain('nodeSelector');
});

test.each([
  ['etcd-even', 'etcd has 2 hosts', 'error'],
  ['folded-comment', 'starts no comment', 'warning'],
])("underlines an installer's demand: %s", async (name, message, severity) => {
  await editor.command('File: Save All');
  await editor.command('View: Close All Editor Groups');
  await editor.showProblems();
  await editor.problem(message).dblclick();
  await editor.page.locator(`.monaco-editor .squiggly-${severity}`).first().waitFor();
  expect(await (await editor.hover(message)).innerText()).toContain('meshwright');
  await editor.screenshot(name);
  await editor.page.keyboard.press('Escape');
});

test("hovers a variable's precedence, and shows a host's receptor.conf, which follows edits", async () => {
  await editor.open('nodes/mesh-hosts.yml');
  await editor.goToLine(7, 26);
  await editor.command('Meshwright: Show Generated receptor.conf');
  await expect.poll(() => textOf('generated-receptor')).toContain('id: relay1');
  await editor.goToLine(6, 11);
  await editor.page.keyboard.type('0');
  await expect.poll(() => textOf('generated-receptor'), { timeout: 10_000 }).toContain('id: relay10');
  await editor.goToLine(3, 8);
  expect(await (await editor.hover('overrides')).innerText()).toMatch(/relay10.*3333.*overrides.*2222.*relay2/s);
  await editor.screenshot('precedence');
});
