import { expect, test } from 'vitest';
import { isVendored } from '../../server/src/core';
import { Workspace } from '../../server/src/workspace';
import { memoryDisk, ROOT } from '../support/workspace';

const MANIFEST = '{"collection_info": {"namespace": "acme", "name": "site"}}';

function isVendoredAmong(path: string, others: Record<string, string> = {}, root = ROOT): boolean {
  const files = new Map([[path, ''], ...Object.entries(others)]);
  return isVendored(new Workspace(memoryDisk(files, root), root), `${root}/${path}`);
}

test.each([
  ['collections/ansible_collections/acme/site/tests/inventory', {}],
  ['ansible_collections/acme/site/hosts.ini', {}],
  [
    'collections/ansible_collections/acme/site/hosts.ini',
    { 'collections/ansible_collections/acme/site/galaxy.yml': '' },
  ],
  ['third-party/site/roles/web/defaults/main.yml', { 'third-party/site/MANIFEST.json': MANIFEST }],
  ['roles/acme.web/tests/inventory', { 'roles/acme.web/meta/.galaxy_install_info': 'version: 1.0.0' }],
])('%s was installed from elsewhere', (path, others) => {
  expect(isVendoredAmong(path, others)).toBe(true);
});

test.each([
  ['roles/web/tests/inventory', { 'roles/web/meta/main.yml': '' }],
  ['hosts.ini', { 'roles/acme.web/meta/.galaxy_install_info': '' }],
  ['vendor/hosts.ini', {}],
  ['ansible_collections/requirements.yml', {}],
  ['app/hosts.ini', { 'app/MANIFEST.json': '{"name": "app"}' }],
  ['app/hosts.ini', { 'app/MANIFEST.json': 'not JSON' }],
  ['tests/inventory', { 'MANIFEST.json': MANIFEST }],
  ['ansible_collections/acme/site/tests/inventory', { 'ansible_collections/acme/site/galaxy.yml': '' }],
])("%s is the user's own", (path, others) => {
  expect(isVendoredAmong(path, others)).toBe(false);
});

test("a project that is checked out as a collection is the user's own", () => {
  expect(isVendoredAmong('tests/inventory', {}, '/src/ansible_collections/acme/site')).toBe(false);
  expect(isVendoredAmong('site/tests/inventory', {}, '/src/ansible_collections/acme')).toBe(false);
});
