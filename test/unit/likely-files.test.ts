import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { holdsLikelyFile } from '../../client/src/likely-files';
import { catalogue } from '../../server/src/workspace';
import { casesWith } from '../support/cases';
import { folderWith } from '../support/folders';
import { allDiagnosticsOf, workspaceOf } from '../support/workspace';

const RESOURCE = 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nspec:\n  replica: 2\n';

const PROJECTS = [
  ...casesWith('expect.json'),
  ...catalogue().map(({ id, badFiles }) => ({ name: id, files: badFiles })),
];

test('the editor starts the server for each project in which a check finds something, whatever its files are called', async () => {
  const missed = [];
  for (const { name, files } of PROJECTS) {
    const renamed = [...files].map(([path, text], index) => [path.replace(/^[^]*?(\.\w+)?$/, `f${index}$1`), text]);
    for (const variant of [[...files], ...renamed.map((file) => [file])]) {
      const project = Object.fromEntries(variant);
      if (allDiagnosticsOf(workspaceOf(project)).length === 0) continue;
      if (!(await holdsLikelyFile(folderWith(project)))) missed.push(`${name}: ${Object.keys(project).join()}`);
    }
  }
  expect(missed).toEqual([]);
}, 180_000);

test('other projects start none', async () => {
  const folder = folderWith({
    Makefile: 'all: worker\n',
    'compose.yml': 'services:\n  worker: {image: a}\n',
    'package-lock.json': '{"packages": {"node_modules/jest-worker": {}}}',
    'src/inventory.ts': RESOURCE,
    'node_modules/a/awx.yml': RESOURCE,
    id_rsa: RESOURCE,
  });
  symlinkSync(folderWith({ 'awx.yml': RESOURCE }), join(folder, 'elsewhere'));
  symlinkSync('.', join(folder, 'loop'));
  expect(await holdsLikelyFile(folder)).toBe(false);
  expect(await holdsLikelyFile(folder, 'node_modules/a/awx.yml')).toBe(false);
  expect(await holdsLikelyFile(folder, 'gone.yml')).toBe(false);
});
