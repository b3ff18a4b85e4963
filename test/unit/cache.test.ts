import { rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { withProgress } from '../../server/src/cli/progress';
import { nearMiss, NearNames } from '../../server/src/core';
import { nodeDisk, Workspace } from '../../server/src/workspace';
import { folderWith } from '../support/folders';
import { startServer } from '../support/lsp';
import { options } from '../support/properties';
import { diagnosticsOf, memoryDisk, relative, ROOT, workspaceOf } from '../support/workspace';

const numbers = (length: number) => Array.from({ length }, (_, index) => index);

function groupsWithVars(count: number) {
  const varsOf = (index: number) => `own${index}: 1\nweb_port: ${index}\nurl: "{{ own${index} }}{{ from_survey }}"\n`;
  return new Map([
    [
      'hosts.ini',
      numbers(count)
        .map((index) => `[g${index}]\nh${index}\n`)
        .join(''),
    ],
    ['group_vars/all.yml', 'time_server: a\n'],
    ...numbers(count).map((index): [string, string] => [`group_vars/g${index}.yml`, varsOf(index)]),
  ]);
}

/** Checks the files that the workspace calls outdated, as the language server does, and gives them. */
function recheck(workspace: Workspace, shown = new Map()) {
  const paths = [];
  for (const path of workspace.takeOutdated()) {
    shown.set(path, workspace.diagnostics(path));
    paths.push(relative(path));
  }
  return paths.sort();
}

describe('an edit', () => {
  const edit = (path: string, line: string) => {
    const files = groupsWithVars(5);
    const workspace = workspaceOf(files);
    workspace.setText(`${ROOT}/${path}`, files.get(path));
    recheck(workspace);
    workspace.setText(`${ROOT}/${path}`, `${files.get(path)}${line}\n`);
    return recheck(workspace);
  };

  test('that adds a variable rechecks no other file', () => {
    expect(edit('group_vars/g1.yml', 'unheard_of: 1')).toEqual(['group_vars/g1.yml']);
    expect(edit('group_vars/all.yml', 'unheard_of: 1')).toEqual(['group_vars/all.yml']);
  });

  test.each(['from_survey', 'from_surevy'])('that defines %s rechecks the files that lack from_survey', (name) => {
    expect(edit('group_vars/all.yml', `${name}: 1`)).toHaveLength(6);
  });
});

test('after any changes to variables, the findings equal those of a fresh workspace', () => {
  const name = fc.constantFrom('web_port', 'web_prot', 'from_survey', 'from_surveys', 'own1', 'time_server');
  const text = fc.oneof(
    fc.constant('$ANSIBLE_VAULT;1.1;AES256\n00\n'),
    fc.tuple(name, name, fc.nat(2)).map(([set, used, value]) => `${set}: ${value}\nuse: "{{ ${used} }}"\n`),
  );
  const path = fc.constantFrom(
    ...['all', 'g0', 'g1', 'g1/main', 'gone'].map((each) => `group_vars/${each}.yml`),
    'host_vars/h0.yml',
    'roles/web/defaults/main.yml',
  );
  const change = fc.record({ path, text: fc.option(text) });
  const messages = (diagnostics) => diagnostics.map(({ source, message }) => `${source.path} ${message}`);
  fc.assert(
    fc.property(fc.array(change, { maxLength: 8 }), (changes) => {
      const files = groupsWithVars(2);
      files.set('hosts.ini', `${files.get('hosts.ini')}h0\n`);
      const workspace = workspaceOf(files);
      const shown = new Map();
      for (const { path, text } of changes) {
        recheck(workspace, shown);
        if (text === null) files.delete(path);
        else files.set(path, text);
        workspace.changed(`${ROOT}/${path}`);
      }
      recheck(workspace, shown);
      const published = workspace.paths().flatMap((path) => shown.get(path));
      expect(messages(published)).toEqual(messages(diagnosticsOf(workspaceOf(files))));
    }),
    options(150),
  );
});

describe('the disk', () => {
  function watched(files) {
    const disk = memoryDisk(files);
    const read = vi.spyOn(disk, 'read');
    const list = vi.spyOn(disk, 'list');
    const workspace = new Workspace(disk, ROOT);
    diagnosticsOf(workspace);
    return { workspace, read, list };
  }

  test('lists a folder once for many events in it', () => {
    const { workspace, list } = watched(groupsWithVars(20));
    list.mockClear();
    for (const index of numbers(20)) workspace.changed(`${ROOT}/group_vars/g${index}.yml`);
    diagnosticsOf(workspace);
    expect(list.mock.calls.filter(([path]) => path === `${ROOT}/group_vars`)).toHaveLength(1);
  });

  test('is asked only for the start of a table, which is not kept', () => {
    const { workspace, read } = watched(new Map([['data.csv', 'a,b\n']]));
    expect(read.mock.calls.filter(([path]) => path.endsWith('.csv'))).toEqual([[`${ROOT}/data.csv`, 32 * 1024]]);
    read.mockClear();
    workspace.file(`${ROOT}/data.csv`);
    expect(read).toHaveBeenCalledOnce();
  });

  test('gives the whole of a long file whose start shows that it is ours', async () => {
    const text = `- node: a\n- local-only:\n${'# A remark.\n'.repeat(4000)}- log-level: warn\n`;
    const server = await startServer(`#- notes.txt\n${text}`);
    await server.shows('notes.txt', ['receptor/invalid-value']);
  });

  test('a file that was passed over is looked at again when it changes', () => {
    const files = new Map([['notes.txt', 'a,b\n']]);
    const { workspace } = watched(files);
    files.set('notes.txt', '- node: a\n- control-service:\n');
    workspace.changed(`${ROOT}/notes.txt`);
    expect(diagnosticsOf(workspace)).toMatchObject([{ rule: 'receptor/no-backend' }]);
  });

  test('a folder that becomes a link out of the project is no longer read', () => {
    const text = '- node: a\n- control-service:\n';
    const root = folderWith({ 'a/receptor.conf': text });
    const workspace = new Workspace(nodeDisk(root), root);
    expect(diagnosticsOf(workspace)).toHaveLength(1);
    rmSync(`${root}/a`, { recursive: true });
    symlinkSync(folderWith({ 'receptor.conf': text }), `${root}/a`);
    workspace.changed(`${root}/a`);
    expect(workspace.whyUnreadable(`${root}/a/receptor.conf`)).toBe('outside');
  });

  test('a deleted file is forgotten, and the others are kept', () => {
    const files = groupsWithVars(2);
    const { workspace, read } = watched(files);
    recheck(workspace);
    files.delete('group_vars/g1.yml');
    workspace.changed(`${ROOT}/group_vars/g1.yml`);
    recheck(workspace);
    read.mockClear();
    for (const index of [0, 1]) workspace.file(`${ROOT}/group_vars/g${index}.yml`);
    expect(read.mock.calls.map(([path]) => relative(path))).toEqual(['group_vars/g1.yml']);
  });
});

test('the index of near names finds each name that one slip leads away from', () => {
  const name = fc.stringMatching(/^[abcD_-]{3,16}$/);
  const slip = (word: string, kind: string, at: number) => {
    const [before, after] = [word.slice(0, at % word.length), word.slice(at % word.length)];
    if (kind === 'swap') return before + after.charAt(1) + after.charAt(0) + after.slice(2);
    return before + { drop: after.slice(1), add: `x${after}`, change: `x${after.slice(1)}` }[kind];
  };
  fc.assert(
    fc.property(name, fc.constantFrom('swap', 'drop', 'add', 'change'), fc.nat(), (meant, kind, at) => {
      const typed = slip(meant, kind, at);
      expect(nearMiss(typed, new NearNames([meant]).near(typed))).toBe(nearMiss(typed, [meant]));
    }),
    options(500),
  );
});

test('a hover is answered before the files that an edit affects are rechecked', async () => {
  const files = groupsWithVars(600);
  files.set('group_vars/all.yml', 'time_$0server: a\n');
  const server = await startServer([...files].map(([path, text]) => `#- ${path}\n${text}`).join(''));
  await server.shows('group_vars/g99.yml', ['inventory/undefined-variable']);
  void server.edit('group_vars/all.yml', 'time_server: a\nfrom_survey: 1\n');
  await server.atCursor('hover');
  const cleared = server.published.filter(({ uri, diagnostics }) => /g\d+\.yml$/.test(uri) && diagnostics.length === 0);
  expect(cleared.length).toBeLessThan(600);
  await server.shows('group_vars/g99.yml', []);
});

describe('progress', () => {
  function shown(isTTY: boolean, times: number[]) {
    const now = vi.spyOn(performance, 'now');
    onTestFinished(() => now.mockRestore());
    for (const time of times) now.mockReturnValueOnce(time);
    const lines = [];
    const terminal = {
      isTTY,
      write: (text) => lines.push(text) > 0,
      clearLine: () => lines.push('') > 0,
      cursorTo: () => true,
    };
    withProgress('Checking', times, () => undefined, terminal);
    return lines;
  }

  test('shows after two seconds, and is erased at the end', () => {
    expect(shown(true, [1900, 2100, 2150])).toEqual(['', 'Checking file 2 of 3', '']);
  });

  test('does not show in a short run, or off a terminal', () => {
    expect(shown(true, [100, 1900])).toEqual([]);
    expect(shown(false, [3000])).toEqual([]);
  });
});
