import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/files';
import { startServer } from '../support/lsp';

const LONELY = '- node: {id: a}\n- control-service:\n';
const OLD = 'old/receptor.conf';
const NEW = 'new/receptor.conf';
const FAULT = ['receptor/no-backend'];

async function withOpenFile(text = LONELY, onDisk = text) {
  const server = await startServer('#- keep\n');
  writeFiles(server.folder, { [OLD]: onDisk });
  await server.changedOnDisk(OLD);
  await server.open(OLD, text);
  await server.shows(OLD, FAULT);
  const counts = async () => (await server.request('workspace/symbol', { query: 'a' })).length === 1;
  // The fault was shown before the file was opened, so only an answer proves that the server has seen it open.
  await counts();
  const remove = () => {
    rmSync(join(server.folder, OLD));
    return server.changedOnDisk(OLD);
  };
  return { server, remove, counts };
}

describe('an open document whose file is gone', () => {
  test('stops counting when its folder is moved, and counts again when it is back', async () => {
    const { server, counts } = await withOpenFile();
    renameSync(join(server.folder, 'old'), join(server.folder, 'new'));
    await server.changedOnDisk('old', 'new');
    await server.shows(OLD, []);
    await server.shows(NEW, FAULT);
    expect(await counts()).toBe(true);

    renameSync(join(server.folder, 'new'), join(server.folder, 'old'));
    await server.changedOnDisk('old', 'new');
    await server.shows(OLD, FAULT);
    await server.shows(NEW, []);
  });

  test('counts only while it has edits', async () => {
    const { server, remove, counts } = await withOpenFile();
    await server.edit(OLD, `${LONELY}# mine\n`);
    await remove();
    expect(await counts()).toBe(true);
    await server.edit(OLD, LONELY);
    expect(await counts()).toBe(false);
    await server.edit(OLD, `${LONELY}#`);
    expect(await counts()).toBe(true);
  });

  test.each([
    ['a byte order mark', `\ufeff${LONELY}`],
    ['mixed line endings', LONELY.replace('\n', '\r\n')],
  ])('has no edits just because the file had %s', async (_, onDisk) => {
    const { remove, counts } = await withOpenFile(LONELY, onDisk);
    await remove();
    expect(await counts()).toBe(false);
  });

  test.each([
    ['the editor reloads it first', ['reload', 'report']],
    ['the watcher reports it first', ['report', 'reload']],
    ['the editor never gets to reload it', ['report']],
  ])('has no edits after a change on disk, where %s', async (_, order) => {
    const { server, remove, counts } = await withOpenFile();
    const changed = `${LONELY}# theirs\n`;
    writeFiles(server.folder, { [OLD]: changed });
    for (const step of order) await (step === 'reload' ? server.edit(OLD, changed) : server.changedOnDisk(OLD));
    expect(await counts()).toBe(true);
    await remove();
    expect(await counts()).toBe(false);
  });
});

test('a new file counts before it is first saved', async () => {
  const server = await startServer('#- keep\n');
  await server.open(NEW, LONELY);
  await server.changedOnDisk('new');
  await server.shows(NEW, FAULT);
});
