import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { readFiles } from '../support/folders';

const FILES = {
  'hosts.ini': '[web]\nweb1 ansible_host=a\n\n[db]\ndb1\n',
  'group_vars/web.yml': 'search: web:9200\n',
  'site.yml': '- hosts: [web] # the web tier\n  vars_files: [group_vars/web.yml]\n- hosts: "w{{ rest }}"\n',
  'deploy.sh': 'ansible-playbook site.yml --limit web\n',
  'status.sh': 'systemctl status web\n',
};

let editor;
beforeAll(async () => {
  editor = await startEditor(FILES);
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(() => editor?.stop());

test('the preview offers doubtful places unticked, and only what is ticked changes', async () => {
  const { page } = editor;
  await editor.open('hosts.ini');
  await editor.goToLine(1, 3);
  await editor.checked();
  await editor.rename('frontend');

  const preview = page.locator('.bulk-edit-panel');
  const tick = (text) => preview.locator('.monaco-list-row').filter({ hasText: text }).first().getByRole('checkbox');
  await tick('--limit').waitFor();
  await editor.command('View: Toggle Maximized Panel');
  await editor.screenshot('rename-preview');
  expect(await tick('--limit').isChecked()).toBe(false);
  expect(await tick('systemctl').isChecked()).toBe(false);
  await tick('--limit').click();
  await preview.getByRole('button', { name: 'Apply' }).click();

  const onDisk = () => Object.fromEntries(readFiles(editor.folder));
  await expect.poll(onDisk, { timeout: 30_000 }).toEqual({
    '.gitignore': '',
    'hosts.ini': FILES['hosts.ini'].replace('[web]', '[frontend]'),
    'group_vars/frontend.yml': FILES['group_vars/web.yml'],
    'site.yml': FILES['site.yml'].replace('[web]', '[frontend]').replace('web.yml', 'frontend.yml'),
    'deploy.sh': 'ansible-playbook site.yml --limit frontend\n',
    'status.sh': FILES['status.sh'],
  });
});
