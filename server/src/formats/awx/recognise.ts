import { asItLooks, cached, loadAnsible, type Project, type Source } from '../../core';
import { topLevelValues } from '../../render/unrendered';
import { inAwxRole } from './as-code';
import { readAwx, readAwxFile } from './model';
import { NO_SURROUNDINGS } from './tasks';
import { isAwxCollection, MENTIONS_AWX, moduleOf, subjectOfModule, variableOf, type Subject } from './vocabulary';

const ANSIBLE_FILE = /\.(?:ya?ml|json)$|\/(?:group|host)_vars\//;
const KEY_OF_LINE = /^[ \t{-]*["']?([\w.]+)["']?[ \t]*:/gm;

export function isConfigAsCode(file: Source, project: Project): boolean {
  if (!MENTIONS_AWX.test(file.text) || !ANSIBLE_FILE.test(file.path)) return false;
  if (topLevelValues(file.text, 'kind').includes('CustomResourceDefinition')) return false;
  if (loadAnsible(file).broken) return subjectsInLines(file).size > 0;
  const { entries, podSpecs, hidden } = inAwxRole(file.path, project)
    ? readAwx(file, { ...NO_SURROUNDINGS, inAwxRole: true })
    : readAwxFile(file);
  return entries.length + podSpecs.length + hidden.length > 0;
}

/** What a file that does not parse configures. Only keys that no other tool uses count. */
export const subjectsInLines: (file: Source) => ReadonlySet<Subject> = cached((file) => {
  const { text } = asItLooks(file) ?? file;
  const keys = [...text.matchAll(KEY_OF_LINE)].map(([, key = '']) => key);
  return new Set(keys.flatMap((key) => subjectOfKey(key) ?? []));
});

function subjectOfKey(key: string): Subject | undefined {
  if (key === 'is_container_group') return 'instance_group';
  if (key === 'peers_from_control_nodes') return 'instance';
  return isAwxCollection(key) ? subjectOfModule(moduleOf(key)) : variableOf(key)?.subject;
}
