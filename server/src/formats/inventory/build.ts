import { cached, gather, type Place, type Source } from '../../core';
import { integerValue, type Span } from '../../syntax';
import type { Assignment, HostsStep, InventoryFile, Step } from './model';

export interface Group {
  readonly name: string;
  /** Where it is first declared. `all` and `ungrouped` need not be. */
  place: Place | undefined;
  /** All three keep the order of linking. */
  readonly parents: Set<Group>;
  readonly children: Set<Group>;
  readonly hosts: Set<Host>;
  /** From the inventory's own files, weakest first. */
  readonly variables: Assignment[];
  priority: number;
}

export interface Host extends Place {
  readonly name: string;
  /** Those that list it directly. */
  groups: readonly Group[];
  variables: readonly Assignment[];
}

/** What only shows once files are put together. */
export type LinkFault = Place &
  (
    | { readonly type: 'undefined-child' | 'undefined-vars'; readonly name: string }
    | { readonly type: 'cycle'; readonly names: readonly string[] }
    | { readonly type: 'bad-priority' }
  );

export interface Inventory {
  readonly files: readonly InventoryFile[];
  readonly groups: ReadonlyMap<string, Group>;
  readonly hosts: ReadonlyMap<string, Host>;
  readonly faults: readonly LinkFault[];
}

interface Builder {
  readonly groups: Map<string, Group>;
  readonly hosts: Map<string, Host>;
  readonly faults: LinkFault[];
}

/** Groups that a file has used, but not yet declared. */
type Waiting = Map<string, { readonly at: Span; readonly parent?: Group }[]>;

/**
 * Puts files together as Ansible does. With `stopAtFaults`, each file is read only up to its first fault, as in
 * Ansible; without, the rest is read too, so that one fault hides no other.
 */
export function buildInventory(files: readonly InventoryFile[], { stopAtFaults = false } = {}): Inventory {
  const builder: Builder = { groups: new Map(), hosts: new Map(), faults: [] };
  link(groupNamed(builder, 'all'), groupNamed(builder, 'ungrouped'));
  const parsed = files.filter((file) => addFile(builder, file, stopAtFaults));
  if (parsed.length > 0) reconcile(builder);
  return { files, ...builder };
}

function groupNamed({ groups }: Builder, name: string): Group {
  const group = groups.get(name) ?? {
    name,
    place: undefined,
    parents: new Set(),
    children: new Set(),
    hosts: new Set(),
    variables: [],
    priority: 1,
  };
  groups.set(name, group);
  return group;
}

function link(parent: Group, child: Group): void {
  parent.children.add(child);
  child.parents.add(parent);
}

function addFile(builder: Builder, { source, steps }: InventoryFile, stopAtFaults: boolean): boolean {
  const waiting: Waiting = new Map();
  const before = builder.faults.length;
  for (const step of steps) {
    apply(builder, source, step, waiting);
    if (stopAtFaults && (step.type === 'failure' || builder.faults.length > before)) return false;
  }
  for (const [name, uses] of waiting) {
    for (const { at, parent } of uses)
      builder.faults.push({ type: parent ? 'undefined-child' : 'undefined-vars', name, source, at });
  }
  return !stopAtFaults || waiting.size === 0;
}

function apply(builder: Builder, source: Source, step: Step, waiting: Waiting): void {
  switch (step.type) {
    case 'hosts':
      addHosts(builder, source, step);
      break;
    case 'variable':
      setOnGroup(builder, groupNamed(builder, step.group), step.assignment);
      break;
    case 'child': {
      const [parent, child] = [groupNamed(builder, step.parent), builder.groups.get(step.name)];
      if (child) addChild(builder, parent, child, { source, at: step.at });
      else waiting.set(step.name, [...(waiting.get(step.name) ?? []), { at: step.at, parent }]);
      break;
    }
    case 'group': {
      if (!step.declares && !builder.groups.has(step.name) && !waiting.has(step.name))
        waiting.set(step.name, [{ at: step.at }]);
      const group = groupNamed(builder, step.name);
      if (!step.declares) break;
      group.place ??= { source, at: step.at };
      for (const { at, parent } of waiting.get(step.name) ?? [])
        if (parent) addChild(builder, parent, group, { source, at });
      waiting.delete(step.name);
      break;
    }
    case 'failure':
  }
}

function addChild(builder: Builder, parent: Group, child: Group, place: Place): void {
  const mayLoop = child === parent || child.children.size > 0;
  const path = child.name === 'all' ? [child, parent] : mayLoop && pathUp(parent, child);
  if (path) builder.faults.push({ type: 'cycle', names: [...new Set(path.map(({ name }) => name))], ...place });
  else link(parent, child);
}

/** The groups from `ancestor` down to `group`, if there is a way. */
function pathUp(group: Group, ancestor: Group): Group[] | undefined {
  const below = new Map<Group, Group | undefined>([[group, undefined]]);
  for (const each of below.keys()) for (const parent of each.parents) if (!below.has(parent)) below.set(parent, each);
  const path: Group[] = [];
  for (let next = below.has(ancestor) ? ancestor : undefined; next; next = below.get(next)) path.push(next);
  return path.length > 0 ? path : undefined;
}

const NONE: readonly Assignment[] = [];

const NO_GROUPS: readonly Group[] = [];
const longerLists = cached((groups: readonly Group[]) =>
  cached((group: Group): readonly Group[] => groups.concat(group)),
);

/** One array serves all the hosts that are in the same few groups. */
const withGroup = (groups: readonly Group[], group: Group): readonly Group[] =>
  groups.length < 8 ? longerLists(groups)(group) : groups.concat(group);

function addHosts(builder: Builder, source: Source, { group: groupName, names, port, at, variables }: HostsStep): void {
  const group = groupNamed(builder, groupName);
  const alone = withGroup(NO_GROUPS, group);
  const fromPort = port ? [{ source, at, name: 'ansible_port', value: integerValue(BigInt(port)) }] : NONE;
  for (const name of names) {
    const old = builder.hosts.get(name);
    const host = old ?? { name, source, at, groups: alone, variables: fromPort };
    if (!old) builder.hosts.set(name, host);
    else if (!host.groups.includes(group)) host.groups = withGroup(host.groups, group);
    group.hosts.add(host);
    const namesake = builder.groups.get(name);
    if (namesake) for (const assignment of variables) setOnGroup(builder, namesake, assignment);
    else host.variables = host.variables.length === 0 ? variables : host.variables.concat(variables);
  }
}

function setOnGroup({ faults }: Builder, group: Group, assignment: Assignment): void {
  const { name, value, source } = assignment;
  if (name !== 'ansible_group_priority') {
    group.variables.push(assignment);
    return;
  }
  const isNumber =
    value.type === 'number' ||
    value.type === 'boolean' ||
    (value.type === 'string' && /^\s*[-+]?\d+\s*$/.test(value.value));
  if (isNumber) group.priority = Math.trunc(Number(value.value));
  else faults.push({ type: 'bad-priority', source, at: value.node ?? assignment.at });
}

function reconcile(builder: Builder): void {
  const [all, ungrouped] = [groupNamed(builder, 'all'), groupNamed(builder, 'ungrouped')];
  for (const group of builder.groups.values()) if (group !== all && group.parents.size === 0) link(all, group);
  for (const host of builder.hosts.values()) {
    const isGrouped = host.groups.some((group) => group !== all && group !== ungrouped);
    if (isGrouped === !ungrouped.hosts.has(host)) continue;
    host.groups = isGrouped ? host.groups.filter((group) => group !== ungrouped) : withGroup(host.groups, ungrouped);
    if (isGrouped) ungrouped.hosts.delete(host);
    else ungrouped.hosts.add(host);
  }
}

/** A group's hosts with those of its children, each once, in Ansible's order. */
export function hostsOf(group: Group | undefined): Host[] {
  const groups = new Set(group ? [group] : []);
  for (const each of groups) for (const child of each.children) groups.add(child);
  return [...new Set(gather(groups, ({ hosts }) => hosts))];
}
