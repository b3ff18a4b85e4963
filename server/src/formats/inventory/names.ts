import { cached, type Definition, type Mention, type OutlineItem, type Source } from '../../core';
import { parseCondition, parseTemplate, span, type Span, type Template } from '../../syntax';
import type { Assignment, HoldsVariables, InventoryFile } from './model';
import { peerNames } from './profiles/aap/mesh';
import { varsPathOf } from './recognise';

/** Each way to name a group or host in a template or an option. The name is the pattern's last part that matched. */
const LOOKUPS: readonly (readonly [Mention['kind'], RegExp])[] = [
  ['group', /(?<![\w.])groups(?:(?:\[|\.get\()\s*\\?['"]+([^'"\\{}\s]+)|\.(?!(?:get|keys|items|values)\()(\w+))/dg],
  ['group', /['"]([^'"\\{}\s]+)\\?['"]+\s+(?:not\s+)?in\s+(?:group_names|groups)(?![\w.[])/dg],
  ['host', /\bhostvars\[\s*\\?['"]+([^'"\\{}\s]+)/dg],
];

/** What stands for some hosts: a play's `hosts`, a template's `limit`, and the like. Its list may follow on more lines. */
const PATTERN =
  /(?:^[ \t]*(?:- +)?(?:hosts|limit|with_inventory_hostnames):[ \t]*(?:\r?\n(?=[ \t]*- +[^\s:]+[ \t]*$))?|inventory_hostnames['"],\s*)((?:[ \t]*- +[^\s:]+[ \t]*\r?\n)+|[^\r\n#)]*)/dgm;

export const definedAs = (kind: Mention['kind'], all: Iterable<Definition>): Mention[] =>
  [...all].map(({ source, at, name }) => ({ source, at, name, kind, defines: true }));

/** The parts of host patterns. One may be a group, a host, a wildcard or, after `~`, a regular expression. */
export function patternPartsIn(source: Source): Definition[] {
  return [...source.text.matchAll(PATTERN)].flatMap((match) => {
    const [start = 0] = match.indices?.[1] ?? [];
    const plain = (match[1] ?? '').replace(/\{\{.*?\}\}/g, (tag) => '*'.repeat(tag.length));
    return [...plain.matchAll(/~[^,'"\s]+|[^\s,:!&'"[\]-][^\s,:!&'"[\]]*/g)].map(({ 0: name, index }) => ({
      source,
      name,
      at: span(start + index, start + index + name.length),
    }));
  });
}

function variableUsesIn(source: Source): Mention[] {
  const uses = (start: number, { uses: all }: Template): Mention[] =>
    all.map((use) => ({
      source,
      name: use.name,
      at: span(start + use.start, start + use.end),
      kind: 'variable',
      defines: false,
    }));
  // A tag is read by itself, so that a half-typed one hides no other.
  const tags = [...source.text.matchAll(/\{\{.*?\}\}|\{%.*?%\}/g)].flatMap(({ 0: tag, index }) => {
    const text = tag.replace(/\\(?=")/g, ' ');
    const [, block] = /^\{%-?\s*(if|for)\b/.exec(text) ?? [];
    return uses(
      index,
      parseTemplate(block ? `${text}{% end${block} %}` : text.replace(/(?<=^\{%-?\s*)elif(.*)/, 'if  $1{% endif %}')),
    );
  });
  const conditions = [
    ...source.text.matchAll(/^[ \t]*(?:- +)?(?:(?:failed_|changed_)?when|until):(.*(?:\r?\n[ \t]+- .*)*)/dgm),
  ];
  const bare = conditions.flatMap((match) =>
    [...(match[1] ?? '').matchAll(/^(\s*(?:- +)?)(?:"(.*)"|([^\r\n]+))\s*$/dgm)]
      .filter((line) => !/^\s*- +[\w.]+:/.test(line[0]))
      .flatMap((line) => {
        const start = (match.indices?.[1]?.[0] ?? 0) + ((line.indices?.[2] ?? line.indices?.[3])?.[0] ?? 0);
        return uses(start - '{% if '.length, parseCondition(line[2] ?? line[3] ?? ''));
      }),
  );
  return [...tags, ...bare];
}

/** The groups, hosts and variables that a text's templates and conditions use. It goes by the text, whatever holds it. */
export const usesIn: (source: Source) => readonly Mention[] = cached((source) => [
  ...LOOKUPS.flatMap(([kind, pattern]) =>
    [...source.text.matchAll(pattern)].map((match): Mention => {
      const [start = 0, end = 0] = match.indices?.findLast(Boolean) ?? [];
      return { source, kind, name: source.text.slice(start, end), at: span(start, end), defines: false };
    }),
  ),
  ...variableUsesIn(source),
]);

/** A name that may be a group's or a host's. */
export const asMembers = (names: readonly Definition[]): Mention[] =>
  names.flatMap(({ source, at, name }) =>
    (['group', 'host'] as const).map((kind) => ({ source, at, name, kind, defines: false })),
  );

const inValues = ({ source, assignments }: HoldsVariables): Mention[] => [
  ...definedAs('variable', assignments),
  ...asMembers(assignments.filter(({ name }) => name === 'peers' || name === 'receptor_peers').flatMap(peerNames)),
  ...usesIn(source),
];

export const mentionsInInventory: (file: InventoryFile) => readonly Mention[] = cached((file) => {
  const { source, steps } = file;
  const members = steps.flatMap((step): Mention[] => {
    if (step.type === 'hosts')
      return step.names.map((name) => ({ source, name, at: step.at, kind: 'host', defines: true }));
    if (step.type !== 'group' && step.type !== 'child') return [];
    return [{ source, name: step.name, at: step.at, kind: 'group', defines: step.type === 'group' && step.declares }];
  });
  return [...members, ...inValues(file)];
});

/** The group or host that a vars file is named after. */
export function ownerOf(path: string): { kind: 'group' | 'host'; name: string } | undefined {
  const { kind, entry = '', below } = varsPathOf(path) ?? {};
  return kind && { kind, name: below ? entry : entry.replace(/\.(?:ya?ml|json)$/, '') };
}

export function mentionsInVars(file: HoldsVariables): Mention[] {
  const { source } = file;
  const owner = ownerOf(source.path);
  return [...(owner ? [{ ...owner, source, at: span(0, 0), defines: false }] : []), ...inValues(file)];
}

export const variableOutline = (assignments: readonly Assignment[]): OutlineItem[] =>
  assignments.map(({ name, at, value }) => ({ name, kind: 'variable', at, whole: value.node }));

/** An editor asks for the outline after every edit, so that of a larger file has only its groups. */
const MAX_OUTLINED_STEPS = 20_000;

export function inventoryOutline({ steps }: InventoryFile): OutlineItem[] {
  const sections: (OutlineItem & { children: OutlineItem[] })[] = [];
  const latest = new Map<string, OutlineItem[]>();
  const open = (name: string, at: Span, detail?: string): OutlineItem[] => {
    const children: OutlineItem[] = [];
    sections.push({ name, at, detail, kind: 'group', children });
    latest.set(name, children);
    return children;
  };
  const add = (group: string, item: OutlineItem): void => void (latest.get(group) ?? open(group, item.at)).push(item);
  for (const step of steps) {
    if (step.type === 'group') open(step.name, step.at, step.declares ? undefined : 'vars');
    else if (step.type === 'variable') for (const item of variableOutline([step.assignment])) add(step.group, item);
    else if (step.type === 'hosts' && steps.length <= MAX_OUTLINED_STEPS)
      add(step.group, { name: step.pattern, kind: 'member', at: step.at, children: variableOutline(step.variables) });
    else if (step.type === 'child') {
      // In YAML a child is written where it is linked, so its section moves into its parent.
      const index = sections.findLastIndex(({ at }) => at.start <= step.at.start);
      const [nested] = sections[index]?.at.start === step.at.start ? sections.splice(index, 1) : [];
      add(step.parent, nested ?? { name: step.name, kind: 'group', at: step.at });
    }
  }
  return sections;
}
