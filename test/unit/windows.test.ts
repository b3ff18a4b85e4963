import { expect, test } from 'vitest';
import { Projects } from '../../server/src/lsp/projects';
import { catalogue, Workspace } from '../../server/src/workspace';
import { diagnosticsOf, memoryDisk } from '../support/workspace';

test.each(['C:/Users/Zoë K/mesh', '//server/share/mesh'])(
  "every rule's example gives the same findings under %s",
  (root) => {
    const found = (files, folder) =>
      diagnosticsOf(new Workspace(memoryDisk(files, folder), folder)).map(({ source, rule, message }) =>
        [source.path.slice(folder.length), rule, message].join(),
      );
    for (const { id, badFiles } of catalogue()) expect(found(badFiles, root), id).toEqual(found(badFiles, '/srv/mesh'));
  },
);

test.each([
  'file:///c%3A/My%20Mesh/hop1/receptor.conf',
  'file:///C:/My%20Mesh/hop1/receptor.conf',
  'file:///c:/My Mesh/hop1/receptor.conf',
  'file:///C%3a/My%20Mesh%5Chop1%5Creceptor.conf',
])('%s is a file of the folder, and is answered in its own spelling', (uri) => {
  const projects = new Projects();
  projects.setFolders(['file:///c%3A/My%20Mesh/']);
  const { workspace, path } = projects.locate(uri);
  expect([workspace.root, path, projects.uriOf(path)]).toEqual(['C:/My Mesh', 'C:/My Mesh/hop1/receptor.conf', uri]);
});

test('a file that is not open gets the URI that VS Code would give it', () => {
  expect(new Projects().uriOf('C:/My Mesh/hosts')).toBe('file:///c%3A/My%20Mesh/hosts');
});
