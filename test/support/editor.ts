import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium, type Locator, type Page } from 'playwright-core';
import { condaTool, systemTool } from '../../scripts/lib/tools';
import { newFolder, writeFiles } from './files';

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'workbench.editor.languageDetection': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'json.schemaDownload.enable': false,
  'extensions.autoUpdate': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'editor.minimap.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

const NOTE_TOASTS = `new MutationObserver((changes) => {
  if (changes.some(({ target, addedNodes }) => addedNodes.length > 0 && target.classList?.contains('notifications-toasts')))
    window.lastToast = Date.now();
}).observe(document, { childList: true, subtree: true })`;

/** code-server with meshwright.vsix installed, in Chromium, on a folder with these files. In `env` it is `$FOLDER`. */
export async function startEditor(files, { trusted = true, settings = {}, env = {} } = {}) {
  const home = newFolder();
  const folder = join(home, 'mesh');
  writeFiles(home, {
    'config.yaml': 'auth: none\n',
    'data/User/settings.json': JSON.stringify({ ...QUIET, ...settings }),
    'mesh/.gitignore': '',
  });
  writeFiles(folder, files);
  const prefix = condaTool('code-server');
  const node = join(prefix, 'bin/node');
  const own = Object.entries<string>(env).map(([name, value]) => [name, value.replace('$FOLDER', folder)]);
  const options = { env: { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: '{}', ...Object.fromEntries(own) } };
  const base = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    ...[
      '--config',
      join(home, 'config.yaml'),
      '--user-data-dir',
      join(home, 'data'),
      '--extensions-dir',
      join(home, 'extensions'),
    ],
    ...['--disable-telemetry', '--disable-update-check'],
  ];
  execFileSync(node, [...base, '--install-extension', resolve('meshwright.vsix')], options);
  const flags = ['--bind-addr', '127.0.0.1:0', '--disable-proxy', ...(trusted ? ['--disable-workspace-trust'] : [])];
  const server = spawn(node, [...base, ...flags], { ...options, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const url = await new Promise<string>((done, fail) => {
    server.on('exit', () => fail(new Error('code-server ended')));
    server.stdout.on('data', (chunk) => /listening on (http:\S+)/.exec(String(chunk))?.slice(1).forEach(done));
  });
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  const browser = await chromium.launch({ executablePath: systemTool('chromium'), args });
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const page = await context.newPage();
  await page.addInitScript(NOTE_TOASTS);
  page.setDefaultTimeout(60_000);
  await page.goto(`${url}?${new URLSearchParams({ folder })}`);
  await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
  return {
    ...controls(page),
    page,
    home,
    folder,
    async stop() {
      await browser.close();
      // The whole group, so that the extension hosts end too.
      process.kill(-server.pid);
      await once(server, 'exit');
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function controls(page: Page) {
  const input = page.locator('.quick-input-widget input');
  const row = (text: string | RegExp) =>
    page.locator('.quick-input-list .monaco-list-row').filter({ hasText: text }).first();

  /** The editor hides a fourth toast within 0.8 seconds. No person is that quick, but a test is. */
  const calm = () => page.waitForFunction('Date.now() - (window.lastToast ?? 0) > 900');

  /** Focus moves a moment after a click, and can swallow a key. So the action is repeated until its result shows. */
  async function until(result: Locator, action: () => Promise<unknown>) {
    await calm();
    for (let tries = 1; ; tries++) {
      try {
        await action();
        return await result.waitFor({ timeout: 4000 });
      } catch (error) {
        if (tries === 8) throw error;
        await page.keyboard.press('Escape');
      }
    }
  }

  async function quickOpen(query: string, label: string) {
    // An editor that takes the focus closes the list, so the click is repeated with the rest.
    await until(page.locator('.monaco-workbench'), async () => {
      await page.keyboard.press('F1');
      await input.fill(query, { timeout: 4000 });
      await row(label).click({ timeout: 8000 });
    });
  }

  const command = (title: string) => quickOpen(`>${title}`, title);
  const answer = async (prompt: string, text: string) => {
    await page.locator('.quick-input-message').filter({ hasText: prompt }).waitFor();
    await input.fill(text);
    await calm();
    await page.keyboard.press('Enter');
  };
  const treeItem = (name: string | RegExp) => page.locator('.sidebar').getByRole('treeitem', { name }).first();
  const problem = (text: string) => page.locator('.markers-panel .monaco-list-row').filter({ hasText: text }).first();

  const lines = page.locator('.editor-group-container.active .editor-instance .view-lines');

  /** The editor asks before it unloads with text that it has not backed up yet. Then we stay, and try again. */
  async function reload() {
    const attempt = () =>
      new Promise<boolean>((done, fail) => {
        page.once('dialog', (dialog) => dialog.dismiss().then(() => done(false), fail));
        page.once('domcontentloaded', () => done(true));
        command('Developer: Reload Window').catch(fail);
      });
    let isReloaded = false;
    while (!isReloaded) isReloaded = await attempt();
    page.removeAllListeners('dialog');
    await page.locator('.monaco-workbench .statusbar').waitFor();
  }

  return {
    reload,
    until,
    command,
    answer,
    problem,
    pick: (label: string | RegExp) => row(label).click(),
    async pickMany(...labels: string[]) {
      for (const label of labels) await row(label).click();
      await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    },
    lines: lines.first(),
    /** What the active editor shows. Of a comparison, that is its right side. */
    text: () =>
      lines.last().evaluate((view) =>
        [...(view.children as HTMLCollectionOf<HTMLElement>)]
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => line.textContent.replaceAll('\u00a0', ' '))
          .join('\n'),
      ),
    tab: page.locator('.editor-group-container.active .tab.active'),
    toast: (text: string | RegExp) =>
      page.locator('.notifications-toasts .notification-list-item').filter({ hasText: text }).first(),
    treeItem,
    /** The webview that has this text. */
    async webview(text: string | RegExp) {
      for (let tries = 0; tries < 300; tries++) {
        for (const frame of page.frames().filter((each) => each.parentFrame()?.parentFrame())) {
          const body = frame.locator('body').filter({ hasText: text });
          if (await body.isVisible().catch(() => false)) return frame;
        }
        await page.waitForTimeout(200);
      }
      throw new Error(`No webview has ${text}`);
    },
    async menu(name: string | RegExp, title: string) {
      const entry = page.getByRole('menuitem', { name: title, disabled: false }).first();
      // Workspace Mesh may list a node of the same name.
      const panes = page.locator('.sidebar .pane').filter({ hasNotText: 'Workspace Mesh' });
      const item = panes.getByRole('treeitem', { name }).first();
      await until(entry, () => item.click({ button: 'right' }));
      await entry.click({ delay: 150 });
    },
    async dialog(button: string) {
      const box = page.locator('.monaco-dialog-box');
      const text = await box.innerText();
      await calm();
      await box.getByRole('button', { name: button }).click();
      return text;
    },
    screenshot: (name: string) => page.screenshot({ path: `test-results/${name}.png` }),
    async open(path: string) {
      await quickOpen(path, path.replace(/.*\//, ''));
      await page.locator(`.monaco-editor[data-uri$="${path}"]`).first().waitFor();
    },
    async showProblems() {
      await until(page.locator('.markers-panel'), () => command('Problems: Focus on Problems View'));
    },
    async goToLine(line: number, column = 1) {
      await quickOpen(`:${line}:${column}`, `line ${line}`);
    },
    async hover(text: string) {
      const hover = page.locator('.monaco-hover:visible').filter({ hasText: text }).first();
      await until(hover, () => command('Show or Focus Hover'));
      return hover;
    },
    async quickFix(title: string) {
      const action = page.locator('.action-widget .monaco-list-row').filter({ hasText: title }).first();
      await until(action, async () => {
        await command('View: Focus Active Editor Group');
        await page.keyboard.press('Control+.');
      });
      for (let moves = 0; moves < 12 && !(await action.getAttribute('class')).includes('focused'); moves++)
        await page.keyboard.press('ArrowDown');
      await page.keyboard.press('Enter');
    },
    async complete(label: string) {
      const proposal = page.locator(`.suggest-widget .monaco-list-row[aria-label^="${label}"]`).first();
      await until(proposal, () => page.keyboard.press('Control+Space'));
      await proposal.click();
    },
    async showSidebar() {
      await until(
        page
          .locator('.sidebar .pane-header')
          .filter({ hasText: 'Instances' })
          .or(page.locator('.sidebar .title-label').filter({ hasText: 'Instances' }))
          .first(),
        () => command('View: Show Meshwright'),
      );
    },
    async connect(url: string, token: string) {
      await command('Meshwright: Connect to AWX');
      await answer('The address of AWX', url);
      await row('Token').click();
      await answer('The token for', token);
    },
  };
}
