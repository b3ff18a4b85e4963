import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { startEditor } from '../support/editor';
import { writeFiles } from '../support/files';

test('a folder that arrives in an unrelated project is checked with no file open', async ({ onTestFinished }) => {
  const editor = await startEditor({ 'compose.yml': 'services: {}\n' });
  onTestFinished(() => editor.stop());
  // A message of ours proves that the extension is active, and so has looked through the folder as it was.
  await editor.command('Meshwright: Fix All Safe Findings');
  await editor.toast('Open the file first').waitFor();

  writeFiles(editor.home, { 'site/main.yml': '- node: {id: exec1}\n- control-service:\n' });
  renameSync(join(editor.home, 'site'), join(editor.folder, 'site'));
  await editor.page.locator('[id="status.problems"][aria-label*="Errors: 1"]').waitFor();
});
