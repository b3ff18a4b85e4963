import { optionsOf, type Task } from '../../core';
import {
  entriesOf,
  entryOf,
  get,
  listOf,
  mapScalars,
  mapValue,
  stringOf,
  type Entry,
  type MapValue,
  type Value,
} from '../../syntax';
import { isAwxCollection, moduleOf, subjectOfModule, type Subject } from './vocabulary';

/** What a file needs from the rest of the project. Without it, such things are unknown. */
export interface Surroundings {
  /** A variable's only definition. */
  variable(name: string, usedAt: Value): Value | undefined;
  /** The role's `meta/main.yml` names an AWX collection. */
  readonly inAwxRole: boolean;
}

export const NO_SURROUNDINGS: Surroundings = { variable: () => undefined, inAwxRole: false };

export interface Call {
  readonly subject: Subject;
  readonly module: string;
  readonly action: Entry;
  /** The options of each run, which is one for each item of its loop. */
  readonly runs: readonly MapValue[];
  /** The variable that its loop goes over. */
  readonly loopsOver: string | undefined;
  /** Its loop, where the items are not known. */
  readonly unknownLoop: Value | undefined;
  /** The template that supplies its options whole, so that they could be any. */
  readonly hiddenOptions: Value | undefined;
}

const PLAIN_TEMPLATE = /^\{\{\s*(\w+)(?:\.(\w+)|\[['"](\w+)['"]\])?\s*\}\}$/;

/** Other collections have modules with the same short names, but not with these options. */
function hasAwxOption(subject: Subject, { entries }: MapValue): boolean {
  if (subject === 'instance') return entries.has('hostname') && (entries.has('listener_port') || entries.has('peers'));
  return (
    subject === 'instance_group' &&
    [...entries.keys()].some((name) => /^(?:is_container_group|pod_spec_override|policy_instance_\w+)$/.test(name))
  );
}

function defaultsOf(scopes: readonly MapValue[], module: string): Entry[] {
  const all = scopes.flatMap((scope) =>
    [get(scope, 'module_defaults'), ...listOf(get(scope, 'module_defaults'))].flatMap(entriesOf),
  );
  // An inner scope's defaults for a key replace the outer ones whole.
  const last = (test: (name: string) => boolean): Entry[] => entriesOf(all.findLast(({ name }) => test(name))?.value);
  return [
    ...last((name) => name.startsWith('group/') && isAwxCollection(name.slice('group/'.length))),
    ...last((name) => moduleOf(name) === module),
  ];
}

const namesAwxCollection = (scope: MapValue): boolean =>
  listOf(get(scope, 'collections')).some((name) => isAwxCollection(stringOf(name) ?? ''));

export const loopVariableOf = (loop: Value | undefined): string | undefined =>
  /^\{\{\s*(\w+)/.exec(stringOf(loop) ?? '')?.[1];

export function callOf({ value: task, parents }: Task, surroundings: Surroundings): Call | undefined {
  const scopes = [...parents, task];
  const inCollection = surroundings.inAwxRole || scopes.some(namesAwxCollection);
  for (const action of entriesOf(task)) {
    const module = moduleOf(action.name);
    const subject = subjectOfModule(module);
    // `role:` is also how a play names a role.
    const namesRole = action.name === 'role' && action.value.type === 'string';
    if (!subject || namesRole) continue;
    const own = optionsOf(task, action.value);
    const hasFullName = module !== action.name;
    if (!hasFullName && !inCollection && !hasAwxOption(subject, own)) continue;

    const options = mapValue([...defaultsOf(scopes, module), ...entriesOf(own)], own.node);
    const hiddenOptions = [action.value, get(task, 'args')].find((part) =>
      stringOf(part)?.trimStart().startsWith('{{'),
    );
    const loop = get(task, 'loop') ?? get(task, 'with_items');
    const items = loop && itemsOfLoop(loop, scopes, surroundings);
    const itemName = stringOf(get(task, 'loop_control', 'loop_var')) ?? 'item';
    const runs = items?.map((item) => fillIn(options, itemName, item)) ?? [options];
    return {
      subject,
      module,
      action,
      runs: hiddenOptions ? [] : runs,
      loopsOver: loopVariableOf(loop),
      unknownLoop: items ? undefined : loop,
      hiddenOptions,
    };
  }
  return undefined;
}

/** The items are known where the loop is a list, or just names a variable that is one. */
function itemsOfLoop(
  loop: Value,
  scopes: readonly MapValue[],
  surroundings: Surroundings,
): readonly Value[] | undefined {
  if (loop.type === 'list') return loop.items;
  const reference = plainReferenceIn(loop);
  if (!reference || reference.key !== undefined) return undefined;
  const { variable } = reference;
  const local = scopes.map((scope) => get(scope, 'vars', variable)).findLast(Boolean);
  const value = local ?? surroundings.variable(variable, loop);
  return value?.type === 'list' ? value.items : undefined;
}

/** The parts of a string that is exactly `{{ variable }}`, `{{ variable.key }}` or `{{ variable['key'] }}`. */
function plainReferenceIn(value: Value): { variable: string; key: string | undefined } | undefined {
  const [, variable, dotted, indexed] = PLAIN_TEMPLATE.exec(stringOf(value) ?? '') ?? [];
  return variable === undefined ? undefined : { variable, key: dotted ?? indexed };
}

/** Fills in plain `{{ item }}` and `{{ item.key }}`, so that a fault is reported at the item. */
function fillIn(options: MapValue, itemName: string, item: Value): MapValue {
  return mapScalars(options, (part) => {
    const reference = plainReferenceIn(part);
    if (reference?.variable !== itemName) return part;
    if (reference.key === undefined) return item;
    return entryOf(item, reference.key)?.value ?? part;
  }) as MapValue;
}
