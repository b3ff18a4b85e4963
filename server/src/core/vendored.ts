import { basename, dirname, join } from 'pathe';
import { foldersAbove } from './folders';
import { defineQuery, type Project, type Query } from './project';

/** Ansible finds a collection only at `ansible_collections/NAMESPACE/NAME`. */
const COLLECTIONS_FOLDER = 'ansible_collections';

/**
 * Whether a file was installed from elsewhere, as part of a collection or a Galaxy role. The next install would
 * undo a change to it. Only folders below the root count, so a project that is itself a collection is its user's own.
 */
export function isVendored(project: Project, path: string): boolean {
  return foldersAbove(path, project.root).some((folder) => folder !== project.root && project.ask(isInstalled, folder));
}

const isInstalled: Query<boolean> = defineQuery({
  compute: (project, folder) =>
    isGalaxyRole(project, folder) || hasCollectionManifest(project, folder) || isInCollectionsPath(project, folder),
});

function holds(project: Project, folder: string, name: string): boolean {
  return project.list(folder)?.some((entry) => entry.name === name) ?? false;
}

/** `ansible-galaxy role install` leaves this record in each role. */
function isGalaxyRole(project: Project, folder: string): boolean {
  return holds(project, folder, 'meta') && holds(project, join(folder, 'meta'), '.galaxy_install_info');
}

/** Only a built collection has this manifest. Other tools use the same file name, so its content decides. */
function hasCollectionManifest(project: Project, folder: string): boolean {
  if (!holds(project, folder, 'MANIFEST.json')) return false;
  const text = project.file(join(folder, 'MANIFEST.json'))?.text ?? '';
  try {
    const manifest: unknown = JSON.parse(text);
    return typeof manifest === 'object' && manifest !== null && 'collection_info' in manifest;
  } catch {
    return false;
  }
}

function isInCollectionsPath(project: Project, folder: string): boolean {
  const collections = dirname(dirname(folder));
  const isBelowRoot = collections.length > project.root.length;
  if (!isBelowRoot || basename(collections) !== COLLECTIONS_FOLDER) return false;
  // ansible-test makes authors check their own collection out in this layout. No install keeps its galaxy.yml.
  const isOwnCheckout = dirname(collections) === project.root && holds(project, folder, 'galaxy.yml');
  return !isOwnCheckout;
}
