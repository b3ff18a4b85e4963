import { cached, gather, type Place, type Source } from '../../core';
import { integerValue, type Span } from '../../syntax';
import type { Assignment, HostsStep, InventoryFile, Step } from './model';

export interface Group {
  readonly name: string;
  /** Where it is first declared. `all` and `ungrouped` need not be. */
  place: Place | undefined;
  /** The three sets keep the order in which their members were added. */
  readonly parents: Set<Group>;
  readonly children: Set<Group>;
  readonly hosts: Set<Host>;
  /** The variables from the inventory's own files, weakest first. */
  readonly variables: Assignment[];
  priority: number;
}

export interface Host extends Place {
  readonly name: string;
  /** The groups that list it directly. */
  groups: readonly Group[];
  variables: readonly Assignment[];
}

/** A fault that shows only once the files are put together. */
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
  let isAnyAccepted = false;
  for (const file of files) {
    if (addFile(builder, file, stopAtFaults)) isAnyAccepted = true;
  }
  if (isAnyAccepted) fillImplicitGroups(builder);
  return { files, ...builder };
}

export function emptyGroup(name: string, parent?: Group): Group {
  const parents = new Set(parent ? [parent] : []);
  return { name, place: undefined, parents, children: new Set(), hosts: new Set(), variables: [], priority: 1 };
}

function groupNamed({ groups }: Builder, name: string): Group {
  const group = groups.get(name) ?? emptyGroup(name);
  groups.set(name, group);
  return group;
}

function link(parent: Group, child: Group): void {
  parent.children.add(child);
  child.parents.add(parent);
}

/** Returns false where Ansible gives up on the file. */
function addFile(builder: Builder, { source, steps }: InventoryFile, stopAtFaults: boolean): boolean {
  const waiting: Waiting = new Map();
  const earlierFaults = builder.faults.length;
  for (const step of steps) {
    apply(builder, source, step, waiting);
    const hasFailed = step.type === 'failure' || builder.faults.length > earlierFaults;
    if (stopAtFaults && hasFailed) return false;
  }
  for (const [name, uses] of waiting) {
    for (const { at, parent } of uses) {
      builder.faults.push({ type: parent ? 'undefined-child' : 'undefined-vars', name, source, at });
    }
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
      const parent = groupNamed(builder, step.parent);
      const child = builder.groups.get(step.name);
      if (child) addChild(builder, parent, child, { source, at: step.at });
      else waiting.set(step.name, [...(waiting.get(step.name) ?? []), { at: step.at, parent }]);
      break;
    }
    case 'group':
      if (step.declares) declareGroup(builder, step.name, { source, at: step.at }, waiting);
      else openVarsSection(builder, step.name, step.at, waiting);
      break;
    case 'failure':
  }
}

function declareGroup(builder: Builder, name: string, place: Place, waiting: Waiting): void {
  const group = groupNamed(builder, name);
  group.place ??= place;
  for (const { at, parent } of waiting.get(name) ?? []) {
    if (parent) addChild(builder, parent, group, { source: place.source, at });
  }
  waiting.delete(name);
}

/** A `:vars` header creates its group, which the file must still declare. */
function openVarsSection(builder: Builder, name: string, at: Span, waiting: Waiting): void {
  if (!builder.groups.has(name) && !waiting.has(name)) waiting.set(name, [{ at }]);
  groupNamed(builder, name);
}

function addChild(builder: Builder, parent: Group, child: Group, place: Place): void {
  const cycle = cycleThrough(parent, child);
  if (cycle) builder.faults.push({ type: 'cycle', names: [...new Set(cycle.map(({ name }) => name))], ...place });
  else link(parent, child);
}

/** The groups that would contain each other if `child` were put below `parent`. */
function cycleThrough(parent: Group, child: Group): Group[] | undefined {
  if (child.name === 'all') return [child, parent];
  // Most children have none of their own, and need no search.
  const mayLoop = child === parent || child.children.size > 0;
  return mayLoop ? pathDown(child, parent) : undefined;
}

/** The groups from `ancestor` down to `group`, if there is a way. */
function pathDown(ancestor: Group, group: Group): Group[] | undefined {
  const nextBelow = new Map<Group, Group | undefined>([[group, undefined]]);
  for (const each of nextBelow.keys()) {
    for (const parent of each.parents) {
      if (!nextBelow.has(parent)) nextBelow.set(parent, each);
    }
  }
  if (!nextBelow.has(ancestor)) return undefined;

  const path: Group[] = [];
  let next: Group | undefined = ancestor;
  while (next) {
    path.push(next);
    next = nextBelow.get(next);
  }
  return path;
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
  const onlyThisGroup = withGroup(NO_GROUPS, group);
  const fromPort = port ? [{ source, at, name: 'ansible_port', value: integerValue(BigInt(port)) }] : NONE;
  for (const name of names) {
    const known = builder.hosts.get(name);
    const host = known ?? { name, source, at, groups: onlyThisGroup, variables: fromPort };
    if (!known) builder.hosts.set(name, host);
    else if (!host.groups.includes(group)) host.groups = withGroup(host.groups, group);
    group.hosts.add(host);

    // Ansible gives a host's variables to the group of the same name, if there is one.
    const namesake = builder.groups.get(name);
    if (namesake) {
      for (const assignment of variables) setOnGroup(builder, namesake, assignment);
    } else {
      host.variables = host.variables.length === 0 ? variables : host.variables.concat(variables);
    }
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

/** Puts each group with no parent below `all`, and keeps in `ungrouped` exactly the hosts with no other group. */
function fillImplicitGroups(builder: Builder): void {
  const all = groupNamed(builder, 'all');
  const ungrouped = groupNamed(builder, 'ungrouped');
  for (const group of builder.groups.values()) {
    if (group !== all && group.parents.size === 0) link(all, group);
  }
  for (const host of builder.hosts.values()) {
    const hasOwnGroup = host.groups.some((group) => group !== all && group !== ungrouped);
    const isInUngrouped = ungrouped.hosts.has(host);
    if (hasOwnGroup && isInUngrouped) {
      host.groups = host.groups.filter((group) => group !== ungrouped);
      ungrouped.hosts.delete(host);
    } else if (!hasOwnGroup && !isInUngrouped) {
      host.groups = withGroup(host.groups, ungrouped);
      ungrouped.hosts.add(host);
    }
  }
}

/** A group with all the groups below it, each once, in Ansible's order. */
export function withDescendants(group: Group | undefined): Set<Group> {
  const groups = new Set(group ? [group] : []);
  for (const each of groups) {
    for (const child of each.children) groups.add(child);
  }
  return groups;
}

export function withAncestors(direct: Iterable<Group>): Set<Group> {
  const groups = new Set(direct);
  for (const each of groups) {
    for (const parent of each.parents) groups.add(parent);
  }
  return groups;
}

/** A group's hosts with those of its children, each once, in Ansible's order. */
export function hostsOf(group: Group | undefined): Host[] {
  return [...new Set(gather(withDescendants(group), ({ hosts }) => hosts))];
}
