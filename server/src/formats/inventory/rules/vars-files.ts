import { basename } from 'pathe';
import { defineQuery, type Project, type Query, type Rule, type Source } from '../../../core';
import { extensionOf, YAML_EXTENSIONS } from '../file-types';
import { varsSettingsIn } from '../inventories';
import type { HoldsVariables } from '../model';
import { isReadInFolder, withDot } from '../vars-lookup';
import { varsPathOf } from '../vars-paths';
import { isKnown } from './templates';

type Loading = 'loaded' | 'never' | 'unknown';

/** Whether Ansible opens a vars file. It is unknown where the group or host may still appear at run time. */
export const loadingOf = ({ path }: Source, project: Project): Loading => project.ask(loadingByPath, path);

const loadingByPath: Query<Loading> = defineQuery({ compute: findLoading });

function findLoading(project: Project, path: string): Loading {
  const parts = varsPathOf(path);
  if (!parts) return 'loaded';
  const { varsExtensions } = varsSettingsIn(project, parts.base);
  // A YAML extension shows that the file is meant to be loaded.
  const extension = extensionOf(path);
  if (extension !== '' && [...YAML_EXTENSIONS, ...varsExtensions.map(withDot)].includes(extension)) return 'loaded';

  const isInFolder = parts.below !== undefined;
  const isReadThere = isReadInFolder({ name: basename(path), isDirectory: false }, varsExtensions);
  if (isInFolder && !isReadThere) return 'never';
  return isKnown(project, `${parts.kind}s`, parts.entry) ? 'loaded' : 'unknown';
}

/** The text of a file that Ansible does not open is no fault, so the rule leaves it alone. */
export const whenLoaded = (rule: Rule<HoldsVariables>): Rule<HoldsVariables> => ({
  ...rule,
  check: (file, project) => (loadingOf(file.source, project) === 'loaded' ? rule.check(file, project) : []),
});
