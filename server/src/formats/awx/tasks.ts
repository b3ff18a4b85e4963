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

export const ALONE: Surroundings = { variable: () => undefined, inAwxRole: false };

export interface Call {
  readonly subject: Subject;
  readonly module: string;
  readonly action: Entry;
  /** One for each item of its loop. */
  readonly runs: readonly MapValue[];
  /** The variable that its loop goes over. */
  readonly loopsOver: string | undefined;
}

const PLAIN_TEMPLATE = /^\{\{\s*(\w+)(?:\.(\w+)|\[['"](\w+)['"]\])?\s*\}\}$/;

function hasTellingOption(subject: Subject, { entries }: MapValue): boolean {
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

export function callOf({ value: task, parents }: Task, surroundings: Surroundings): Call | undefined {
  const scopes = [...parents, task];
  const inCollection =
    surroundings.inAwxRole ||
    scopes.some((scope) => listOf(get(scope, 'collections')).some((name) => isAwxCollection(stringOf(name) ?? '')));
  for (const action of entriesOf(task)) {
    const module = moduleOf(action.name);
    // `role:` is also how a play names a role.
    const subject = action.name === 'role' && action.value.type === 'string' ? undefined : subjectOfModule(module);
    const own = subject && optionsOf(task, action.value);
    if (!subject || !own || !(module !== action.name || inCollection || hasTellingOption(subject, own))) continue;
    // Options that come whole from a variable could be any.
    const hidden = [action.value, get(task, 'args')].some((part) => stringOf(part)?.trimStart().startsWith('{{'));
    const options = mapValue([...defaultsOf(scopes, module), ...entriesOf(own)], own.node);
    const loop = get(task, 'loop') ?? get(task, 'with_items');
    const loopsOver = /^\{\{\s*(\w+)/.exec(stringOf(loop) ?? '')?.[1];
    return { subject, module, action, loopsOver, runs: hidden ? [] : expand(options, loop, scopes, surroundings) };
  }
  return undefined;
}

/** Fills in plain `{{ item }}` and `{{ item.key }}`, so that a fault is reported at the item. */
function expand(
  options: MapValue,
  loop: Value | undefined,
  scopes: readonly MapValue[],
  surroundings: Surroundings,
): MapValue[] {
  const [, name, key] = PLAIN_TEMPLATE.exec(stringOf(loop) ?? '') ?? [];
  const variable = (wanted: string, usedAt: Value): Value | undefined =>
    scopes.map((scope) => get(scope, 'vars', wanted)).findLast(Boolean) ?? surroundings.variable(wanted, usedAt);
  const items = loop && name !== undefined && key === undefined ? variable(name, loop) : loop;
  if (items?.type !== 'list') return [options];
  const itemName = stringOf(get(scopes.at(-1), 'loop_control', 'loop_var')) ?? 'item';
  return items.items.map(
    (item) =>
      mapScalars(options, (part) => {
        const [, root, dotted, indexed] = PLAIN_TEMPLATE.exec(stringOf(part) ?? '') ?? [];
        const field = dotted ?? indexed;
        return root !== itemName ? part : field === undefined ? item : (entryOf(item, field)?.value ?? part);
      }) as MapValue,
  );
}
