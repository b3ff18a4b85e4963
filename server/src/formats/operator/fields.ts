import { cached, embedString, PIPELINE_PLACEHOLDER, templatedYamlOf, templateLogicIn, type Source } from '../../core';
import { ansibleYaml, get, load, stringOf, unknownWhere, withTemplates, type Value } from '../../syntax';
import { mayHaveAnyField } from './applied';
import type { OperatorFile, Resource } from './model';

/** The control planes of a file. */
export const serversIn = ({ resources }: OperatorFile): Resource[] => resources.filter(({ kind }) => kind === 'AWX');

export const nameOfResource = ({ value }: Resource): string | undefined => stringOf(get(value, 'metadata', 'name'));

export const namespaceOf = ({ value }: Resource): string | undefined => stringOf(get(value, 'metadata', 'namespace'));

/** Whether a field is surely not set. One that is misspelt or hidden by a template may be. */
export function isUnset(resource: Resource, field: string): boolean {
  const { value, schemaFaults } = resource;
  const isMisspelt = schemaFaults.some((fault) => fault.type === 'unknown-key' && fault.meant === field);
  const spec = get(value, 'spec');
  if (isMisspelt || (spec && spec.type !== 'map')) return false;
  const written = get(spec, field);
  return written ? stringOf(written) === '' : !mayHaveAnyField(resource);
}

/** The YAML that a string holds. Its places are in a source of its own. */
export interface InnerList {
  readonly source: Source;
  readonly items: readonly Value[];
}

const listsOf = cached<Resource, Map<string, InnerList | undefined>>(() => new Map());

/** The list in a field such as `extra_volumes`. Nothing where a template or a fault hides it. */
export function listInField(resource: Resource, field: string): InnerList | undefined {
  const lists = listsOf(resource);
  if (!lists.has(field)) lists.set(field, readList(resource, field));
  return lists.get(field);
}

function readList(resource: Resource, field: string): InnerList | undefined {
  if (isUnset(resource, field)) return { source: resource.source, items: [] };
  const node = get(resource.value, 'spec', field)?.node;
  if (node?.kind !== 'scalar') return undefined;
  const source = embedString(resource.source, node);
  if (templateLogicIn(source)) return undefined;
  const { value, problems } = load(templatedYamlOf(source), withTemplates(ansibleYaml));
  if (problems.length > 0) return undefined;
  if (value.type === 'null') return { source, items: [] };
  const list = unknownWhere(value, PIPELINE_PLACEHOLDER);
  return list.type === 'list' ? { source, items: list.items } : undefined;
}
