import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { readFiles } from '../support/folders';

const FILES = {
  'nodes/hop1/receptor.conf': `- node:
    id: hop1
- tls-server: { name: server, cert: /tls/node.crt, key: /tls/node.key }
- tcp-listener: { port: 27199, tls: server }
`,
  'nodes/exec1/receptor.conf':
    '- node: { id: exec1 }\r\n- tls-client: { name: client, rootcas: /tls/ca.crt, cert: /c.crt, key: /c.key }\r\n- tcp-peer:\r\n    address: hop1:27199 # Berlin\r\n    tls: client\r\n',
  'hosts.ini': '[hops]\nhop1 ansible_host=192.0.2.1\n',
  'host_vars/hop1.yml': 'rack: 4\n',
};

let editor;
beforeAll(async () => {
  editor = await startEditor(FILES);
});
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));
afterAll(() => editor?.stop());

const onDisk = () => Object.fromEntries(readFiles(editor.folder));

async function previewRename() {
  await editor.open('nodes/hop1/receptor.conf');
  await editor.command('Meshwright: Rename a Node');
  await editor.answer('The new name of "hop1"', 'relay');
  await editor.page.locator('.multiDiffEditor').getByText('relay:27199').first().waitFor();
}

test('a rename shows its changes, writes nothing if cancelled, and saves every file if applied', async () => {
  await previewRename();
  await editor.screenshot('refactor-preview');
  await editor.pick('Cancel');
  await editor.page.locator('.multiDiffEditor').waitFor({ state: 'hidden' });
  expect(onDisk()).toEqual({ '.gitignore': '', ...FILES });

  await previewRename();
  await editor.pick('Apply and save');
  const renamed = (path) => FILES[path].replace('hop1', 'relay');
  await expect.poll(onDisk, { timeout: 30_000 }).toEqual({
    '.gitignore': '',
    'nodes/hop1/receptor.conf': renamed('nodes/hop1/receptor.conf'),
    'nodes/exec1/receptor.conf': renamed('nodes/exec1/receptor.conf'),
    'hosts.ini': renamed('hosts.ini'),
    'host_vars/relay.yml': FILES['host_vars/hop1.yml'],
  });
  await expect.poll(editor.text, { timeout: 30_000 }).toContain('nodeid=relay');
  await editor.screenshot('refactor-notes');
});
