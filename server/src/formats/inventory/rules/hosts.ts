import {
  cached,
  changeTo,
  defineQuery,
  defineRule,
  isLoopback,
  quote,
  sameJson,
  sameSet,
  sharing,
  typeName,
  type Finding,
  type Query,
  type Rule,
} from '../../../core';
import { stringOf, toJson } from '../../../syntax';
import { hidesHosts } from '../blind-spots';
import { hostsOf } from '../build';
import { isIpv6Pattern } from '../host-pattern';
import type { Assignment, HostsStep, InventoryFile } from '../model';
import { installerOf } from '../installers';
import { inventoryOf, isInventoryPath } from '../inventories';
import { withTemplatesUnknown, shownValue, valuePlace } from '../values';
import { layering, winners, type Layer, type Layering, type LoadedInventory } from '../variables';
import { badLine } from './syntax';

const hostSteps = cached(({ steps, broken }: InventoryFile): readonly HostsStep[] =>
  broken ? [] : steps.filter((step) => step.type === 'hosts'),
);

const backwardsRange = defineRule<InventoryFile>({
  id: 'inventory/empty-range',
  severity: 'warning',
  reason: 'A numeric range that runs backwards gives no hosts, and no complaint.',
  bad: '[workers]\nexec[4:1]\n',
  good: '[workers]\nexec[1:4]\n',
  *check(file) {
    for (const { names, pattern, at } of hostSteps(file)) {
      if (names.length > 0) continue;
      const meant = pattern.replace(/\[(\d+):(\d+)/g, (all, from: string, to: string) =>
        Number(from) > Number(to) ? `[${to}:${from}` : all,
      );
      yield {
        at,
        message: `The range in ${quote(pattern)} runs backwards, so it gives no hosts. Swap its ends.`,
        fixes: meant === pattern ? [] : changeTo(at, meant),
      };
    }
  },
});

/** The advice for a host whose name shows that something else was meant. A sound name gets none. */
function adviceForName({ names, group }: HostsStep, isYaml: boolean): string | undefined {
  const name = names[0] ?? '';
  // Nearly every name passes this one test.
  if (!/[\s=:]|^(?:vars|hosts|children)$/.test(name)) return undefined;
  if (isYaml && /^(?:vars|hosts|children)$/.test(name)) return 'Indent it less, to the level of "hosts".';
  // A byte order mark has a finding of its own.
  if (name.includes('{{') || name.startsWith('\ufeff')) return undefined;
  if (isYaml && /\s/.test(name)) return 'End each host with ":", and put its variables below it.';
  if (isYaml && name.includes('=')) return 'Write variables as "name: value" below a host.';
  if (name.includes('=')) return `Variables go under [${group === 'ungrouped' ? 'all' : group}:vars].`;
  if (/\s/.test(name)) return 'A host name cannot hold spaces.';
  const seemsToHavePort = /^[^:]*:\w+$/.test(name) && !isIpv6Pattern(name);
  return seemsToHavePort ? 'What follows the ":" is not taken as a port here. Use "ansible_port".' : undefined;
}

/** What follows a `=` or a `:` may be a secret, so only a port is shown. */
const withoutValue = (pattern: string): string =>
  pattern.replace(/([=:] ?).*/s, (all, sign: string) => (/^:\w+$/.test(all) ? all : `${sign}…`));

export const bogusHost: Rule<InventoryFile> = defineRule({
  id: 'inventory/bogus-host',
  severity: 'warning',
  reason:
    'Ansible takes nearly any text for a host name. A variable outside `:vars`, YAML hosts without colons, and `vars` at the wrong level all make a host, or a variable, that nobody meant.',
  bad: '[hops]\nhop1\nansible_user=admin\n',
  good: '[hops]\nhop1\n\n[hops:vars]\nansible_user=admin\n',
  *check(file) {
    // A faulty line may be split wrongly, and has a finding of its own.
    if (file.faults.some(({ rule }) => rule === badLine)) return;
    for (const step of hostSteps(file)) {
      const advice = adviceForName(step, file.syntax === 'yaml');
      if (advice) {
        const name = quote(withoutValue(step.pattern));
        yield { at: step.at, message: `Ansible takes ${name} for the name of a host. ${advice}` };
        continue;
      }
      for (const { name, at, value } of step.variables) {
        if (name !== 'vars' || value.type !== 'map') continue;
        const message =
          'A host has no "vars" section, so these variables are not applied. Put them directly below the host.';
        yield { at, message };
      }
    }
  },
});

/** A list or a mapping may hold secrets at any depth, so it is only named. */
function described(assignment: Assignment): string {
  const { value } = assignment;
  return value.type === 'list' || value.type === 'map' ? typeName(value) : shownValue(assignment);
}

/** Only an INI line can set a name twice. In YAML that is a duplicate key. */
const repeatsName = ({ variables }: HostsStep): boolean =>
  variables.some(({ name, line }, index) => line && variables.findIndex((other) => other.name === name) < index);

/** The variables that one host's lines give different values. */
function* conflictsIn(steps: readonly HostsStep[]): Generator<Finding> {
  const host = steps[0]?.names[0] ?? '';
  const latest = new Map<string, Assignment>();
  for (const assignment of steps.flatMap(({ variables }) => variables)) {
    const { name, value, at } = assignment;
    const earlier = latest.get(name);
    latest.set(name, assignment);
    if (!earlier || earlier.value.type === 'unknown' || value.type === 'unknown') continue;
    if (sameJson(toJson(earlier.value), toJson(value))) continue;
    yield {
      at,
      message: `${quote(host)} already has ${quote(name)} set to ${described(earlier)}. This value, ${described(assignment)}, wins in all its groups. If these are two machines, give each its own name.`,
      related: [{ source: earlier.source, at: earlier.at, message: 'The value that is lost' }],
    };
  }
}

const conflict = defineRule<InventoryFile>({
  id: 'inventory/host-values-conflict',
  severity: 'warning',
  reason:
    'A host is one machine, whichever groups list it. If its lines give a variable two values, the last wins in every group. One host of a range may override the range.',
  bad: '[hops]\nnode1 ansible_host=192.0.2.10\n\n[workers]\nnode1 ansible_host=192.0.2.20\n',
  good: '[hops]\nhop1 ansible_host=192.0.2.10\n\n[workers]\nexec1 ansible_host=192.0.2.20\n',
  *check(file) {
    const singleHosts = hostSteps(file).filter(({ names, variables }) => names.length === 1 && variables.length > 0);
    for (const steps of sharing(singleHosts, ({ names }) => names[0])) yield* conflictsIn(steps);
    for (const step of singleHosts.filter(repeatsName)) yield* conflictsIn([step]);
  },
});

interface AddressedHost {
  readonly name: string;
  readonly address: string;
  readonly assignment: Assignment;
}

const addressIn = ({ variables }: HostsStep): Assignment | undefined =>
  variables.findLast(({ name }) => name === 'ansible_host');

/** The one host of a line, if its address is that of a real machine. */
function addressedHost(step: HostsStep): AddressedHost | undefined {
  const assignment = addressIn(step);
  if (!assignment || step.names.length > 1) return undefined;
  const address = stringOf(withTemplatesUnknown(assignment.value));
  if (!address || isLoopback(address) || address.includes('<')) return undefined;
  return { name: step.names[0] ?? '', address, assignment };
}

/** All the variables of a host as one text, which is equal for hosts that are configured alike. */
function variablesText(loaded: LoadedInventory, layers: readonly Layer[]): string {
  const pairs = [...winners(loaded, layers)].map(([name, { value }]) => JSON.stringify([name, toJson(value)]));
  return JSON.stringify(pairs.sort());
}

/** Of hosts with one address, those that share a group and all their variables with an earlier one. */
function* twinsAmong(
  hosts: readonly AddressedHost[],
  loaded: LoadedInventory,
  { ofHost }: Layering,
): Generator<Finding> {
  const firstByKey = new Map<string, AddressedHost>();
  for (const addressed of hosts) {
    const host = loaded.inventory.hosts.get(addressed.name);
    if (!host) continue;
    const variables = variablesText(loaded, ofHost(host));
    // A template may tell the two apart by their names.
    if (variables.includes('inventory_hostname')) continue;

    const keys = host.groups.filter(({ name }) => name !== 'all').map(({ name }) => `${name} ${variables}`);
    const twin = keys.map((key) => firstByKey.get(key)).find((other) => other && other.name !== host.name);
    if (!twin) {
      for (const key of keys) firstByKey.set(key, addressed);
      continue;
    }
    yield {
      at: valuePlace(addressed.assignment).at,
      message: `${quote(twin.name)} has the address ${addressed.address} too, so one machine is configured twice. Correct one of the two.`,
      related: [{ ...valuePlace(twin.assignment), message: 'The other one' }],
    };
  }
}

/** One machine that stands in for many hosts of several groups is no slip of copying a line. */
function isTestBed(steps: readonly HostsStep[]): boolean {
  const groups = new Set(steps.map(({ group }) => group));
  const names = new Set(steps.map(({ pattern }) => pattern));
  return groups.size >= 3 && names.size >= 4;
}

export const sameMachine: Rule<InventoryFile> = defineRule({
  id: 'inventory/same-address',
  severity: 'warning',
  reason:
    'Two hosts of one group have one address and no variable that differs, so one machine is configured twice, and the other never.',
  bad: '[workers]\nexec1 ansible_host=192.0.2.21\nexec2 ansible_host=192.0.2.21\n',
  good: '[workers]\nexec1 ansible_host=192.0.2.21\nexec2 ansible_host=192.0.2.22\n',
  *check(file, project) {
    const byAddress = sharing(hostSteps(file), (step) => stringOf(addressIn(step)?.value));
    if (byAddress.length === 0) return;
    const loaded = inventoryOf(project, file.source.path);
    const layers = layering(loaded);
    for (const steps of byAddress) {
      if (isTestBed(steps)) continue;
      const hosts = steps.flatMap((step) => addressedHost(step) ?? []);
      yield* twinsAmong(hosts, loaded, layers);
    }
  },
});

const namesake = defineRule<InventoryFile>({
  id: 'inventory/host-named-as-group',
  severity: 'warning',
  reason:
    "Ansible warns on every run, and gives the variables on the host's line to the whole group. For `bastion` and `localhost`, where it is the custom, it is information.",
  bad: '[hop]\nhop\nhop2\n',
  good: '[hops]\nhop\nhop2\n',
  *check(file, project) {
    if (file.broken) return;
    const { groups, hosts } = inventoryOf(project, file.source.path).inventory;
    for (const name of groups.keys()) {
      const host = hosts.get(name);
      if (host?.source !== file.source) continue;
      yield {
        at: host.at,
        severity: /^(?:bastion|localhost)$/.test(name) ? 'information' : undefined,
        message: `${quote(name)} is both a host and a group, so Ansible warns, and the host's variables may reach the whole group. Rename one, or list the group under "children".`,
      };
    }
  },
});

/** The groups that `add_host` and `group_by` fill as a playbook runs. */
const groupsOfPlaybooks: Query<ReadonlySet<string>> = defineQuery({
  compute(project) {
    const made = project.all('groups').filter(({ source }) => !isInventoryPath(project, source.path));
    return new Set(made.map(({ name }) => name));
  },
  same: sameSet,
});

/** An empty group is how an installer is told to leave a component out. Others may be filled out of our sight. */
function mayStayEmpty(name: string, loaded: LoadedInventory): boolean {
  const { project } = loaded;
  return installerOf(loaded) !== undefined || hidesHosts(project) || project.ask(groupsOfPlaybooks).has(name);
}

export const groupAdvice: Rule<InventoryFile> = defineRule({
  id: 'inventory/group-advice',
  severity: 'hint',
  reason:
    'A `-` in a group name makes Ansible warn, and a group with no hosts matches nothing. Both are often intended.',
  bad: '[exec-nodes]\nexec1\n',
  good: '[exec_nodes]\nexec1\n',
  *check(file, project) {
    if (file.broken) return;
    const loaded = inventoryOf(project, file.source.path);
    const { inventory, settings } = loaded;
    const { groups, hosts } = inventory;
    for (const group of groups.values()) {
      const { name, place } = group;
      if (place?.source !== file.source || name === 'all' || name === 'ungrouped') continue;
      if (name.includes('-') && settings.warnsOfGroupNames) {
        yield { at: place.at, message: `Ansible warns about the "-" in ${quote(name)}. Consider "_".`, cause: 'name' };
        continue;
      }
      // The first test spares a large group the list of its hosts.
      const isEmpty = group.hosts.size === 0 && hostsOf(group).length === 0;
      if (!isEmpty || hosts.size === 0 || mayStayEmpty(name, loaded)) continue;
      yield { at: place.at, message: `${quote(name)} has no hosts, so a play for it is skipped.`, cause: 'empty' };
    }
  },
});

export const hostRules: readonly Rule<InventoryFile>[] = [
  backwardsRange,
  bogusHost,
  conflict,
  sameMachine,
  namesake,
  groupAdvice,
];
