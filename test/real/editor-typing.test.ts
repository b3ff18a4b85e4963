import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { writeFiles } from '../support/files';
import { cli } from '../support/folders';

const group = (name: string) => `        - name: ${name}
          is_container_group: true
          pod_spec_override: |
            spec:
              nodeSelector: {zone: ${name}}
`;

/** No name here suggests a mesh. */
const FILES = {
  'site.yml': `- hosts: localhost\n  tasks:\n    - vars:\n        controller_instance_groups:\n${group('alpha')}${group('beta')}      include_role: {name: infra.aap_configuration.controller_instance_groups}\n`,
  'deploy/main.yaml': 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\nspec:\n  replica: 2\n',
};

const INVENTORY = `# The mesh of the main site.
[automationcontroller]
ctl1.example.com peers=hop1.example.com

[execution_nodes]
hop1.example.com node_type=hop
exec1.example.com peers=hop1.example.com
exec2.example.com peers=hop1.example.com

[all:vars]
admin_password="{{ vault_admin }}"
pg_password="{{ vault_pg }}"
`;

let editor;
beforeAll(async () => {
  editor = await startEditor(FILES, { settings: { 'files.associations': { 'hosts.plain': 'plaintext' } } });
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(() => editor?.stop());

const eventually = (read) => expect.poll(read, { timeout: 60_000 });

const languageOfTab = () => editor.page.locator('[id="status.editor.mode"]').innerText();

/** Waits until the status bar counts as many errors as the CLI, and gives that number. */
async function errorsAsInCli() {
  const { diagnostics } = JSON.parse((await cli(['check', '--format', 'json'], { cwd: editor.folder })).out);
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  const status = editor.page.locator('[id="status.problems"]');
  await eventually(async () => Number(/Errors: (\d+)/.exec(await status.getAttribute('aria-label'))?.[1] ?? 0)).toBe(
    errors,
  );
  return errors;
}

test('a playbook and an AWX resource are checked before any file is opened', async () => {
  expect(await errorsAsInCli()).toBe(1);
});

test('Fix All says when it has nothing to do, and otherwise fixes', async () => {
  await editor.open('site.yml');
  await editor.command('Meshwright: Fix All Safe Findings');
  await editor.toast('Nothing in this file has a safe fix').waitFor();
  await editor.command('Notifications: Clear All Notifications');

  writeFiles(editor.folder, { 'container-group.yml': 'spec:\n  nodeselector: {}\n' });
  await editor.open('container-group.yml');
  await editor.command('Meshwright: Fix All Safe Findings');
  await eventually(editor.text).toContain('nodeSelector');
  await editor.command('File: Save All');
});

test('completion writes the block of extra_volumes, and goes on inside it', async () => {
  const { keyboard } = editor.page;
  await editor.open('deploy/main.yaml');
  await editor.checked();
  await keyboard.press('Control+End');
  await keyboard.insertText('  extra_vol');
  await editor.complete('extra_volumes');
  await eventually(editor.text).toContain('  extra_volumes: |\n    - name:');
  await keyboard.insertText('data');
  await keyboard.press('Enter');
  await keyboard.press('Home');
  await keyboard.press('Shift+Home');
  await keyboard.insertText('      hostP');
  await editor.complete('hostPath');
  await eventually(editor.text).toContain('    - name: data\n      hostPath:\n        path:');
  await editor.command('View: Revert and Close Editor');
});

test('the effective pod stays with its group through edits and a reload', async () => {
  const preview = editor.page.locator('.monaco-editor[data-uri*="effective-pod"] .view-lines').first();
  const shown = async () => (await preview.innerText()).replaceAll('\u00a0', ' ');
  await editor.open('site.yml');
  await editor.goToLine(10);
  await editor.command('Meshwright: Show Effective Pod');
  await eventually(shown).toContain('container group "beta"');

  await editor.goToLine(14);
  await editor.page.keyboard.press('End');
  await editor.page.keyboard.press('ArrowLeft');
  await editor.page.keyboard.insertText('-2');
  await editor.goToLine(1);
  await editor.page.keyboard.insertText('# a note\n'.repeat(6));
  await editor.command('File: Save All');
  await eventually(shown).toContain('zone: beta-2');
  await editor.page.locator('.tab.dirty').waitFor({ state: 'detached' });

  await editor.reload();
  await eventually(shown).toContain('container group "beta"');
  writeFiles(editor.folder, { 'site.yml': FILES['site.yml'].replace('zone: beta', 'zone: from-disk') });
  await eventually(shown).toContain('zone: from-disk');
  await editor.screenshot('preview-after-reload');
  await editor.command('View: Close All Editor Groups');
});

test('the tab of a file that a checkout moved no longer counts', async () => {
  const hop = (port: number) => `- node: {id: hop1}\n- control-service:\n- tcp-listener: {port: ${port}}\n`;
  const worker = '- node: {id: exec1}\n- control-service:\n- tcp-peer: {address: "hop1:2"}\n';
  rmSync(join(editor.folder, 'deploy'), { recursive: true });
  writeFiles(editor.folder, { 'nodes/old/hop1.conf': hop(1), 'nodes/exec1.conf': worker });
  await editor.open('nodes/old/hop1.conf');
  await editor.showProblems();
  await editor.problem('listens on port 1').waitFor();

  mkdirSync(join(editor.folder, 'nodes/new'));
  renameSync(join(editor.folder, 'nodes/old/hop1.conf'), join(editor.folder, 'nodes/new/hop1.conf'));
  writeFiles(editor.folder, { 'nodes/new/hop1.conf': `${hop(2)}- log-level: loud\n` });
  await editor.problem('"loud"').waitFor();
  expect(await errorsAsInCli()).toBe(1);
  expect(await editor.tab.innerText()).toContain('hop1.conf');
  await editor.command('View: Toggle Panel Visibility');
});

test('an INI inventory with no extension gets colours and inlay hints, and other such files stay plain', async () => {
  const plain = {
    'etc/hosts': '127.0.0.1 localhost\n',
    'other/hosts.plain': '# meshwright: kind inventory\n[web]\nweb1\n',
  };
  writeFiles(editor.folder, { ...plain, 'aap/inventory': INVENTORY });
  for (const path of Object.keys(plain)) {
    await editor.open(path);
    await editor.command('View: New Editor Group to the Right');
  }
  await editor.open('aap/inventory');
  await eventually(languageOfTab).toContain('Ansible Inventory');
  const visible = editor.page.locator('.editor-instance[data-mode-id]');
  const languages = await visible.evaluateAll((all) => all.map((each) => each.getAttribute('data-mode-id')));
  expect(languages).toEqual(['plaintext', 'plaintext', 'meshwright-inventory']);

  await editor.command('View: Close Editors in Other Groups');
  await eventually(editor.text).toMatch(
    /node_type=hop\W+dialled by 3 nodes\nexec1.example.com peers=hop1.example.com\n/,
  );
  const colours = () =>
    editor.lines
      .locator('span > span')
      .evaluateAll((all) => new Set(all.map((each) => getComputedStyle(each).color)).size);
  await eventually(colours).toBeGreaterThan(4);
  await editor.screenshot('inventory-hints');
});

test('a template is checked for each host, and its preview follows an edit of a variable', async () => {
  const preview = editor.page.locator('.monaco-editor[data-uri*="rendered"] .view-lines').first();
  const shown = async () => (await preview.innerText()).replaceAll('\u00a0', ' ');
  await editor.command('View: Close All Editor Groups');
  writeFiles(join(editor.folder, 'edge'), {
    'hosts.ini': '[relays]\nrelay1.corp.test\nrelay2.corp.test\n',
    'relays.yml': '- hosts: relays\n  roles: [relay]\n',
    'host_vars/relay2.corp.test.yml': 'relay_port: 2222',
    'roles/relay/defaults/main.yml': 'relay_port: 27199\n',
    'roles/relay/tasks/main.yml': '- template: {src: receptor.conf.j2, dest: /etc/receptor/receptor.conf}\n',
    'roles/relay/templates/receptor.conf.j2':
      '- node:\n    id: {{ inventory_hostname }}\n- control-service:\n{% if relay_port %}\n- tcp-listener:\n    port: {{ relay_port }}\n{% endif %}\n',
  });
  await editor.showProblems();
  await editor.problem('For relay1.corp.test and relay2.corp.test').waitFor();
  await editor.open('edge/roles/relay/templates/receptor.conf.j2');
  await editor.command('Meshwright: Show Rendered Result');
  await editor.pick('relay2.corp.test');
  await eventually(shown).toContain('port: 2222');

  await editor.open('edge/host_vars/relay2.corp.test.yml');
  await editor.page.keyboard.press('Control+End');
  await editor.page.keyboard.insertText('22');
  await eventually(shown).toContain('port: 222222');
  await editor.problem('For relay2.corp.test: "port" must be').waitFor();
  await editor.screenshot('rendered');
});
