import { loadAsAnsible } from '../../server/src/formats/inventory';
import { ROOT, workspaceOf } from './workspace';

/** What `ansible-inventory -i source` loads when it is run at the root of these files. */
export function loadedFrom(files, source: string, environment = {}) {
  const workspace = workspaceOf(files);
  const config = workspace.file(`${ROOT}/ansible.cfg`);
  return loadAsAnsible(workspace, `${ROOT}/${source}`, { cwd: ROOT, config, environment });
}
