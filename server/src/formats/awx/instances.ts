import { anchor, definitionsOf, type Place, type Project } from '../../core';
import { booleanOf, get, stringOf, type Value } from '../../syntax';
import { configAsCode, inOneMesh, removes } from './as-code';
import type { AwxEntry } from './model';

const ENFORCING = [
  'aap_configuration_enforce_defaults',
  'controller_configuration_enforce_defaults',
  'controller_configuration_instances_enforce_defaults',
];

/** All that the files say of one host. */
export interface Instance {
  readonly entries: readonly AwxEntry[];
  /** An instance that is not declared is only adjusted, so its type and links are unknown. */
  readonly declared: boolean;
  /** An option as the last entry that has it sets it. */
  option(name: string): (Place & { readonly value: Value }) | undefined;
  /** The role may fill in what is left out, a listener port too. */
  readonly mayGetDefaults: boolean;
}

/** Whether an entry describes a node, and does not only adjust one that exists. */
export const declares = ({ options }: AwxEntry): boolean =>
  ['node_type', 'listener_port', 'peers'].some((name) => options.entries.has(name));

export const enforcesDefaults = (project: Project): boolean =>
  ENFORCING.some((name) => definitionsOf(project, 'variables', name).some(({ value }) => booleanOf(value) !== false));

function instanceOf(entries: readonly AwxEntry[], project: Project): Instance {
  return {
    entries,
    declared: entries.some(declares),
    mayGetDefaults: entries.some(({ isVariable }) => isVariable) && enforcesDefaults(project),
    option(name) {
      const entry = entries.findLast(({ options }) => options.entries.has(name));
      const value = get(entry?.options, name);
      return entry && value && { source: entry.source, at: value.node ? anchor(value) : entry.at, value };
    },
  };
}

/** The instance of that name in the mesh of `from`. It has no entries if the files do not know it. */
export function instanceNamed(name: string, from: AwxEntry, project: Project): Instance {
  const config = project.ask(configAsCode);
  return instanceOf(
    config.named('instance', name).filter((entry) => inOneMesh(config, from, entry)),
    project,
  );
}

/** The instance that an entry is about. */
export function ownInstance(entry: AwxEntry, project: Project): Instance {
  const name = stringOf(get(entry.options, 'hostname'));
  return name === undefined || removes(entry) ? instanceOf([entry], project) : instanceNamed(name, entry, project);
}
