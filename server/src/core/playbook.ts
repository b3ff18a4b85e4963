import {
  ansibleYaml,
  entriesOf,
  get,
  listOf,
  load,
  mapValue,
  splitWords,
  stringValue,
  type Entry,
  type Loaded,
  type MapValue,
  type Value,
} from '../syntax';
import { cached, yamlOf, type Source } from './source';

/** A file as Ansible loads it. */
export const loadAnsible: (source: Source) => Loaded = cached((source) => load(yamlOf(source), ansibleYaml));

export const isEncrypted = ({ text }: Source): boolean => text.startsWith('$ANSIBLE_VAULT;');

/** A play, block, task or role entry. */
export interface Task {
  readonly value: MapValue;
  /** What encloses it, outermost first. */
  readonly parents: readonly MapValue[];
}

const NESTED = ['pre_tasks', 'roles', 'tasks', 'post_tasks', 'handlers', 'block', 'rescue', 'always'];

/** Everything in a playbook or a file of tasks that can carry keywords, in the order in which it runs. */
export function tasksOf(list: Value | undefined, parents: readonly MapValue[] = []): Task[] {
  return listOf(list).flatMap((value) => {
    if (value.type !== 'map') return [];
    const nested = NESTED.flatMap((key) => tasksOf(get(value, key), [...parents, value]));
    return [{ value, parents }, ...nested];
  });
}

/** A module's options, from a mapping or `key=value` words, laid over the task's `args`. */
export function optionsOf(task: Value, action: Value): MapValue {
  return mapValue([...entriesOf(get(task, 'args')), ...entriesOf(action), ...inlineOptionsOf(action)], action.node);
}

/** The options of an action that is written as `key=value` words. */
function inlineOptionsOf(action: Value): Entry[] {
  if (action.type !== 'string') return [];
  // Ansible keeps a `{{ }}` in one word, whatever spaces and quotes it holds.
  const escaped = action.value.replace(/\{\{.*?\}\}/g, (tag) => tag.replace(/[\s'"#]/g, '\\$&'));
  const options: Entry[] = [];
  for (const { text } of splitWords(escaped).words) {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
    if (name === undefined) continue;
    options.push({ name, key: stringValue(name, action.node), value: stringValue(value, action.node) });
  }
  return options;
}

/** The folder of the role that a file belongs to. */
export const roleOf = (path: string): string | undefined =>
  /^(.*)\/(?:tasks|handlers|defaults|vars|meta|files|templates)\//.exec(path)?.[1];
