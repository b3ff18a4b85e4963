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
    await editor.page.setViewportSize({ width: 1200, height: 680 });
    await arrange(editor);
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
  await editor.hover('listens on port 27199');
});

await take('topology', branchOffices(9), async (editor) => {
  await editor.showSidebar();
  await editor.command('Meshwright: Show Topology');
  await editor.webview('Nodes: 9');
  await editor.treeItem(/^berlin-hop/).waitFor();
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
  for (const progress of ['Checking', 'Reading']) await editor.toast(progress).waitFor({ state: 'hidden' });
}).finally(awx.close);
