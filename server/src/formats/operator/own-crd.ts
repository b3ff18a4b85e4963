import { yamlOf, type IndexDefinition, type Project, type SchemaFault, type Source } from '../../core';
import { child, get, itemsOf, pairsOf, textOf, type Node } from '../../syntax';
import type { Resource } from './model';

const GROUP = 'awx.ansible.com';

const mayHoldCrd = ({ text }: Source): boolean => text.includes('CustomResourceDefinition') && text.includes(GROUP);

const below = (node: Node | undefined, ...keys: readonly string[]): Node | undefined =>
  keys.reduce((parent, key) => child(parent, key), node);

function fieldsDeclaredBy(root: Node | undefined): string[] {
  if (textOf(below(root, 'spec', 'group')) !== GROUP) return [];
  const kind = textOf(below(root, 'spec', 'names', 'kind')) ?? '';
  return itemsOf(below(root, 'spec', 'versions'))
    .flatMap((version) => pairsOf(below(version, 'schema', 'openAPIV3Schema', 'properties', 'spec', 'properties')))
    .map(({ key }) => `${kind} ${textOf(key) ?? ''}`);
}

/** Its keys are a kind and a field of its `spec`. */
const declaredFields: IndexDefinition = {
  files: (project) => project.paths().filter((path) => /\.ya?ml$/.test(path)),
  keysOf(project, path) {
    const file = project.fileIf(path, mayHoldCrd);
    return file ? yamlOf(file).documents.flatMap(({ root }) => fieldsDeclaredBy(root)) : [];
  },
};

/** Whether a field that we do not know is in the project's own CRD, as that of a fork or of a newer operator is. */
export function isInOwnCrd({ kind, value }: Resource, fault: SchemaFault, project: Project): boolean {
  if (fault.type !== 'unknown-key' || fault.site.value !== get(value, 'spec')) return false;
  return project.index(declaredFields).has(`${kind} ${fault.entry.name}`);
}
