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
  return listOf(list).flatMap((value) =>
    value.type === 'map'
      ? [{ value, parents }, ...NESTED.flatMap((key) => tasksOf(get(value, key), [...parents, value]))]
      : [],
  );
}

/** A module's options, from a mapping or `key=value` words, laid over the task's `args`. */
export function optionsOf(task: Value, action: Value): MapValue {
  const words =
    action.type === 'string'
      ? splitWords(action.value.replace(/\{\{.*?\}\}/g, (tag) => tag.replace(/[\s'"#]/g, '\\$&'))).words
      : [];
  const written = words.flatMap(({ text }): Entry[] => {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
    return name === undefined
      ? []
      : [{ name, key: stringValue(name, action.node), value: stringValue(value, action.node) }];
  });
  return mapValue([...entriesOf(get(task, 'args')), ...entriesOf(action), ...written], action.node);
}

/** The folder of the role that a file belongs to. */
export const roleOf = (path: string): string | undefined =>
  /^(.*)\/(?:tasks|handlers|defaults|vars|meta|files|templates)\//.exec(path)?.[1];
