import { basename, extname } from 'pathe';
import type { Project, Rule, Source } from '../../../core';
import type { HoldsVariables } from '../model';
import { isReadInFolder } from '../variables';
import { varsPathOf } from '../vars-paths';
import { isKnown } from './templates';

/** Whether Ansible opens a vars file. It is unknown where the group or host may still appear at run time. */
export function loadingOf({ path }: Source, project: Project): 'loaded' | 'never' | 'unknown' {
  const parts = varsPathOf(path);
  // A YAML extension shows that the file is meant to be loaded.
  if (!parts || /\.(?:ya?ml|json)$/.test(path)) return 'loaded';

  const isInFolder = parts.below !== undefined;
  const isReadThere = extname(path) === '' && isReadInFolder({ name: basename(path), isDirectory: false });
  if (isInFolder && !isReadThere) return 'never';
  return isKnown(project, `${parts.kind}s`, parts.entry) ? 'loaded' : 'unknown';
}

/** The text of a file that Ansible does not open is no fault, so the rule leaves it alone. */
export const whenLoaded = (rule: Rule<HoldsVariables>): Rule<HoldsVariables> => ({
  ...rule,
  check: (file, project) => (loadingOf(file.source, project) === 'loaded' ? rule.check(file, project) : []),
});
