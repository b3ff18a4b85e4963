import { anchor, definitionsOf, type Place, type Project } from '../../core';
import { booleanOf, get, stringOf, type Value } from '../../syntax';
import { estateOf, inOneMesh, removes } from './estate';
import type { Item } from './model';

const ENFORCING = [
  'aap_configuration_enforce_defaults',
  'controller_configuration_enforce_defaults',
  'controller_configuration_instances_enforce_defaults',
];

/** All that the files say of one host. */
export interface Instance {
  readonly entries: readonly Item[];
  /** Otherwise it is only adjusted, and its type and links are unknown. */
  readonly declared: boolean;
  /** The last entry's word on an option. */
  option(name: string): (Place & { readonly value: Value }) | undefined;
  /** The role may fill in what is left out, a listener port too. */
  readonly mayGetDefaults: boolean;
}

export const declares = ({ options }: Item): boolean =>
  ['node_type', 'listener_port', 'peers'].some((name) => options.entries.has(name));

export const enforcesDefaults = (project: Project): boolean =>
  ENFORCING.some((name) => definitionsOf(project, 'variables', name).some(({ value }) => booleanOf(value) !== false));

function instanceOf(entries: readonly Item[], project: Project): Instance {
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
export function instanceNamed(name: string, from: Item, project: Project): Instance {
  const estate = project.ask(estateOf);
  return instanceOf(
    estate.named('instance', name).filter((item) => inOneMesh(estate, from, item)),
    project,
  );
}

/** The instance that an item is an entry of. */
export function ownInstance(item: Item, project: Project): Instance {
  const name = stringOf(get(item.options, 'hostname'));
  return name === undefined || removes(item) ? instanceOf([item], project) : instanceNamed(name, item, project);
}
