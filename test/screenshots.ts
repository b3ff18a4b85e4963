// Draws the icon, and takes the README's pictures in the real editor. The health check runs against the AWX double.
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { systemTool } from '../scripts/lib/tools';
import { ERRORS, LOGIN, meshWith, startAwx } from './support/awx';
import { startEditor } from './support/editor';
import { readFiles } from './support/files';
import { branchOffices } from './support/meshes';

async function take(name, files, arrange) {
  const editor = await startEditor(files);
  try {
    await editor.page.setViewportSize({ width: 1280, height: 720 });
    await editor.useTheme('dark');
    await arrange(editor);
    await editor.page.locator('.notification-toast').first().waitFor({ state: 'detached' });
    await editor.page.screenshot({ path: `docs/images/${name}.png` });
  } finally {
    await editor.stop();
  }
}

const browser = await chromium.launch({ executablePath: systemTool('chromium') });
const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
await page.goto(pathToFileURL('client/media/icon.svg').href);
await page.screenshot({ path: 'client/media/icon.png', omitBackground: true });
await browser.close();

await take('finding', Object.fromEntries(readFiles('examples')), async (editor) => {
  await editor.open('nodes/exec1/receptor.conf');
  await editor.showProblems();
  await editor.problem('listens on port 27199').waitFor();
  await editor.goToLine(19, 20);
  await editor.page.locator('.squiggly-error').waitFor();
  await editor.hover('listens on port 27199');
});

await take('topology', branchOffices(16), async (editor) => {
  await editor.open('nodes/osaka-exec4/receptor.conf');
  await editor.checked();
  await editor.command('View: Toggle Primary Side Bar Visibility');
  await editor.command('Meshwright: Show Topology');
  await editor.webview('Nodes: 16');
  await editor.page.mouse.move(300, 600);
  await editor.page.locator('.workbench-hover').waitFor({ state: 'detached' });
});

const awx = await startAwx({
  instances: meshWith({ exec4: { silence: null, checkErrors: [ERRORS.notInMesh] } }),
  groups: [{ name: 'branch', members: ['exec2.example.com', 'exec3.example.com'] }],
});
await take('health', {}, async (editor) => {
  await editor.connect(awx.url, LOGIN.token);
  await editor.menu(/^exec4/, 'Run Health Check');
  await editor.webview('no listener and no peers');
  await editor.treeItem(/^exec4.*unavailable/s).waitFor();
  await editor.page.locator('.sidebar .pane-header').filter({ hasText: 'Workspace Mesh' }).click();
  // Away from the sidebar, the pointer brings up no buttons over the rows.
  await editor.page.mouse.move(900, 700);
}).finally(awx.close);
