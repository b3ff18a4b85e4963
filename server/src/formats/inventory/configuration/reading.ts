import { cached, sameItems, type Source } from '../../../core';
import type { SyntaxProblem } from '../../../syntax';
import { extensionOf, YAML_EXTENSIONS } from '../file-types';
import { CANNOT_READ, type HoldsVariables, type InventoryFile, type Step } from '../model';
import { opaqueFile, readWithExtensions } from '../read';
import type { VarsFile } from '../vars-file';
import type { AnsibleSettings } from './settings';

const inventoryReaders = cached((settings: AnsibleSettings) =>
  cached((file: InventoryFile): InventoryFile => {
    if (file.syntax === 'opaque') return file;
    if (isForUnknownPlugin(file, settings)) return opaqueFile(file.source, 'plugin');

    const { inventoryExtensions, makesGroupNamesValid, refusesDuplicateKeys, stopsAtUnparsed } = settings;
    let result = file;
    if (!sameItems(inventoryExtensions, YAML_EXTENSIONS)) result = readWithExtensions(file.source, inventoryExtensions);
    if (makesGroupNamesValid) result = withValidGroupNames(result);
    if (refusesDuplicateKeys) result = withFailureAtDuplicates(result);
    if (stopsAtUnparsed === 'any') result = { ...result, refusal: `${CANNOT_READ}, and stops.` };
    return result;
  }),
);

/** An inventory as Ansible reads it with these settings. It is the same object where they change nothing. */
export const inventoryUnder = (settings: AnsibleSettings, file: InventoryFile): InventoryFile =>
  inventoryReaders(settings)(file);

export function varsFileUnder({ refusesDuplicateKeys }: AnsibleSettings, file: VarsFile): VarsFile {
  return refusesDuplicateKeys ? withDuplicatesRefused(file) : file;
}

/** Whether `enable_plugins` leaves out the plugin that reads this file's syntax. */
export const lacksReader = ({ syntax }: InventoryFile, { inventoryPlugins }: AnsibleSettings): boolean =>
  syntax !== 'opaque' && !inventoryPlugins.includes(syntax);

function isForUnknownPlugin(file: InventoryFile, settings: AnsibleSettings): boolean {
  if (settings.unknownInventoryPlugins.length === 0) return false;
  const usualExtensions = ['.ini', ...settings.inventoryExtensions];
  return lacksReader(file, settings) || !usualExtensions.includes(extensionOf(file.source.path));
}

/** The name that `force_valid_group_names` makes of a group's. A leading digit is replaced, and not prefixed. */
export const validGroupName = (name: string): string => name.replace(/^\p{Nd}|[^\p{L}\p{N}_]/gu, '_');

function withValidGroupNames(file: InventoryFile): InventoryFile {
  // The INI reader changes the names in headers, but takes the lines under ":children" as they are written.
  const childName = (name: string): string => (file.syntax === 'ini' ? name : validGroupName(name));
  const steps = file.steps.map((step): Step => {
    switch (step.type) {
      case 'group':
        return { ...step, name: validGroupName(step.name) };
      case 'child':
        return { ...step, parent: validGroupName(step.parent), name: childName(step.name) };
      case 'hosts':
      case 'variable':
        return { ...step, group: validGroupName(step.group) };
      case 'failure':
        return step;
    }
  });
  return { ...file, steps };
}

function withFailureAtDuplicates(file: InventoryFile): InventoryFile {
  const refused = withDuplicatesRefused(file);
  const [first] = refused.problems;
  if (refused === file || !first) return file;
  return { ...refused, steps: [{ type: 'failure', at: first.at }, ...file.steps] };
}

function withDuplicatesRefused<File extends HoldsVariables>(file: File): File {
  if (file.duplicates.length === 0 || isJson(file.source)) return file;
  const message = 'This key is in its mapping twice, which "duplicate_dict_key = error" forbids.';
  const problems = file.duplicates.flatMap(({ kept }): SyntaxProblem[] =>
    kept.key.node ? [{ code: 'invalid', at: kept.key.node, message }] : [],
  );
  return { ...file, duplicates: [], problems: [...file.problems, ...problems] };
}

/** Ansible tries a JSON reader first, which does not mind a repeated key. */
function isJson({ text }: Source): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
