import {
  anchor,
  embedNode,
  embedString,
  foldersAbove,
  pathFrom,
  roleOf,
  type Claim,
  type Embedded,
  type GroupFacts,
  type Project,
  type Source,
} from '../../core';
import { get, listOf, stringOf, type Value } from '../../syntax';
import { estateOf, itemsIn, removes } from './estate';
import type { AwxFile } from './model';

const LOOKUP =
  /^\s*\{\{\s*lookup\(\s*['"](?:ansible\.builtin\.)?(file|template)['"]\s*,\s*['"]([^'"{]+)['"]\s*\)\s*(?:\|\s*from_yaml\s*)?\}\}\s*$/;

const ONE_EXPRESSION = /^\s*\{\{(?:(?!\}\}).)*\}\}\s*$/s;

export function podSpecsOf({ source, podSpecs }: AwxFile): Embedded[] {
  return podSpecs.flatMap((value) => {
    const { type, node } = value;
    if (ONE_EXPRESSION.test(stringOf(value) ?? '')) return [];
    const inner =
      node?.kind === 'mapping'
        ? embedNode(source, node)
        : node?.kind === 'scalar' && type === 'string'
          ? embedString(source, node)
          : undefined;
    return inner ? [{ kind: 'pod', source: inner }] : [];
  });
}

/** The file that a lookup loads. A vars file's lookup runs in a playbook, most likely in a folder above it. */
function fileOf(value: Value | undefined, source: Source, project: Project): string | undefined {
  const [, plugin, written] = LOOKUP.exec(stringOf(value) ?? '') ?? [];
  if (written === undefined) return undefined;
  return [...[roleOf(source.path) ?? []].flat(), ...foldersAbove(source.path, project.root)]
    .flatMap((folder) => [pathFrom(`${folder}/${plugin}s`, written), pathFrom(folder, written)])
    .find((each) => project.file(each));
}

export const lookedUp = ({ source, podSpecs }: AwxFile, project: Project): Claim[] =>
  podSpecs.flatMap((value) => fileOf(value, source, project) ?? []).map((path) => ({ path, kind: 'pod', is: true }));

export function groupsOf({ source }: AwxFile, project: Project): GroupFacts[] {
  return itemsIn(source, project).flatMap((item) => {
    const { subject, options, written } = item;
    const name = get(options, 'new_name') ?? get(options, 'name');
    if (subject !== 'instance_group' || removes(item) || name?.type !== 'string') return [];
    const listed = ['instances', 'policy_instance_list'].flatMap((option) => get(options, option) ?? []);
    const members = listed.flatMap((list) => (list.type === 'list' ? listOf(list).map(stringOf) : [undefined]));
    const hasPolicy = ['policy_instance_percentage', 'policy_instance_minimum']
      .map((option) => get(options, option))
      .some((value) => value && (value.type !== 'number' || value.value > 0));
    const isKnown = listed.length > 0 && !hasPolicy && !members.includes(undefined);
    const spec = get(written, 'pod_spec_override');
    return {
      source,
      at: name.node ? anchor(name) : item.at,
      name: name.value,
      members: isKnown ? [...new Set(members.filter((member) => member !== undefined))] : undefined,
      scope: project.ask(estateOf).scopeOf(item),
      podSpec: fileOf(spec, source, project) ?? spec?.node,
    };
  });
}
