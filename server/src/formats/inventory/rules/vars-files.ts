import { basename, extname } from 'pathe';
import type { Project, Rule, Source } from '../../../core';
import type { HoldsVariables } from '../model';
import { varsPathOf } from '../recognise';
import { isReadInFolder } from '../variables';
import { isKnown } from './templates';

/** Ansible never opens a file that is named after nothing, so its text is no fault. A YAML extension shows intent. */
function isLoaded({ path }: Source, project: Project): boolean {
  const parts = varsPathOf(path);
  if (!parts || /\.(?:ya?ml|json)$/.test(path)) return true;
  if (
    parts.below !== undefined &&
    (extname(path) !== '' || !isReadInFolder({ name: basename(path), isDirectory: false }))
  )
    return false;
  return isKnown(project, `${parts.kind}s`, parts.entry);
}

export const whenLoaded = (rule: Rule<HoldsVariables>): Rule<HoldsVariables> => ({
  ...rule,
  check: (file, project) => (isLoaded(file.source, project) ? rule.check(file, project) : []),
});
