// Starts a real editor for a test: code-server with meshwright.vsix installed, in Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { condaTool, systemTool } from '../../scripts/lib/tools';
import { controls, whenReady } from './editor-controls';
import { newFolder, readFiles, writeFiles } from './files';

export interface EditorOptions {
  readonly trusted?: boolean;
  readonly settings?: Record<string, unknown>;
  /** In a value, `$FOLDER` stands for the folder that holds the files. */
  readonly env?: Record<string, string>;
  /** The subfolders to open as the roots of one workspace. An empty list gives an empty window. */
  readonly roots?: readonly string[];
  /** The manifests of other extensions, which have no code. */
  readonly extensions?: readonly { publisher: string; name: string }[];
}

const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'workbench.editor.languageDetection': false,
  // An editor or a view that takes the focus late must not close the palette of the next step.
  'workbench.quickOpen.closeOnFocusLost': false,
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

/** The editor drops a fourth toast within 0.8 seconds. No person is that quick, but a test is, so this lifts the limit. */
const SHOW_EVERY_TOAST = `Object.defineProperty(Function.prototype, 'SPAM_PROTECTION', {
  get: () => ({ interval: 0, limit: Infinity }),
  set: () => {},
})`;

/** Opens a window on a new folder with these files. */
export async function startEditor(files, options: EditorOptions = {}) {
  const home = newFolder();
  const folder = join(home, 'mesh');
  writeFiles(home, {
    'config.yaml': 'auth: none\n',
    'data/User/settings.json': JSON.stringify({ ...QUIET, ...options.settings }),
    'mesh/.gitignore': '',
  });
  writeFiles(folder, files);
  for (const manifest of options.extensions ?? []) {
    const path = `extensions/${manifest.publisher}.${manifest.name}/package.json`;
    writeFiles(home, { [path]: JSON.stringify({ version: '1.0.0', engines: { vscode: '*' }, ...manifest }) });
  }

  const server = await startCodeServer(home, folder, options);
  const page = await openBrowser();
  async function stop() {
    await page.context().browser().close();
    await server.stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  try {
    await page.goto(`${server.url}?${new URLSearchParams(whatToOpen(folder, options.roots))}`);
    await whenReady(page);
  } catch (error) {
    await stop();
    throw error;
  }
  /** The unsaved texts that the editor has stored, to restore them after a reload. */
  function backups() {
    const stored = join(home, 'data/User/Backups');
    return existsSync(stored) ? [...readFiles(stored).values()].join('\n') : '';
  }
  return { ...controls(page, folder), page, home, folder, backups, stop };
}

function whatToOpen(folder: string, roots: EditorOptions['roots']): Record<string, string> {
  if (!roots) return { folder };
  if (roots.length === 0) return { ew: 'true' };
  writeFiles(folder, { 'mesh.code-workspace': JSON.stringify({ folders: roots.map((path) => ({ path })) }) });
  return { workspace: join(folder, 'mesh.code-workspace') };
}

async function startCodeServer(home: string, folder: string, { trusted = true, env = {} }: EditorOptions) {
  const prefix = condaTool('code-server');
  const node = join(prefix, 'bin/node');
  const ownEnv = Object.entries(env).map(([name, value]) => [name, value.replace('$FOLDER', folder)]);
  const options = {
    env: { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: '{}', ...Object.fromEntries(ownEnv) },
  };
  const base = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    ...['--config', join(home, 'config.yaml')],
    ...['--user-data-dir', join(home, 'data')],
    ...['--extensions-dir', join(home, 'extensions')],
    ...['--disable-telemetry', '--disable-update-check'],
  ];
  execFileSync(node, [...base, '--install-extension', resolve('meshwright.vsix')], options);

  const flags = ['--bind-addr', '127.0.0.1:0', '--disable-proxy', ...(trusted ? ['--disable-workspace-trust'] : [])];
  const server = spawn(node, [...base, ...flags], { ...options, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const url = await new Promise<string>((done, fail) => {
    server.on('exit', () => fail(new Error('code-server ended')));
    server.stdout.on('data', (chunk) => /listening on (http:\S+)/.exec(String(chunk))?.slice(1).forEach(done));
  });
  async function stop() {
    // The signal goes to the whole group, so that the extension hosts end too.
    process.kill(-server.pid);
    await once(server, 'exit');
  }
  return { url, stop };
}

async function openBrowser(): Promise<Page> {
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
  context.setDefaultTimeout(60_000);
  await context.addInitScript(SHOW_EVERY_TOAST);
  return context.newPage();
}
