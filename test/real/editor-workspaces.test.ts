// Windows that are not one folder with one extension.
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startEditor } from '../support/editor';
import { conf } from '../support/graphs';
import { listens } from '../support/live';

let editor;
afterEach(({ task }) => task.result?.state === 'fail' && editor.screenshot(`failed ${task.name}`));

describe("under the language ids of Red Hat's extensions", () => {
  // These stand-ins only give files their language, as the real extensions do.
  const standIn = (name, ...languages) => ({ publisher: 'redhat', name, contributes: { languages } });
  const extensions = [
    standIn('vscode-yaml', { id: 'yaml', extensions: ['.yml', '.yaml'] }),
    standIn(
      'ansible',
      { id: 'ansible', aliases: ['Ansible'], filenamePatterns: ['**/playbooks/*.yml', '**/group_vars/*.yml'] },
      { id: 'ansible-jinja', aliases: ['Ansible Jinja'], extensions: ['.j2'] },
    ),
  ];
  const nodeWith = (id, key) => conf(id, `- tcp-listener:\n    ${key}: 0.0.0.0`);
  const FILES = {
    'hop1.yml': nodeWith('hop1', 'bind_addr'),
    'playbooks/hop2.yml': nodeWith('hop2', 'bindadr'),
    'hosts.ini': '[web]\nweb1\n',
    'group_vars/web.yml': 'jump_host: a\nansible_host: "{{ jump_hots }}"\n',
    'templates/receptor.conf.j2': '- node:\n    id: "{{ name }}"\n- tcp-listener:\n    prot: 27199\n',
  };
  beforeAll(async () => {
    editor = await startEditor(FILES, { extensions });
    await editor.showProblems();
  });
  afterAll(() => editor?.stop());

  test.each([
    ['playbooks/hop2.yml', 'Ansible', [4, 6], 'bindadr', 'bindaddr'],
    ['group_vars/web.yml', 'Ansible', [2, 21], 'jump_hots', 'jump_host'],
    ['templates/receptor.conf.j2', 'Ansible Jinja', [4, 6], '"prot"', 'port'],
    ['hop1.yml', 'YAML', [4, 6], 'bind_addr', 'bindaddr'],
  ])('%s is %s, and its unsaved fix clears its finding', async (path, language, [line, column], fault, meant) => {
    await editor.problem(fault).waitFor();
    await editor.open(path);
    await editor.checked();
    expect((await editor.page.locator('[id="status.editor.mode"]').innerText()).trim()).toBe(language);
    await editor.goToLine(line, column);
    await editor.quickFix(`Change to "${meant}"`);
    await editor.problem(fault).waitFor({ state: 'detached' });
  });
});

describe('with two roots whose nodes have the same names', () => {
  const meshIn = (root, port, dialled) => ({
    [`${root}/hop1/receptor.conf`]: conf('hop1', listens(port)),
    [`${root}/exec1/receptor.conf`]: conf('exec1', `- tcp-peer:\n    address: hop1:${dialled}\n`),
  });
  beforeAll(async () => {
    // The port that east's peer dials is right in west, so joining the roots would hide the fault.
    editor = await startEditor(
      { ...meshIn('east', 1111, 2222), ...meshIn('west', 2222, 2222) },
      { roots: ['east', 'west'] },
    );
  });
  afterAll(() => editor?.stop());

  test('each is checked by itself, and has its own part of Workspace Mesh', async () => {
    await editor.showProblems();
    await editor.problem('listens on port 1111, not 2222').waitFor();
    await editor.showSidebar();
    const rows = editor.page.locator('.sidebar').getByRole('treeitem');
    await expect
      .poll(async () => (await rows.allInnerTexts()).join('|'), { timeout: 30_000 })
      .toMatch(/^east\|exec1\s*broken link[^|]*\|hop1[^|]*\|west\|(?!.*broken)/);
    expect(await editor.page.locator('[id="status.problems"]').getAttribute('aria-label')).toMatch(/^Errors: 1\b/);
    await editor.screenshot('multi-root');
  });

  test('New… writes into the root of the open file, and offers only its nodes', async () => {
    await editor.page.locator('.sidebar').getByRole('treeitem', { name: /^hop1/ }).last().click();
    await editor.page.locator('.monaco-editor[data-uri$="west/hop1/receptor.conf"]').waitFor();
    await editor.command('Meshwright: New');
    await editor.pick('Execution node');
    await editor.answer('Its host name', 'exec2');
    await editor.pick('It dials');
    const choices = editor.page.locator('.quick-input-list').filter({ hasText: 'hop1:2222' });
    expect(await choices.innerText()).not.toContain('1111');
    await editor.pickMany('hop1:2222');
    await editor.page.locator('.monaco-editor[data-uri$="west/exec2/receptor.conf"]').waitFor();
  });
});
