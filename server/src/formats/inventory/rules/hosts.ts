import {
  cached,
  changeTo,
  defineRule,
  gather,
  isLoopback,
  quote,
  sameJson,
  sharing,
  typeName,
  type Rule,
} from '../../../core';
import { stringOf, toJson } from '../../../syntax';
import { hidesHosts } from '../blind-spots';
import { hostsOf, type Host } from '../build';
import { isIpv6Pattern } from '../host-pattern';
import type { Assignment, HostsStep, InventoryFile } from '../model';
import { inventoryOf } from '../inventories';
import { withTemplatesUnknown, shownValue, valuePlace } from '../values';
import { layering, winners } from '../variables';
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

function oddity({ names, group }: HostsStep, isYaml: boolean): string | undefined {
  const name = names[0] ?? '';
  if (!/[\s=:]|^(?:vars|hosts|children)$/.test(name)) return undefined;
  if (isYaml && /^(?:vars|hosts|children)$/.test(name)) return 'Indent it less, to the level of "hosts".';
  // A byte order mark has a finding of its own.
  if (name.includes('{{') || name.startsWith('\ufeff')) return undefined;
  if (isYaml && /\s/.test(name)) return 'End each host with ":", and put its variables below it.';
  if (name.includes('='))
    return isYaml
      ? 'Write variables as "name: value" below a host.'
      : `Variables go under [${group === 'ungrouped' ? 'all' : group}:vars].`;
  if (/\s/.test(name)) return 'A host name cannot hold spaces.';
  return /^[^:]*:\w+$/.test(name) && !isIpv6Pattern(name)
    ? 'What follows the ":" is not taken as a port here. Use "ansible_port".'
    : undefined;
}

/** What follows a sign may be a secret. */
const withoutValue = (pattern: string): string =>
  pattern.replace(/([=:] ?).*/s, (all, sign: string) => (/^:\w+$/.test(all) ? all : `${sign}…`));

const bogusHost = defineRule<InventoryFile>({
  id: 'inventory/bogus-host',
  severity: 'warning',
  reason:
    'Ansible takes nearly any text for a host name. A variable outside `:vars`, YAML hosts without colons, and `vars` at the wrong level all make a host, or a variable, that nobody meant.',
  bad: '[hops]\nhop1\nansible_user=admin\n',
  good: '[hops]\nhop1\n\n[hops:vars]\nansible_user=admin\n',
  *check(file) {
    // On a faulty line nothing is what it seems.
    if (file.faults.some(({ rule }) => rule === badLine)) return;
    for (const step of hostSteps(file)) {
      const advice = oddity(step, file.syntax === 'yaml');
      if (advice)
        yield {
          at: step.at,
          message: `Ansible takes ${quote(withoutValue(step.pattern))} for the name of a host. ${advice}`,
        };
      for (const { name, at, value } of advice ? [] : step.variables) {
        if (name === 'vars' && value.type === 'map')
          yield {
            at,
            message:
              'A host has no "vars" section, so these variables are not applied. Put them directly below the host.',
          };
      }
    }
  },
});

/** A list or a mapping may hold secrets at any depth, so it is only named. */
function described(assignment: Assignment): string {
  const { value } = assignment;
  return value.type === 'list' || value.type === 'map' ? typeName(value) : shownValue(assignment);
}

const conflict = defineRule<InventoryFile>({
  id: 'inventory/host-values-conflict',
  severity: 'warning',
  reason:
    'A host is one machine, whichever groups list it. If its lines give a variable two values, the last wins in every group. One host of a range may override the range.',
  bad: '[hops]\nnode1 ansible_host=192.0.2.10\n\n[workers]\nnode1 ansible_host=192.0.2.20\n',
  good: '[hops]\nhop1 ansible_host=192.0.2.10\n\n[workers]\nexec1 ansible_host=192.0.2.20\n',
  *check(file) {
    const single = hostSteps(file).filter(({ names, variables }) => names.length === 1 && variables.length > 0);
    const repeatsName = ({ variables }: HostsStep): boolean =>
      variables.some(({ name, line }, index) => line && variables.findIndex((other) => other.name === name) < index);
    const suspects = [...sharing(single, ({ names }) => names[0]), ...single.filter(repeatsName).map((step) => [step])];
    for (const steps of suspects) {
      const host = steps[0]?.names[0] ?? '';
      const last = new Map<string, Assignment>();
      for (const assignment of steps.flatMap(({ variables }) => variables)) {
        const { name, value, at } = assignment;
        const first = last.get(name);
        last.set(name, assignment);
        if (!first || [first.value, value].some(({ type }) => type === 'unknown')) continue;
        if (sameJson(toJson(first.value), toJson(value))) continue;
        yield {
          at,
          message: `${quote(host)} already has ${quote(name)} set to ${described(first)}. This value, ${described(assignment)}, wins in all its groups. If these are two machines, give each its own name.`,
          related: [{ source: first.source, at: first.at, message: 'The value that is lost' }],
        };
      }
    }
  },
});

export const sameMachine: Rule<InventoryFile> = defineRule({
  id: 'inventory/same-address',
  severity: 'warning',
  reason:
    'Two hosts of one group have one address and no variable that differs, so one machine is configured twice, and the other never.',
  bad: '[workers]\nexec1 ansible_host=192.0.2.21\nexec2 ansible_host=192.0.2.21\n',
  good: '[workers]\nexec1 ansible_host=192.0.2.21\nexec2 ansible_host=192.0.2.22\n',
  *check(file, project) {
    const addressIn = ({ variables }: HostsStep): Assignment | undefined =>
      variables.findLast(({ name }) => name === 'ansible_host');
    const shared = sharing(hostSteps(file), (step) => stringOf(addressIn(step)?.value)).map((steps) =>
      gather(steps, (step) => {
        const [assignment, [name = '', more]] = [addressIn(step), step.names];
        const address = assignment && stringOf(withTemplatesUnknown(assignment.value));
        return address && !more && !isLoopback(address) && !address.includes('<')
          ? [{ name, address, assignment }]
          : [];
      }),
    );
    if (shared.length === 0) return;
    const loaded = inventoryOf(project, file.source.path);
    const layers = layering(loaded);
    const variablesOf = (host: Host): string =>
      JSON.stringify(
        [...winners(loaded, layers.ofHost(host))]
          .map(([name, { value }]) => JSON.stringify([name, toJson(value)]))
          .sort(),
      );
    for (const sharers of shared) {
      const seen = new Map<string, (typeof sharers)[number]>();
      for (const sharer of sharers) {
        const host = loaded.inventory.hosts.get(sharer.name);
        const variables = host ? variablesOf(host) : '';
        // A template may tell the two apart by their names.
        if (!host || variables.includes('inventory_hostname')) continue;
        const keys = host.groups.filter(({ name }) => name !== 'all').map(({ name }) => `${name} ${variables}`);
        const first = keys.map((key) => seen.get(key)).find((other) => other && other.name !== host.name);
        for (const key of first ? [] : keys) seen.set(key, sharer);
        if (!first) continue;
        yield {
          at: valuePlace(sharer.assignment).at,
          message: `${quote(first.name)} has the address ${sharer.address} too, so one machine is configured twice. Correct one of the two.`,
          related: [{ ...valuePlace(first.assignment), message: 'The other one' }],
        };
      }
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
    const { groups, hosts } = inventoryOf(project, file.source.path).inventory;
    for (const name of file.broken ? [] : groups.keys()) {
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

export const groupAdvice: Rule<InventoryFile> = defineRule({
  id: 'inventory/group-advice',
  severity: 'hint',
  reason:
    'A `-` in a group name makes Ansible warn, and a group with no hosts matches nothing. Both are often intended.',
  bad: '[exec-nodes]\nexec1\n',
  good: '[exec_nodes]\nexec1\n',
  *check(file, project) {
    const { groups, hosts } = inventoryOf(project, file.source.path).inventory;
    for (const group of file.broken ? [] : groups.values()) {
      const { name, place } = group;
      if (place?.source !== file.source || name === 'all' || name === 'ungrouped') continue;
      if (name.includes('-'))
        yield { at: place.at, message: `Ansible warns about the "-" in ${quote(name)}. Consider "_".` };
      else if (group.hosts.size === 0 && hosts.size > 0 && hostsOf(group).length === 0 && !hidesHosts(project))
        yield { at: place.at, message: `${quote(name)} has no hosts, so a play for it is skipped.` };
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
